//! What the grammar makes of statements and types.

use super::lexer::Token;
use super::place::{Local, Place, Projection};

/// A part of a statement.
#[derive(Debug, PartialEq)]
pub enum Item<'t> {
    Place(WrittenPlace<'t>),
    /// What a pair of brackets holds.
    Group(Vec<Item<'t>>),
    Token(Token<'t>),
}

#[derive(Debug, PartialEq)]
pub struct WrittenPlace<'t> {
    pub place: Place<'t>,
    pub field_types: FieldTypes<'t>,
}

/// The type of each field in a place, from its local outwards.
pub type FieldTypes<'t> = Vec<&'t str>;

impl From<Local> for WrittenPlace<'_> {
    fn from(local: Local) -> Self {
        Self {
            place: local.into(),
            field_types: FieldTypes::new(),
        }
    }
}

impl<'t> WrittenPlace<'t> {
    pub fn project(self, projection: Projection<'t>) -> Self {
        let place = self.place.project(projection);
        Self { place, ..self }
    }

    pub fn field(mut self, number: usize, written_type: &'t str) -> Self {
        self.field_types.push(written_type);
        self.project(Projection::Field(number))
    }
}

/// As much of a type as bears on its lifetimes, and on whether it can be cloned.
#[derive(Debug, PartialEq)]
pub enum Type<'t> {
    Lifetime(&'t str),
    Reference {
        lifetime: Option<&'t str>,
        is_mutable: bool,
        target: Box<Type<'t>>,
    },
    Pointer {
        is_mutable: bool,
        target: Box<Type<'t>>,
    },
    /// Any other, with the types and lifetimes that are written within it.
    Other {
        written: &'t str,
        inner: Vec<Type<'t>>,
    },
}

/// A lifetime within a type.
#[derive(Debug, PartialEq)]
pub struct Occurrence<'t> {
    pub lifetime: &'t str,
    /// Whether it lies behind a `&mut` or a `*mut`.
    pub is_behind_mutable: bool,
}

impl<'t> Type<'t> {
    /// The lifetimes from left to right.
    pub fn lifetimes(&self) -> Vec<Occurrence<'t>> {
        let mut found = Vec::new();
        self.collect_lifetimes(false, &mut found);
        found
    }

    fn collect_lifetimes(&self, is_behind_mutable: bool, found: &mut Vec<Occurrence<'t>>) {
        if let Self::Lifetime(lifetime)
        | Self::Reference {
            lifetime: Some(lifetime),
            ..
        } = self
        {
            found.push(Occurrence {
                lifetime,
                is_behind_mutable,
            });
        }
        match self {
            Self::Lifetime(_) => {}
            Self::Reference {
                is_mutable, target, ..
            }
            | Self::Pointer { is_mutable, target } => {
                target.collect_lifetimes(is_behind_mutable || *is_mutable, found);
            }
            Self::Other { inner, .. } => {
                for inner in inner {
                    inner.collect_lifetimes(is_behind_mutable, found);
                }
            }
        }
    }
}
