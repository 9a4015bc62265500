//! Links and pipes in a sandbox.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Run, Sandbox};

impl Sandbox {
    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.with_parent(path)).unwrap();
    }

    pub fn fifo(&self, path: &str) {
        Run::of(Command::new("mkfifo").arg(self.with_parent(path))).exits(0);
    }

    fn with_parent(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
