//! Finds and runs rustc and cargo.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use cargo_metadata::semver::Version;
use ownlog_text::{Error, Result};

use crate::files::shutdown::output_of;

/// The oldest compiler whose dumps ownlog reads.
const OLDEST: Version = Version::new(1, 90, 0);

pub fn rustc() -> OsString {
    std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into())
}

pub fn cargo() -> OsString {
    std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

pub fn output(command: &mut Command) -> io::Result<Output> {
    output_of(command.stdin(Stdio::null()))
}

/// `input` is what the tool is run for.
pub fn run(command: &mut Command, input: &Path) -> Result<Output> {
    output(command).map_err(|error| {
        Error::new(format!(
            "cannot run `{}`: {error}",
            command.get_program().display()
        ))
        .in_file(input)
        .help("checking Rust source needs the Rust toolchain on the PATH")
    })
}

/// Fails if the compiler is too old. A `rust-toolchain.toml` may choose it, so `directory` matters.
pub fn require_version(directory: &Path, input: &Path) -> Result<()> {
    let output = run(
        Command::new(rustc()).arg("-vV").current_dir(directory),
        input,
    )?;
    let text = String::from_utf8_lossy(&output.stdout);
    let release = text.lines().find_map(|line| line.strip_prefix("release: "));
    let written = release.or(text.split_whitespace().nth(1));
    // A compiler that does not say is left to fail with its own words.
    let Some(Ok(version)) = written.map(Version::parse) else {
        return Ok(());
    };
    if (version.major, version.minor) >= (OLDEST.major, OLDEST.minor) {
        return Ok(());
    }
    let oldest = format!("{}.{}", OLDEST.major, OLDEST.minor);
    let message = format!("rustc {version} is too old: ownlog needs Rust {oldest} or later");
    Err(Error::new(message)
        .in_file(input)
        .help("choose a newer toolchain, as with `RUSTUP_TOOLCHAIN=stable`"))
}
