//! What an input is, and where its expected files are.

use std::path::{Path, PathBuf};

use super::directory::Inventory;

/// The extension of each kind of source file.
const EXTENSIONS: [(&str, InputKind); 4] = [
    ("own", InputKind::Program),
    ("rs", InputKind::Rust),
    ("sil", InputKind::Sil),
    ("swift", InputKind::Swift),
];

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
    pub(crate) inventory: Option<Inventory>,
}

impl Input {
    pub(crate) fn new(path: PathBuf, kind: InputKind, size: u64) -> Self {
        Self {
            path,
            kind,
            size,
            only: None,
            inventory: None,
        }
    }

    /// The directory of its expected files. With several bodies, that has a subdirectory for each.
    ///
    /// For `a.own` it is `a.own.expected` if that exists, and otherwise `a.expected`. If neither
    /// exists and another input has the same stem, as `a.rs` has, it is `a.own.expected`.
    pub fn expected(&self) -> PathBuf {
        if self.path.is_dir() {
            return self.path.join("expected");
        }
        let own = self.path.with_added_extension("expected");
        let by_stem = self.path.with_extension("expected");
        if own.is_dir() || (!by_stem.exists() && !self.namesakes().is_empty()) {
            own
        } else {
            by_stem
        }
    }

    /// Another input that has the same [expected files](Self::expected).
    pub fn shares_expected_with(&self) -> Option<PathBuf> {
        if self.path.is_dir() {
            return None;
        }
        let expected = self.expected();
        let mut namesakes = self.namesakes().into_iter();
        let rival = namesakes.find(|other| other.expected() == expected)?;
        Some(rival.path)
    }

    /// The source files beside this one that differ from it only in their kind.
    fn namesakes(&self) -> Vec<Self> {
        let mut found = Vec::new();
        for (extension, kind) in EXTENSIONS {
            let spellings = [extension.to_owned(), extension.to_uppercase()];
            let paths = spellings.map(|spelling| self.path.with_extension(spelling));
            if kind != self.kind
                && let Some(path) = paths.into_iter().find(|path| path.is_file())
            {
                found.push(Self::new(path, kind, 0));
            }
        }
        found
    }
}

impl InputKind {
    /// Whether reading it runs rustc, cargo or swiftc.
    pub fn needs_compiler(self) -> bool {
        matches!(self, Self::Rust | Self::Package | Self::Swift)
    }

    pub(super) fn of_file(path: &Path) -> Option<Self> {
        if path.ends_with("Cargo.toml") {
            return Some(Self::Package);
        }
        let extension = path.extension()?;
        let mut known = EXTENSIONS.into_iter();
        let (_, kind) = known.find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
        Some(kind)
    }
}
