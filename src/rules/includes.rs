//! Where `.include` looks: beside the including file, and then among the built-in files.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ownlog_datalog::language::{Includes, Unit};
use ownlog_text::{Error, Location, Result, Source};

use super::builtin;
use crate::files::read::read_source;

#[derive(Default)]
pub struct SearchPath {
    /// The user's files that were included so far.
    pub included: RefCell<Vec<PathBuf>>,
}

/// A text of the user's, whose name is its path if it has one.
pub fn users_file(source: Arc<Source>) -> Unit {
    let identity = match Path::new(source.name()).canonicalize() {
        Ok(real) => real.display().to_string(),
        Err(_) => source.name().to_owned(),
    };
    Unit {
        source,
        identity,
        is_library: false,
    }
}

impl Includes for SearchPath {
    fn find(&self, from: &Unit, name: &str, at: Location) -> Result<Unit> {
        let beside = Path::new(from.source.name()).with_file_name(name);
        if !from.is_library && beside.is_file() {
            self.included.borrow_mut().push(beside.clone());
            return Ok(users_file(read_source(&beside)?));
        }
        let embedded = builtin::beside(from, name).or_else(|| builtin::file(name));
        embedded.ok_or_else(|| {
            let beside = beside.display();
            let message = format!("there is no file `{beside}`, and no built-in rule set `{name}`");
            Error::at(at, message).suggest(name, builtin::names())
        })
    }
}
