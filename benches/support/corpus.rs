//! Finding fact directories, and having rustc write those of a published crate.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

pub struct Corpus {
    pub root: PathBuf,
    pub bodies: usize,
    pub files: Vec<PathBuf>,
    pub bytes: u64,
}

/// `input` is a directory of fact directories, or `NAME@VERSION`.
pub fn open(input: &str) -> Result<Corpus> {
    let root = match input.split_once('@') {
        _ if Path::new(input).is_dir() => PathBuf::from(input),
        Some((name, version)) => crate_facts(name, version)?,
        None => bail!("{input} is neither a directory nor NAME@VERSION"),
    };
    let bodies = bodies(&root)?;
    ensure!(!bodies.is_empty(), "{input} has no fact directory");
    let (mut files, mut bytes) = (Vec::new(), 0);
    for body in &bodies {
        for entry in fs::read_dir(body)? {
            let path = entry?.path();
            if path
                .extension()
                .is_some_and(|extension| extension == "facts")
            {
                bytes += path.metadata()?.len();
                files.push(path);
            }
        }
    }
    Ok(Corpus {
        root,
        bodies: bodies.len(),
        files,
        bytes,
    })
}

/// The fact directories at or under `root`, in order of name.
pub fn bodies(root: &Path) -> Result<Vec<PathBuf>> {
    if root.join("cfg_edge.facts").is_file() {
        return Ok(vec![root.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(root)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(bodies(&path)?);
        }
    }
    found.sort();
    Ok(found)
}

/// The facts kept under `name`. If there are none yet, runs the compiler that `prepare` sets up
/// in an empty directory, with the flags that write facts appended.
pub fn cached_facts(name: &str, prepare: impl FnOnce(&Path) -> Result<Command>) -> Result<PathBuf> {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("facts");
    let kept = cache.join(name);
    if kept.is_dir() {
        return Ok(kept);
    }
    eprintln!("writing the facts of {name}");
    fs::create_dir_all(&cache)?;
    // A fresh build, as a cached one writes nothing. Only complete facts are moved into place.
    let scratch = tempfile::tempdir_in(&cache)?;
    let written = scratch.path().join("facts");
    let mut destination = OsString::from("-Znll-facts-dir=");
    destination.push(&written);
    let mut compiler = prepare(scratch.path())?;
    let status = compiler
        .current_dir(scratch.path())
        .env("RUSTC_BOOTSTRAP", "1")
        // A lint that fires can crash rustc while it writes facts.
        .args(["--cap-lints=allow", "-Znll-facts"])
        .arg(destination)
        .status()
        .with_context(|| format!("cannot start {:?}", compiler.get_program()))?;
    ensure!(status.success(), "compiling {name} ended with {status}");
    fs::rename(&written, &kept).with_context(|| format!("rustc wrote no facts for {name}"))?;
    Ok(kept)
}

fn crate_facts(name: &str, version: &str) -> Result<PathBuf> {
    let package = format!("{name}@{version}");
    cached_facts(&package, |scratch| {
        let manifest = format!(
            "[package]\nname = \"ownlog-corpus\"\nedition = \"2021\"\n\
             [lib]\npath = \"lib.rs\"\n\
             [dependencies]\n\"{name}\" = \"={version}\"\n\
             [workspace]\n"
        );
        fs::write(scratch.join("Cargo.toml"), manifest)?;
        fs::write(scratch.join("lib.rs"), "")?;
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["rustc", "--quiet", "--lib", "--profile=check"]);
        cargo.args(["--target-dir=target", "--package", &package, "--"]);
        Ok(cargo)
    })
}
