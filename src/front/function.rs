//! What every front end gives: one function's facts, with the way back to its source.

use ownlog_datalog::data::Database;
use ownlog_text::Problem;

use super::rustc_names::has_origins_of_rustc;
use super::source_map::SourceMap;
use crate::facts::Facts;
use crate::facts::schema::FromRustc;

/// One function, ready to be analysed.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its name within its file, if it has one.
    pub name: Option<String>,
    /// Its input facts.
    pub facts: Facts,
    pub(crate) map: SourceMap,
    /// What is doubtful in the input, such as a `goto` to a block that is not defined.
    pub warnings: Vec<Problem>,
    /// Whether one of the warnings is of other code in its input, which could not be checked.
    pub leaves_code_unchecked: bool,
}

impl Body {
    /// A body of which only the facts are known.
    pub(crate) fn unnamed(mut database: Database) -> Self {
        if !database.has::<FromRustc>() && has_origins_of_rustc(&database) {
            database.add(FromRustc {});
        }
        Self {
            name: None,
            facts: Facts { database },
            map: SourceMap::default(),
            warnings: Vec::new(),
            leaves_code_unchecked: false,
        }
    }

    /// Whether its statements point into more than one file, as those of a program with `at` do.
    pub fn has_several_sources(&self) -> bool {
        self.map.files.len() > 1
    }

    /// Whether `name` is its name, or what the source calls it, with or without Swift's argument
    /// labels.
    pub fn is_called(&self, name: &str) -> bool {
        let title = self.map.title.as_deref();
        let without_labels = title.and_then(|title| title.split(['(', '<']).next());
        [self.name.as_deref(), title, without_labels].contains(&Some(name))
    }
}

impl From<Facts> for Body {
    fn from(facts: Facts) -> Self {
        Self::unnamed(facts.database)
    }
}
