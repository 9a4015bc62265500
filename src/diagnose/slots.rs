//! The values of a template's variables for one row.

use ownlog_datalog::data::Value;
use ownlog_datalog::language::wording::{Argument, Piece, Template, Text};
use smallvec::SmallVec;

use crate::query::Results;

/// The heading's variables have values from the start, and a label's once its clauses have held.
pub struct Slots(SmallVec<[Option<Value>; 12]>);

impl Slots {
    /// `row` is one of the template's hidden relation.
    pub fn new(template: &Template, row: &[Value]) -> Self {
        let slots = 0..template.slots.len();
        Self(slots.map(|slot| row.get(slot).copied()).collect())
    }

    pub fn get(&self, slot: usize) -> Option<Value> {
        self.0[slot]
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        self.0[slot] = Some(value);
    }

    /// The value that an argument asks for, unless it takes any.
    pub fn value(&self, results: &Results<'_>, argument: Argument) -> Option<Value> {
        match argument {
            Argument::Constant(id) => Some(results.constants()[id.index()]),
            Argument::Known(slot) => self.get(slot),
            Argument::Binds(_) | Argument::Any => None,
        }
    }

    /// A text of `template`, with `?` for a variable whose label was left out.
    pub fn fill(&self, results: &Results<'_>, template: &Template, text: &Text) -> String {
        let mut filled = String::new();
        for piece in text {
            match *piece {
                Piece::Literal(ref literal) => filled += literal,
                Piece::Slot(slot) => {
                    let kind = template.slots[slot].kind;
                    match self.get(slot) {
                        Some(value) => filled += &results.display(kind, value),
                        None => filled.push('?'),
                    }
                }
            }
        }
        filled
    }
}
