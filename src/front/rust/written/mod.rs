//! What `copies` must know from the text of a package, which the MIR does not say.
//!
//! `outline` parses a file once, and `crates` follows the modules from each crate's root. `facts`
//! matches those with a body's MIR, and `edit` writes the cures of its copies.

mod crates;
mod edit;
mod facts;
mod outline;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::files::Files;
use super::mir::Mir;
use crates::Crates;
pub use crates::{DeclaredType, Reexport};
use outline::Outline;

/// The methods that may copy their receiver. The rules decide which calls of them do.
pub const COPYING_METHODS: &[&str] = &[
    "clone",
    "to_owned",
    "to_string",
    "to_vec",
    "to_path_buf",
    "to_os_string",
];

type LazyOutline = Arc<OnceLock<Option<Arc<Outline>>>>;

/// The text of a build. Nothing is parsed until it is asked about.
pub struct Written {
    pub files: Arc<Files>,
    /// The first file of each crate.
    roots: Vec<PathBuf>,
    outlines: Mutex<FxHashMap<String, LazyOutline>>,
    crates: OnceLock<Crates>,
}

impl Written {
    pub fn new(files: Arc<Files>, roots: Vec<PathBuf>) -> Self {
        Self {
            files,
            roots,
            outlines: Mutex::default(),
            crates: OnceLock::new(),
        }
    }

    /// The structs, enums, unions and traits of every crate.
    pub fn types(&self) -> &[DeclaredType] {
        &self.crates().types
    }

    pub fn reexports(&self) -> &[Reexport] {
        &self.crates().reexports
    }

    /// Those of the function that the body is or lies in, and of its `impl` or trait.
    pub fn type_parameters(&self, mir: &Mir<'_>) -> Vec<String> {
        let in_scope = || {
            let span = mir.result()?.span?;
            let outline = self.outline(span.file)?;
            let function = outline.function_at(span.start)?;
            Some(function.type_parameters.clone())
        };
        in_scope().unwrap_or_default()
    }

    fn crates(&self) -> &Crates {
        self.crates.get_or_init(|| Crates::read(self))
    }

    /// Of the file that rustc calls `name`, if it is the user's.
    fn outline(&self, name: &str) -> Option<Arc<Outline>> {
        let mut outlines = self.outlines.lock().unwrap_or_else(PoisonError::into_inner);
        let lazy = outlines.entry(name.to_owned()).or_default().clone();
        drop(outlines);
        let parse = || Some(Arc::new(Outline::of(self.files.get(name)?)));
        lazy.get_or_init(parse).clone()
    }
}
