//! The places of MIR, such as `((*_1).0: String)`.

use std::fmt;
use std::ops::Range;

index_vec::define_index_type! {
    /// `_0` is the result. The parameters follow, and then the variables and temporaries.
    pub struct Local = u32;
}

impl fmt::Display for Local {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "_{}", self.index())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Projection<'t> {
    Deref,
    Field(usize),
    /// A variant, or a change of type.
    Cast(&'t str),
    /// `[_2]`
    Index(Local),
    /// An element that a pattern names by its offset.
    Element(usize),
    /// A run of an array's elements.
    Elements {
        from: usize,
        to: usize,
    },
    /// An element or a run that a pattern counts from the end of a slice.
    FromEnd,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<'t> {
    pub local: Local,
    pub projections: Vec<Projection<'t>>,
}

impl From<Local> for Place<'_> {
    fn from(local: Local) -> Self {
        Self {
            local,
            projections: Vec::new(),
        }
    }
}

impl<'t> Place<'t> {
    pub fn project(mut self, projection: Projection<'t>) -> Self {
        self.projections.push(projection);
        self
    }

    pub fn depth(&self) -> usize {
        self.projections.len()
    }

    pub fn is_whole_local(&self) -> bool {
        self.projections.is_empty()
    }

    /// The place that has only the first `depth` projections.
    pub fn prefix(&self, depth: usize) -> Self {
        Self {
            local: self.local,
            projections: self.projections[..depth].into(),
        }
    }

    /// Which elements of an array this is, if it is one at a fixed index or a run of them.
    pub fn elements(&self) -> Option<Range<usize>> {
        match *self.projections.last()? {
            Projection::Element(offset) => Some(offset..offset.saturating_add(1)),
            Projection::Elements { from, to } => Some(from..to),
            _ => None,
        }
    }

    pub fn lies_in(&self, other: &Self) -> bool {
        self.local == other.local && self.projections.starts_with(&other.projections)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.lies_in(other) || other.lies_in(self)
    }
}
