//! The files that `--fix` must not touch, and what it keeps of those that it does.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::fixing::FIX;
use super::{TWICE, TWICE_FIXED};
use crate::support::{Run, Sandbox};

impl Sandbox {
    fn git(&self, line: &str) {
        let mut command = Command::new("git");
        command
            .current_dir(self.path(""))
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(line.split(' '))
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        Run::of(&mut command).exits(0);
    }

    pub(super) fn script(&self, path: &str, text: &str) {
        self.write(path, format!("#!/bin/sh\n{text}\n"));
        fs::set_permissions(self.path(path), Permissions::from_mode(0o755)).unwrap();
    }
}

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    for line in ["init -q", "add .", "commit -qm start"] {
        sandbox.git(line);
    }
    sandbox
}

#[test]
fn a_file_outside_version_control_is_refused() {
    let sandbox = Sandbox::with(&[("p.own", TWICE), ("fine.own", TWICE_FIXED)]);
    let run = |line: &str| {
        let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
        let above = sandbox.path("..").canonicalize().unwrap();
        Run::of(command.env("GIT_CEILING_DIRECTORIES", above))
    };
    for line in ["copies --fix p.own", "copies --fix --allow-dirty p.own"] {
        run(line).exits(2).complains("--allow-no-vcs");
        assert_eq!(sandbox.read("p.own"), TWICE);
    }
    run("copies --fix fine.own").exits(0);
}

#[test]
fn only_the_files_to_edit_must_be_committed() {
    let name = "-odd dir/a [1]*.own";
    let sandbox = committed(&[(name, TWICE), ("other.own", TWICE)]);
    sandbox.write("other.own", TWICE_FIXED);
    sandbox.write("new.own", TWICE_FIXED);
    sandbox.run("copies --fix .").exits(0);
    assert_eq!(sandbox.read(name), TWICE_FIXED);
}

#[test]
fn one_file_with_uncommitted_changes_stops_all() {
    for then in ["status", "add .", "update-index --assume-unchanged d/b.own"] {
        let sandbox = committed(&[("a.own", TWICE), ("d/b.own", TWICE_FIXED)]);
        sandbox.write("d/b.own", TWICE);
        sandbox.git(then);
        for line in ["copies --fix .", "copies --fix --allow-no-vcs ."] {
            let run = sandbox.run(line).exits(2);
            run.complains("b.own: this file has uncommitted changes");
            assert_eq!(["a.own", "d/b.own"].map(|it| sandbox.read(it)), [TWICE; 2]);
        }
        sandbox.run("copies --fix --allow-dirty .").exits(0);
        assert_eq!(sandbox.read("d/b.own"), TWICE_FIXED);
    }
}

#[test]
fn untracked_and_ignored_files_are_not_safe() {
    let sandbox = committed(&[(".gitignore", "ignored.own\n")]);
    for file in ["ignored.own", "new.own"] {
        for flag in ["--allow-dirty", "--allow-no-vcs"] {
            sandbox.write(file, TWICE);
            let run = sandbox.run(&format!("copies --fix {file}")).exits(2);
            run.complains("git does not track this file");
            assert_eq!(sandbox.read(file), TWICE);
            sandbox.run(&format!("copies --fix {flag} {file}")).exits(0);
            assert_eq!(sandbox.read(file), TWICE_FIXED);
        }
    }
}

#[test]
fn a_link_stays_a_link_and_its_target_is_what_git_must_have() {
    let sandbox = Sandbox::with(&[("real.own", TWICE_FIXED)]);
    symlink("real.own", sandbox.path("link.own")).unwrap();
    for line in ["init -q", "add .", "commit -qm start"] {
        sandbox.git(line);
    }
    sandbox.write("real.own", TWICE);
    fs::set_permissions(sandbox.path("real.own"), Permissions::from_mode(0o750)).unwrap();
    sandbox.run("copies --fix link.own").exits(2);
    let line = "copies --fix --allow-dirty link.own real.own";
    sandbox.run(line).exits(0);
    assert!(sandbox.path("link.own").is_symlink());
    assert_eq!(sandbox.read("real.own"), TWICE_FIXED);
    let mode = sandbox.path("real.own").metadata().unwrap().permissions();
    assert_eq!(mode.mode() & 0o777, 0o750);
}

#[test]
fn a_read_only_file_stops_all() {
    let sandbox = Sandbox::with(&[("a.own", TWICE), ("b.own", TWICE)]);
    fs::set_permissions(sandbox.path("b.own"), Permissions::from_mode(0o444)).unwrap();
    let run = sandbox.run(&format!("{FIX} ."));
    run.exits(2).complains("read-only");
    assert_eq!(["a.own", "b.own"].map(|it| sandbox.read(it)), [TWICE; 2]);
}

#[test]
fn a_file_that_changes_after_its_analysis_is_left_as_it_then_is() {
    let sandbox = Sandbox::with(&[("a.own", TWICE), ("b.own", TWICE)]);
    // git is asked between the analysis and the edits, so this plays a user who saves just then.
    sandbox.script("bin/git", "echo '// saved' >> b.own; exit 1");
    let mut command = sandbox.command(&["copies", "--fix", "--allow-no-vcs", "a.own", "b.own"]);
    let run = Run::of(command.env("PATH", sandbox.path("bin")));
    run.exits(2).complains("b.own: this file has changed");
    assert_eq!(sandbox.read("a.own"), TWICE);
    assert_eq!(sandbox.read("b.own"), format!("{TWICE}// saved\n"));
}
