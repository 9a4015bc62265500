//! Copies of published crates, which a build may write into.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use walkdir::WalkDir;

/// The directory of a copy of `NAME@VERSION`, which is kept with its builds.
pub fn copy_of(package: &str) -> Result<PathBuf> {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("crates")
        .join(package);
    if copy.is_dir() {
        return Ok(copy);
    }
    let original = download(package)?;
    let partial = copy.with_file_name("partial");
    for entry in WalkDir::new(&original) {
        let entry = entry?;
        let target = partial.join(entry.path().strip_prefix(&original)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    // Without this, cargo would take the copy for a member of ownlog's workspace.
    let manifest = fs::read_to_string(partial.join("Cargo.toml"))?;
    fs::write(partial.join("Cargo.toml"), manifest + "\n[workspace]\n")?;
    fs::rename(partial, &copy)?;
    Ok(copy)
}

/// Where cargo unpacks `NAME@VERSION`.
fn download(package: &str) -> Result<PathBuf> {
    let (name, version) = package
        .split_once('@')
        .with_context(|| format!("{package} is not NAME@VERSION"))?;
    let scratch = tempfile::tempdir()?;
    let manifest = format!(
        "[package]\nname = \"ownlog-corpus\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n\
         [dependencies]\n\"{name}\" = \"={version}\"\n[workspace]\n"
    );
    fs::write(scratch.path().join("Cargo.toml"), manifest)?;
    let packages = MetadataCommand::new()
        .current_dir(scratch.path())
        .exec()?
        .packages;
    let found = packages
        .iter()
        .find(|it| it.name == name && it.version.to_string() == version);
    let manifest = &found.context("cargo did not list it")?.manifest_path;
    Ok(manifest
        .parent()
        .context("a manifest is in a directory")?
        .into())
}
