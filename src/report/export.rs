//! Input facts as a fact directory.

use std::path::Path;

use super::expected::fact_files;
use crate::analysis::Rows;
use crate::facts::Facts;
use crate::files::directory::write_files;
use crate::front::Body;
use crate::front::directory::{RUSTC_RELATIONS, source_file};
use crate::text::{Error, Result};

impl Facts {
    /// Writes a fact directory that reads back as these facts. It has rustc's eighteen files, and one
    /// for each other relation that has rows or had a file there.
    pub fn export(&self, directory: &Path) -> Result<()> {
        self.export_with(directory, None)
    }

    fn export_with(&self, directory: &Path, source: Option<Vec<u8>>) -> Result<()> {
        let old = fact_files(directory)?;
        let is_written = |id: usize, name: &str| {
            id < RUSTC_RELATIONS
                || !self.database.tables[id].is_empty()
                || old.iter().any(|(other, _)| other == name)
        };
        let relations = self
            .database
            .schema
            .iter()
            .filter(|(id, signature)| is_written(id.index(), &signature.name));
        let old_source = directory.join(source_file::NAME);
        if source.is_none() && old_source.exists() {
            std::fs::remove_file(&old_source).map_err(|error| Error::io(&old_source, &error))?;
        }
        let files = relations.map(|(id, signature)| {
            Rows::borrowed(signature, self.database.table(id), &self.database.symbols).to_file()
        });
        write_files(
            directory,
            files.chain(source.map(|source| (source_file::NAME.to_owned(), source))),
        )
    }
}

impl Body {
    /// Exports the facts, and beside them the source map with the lines that it points into.
    pub fn export_with_source(&self, directory: &Path) -> Result<()> {
        let source = (!self.map.files.is_empty())
            .then(|| source_file::to_bytes(&self.map, &self.facts.database.symbols));
        self.facts.export_with(directory, source)
    }
}
