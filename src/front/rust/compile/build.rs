//! What the compiler wrote for a file or a package.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use ownlog_text::{Error, Result};

use super::message::Rejection;
use super::wrapper::Layout;
use crate::front::rust::files::Files;

/// Runs the compiler once more on the crates that it rejected, to fill their [`Layout::again`].
pub type Rerun = Box<dyn Fn(&[String]) -> Result<()> + Sync>;

pub struct Build {
    /// The file or package, as the user named it.
    pub input: PathBuf,
    /// The crates that got through borrow checking, with or without errors.
    pub units: Vec<Unit>,
    /// For each of the others, why not.
    pub failures: Vec<Error>,
    /// For each crate that could not be compiled because one of `units` has errors, a message.
    pub blocked: Vec<Error>,
    pub files: Arc<Files>,
    pub rerun: Rerun,
    /// The dumps last as long as this does.
    pub _guard: Box<dyn Any + Send + Sync>,
}

/// One crate.
pub struct Unit {
    /// Such as "the library `log`".
    pub subject: String,
    /// What the name of each of its bodies starts with.
    pub prefix: String,
    /// As other crates spell it. A lone file has none.
    pub crate_name: String,
    /// Whether other crates can use it.
    pub is_library: bool,
    /// What rustc calls its first file.
    pub root: PathBuf,
    pub layout: Layout,
    pub rejections: Vec<Rejection>,
    /// If it was compiled with its tests, the same crate without them.
    pub without_tests: Option<Layout>,
}
