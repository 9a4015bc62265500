//! The names and columns of relations.

use std::fmt;

use index_vec::{IndexVec, define_index_type};
use itertools::Itertools;
use ownlog_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::table::Table;
use super::value::Kind;

/// A column of a relation, as declared.
#[derive(Clone, Debug)]
pub struct Column {
    /// The name of the column.
    pub name: String,
    /// The name of its type, such as `Point`.
    pub type_name: String,
    /// What that type comes down to.
    pub kind: Kind,
}

/// The name and columns of a relation.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The name of the relation.
    pub name: String,
    /// Its columns, in order.
    pub columns: Vec<Column>,
}

impl Signature {
    /// Whether rows of `other` can serve as rows of this relation.
    pub fn has_columns_of(&self, other: &Self) -> bool {
        self.columns
            .iter()
            .map(|column| column.kind)
            .eq(other.columns.iter().map(|column| column.kind))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns.iter().format_with(", ", |column, f| {
            f(&format_args!("{}: {}", column.name, column.type_name))
        });
        write!(f, "{}({columns})", self.name)
    }
}

define_index_type! {
    /// The index of an input relation in a [`Schema`].
    pub struct TableId = u32;
}

/// The tables of a [`Database`](super::Database).
///
/// The first may be *fixed*: the caller reaches them by their ids, so they stay where they are even
/// when a later table takes their name.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    signatures: IndexVec<TableId, Signature>,
    fixed: usize,
    by_name: FxHashMap<String, TableId>,
}

impl Schema {
    /// A schema that starts with these fixed tables.
    pub fn with_fixed(signatures: impl IntoIterator<Item = Signature>) -> Self {
        let mut schema = Self::default();
        for signature in signatures {
            schema.add(signature);
        }
        schema.fixed = schema.signatures.len();
        schema
    }

    /// Adds a table. From now on, its name leads to it.
    pub fn add(&mut self, signature: Signature) -> TableId {
        let id = self.signatures.next_idx();
        self.by_name.insert(signature.name.clone(), id);
        self.signatures.push(signature);
        id
    }

    /// The table that a name leads to.
    pub fn find(&self, name: &str) -> Option<TableId> {
        self.by_name.get(name).copied()
    }

    /// The table that a user asked for by name.
    pub fn require(&self, name: &str) -> Result<TableId> {
        self.find(name).ok_or_else(|| {
            Error::new(format!("no input relation is called `{name}`")).suggest(name, self.names())
        })
    }

    /// Whether a table is one of the fixed ones.
    pub fn is_fixed(&self, table: TableId) -> bool {
        table.index() < self.fixed
    }

    /// The table here that stands for `table` of `other`, which has the same fixed tables.
    pub(super) fn counterpart(&self, other: &Self, table: TableId) -> Option<TableId> {
        if other.is_fixed(table) {
            return Some(table);
        }
        self.find(&other[table].name)
            .filter(|&own| !self.is_fixed(own))
    }

    /// The tables that have names.
    pub fn iter(&self) -> impl Iterator<Item = (TableId, &Signature)> {
        self.signatures
            .iter_enumerated()
            .filter(|&(id, signature)| {
                self.has_all_names() || self.find(&signature.name) == Some(id)
            })
    }

    fn has_all_names(&self) -> bool {
        self.by_name.len() == self.signatures.len()
    }

    /// The names of the tables.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(_, signature)| signature.name.as_str())
    }

    /// The number of tables, with or without a name.
    pub fn table_count(&self) -> usize {
        self.signatures.len()
    }

    pub(super) fn empty_tables(&self) -> IndexVec<TableId, Table> {
        let arities = self
            .signatures
            .iter()
            .map(|signature| signature.columns.len());
        arities.map(Table::new).collect()
    }
}

impl std::ops::Index<TableId> for Schema {
    type Output = Signature;

    fn index(&self, id: TableId) -> &Signature {
        &self.signatures[id]
    }
}
