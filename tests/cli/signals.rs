//! Runs that end early: a closed pipe, a full device, Ctrl-C and a kill.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{Run, Sandbox};

const BODIES: usize = 400;

/// With [`BODIES`] equal bodies in `p.own`.
fn many_bodies() -> Sandbox {
    let body = format!("block B {{ {} }}", "def(x); use(x); ".repeat(50));
    let program: String = (0..BODIES)
        .map(|index| format!("fn f{index} {{ {body} }}\n"))
        .collect();
    Sandbox::with(&[("p.own", &program), ("one.own", &body)])
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = many_bodies();
    assert_eq!(
        Run::of(sandbox.command(&["check", "p.own"]).stdout(writer))
            .exits(141)
            .stderr,
        ""
    );
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_fails_the_run() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let sandbox = many_bodies();
    let run = Run::of(sandbox.command(&["check", "one.own"]).stdout(full));
    run.exits(2).complains("cannot write to standard output");
}

#[test]
fn a_signal_leaves_each_body_whole_or_absent() {
    let sandbox = many_bodies();
    sandbox.run("facts one.own -o whole").exits(0);
    let whole = sandbox.files("whole");
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let out = format!("out{signal}");
        let mut child = sandbox
            .command(&["facts", "p.own", "-o", &out])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let entries = || {
            sandbox
                .path(&out)
                .read_dir()
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().file_name())
        };
        while entries().count() < 8 {
            assert_eq!(
                child.try_wait().unwrap(),
                None,
                "the run ended with too little written"
            );
            std::thread::sleep(Duration::from_millis(1));
        }
        // SAFETY: the child has not been reaped, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
        child.wait().unwrap();
        for name in entries().map(|name| name.into_string().unwrap()) {
            if name.starts_with('.') {
                assert_eq!(signal, libc::SIGKILL, "{name} is left behind");
            } else {
                assert_eq!(sandbox.files(&format!("{out}/{name}")), whole, "{name}");
            }
        }
    }
}

/// Stands in for a compiler that never ends. What it starts holds the pipe `alive` open.
const ENDLESS_COMPILER: &str = r#"#!/bin/sh
if [ "$1" = metadata ]; then exec "$REAL_CARGO" "$@"; fi
sleep 20 > "$ALIVE"
exit 1
"#;

#[test]
fn a_signal_stops_the_compiler_and_removes_its_scratch_directory() {
    let manifest = "[package]\nname = \"p\"\nedition = \"2021\"\n";
    for (line, signal) in [
        ("check a.rs", libc::SIGINT),
        ("graph a.rs", libc::SIGTERM),
        ("check p", libc::SIGTERM),
        ("annotate a.swift", libc::SIGINT),
    ] {
        let sandbox = Sandbox::with(&[
            ("a.rs", ""),
            ("a.swift", ""),
            ("p/Cargo.toml", manifest),
            ("p/src/lib.rs", ""),
            ("bin/swiftc", ENDLESS_COMPILER),
        ]);
        let compiler = sandbox.path("bin/swiftc");
        fs::set_permissions(&compiler, fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox.fifo("alive");
        let path = std::env::var("PATH").unwrap();
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        command
            .env(if line == "check p" { "CARGO" } else { "RUSTC" }, &compiler)
            .env("PATH", format!("{}:{path}", sandbox.path("bin").display()))
            .env("REAL_CARGO", env!("CARGO"))
            .env("ALIVE", sandbox.path("alive"))
            .env("TMPDIR", sandbox.path("tmp"));
        let mut child = command.spawn().unwrap();
        let (opened, wait_for_open) = std::sync::mpsc::channel();
        let pipe = sandbox.path("alive");
        std::thread::spawn(move || opened.send(fs::File::open(pipe).unwrap()));
        let mut alive = wait_for_open.recv_timeout(Duration::from_secs(60)).unwrap();
        // A package is built under its own target directory.
        let scratch_directories = if line == "check p" { 0 } else { 1 };
        assert_eq!(
            sandbox.path("tmp").read_dir().unwrap().count(),
            scratch_directories
        );

        let signalled = Instant::now();
        // SAFETY: the child has not been reaped, so the id is still its own.
        assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
        assert_eq!(child.wait().unwrap().code(), Some(130), "{line}");
        alive.read_to_end(&mut Vec::new()).unwrap();
        assert!(signalled.elapsed() < Duration::from_secs(15), "{line}");
        assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0, "{line}");
    }
}
