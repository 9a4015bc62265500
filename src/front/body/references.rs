//! References, in the terms of Polonius.
//!
//! A reference `r` is a variable with an origin of its own, and a move path so that reading it
//! unset is an error. It must hold exactly the loans that flow into it, but Polonius keeps a subset
//! for as long as both its origins are live. So a statement that sets or reborrows `r` and also
//! reads it moves its loans to a *carrier* at Start, and from there to their new holders at Mid.
//! One end of each such subset is dead at the next point, so none survives.

use ownlog_datalog::data::{Database, Symbols, Value};
use rustc_hash::FxHashMap;

use super::layout::Statement;
use crate::facts::schema::{
    Loan, LoanIssuedAt, LoanOf, Origin, PathAccessedAtBase, PathAssignedAtBase, PathMovedAtBase,
    Place, Point, SubsetBase, UseAt, UseOfVarDerefsOrigin, VarDefinedAt, VarUsedAt, Variable,
};

/// The references of one body.
#[derive(Default)]
pub struct References {
    by_place: FxHashMap<Place, Reference>,
}

struct Reference {
    own: Holder,
    carrier: Holder,
    /// The Mid of the last statement that set it.
    set_at: Option<Point>,
    /// The Mid of the last statement that read it through its carrier.
    carried_at: Option<Point>,
}

/// A variable, and the origin whose loans are live while the variable is.
#[derive(Clone, Copy)]
struct Holder {
    variable: Variable,
    origin: Origin,
}

impl References {
    pub fn contains(&self, place: Place) -> bool {
        self.by_place.contains_key(&place)
    }

    /// Makes `place` a reference that is not yet set at `entry`.
    pub fn declare(&mut self, facts: &mut Database, place: Place, entry: Point) {
        if self.contains(place) {
            return;
        }
        let own = Holder {
            variable: Variable(place.0),
            origin: Origin(named_after(&mut facts.symbols, "'&", place)),
        };
        let carrier = named_after(&mut facts.symbols, "'*", place);
        let carrier = Holder {
            variable: Variable(carrier),
            origin: Origin(carrier),
        };
        for Holder { variable, origin } in [own, carrier] {
            facts.add(UseOfVarDerefsOrigin { variable, origin });
        }
        facts.add(PathMovedAtBase {
            path: place,
            point: entry,
        });
        let reference = Reference {
            own,
            carrier,
            set_at: None,
            carried_at: None,
        };
        self.by_place.insert(place, reference);
    }

    /// Notes that a statement sets `place`. This comes before all its borrows and reads.
    pub fn will_set(&mut self, place: Place, at: Statement) {
        if let Some(reference) = self.by_place.get_mut(&place) {
            reference.set_at = Some(at.mid);
        }
    }

    /// Gives `reference` the loans of `place` if that is a reference, and else a new loan of it.
    pub fn borrow(
        &mut self,
        facts: &mut Database,
        at: Statement,
        reference: Place,
        place: Place,
        new_loan: impl FnOnce(&mut Symbols) -> Loan,
    ) {
        let target = self.by_place[&reference].own;
        let point = at.mid;
        target.define(facts, point);
        facts.add(PathAssignedAtBase {
            path: reference,
            point,
        });
        if let Some(source) = self.by_place.get_mut(&place) {
            facts.add(PathAccessedAtBase { path: place, point });
            source.carry(facts, at);
            source.carrier.flow_into(target, facts, point);
            return;
        }
        let loan = new_loan(&mut facts.symbols);
        facts.add(LoanIssuedAt {
            origin: target.origin,
            loan,
            point,
        });
        facts.add(LoanOf { loan, place });
        facts.add(UseAt { place, point });
    }

    /// A plain use of the reference `place`. This comes after all the borrows of its statement.
    pub fn read(&mut self, facts: &mut Database, at: Statement, place: Place) {
        let Some(reference) = self.by_place.get_mut(&place) else {
            return;
        };
        let point = at.mid;
        facts.add(PathAccessedAtBase { path: place, point });
        if reference.set_at == Some(point) || reference.carried_at == Some(point) {
            reference.carry(facts, at);
        } else {
            reference.own.read(facts, point);
        }
    }
}

impl Reference {
    /// Has the carrier hold the loans from Start to Mid, once for each statement.
    fn carry(&mut self, facts: &mut Database, at: Statement) {
        if self.carried_at == Some(at.mid) {
            return;
        }
        self.carried_at = Some(at.mid);
        self.own.read(facts, at.start);
        self.own.flow_into(self.carrier, facts, at.start);
        self.carrier.define(facts, at.start);
        self.carrier.read(facts, at.mid);
        // Unless the statement gives it other loans, it gets these back.
        if self.set_at != Some(at.mid) {
            self.own.define(facts, at.mid);
            self.carrier.flow_into(self.own, facts, at.mid);
        }
    }
}

impl Holder {
    fn define(self, facts: &mut Database, point: Point) {
        let variable = self.variable;
        facts.add(VarDefinedAt { variable, point });
    }

    fn read(self, facts: &mut Database, point: Point) {
        let variable = self.variable;
        facts.add(VarUsedAt { variable, point });
    }

    fn flow_into(self, other: Self, facts: &mut Database, point: Point) {
        facts.add(SubsetBase {
            subset: self.origin,
            superset: other.origin,
            point,
        });
    }
}

/// A new symbol, which has a name if `place` has one.
fn named_after(symbols: &mut Symbols, prefix: &str, place: Place) -> Value {
    let name = symbols.name(place.0);
    if name.is_empty() {
        return symbols.anonymous();
    }
    symbols.intern(&format!("{prefix}{name}"))
}
