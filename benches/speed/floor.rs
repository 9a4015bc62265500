//! What only reading or writing the files costs, on as many threads as ownlog has.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::support::process::median_seconds;

/// The seconds to read these files and do nothing with them.
pub fn reading(files: &[PathBuf]) -> Result<f64> {
    let read = |buffer: &mut Vec<u8>, path: &PathBuf| -> io::Result<()> {
        let mut file = File::open(path)?;
        while file.read(buffer)? > 0 {}
        Ok(())
    };
    median_seconds(|| {
        let start = Instant::now();
        files
            .par_iter()
            .try_for_each_init(|| vec![0; 1 << 16], read)?;
        Ok(start.elapsed().as_secs_f64())
    })
}

/// The seconds to write the files that are under `root` anew.
pub fn rewriting(root: &Path) -> Result<f64> {
    let mut files = Vec::new();
    for path in files_under(root)? {
        files.push((fs::read(&path)?, path));
    }
    let write = |directory: &[(Vec<u8>, PathBuf)]| -> io::Result<()> {
        fs::create_dir_all(directory[0].1.parent().unwrap_or(root))?;
        for (contents, path) in directory {
            fs::write(path, contents)?;
        }
        Ok(())
    };
    filling(root, || {
        let directories = files.par_chunk_by(|left, right| left.1.parent() == right.1.parent());
        Ok(directories.try_for_each(write)?)
    })
}

/// The seconds that `write` takes when `root` does not exist.
pub fn filling(root: &Path, write: impl Fn() -> Result<()>) -> Result<f64> {
    median_seconds(|| {
        if root.exists() {
            fs::remove_dir_all(root)?;
        }
        let start = Instant::now();
        write()?;
        Ok(start.elapsed().as_secs_f64())
    })
}

pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
