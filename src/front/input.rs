//! What an input is, and where its expected files are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Body;
use super::directory::Inventory;
use super::tree::{MARKER, Tree};
use super::walk::EXPECTED;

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
    /// For a fact directory, whether it has a file of parameters or calls.
    pub(crate) has_calls: bool,
    /// For a fact directory, its program.
    pub(crate) tree: Option<Arc<Tree>>,
    /// Whether it is no directory of that tree, but stands for all of it.
    pub(crate) is_tree: bool,
}

/// An input as a program, or as a part of one.
impl Input {
    /// The name of an empty file that makes the fact directories at and below it a program of
    /// their own.
    pub const PROGRAM_MARKER: &'static str = MARKER;

    /// The name of the directory for the results of a whole program. No body's has it.
    pub const PROGRAM_DIRECTORY: &'static str = "%program";

    /// The file, or the top directory, of the program that its bodies are in.
    pub fn program_path(&self) -> &Path {
        self.tree.as_ref().map_or(&self.path, |tree| &tree.root)
    }

    /// For one of several fact directories of a program, an input whose only body is that
    /// [program](crate::Body::program).
    pub fn program(&self) -> Option<Self> {
        let tree = self.tree.as_ref().filter(|tree| tree.is_shared())?;
        let path = tree.root.join(Self::PROGRAM_DIRECTORY);
        Some(Self {
            tree: Some(Arc::clone(tree)),
            is_tree: true,
            ..Self::new(path, InputKind::Facts, 0)
        })
    }

    /// The inputs that have all the bodies of its program between them.
    pub fn whole(&self) -> Vec<Self> {
        match &self.tree {
            Some(tree) => tree.members.clone(),
            None => vec![Self {
                only: None,
                ..self.clone()
            }],
        }
    }
}

impl Input {
    /// What reports call one of its `bodies` bodies: the path, with `::name` if there are several.
    pub fn label_of(&self, body: &Body, bodies: usize) -> String {
        match &body.name {
            Some(name) if bodies > 1 => format!("{}::{name}", self.path.display()),
            _ => self.path.display().to_string(),
        }
    }

    pub(crate) fn new(path: PathBuf, kind: InputKind, size: u64) -> Self {
        Self {
            path,
            kind,
            size,
            only: None,
            inventory: None,
            has_calls: false,
            tree: None,
            is_tree: false,
        }
    }

    /// The directory of its expected files. With several bodies, that has a subdirectory for each.
    ///
    /// For `a.own` it is `a.own.expected` if that exists, and otherwise `a.expected`. If neither
    /// exists and another input has the same stem, as `a.rs` has, it is `a.own.expected`.
    pub fn expected(&self) -> PathBuf {
        if self.path.is_dir() {
            return self.path.join(EXPECTED);
        }
        let own = self.path.with_added_extension(EXPECTED);
        let by_stem = self.path.with_extension(EXPECTED);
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
