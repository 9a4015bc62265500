//! Finds the inputs that a path stands for.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::directory::table_of_file;
use crate::facts::Schema;
use crate::text::{Error, Result};

/// What an input is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A `.own` program.
    Program,
    /// A directory of `.facts` files.
    Facts,
    /// A `.rs` file, which rustc compiles as a library crate.
    Rust,
    /// A `Cargo.toml`, or its directory.
    Package,
    /// A `.sil` file, in Swift's intermediate language.
    Sil,
    /// A `.swift` file, which swiftc turns into SIL.
    Swift,
}

/// A file or a directory that holds one body or several.
#[derive(Clone, Debug)]
pub struct Input {
    /// The path, as reached from the one that was searched.
    pub path: PathBuf,
    /// What it is written in.
    pub kind: InputKind,
    /// Roughly how much work it is, in bytes of its main file.
    pub size: u64,
    /// The name of the only body that is wanted, from a path of the form `PATH::name`.
    pub only: Option<String>,
}

impl Input {
    pub(crate) fn new(path: PathBuf, kind: InputKind, size: u64) -> Self {
        Self {
            path,
            kind,
            size,
            only: None,
        }
    }

    /// The directory of its expected files. With several bodies, that has a subdirectory for each.
    pub fn expected(&self) -> PathBuf {
        if self.path.is_dir() {
            self.path.join("expected")
        } else {
            self.path.with_extension("expected")
        }
    }
}

impl InputKind {
    /// A walk passes over such a file, unless it has expected files beside it.
    fn needs_compiler(self) -> bool {
        matches!(self, Self::Rust | Self::Package | Self::Swift)
    }
}

fn kind_of_file(path: &Path) -> Option<InputKind> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "own" => Some(InputKind::Program),
        "rs" => Some(InputKind::Rust),
        "sil" => Some(InputKind::Sil),
        "swift" => Some(InputKind::Swift),
        "toml" if path.ends_with("Cargo.toml") => Some(InputKind::Package),
        _ => None,
    }
}

/// The inputs at and below `path` in the order of their names, and an error for each part of the tree
/// that cannot be read. There is at least one of either. With `packages`, a directory that itself holds
/// a `Cargo.toml` is that package.
pub fn discover(path: &Path, schema: &Schema, packages: bool) -> Vec<Result<Input>> {
    if path == Path::new("-") {
        return vec![Ok(Input::new(path.to_owned(), InputKind::Program, 0))];
    }
    let metadata = match path.metadata() {
        Ok(metadata) => metadata,
        Err(error) => {
            return vec![named_body(path, schema).unwrap_or_else(|| Err(Error::io(path, &error)))];
        }
    };
    if !metadata.is_dir() {
        // A pipe, such as the shell's `<(…)`, has no extension to go by.
        let kind = kind_of_file(path).or((!metadata.is_file()).then_some(InputKind::Program));
        let unknown = || {
            Error::new("this is not a kind of file that ownlog reads")
                .in_file(path)
                .help("give a `.own`, `.rs`, `.swift` or `.sil` file, a Cargo package, a directory of `.facts` files, or a tree of those")
        };
        return vec![
            kind.map(|kind| Input::new(path.to_owned(), kind, metadata.len()))
                .ok_or_else(unknown),
        ];
    }
    let is_package = path.join("Cargo.toml").is_file();
    if is_package && packages {
        return vec![Ok(Input::new(
            path.to_owned(),
            InputKind::Package,
            u64::MAX,
        ))];
    }
    let mut walk = Walk {
        schema,
        found: Vec::new(),
        open: Vec::new(),
    };
    walk.directory(path.to_owned());
    if walk.found.is_empty() {
        let error =
            Error::new("no inputs here: found no program and no directory of `.facts` files")
                .in_file(path);
        let help = if is_package {
            "to compile the package, name its `Cargo.toml`"
        } else {
            "a file that needs a compiler must be named, or have expected files beside it"
        };
        walk.found.push(Err(error.help(help)));
    }
    walk.found
}

/// The input for `PATH::name`, if `path` has that form and `PATH` exists.
fn named_body(path: &Path, schema: &Schema) -> Option<Result<Input>> {
    let (file, name) = path
        .to_str()?
        .split_once("::")
        .filter(|(file, _)| Path::new(file).exists())?;
    Some(
        match discover(Path::new(file), schema, true)
            .into_iter()
            .exactly_one()
        {
            Ok(input) => input.map(|input| Input {
                only: Some(name.to_owned()),
                ..input
            }),
            Err(_) => Err(Error::new(
                "`::` must follow one file or package, and this holds several",
            )
            .in_file(Path::new(file))),
        },
    )
}

struct Walk<'a> {
    schema: &'a Schema,
    found: Vec<Result<Input>>,
    /// The real paths of the directories that the walk is in, which a link must not lead back to.
    open: Vec<PathBuf>,
}

impl Walk<'_> {
    fn directory(&mut self, path: PathBuf) {
        // One call settles nearly every directory of a large batch.
        if let Ok(edges) = path.join("cfg_edge.facts").metadata() {
            return self
                .found
                .push(Ok(Input::new(path, InputKind::Facts, edges.len())));
        }
        if let Err(error) = self.entries(&path) {
            self.found.push(Err(Error::io(&path, &error)));
        }
    }

    fn entries(&mut self, directory: &Path) -> std::io::Result<()> {
        let entries = directory
            .read_dir()?
            .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
        if entries.iter().any(|(name, _)| {
            name.to_str()
                .and_then(|name| table_of_file(self.schema, name))
                .is_some()
        }) {
            self.found
                .push(Ok(Input::new(directory.to_owned(), InputKind::Facts, 0)));
            return Ok(());
        }
        let real = directory.canonicalize()?;
        if self.open.contains(&real) {
            return Ok(());
        }
        self.open.push(real);
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (name, file_type) in entries {
            let (path, name) = (directory.join(&name), name.to_string_lossy());
            if name.starts_with('.') {
                continue;
            } else if file_type.is_dir() || (file_type.is_symlink() && path.is_dir()) {
                // rustc names a directory after its function, which may be called `target`.
                let is_skipped =
                    name == "expected" || name.ends_with(".expected") || name == "target";
                if !is_skipped
                    || path.join("universal_region.facts").exists()
                        && path.join("subset_base.facts").exists()
                {
                    self.directory(path);
                }
            } else if let Some(kind) = kind_of_file(&path)
                .filter(|kind| !kind.needs_compiler() || path.with_extension("expected").is_dir())
            {
                self.found.push(match path.metadata() {
                    Ok(file) if file.is_file() => Ok(Input::new(path, kind, file.len())),
                    // Opening a pipe that nobody writes to would hold the batch up for ever.
                    Ok(_) => Err(Error::new("this is not a regular file").in_file(&path)),
                    Err(error) => Err(Error::io(&path, &error)),
                });
            }
        }
        self.open.pop();
        Ok(())
    }
}
