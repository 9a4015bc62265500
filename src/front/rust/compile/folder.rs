//! ownlog's own folder under a package's target directory, where the build is kept between runs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use ownlog_text::{Error, Result};

use super::outcome::quoted;
use super::toolchain;
use super::wrapper::{Layout, remove_tree};

/// The wrapper decides what a build holds, so a build is kept only with the wrapper that made it.
const WRAPPER_SOURCE: &str = concat!(
    include_str!("wrapper.rs"),
    "fn main() -> ExitCode { wrap_rustc().unwrap_or(ExitCode::FAILURE) }"
);

/// No other run uses the folder while this exists.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Waits for any other run on the same target directory.
    pub fn lock(target_directory: &Path) -> Result<Self> {
        let path = target_directory.join("ownlog");
        Self::open(&path).map_err(|error| {
            Error::io(&path, &error).help("`CARGO_TARGET_DIR` chooses where the build is kept")
        })
    }

    fn open(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .open(path.join("lock"))?;
        lock.lock()?;
        let folder = Self {
            path: path.to_owned(),
            _lock: lock,
        };
        let is_current =
            fs::read(folder.source()).is_ok_and(|kept| kept == WRAPPER_SOURCE.as_bytes());
        if !is_current {
            remove_tree(&folder.build())?;
            fs::write(folder.source(), WRAPPER_SOURCE)?;
        }
        remove_tree(&folder.failures())?;
        fs::create_dir(folder.failures())?;
        Ok(folder)
    }

    /// Cargo's target directory.
    pub fn build(&self) -> PathBuf {
        self.path.join("build")
    }

    /// Where the wrapper lists the crates of this run that do not compile.
    pub fn failures(&self) -> PathBuf {
        self.path.join("failures")
    }

    fn source(&self) -> PathBuf {
        self.path.join("wrapper.rs")
    }

    pub fn failed_crates(&self) -> Result<Vec<Layout>> {
        let read = || -> io::Result<Vec<Layout>> {
            let mut layouts = Vec::new();
            for entry in self.failures().read_dir()? {
                layouts.push(Layout(fs::read_to_string(entry?.path())?.into()));
            }
            Ok(layouts)
        };
        read().map_err(|error| Error::io(&self.failures(), &error))
    }

    /// The wrapper as a program of its own, which is compiled on first use.
    pub fn compiled_wrapper(&self, input: &Path) -> Result<PathBuf> {
        let program = self
            .build()
            .join(format!("wrapper{}", std::env::consts::EXE_SUFFIX));
        if program.exists() {
            return Ok(program);
        }
        let mut command = Command::new(toolchain::rustc());
        command
            .arg(self.source())
            .args(["--edition=2024", "--cap-lints=allow", "--out-dir"]);
        let output = toolchain::run(command.arg(self.build()), input)?;
        if !output.status.success() {
            let heading = "cannot compile the wrapper of rustc";
            return Err(quoted(
                heading,
                &String::from_utf8_lossy(&output.stderr),
                input,
            ));
        }
        Ok(program)
    }
}
