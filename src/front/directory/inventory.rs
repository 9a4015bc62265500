//! What a search saw in a fact directory, so that the reader need not list it again. Listing is a
//! tenth of the time for a small body.

use std::path::Path;
use std::time::{Duration, SystemTime};

use ownlog_datalog::data::{Schema, TableId};

use super::source_file;
use crate::facts::file_names::relation_in;
use crate::files::paths::modified;

/// A directory that changed this recently may change again and keep its time.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

/// The files of a directory that has only those of built-in relations, and perhaps a source map.
#[derive(Clone, Copy, Debug)]
pub struct Inventory {
    /// When an entry was last added, removed or renamed.
    modified: SystemTime,
    /// A bit for each table that has a file. Every schema has the same built-in tables.
    tables: u128,
    pub(super) has_source_map: bool,
}

impl Inventory {
    /// An empty one, to be made before `directory` is listed. Nothing if a change might not show.
    pub fn start(directory: &Path) -> Option<Self> {
        let modified = modified(directory)?;
        if modified.elapsed().ok()? < CLOCK_GRAIN {
            return None;
        }
        Some(Self {
            modified,
            tables: 0,
            has_source_map: false,
        })
    }

    /// With one more file. Nothing if that is one which the reader has to judge.
    pub fn with_file(mut self, name: &str, schema: &Schema) -> Option<Self> {
        if name == source_file::NAME {
            self.has_source_map = true;
            return Some(self);
        }
        let table = schema.find(relation_in(name)?)?;
        if !schema.is_fixed(table) {
            return None;
        }
        self.tables |= bit(table)?;
        Some(self)
    }

    pub(super) fn is_current(&self, directory: &Path) -> bool {
        modified(directory) == Some(self.modified)
    }

    pub(super) fn has(&self, table: TableId) -> bool {
        bit(table).is_some_and(|bit| self.tables & bit != 0)
    }
}

fn bit(table: TableId) -> Option<u128> {
    1u128.checked_shl(table.index() as u32)
}
