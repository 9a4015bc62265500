//! Where `.include` looks: beside the including file, and then among the built-in files. A path
//! such as `parts/places.dl` is also looked for from the main file, before the built-in ones.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ownlog_datalog::language::{Includes, Unit};
use ownlog_text::{Error, Location, Result, Source};

use super::builtin;
use crate::files::read::read_source;

#[derive(Default)]
pub struct SearchPath {
    /// The user's file that is compiled, if it is not a built-in one.
    pub main: Option<PathBuf>,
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
        let main = self.main.as_ref().filter(|_| name.contains('/'));
        let from_main = main.map(|main| main.with_file_name(name));
        for path in [&beside].into_iter().chain(&from_main) {
            if !from.is_library && path.is_file() {
                self.included.borrow_mut().push(path.clone());
                return Ok(users_file(read_source(path)?));
            }
        }
        let embedded = builtin::beside(from, name).or_else(|| builtin::file(name));
        embedded.ok_or_else(|| {
            let beside = beside.display();
            let message = format!("there is no file `{beside}`, and no built-in rule set `{name}`");
            Error::at(at, message).suggest(name, builtin::names())
        })
    }
}
