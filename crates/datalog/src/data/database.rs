//! The input rows of one evaluation.

use std::sync::Arc;

use index_vec::IndexVec;
use ownlog_text::{Error, Result, counted};

use super::schema::{Schema, TableId};
use super::symbols::Symbols;
use super::table::Table;
use super::typed::InputRow;
use super::value::Value;

/// A table for each relation of a schema, and the symbols in them.
#[derive(Clone, Debug)]
pub struct Database {
    /// The names and columns of the tables.
    pub schema: Arc<Schema>,
    /// The text of each symbol.
    pub symbols: Symbols,
    /// The rows.
    pub tables: IndexVec<TableId, Table>,
}

impl Database {
    /// Empty tables.
    pub fn new(schema: &Arc<Schema>) -> Self {
        Self {
            schema: Arc::clone(schema),
            symbols: Symbols::default(),
            tables: schema.empty_tables(),
        }
    }

    /// Adds a row of texts to the relation called `relation`.
    pub fn insert(&mut self, relation: &str, columns: &[impl AsRef<str>]) -> Result<()> {
        let table = self.schema.require(relation)?;
        let signature = &self.schema[table];
        if signature.columns.len() != columns.len() {
            return Err(Error::new(format!(
                "expected {} for `{signature}`, found {}",
                counted(signature.columns.len(), "column"),
                columns.len()
            )));
        }
        let mut row = Vec::with_capacity(columns.len());
        for (column, text) in signature.columns.iter().zip(columns) {
            row.push(self.symbols.parse(column.kind, text.as_ref())?);
        }
        self.push(table, &row);
        Ok(())
    }

    /// Adds a row of values.
    #[inline]
    pub fn push(&mut self, table: TableId, row: &[Value]) {
        self.tables[table].push(row);
    }

    /// Adds a typed row.
    #[inline]
    pub fn add<R: InputRow>(&mut self, row: R) {
        self.tables[R::TABLE].push_from(row.into_values());
    }

    /// The rows of one table.
    #[inline]
    pub fn table(&self, table: TableId) -> &Table {
        &self.tables[table]
    }

    /// The typed rows of one table, as they were added.
    pub fn rows<R: InputRow>(&self) -> impl ExactSizeIterator<Item = R> + Clone {
        self.table(R::TABLE).rows().map(R::from_values)
    }

    /// Whether a table has any row.
    pub fn has<R: InputRow>(&self) -> bool {
        !self.table(R::TABLE).is_empty()
    }

    /// Removes all rows and symbols, and keeps the memory.
    pub fn clear(&mut self) {
        self.symbols.clear();
        for table in &mut self.tables {
            table.clear();
        }
    }

    /// The number of rows in all tables, duplicates included.
    pub fn len(&self) -> usize {
        self.tables.iter().map(Table::len).sum()
    }

    /// Whether no table has a row.
    pub fn is_empty(&self) -> bool {
        self.tables.iter().all(Table::is_empty)
    }

    /// Rearranges the tables for another schema. Those that it lacks are dropped.
    pub fn conform(&mut self, schema: &Arc<Schema>) -> Result<()> {
        if Arc::ptr_eq(&self.schema, schema) {
            return Ok(());
        }
        let mut tables = schema.empty_tables();
        for (new, table) in tables.iter_mut_enumerated() {
            let Some(old) = self.schema.counterpart(schema, new) else {
                continue;
            };
            if !self.schema[old].has_columns_of(&schema[new]) {
                return Err(Error::new(format!(
                    "the facts have `{}`, but the rules read `{}`",
                    self.schema[old], schema[new]
                )));
            }
            *table = std::mem::take(&mut self.tables[old]);
        }
        self.tables = tables;
        self.schema = Arc::clone(schema);
        Ok(())
    }
}
