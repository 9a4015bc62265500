//! The user's variables, by the locals that hold them.

use rustc_hash::FxHashMap;

use crate::front::rust::mir::{Local, Mir, Place, Statement, Variable};

pub struct Variables<'m, 't>(FxHashMap<Local, Vec<&'m Variable<'t>>>);

impl<'m, 't> Variables<'m, 't> {
    pub fn of(mir: &'m Mir<'t>) -> Self {
        let mut by_local: FxHashMap<Local, Vec<_>> = FxHashMap::default();
        for variable in &mir.variables {
            by_local
                .entry(variable.place.local)
                .or_default()
                .push(variable);
        }
        Self(by_local)
    }

    /// The innermost variable that a place lies in.
    pub fn around(&self, place: &Place<'t>) -> Option<&'m Variable<'t>> {
        let candidates = self.0.get(&place.local)?.iter().copied();
        let around = candidates.filter(|variable| place.lies_in(&variable.place));
        around.max_by_key(|variable| variable.place.depth())
    }

    /// Whether the local is a variable, or holds some as a closure holds what it captures.
    pub fn has_any_in(&self, local: Local) -> bool {
        self.0.contains_key(&local)
    }

    /// Whether the statement gives a variable of a pattern its value.
    pub fn is_bound_by(&self, statement: &Statement<'t>) -> bool {
        let variable = statement.target().and_then(|target| self.around(target));
        variable.is_some_and(|variable| variable.span == statement.span)
    }
}
