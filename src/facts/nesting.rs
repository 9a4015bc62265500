//! Which place lies in which.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::schema::{ChildPath, Place};
use crate::limits;

/// The parent of each field.
#[derive(Clone, Debug, Default)]
pub struct Nesting {
    parents: FxHashMap<Place, Place>,
}

impl Nesting {
    /// As `child_path` has it. Of two parents, the first counts.
    pub fn of(facts: &Database) -> Self {
        let mut nesting = Self::default();
        for ChildPath { child, parent } in facts.rows() {
            nesting.add(child, parent);
        }
        nesting
    }

    /// Makes `field` a field of `parent`, unless it has a parent already.
    pub fn add(&mut self, field: Place, parent: Place) {
        self.parents.entry(field).or_insert(parent);
    }

    pub fn parent(&self, place: Place) -> Option<Place> {
        self.parents.get(&place).copied()
    }

    /// The variable that `place` is, or lies in.
    pub fn root(&self, place: Place) -> Place {
        self.outwards(place).last().unwrap_or(place)
    }

    /// `place`, and then each place that it lies in. It ends even in a cycle: past the limit of
    /// nesting, there is just one more.
    pub fn outwards(&self, place: Place) -> impl Iterator<Item = Place> + Clone {
        std::iter::successors(Some(place), |&place| self.parent(place))
            .take(limits::FIELD_DEPTH + 1)
    }
}
