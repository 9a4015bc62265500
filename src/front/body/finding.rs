//! Something wrong with, or doubtful in, one row of facts.

use ownlog_datalog::data::{InputRow, TableId};
use ownlog_text::{Error, Location};

/// A row of an input, by its position among those that were added to its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowId {
    pub table: TableId,
    pub index: usize,
}

impl RowId {
    pub fn of<R: InputRow>(index: usize) -> Self {
        let table = R::TABLE;
        Self { table, index }
    }
}

/// What is the matter with a row. Only the front end knows where the row was written.
#[derive(Clone, Debug)]
pub struct Finding {
    pub row: RowId,
    pub cause: String,
    pub help: Option<String>,
}

impl Finding {
    pub fn new(row: RowId, cause: impl Into<String>) -> Self {
        Self {
            row,
            cause: cause.into(),
            help: None,
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// As an error, at `location` if there is one.
    pub fn into_error(self, location: Option<Location>) -> Error {
        let error = match location {
            Some(location) => Error::at(location, self.cause),
            None => Error::new(self.cause),
        };
        match self.help {
            Some(help) => error.help(help),
            None => error,
        }
    }
}
