//! The names and columns of relations.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A signed 32-bit integer.
    Number,
    /// A string.
    Symbol,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Number {
            "number"
        } else {
            "symbol"
        })
    }
}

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

impl Column {
    /// Whether the column holds points of the control-flow graph.
    pub(crate) fn is_point(&self) -> bool {
        self.type_name == "Point"
    }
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
    pub(crate) fn has_columns_of(&self, other: &Self) -> bool {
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

/// The index of an input relation in a [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId(pub usize);

/// The input relations that facts may fill.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    signatures: Vec<Signature>,
    by_name: FxHashMap<String, TableId>,
}

impl Schema {
    /// Adds a relation, unless one of that name is there already.
    pub fn add(&mut self, signature: &Signature) -> TableId {
        self.find(&signature.name).unwrap_or_else(|| {
            let id = TableId(self.signatures.len());
            self.by_name.insert(signature.name.clone(), id);
            self.signatures.push(signature.clone());
            id
        })
    }

    pub fn find(&self, name: &str) -> Option<TableId> {
        self.by_name.get(name).copied()
    }

    /// A relation of `rules/schema.dl`, with which the schema of every analysis starts.
    pub fn builtin(&self, name: &str) -> TableId {
        self.find(name)
            .unwrap_or_else(|| panic!("`{name}` is declared in rules/schema.dl"))
    }

    pub fn iter(&self) -> impl Iterator<Item = (TableId, &Signature)> {
        self.signatures
            .iter()
            .enumerate()
            .map(|(index, signature)| (TableId(index), signature))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.signatures
            .iter()
            .map(|signature| signature.name.as_str())
    }

    pub fn len(&self) -> usize {
        self.signatures.len()
    }
}

impl std::ops::Index<TableId> for Schema {
    type Output = Signature;

    fn index(&self, id: TableId) -> &Signature {
        &self.signatures[id.0]
    }
}
