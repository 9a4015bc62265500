//! Facts: tables of interned values, and the schema that names the tables.

mod schema;
mod symbols;
mod table;

pub use schema::{Column, Kind, Signature};
pub(crate) use schema::{Schema, TableId};
pub(crate) use symbols::{Symbols, Value};
pub(crate) use table::Table;

use std::sync::Arc;

use crate::text::{Error, Result, counted};

/// The input facts of one body.
#[derive(Clone, Debug)]
pub struct Facts {
    pub(crate) schema: Arc<Schema>,
    pub(crate) symbols: Symbols,
    pub(crate) tables: Vec<Table>,
}

impl Facts {
    pub(crate) fn new(schema: &Arc<Schema>) -> Self {
        let tables = schema
            .iter()
            .map(|(_, signature)| Table::new(signature.columns.len()))
            .collect();
        Self {
            schema: Arc::clone(schema),
            symbols: Symbols::default(),
            tables,
        }
    }

    /// Adds a row to the input relation called `relation`.
    pub fn insert(&mut self, relation: &str, columns: &[impl AsRef<str>]) -> Result<()> {
        let table = self.schema.find(relation).ok_or_else(|| {
            Error::new(format!("no input relation is called `{relation}`"))
                .suggest(relation, self.schema.names())
        })?;
        let signature = &self.schema[table];
        if signature.columns.len() != columns.len() {
            return Err(Error::new(format!(
                "expected {} for `{signature}`, found {}",
                counted(signature.columns.len(), "column"),
                columns.len()
            )));
        }
        let values = signature
            .columns
            .iter()
            .zip(columns)
            .map(|(column, text)| self.symbols.parse(column.kind, text.as_ref()));
        let row: Vec<Value> = values.collect::<Result<_>>()?;
        self.tables[table.0].push(&row);
        Ok(())
    }

    /// Removes all rows and names, and keeps the memory for the next body.
    pub fn clear(&mut self) {
        self.symbols.clear();
        self.tables.iter_mut().for_each(Table::clear);
    }

    /// The number of rows in all relations, duplicates included.
    pub fn len(&self) -> usize {
        self.tables.iter().map(Table::len).sum()
    }

    /// Whether no relation has a row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Rearranges facts that were made for other rules. Relations that `schema` lacks are dropped.
    pub(crate) fn conform(&mut self, schema: &Arc<Schema>) -> Result<()> {
        if Arc::ptr_eq(&self.schema, schema) {
            return Ok(());
        }
        let tables = schema
            .iter()
            .map(|(_, signature)| match self.schema.find(&signature.name) {
                Some(old) if self.schema[old].has_columns_of(signature) => {
                    Ok(std::mem::take(&mut self.tables[old.0]))
                }
                Some(old) => Err(Error::new(format!(
                    "the facts have `{}`, but the rules read `{signature}`",
                    self.schema[old]
                ))),
                None => Ok(Table::new(signature.columns.len())),
            });
        self.tables = tables.collect::<Result<_>>()?;
        self.schema = Arc::clone(schema);
        Ok(())
    }

    pub(crate) fn push(&mut self, table: TableId, row: &[Value]) {
        self.tables[table.0].push(row);
    }

    pub(crate) fn table(&self, table: TableId) -> &Table {
        &self.tables[table.0]
    }
}
