//! The facts of a body, the schema that names them, and their forms as text.

mod cell;
pub(crate) mod file_names;
mod nesting;
mod rows;
pub mod schema;

pub use cell::parse_cell;
pub use nesting::Nesting;
use ownlog_datalog::data::{Database, TypedRow};
use ownlog_text::Result;
pub(crate) use rows::Layout;
pub use rows::{Rows, write_tsv_line};

/// The input facts of one body.
#[derive(Clone, Debug)]
pub struct Facts {
    pub(crate) database: Database,
}

impl Facts {
    /// The relation of the control-flow graph. A directory that has its file is a body.
    pub const EDGES: &'static str = schema::CfgEdge::NAME;

    /// Adds a row to the input relation called `relation`.
    pub fn insert(&mut self, relation: &str, columns: &[impl AsRef<str>]) -> Result<()> {
        self.database.insert(relation, columns)
    }

    /// Removes all rows and names, and keeps the memory for the next body.
    pub fn clear(&mut self) {
        self.database.clear();
    }

    /// The number of rows in all relations, duplicates included.
    pub fn len(&self) -> usize {
        self.database.len()
    }

    /// Whether no relation has a row.
    pub fn is_empty(&self) -> bool {
        self.database.is_empty()
    }

    /// The rows of each input relation as they were added, duplicates included.
    pub fn relations(&self) -> impl Iterator<Item = Rows<'_>> {
        let Database {
            schema, symbols, ..
        } = &self.database;
        schema
            .iter()
            .map(|(id, signature)| Rows::borrowed(signature, self.database.table(id), symbols))
    }
}
