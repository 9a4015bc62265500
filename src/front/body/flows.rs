//! References and holders, in the terms of Polonius.
//!
//! Each is a variable with an origin of its own. A reference also has a move path, so that reading
//! it unset is an error. A variable must hold exactly the loans that flow into it, but Polonius
//! keeps a subset for as long as both its origins are live. So a statement that passes the loans of
//! a variable on, or both reads and sets it, moves them to a *carrier* at Start, and from there to
//! where they go at Mid. One end of each such subset is dead at the next point, so none survives.

use ownlog_datalog::data::{Database, Symbols, Value};
use rustc_hash::FxHashMap;

use super::effect::Access;
use super::layout::Statement;
use crate::facts::schema::{
    DefAt, Holder, Origin, PathAccessedAtBase, PathAssignedAtBase, PathMovedAtBase, Place, Point,
    Reference, SubsetBase, UseOfVarDerefsOrigin, VarDefinedAt, VarUsedAt, Variable,
};

/// The variables of one body that can have loans.
#[derive(Default)]
pub struct Flows {
    by_place: FxHashMap<Place, Keeper>,
}

/// A reference or a holder.
struct Keeper {
    /// The kind of a reference. A holder has none.
    access: Option<Access>,
    own: Slot,
    carrier: Slot,
    /// Whether it has its row of `reference`.
    is_listed: bool,
    /// The Mid of the last statement that set it.
    set_at: Option<Point>,
    /// The Mid of the last statement that read it through its carrier.
    carried_at: Option<Point>,
}

/// A variable, and the origin whose loans are live while the variable is.
#[derive(Clone, Copy)]
struct Slot {
    variable: Variable,
    origin: Origin,
}

impl Flows {
    pub fn is_empty(&self) -> bool {
        self.by_place.is_empty()
    }

    /// Whether `place` is a reference or a holder.
    pub fn contains(&self, place: Place) -> bool {
        self.by_place.contains_key(&place)
    }

    /// The kind of reference that `place` is, if it is one.
    pub fn access(&self, place: Place) -> Option<Access> {
        self.by_place.get(&place)?.access
    }

    pub fn is_reference(&self, place: Place) -> bool {
        self.access(place).is_some()
    }

    /// The origin of a reference or a holder.
    pub fn origin(&self, variable: Place) -> Origin {
        self.by_place[&variable].own.origin
    }

    /// Makes `path` a reference that is not yet set at `entry`, unless it is one already.
    pub fn add_reference(
        &mut self,
        facts: &mut Database,
        path: Place,
        access: Access,
        entry: Point,
    ) {
        if self.contains(path) {
            return;
        }
        self.add(facts, path, Some(access));
        facts.add(PathMovedAtBase { path, point: entry });
        if access == Access::Exclusive {
            self.list_reference(facts, path);
        }
    }

    pub fn add_holder(&mut self, facts: &mut Database, root: Place) {
        self.add(facts, root, None);
        facts.add(Holder { root });
    }

    fn add(&mut self, facts: &mut Database, place: Place, access: Option<Access>) {
        let own = Slot {
            variable: Variable(place.0),
            origin: Origin(named_after(&mut facts.symbols, "'&", place)),
        };
        let carrier = named_after(&mut facts.symbols, "'*", place);
        let carrier = Slot {
            variable: Variable(carrier),
            origin: Origin(carrier),
        };
        for Slot { variable, origin } in [own, carrier] {
            facts.add(UseOfVarDerefsOrigin { variable, origin });
        }
        let keeper = Keeper {
            access,
            own,
            carrier,
            is_listed: false,
            set_at: None,
            carried_at: None,
        };
        self.by_place.insert(place, keeper);
    }

    /// Tells the rules that `root` owns nothing, if it is a reference.
    pub fn list_reference(&mut self, facts: &mut Database, root: Place) {
        if let Some(keeper) = self.by_place.get_mut(&root)
            && keeper.access.is_some()
            && !keeper.is_listed
        {
            keeper.is_listed = true;
            facts.add(Reference { root });
        }
    }

    /// `place` loses its loans, if it can have any. This comes before all else in its statement.
    pub fn set(&mut self, facts: &mut Database, at: Statement, place: Place) {
        let point = at.mid;
        let Some(keeper) = self.by_place.get_mut(&place) else {
            return;
        };
        if keeper.set_at.replace(point) == Some(point) {
            return;
        }
        keeper.own.define(facts, point);
        if keeper.access.is_some() {
            facts.add(PathAssignedAtBase { path: place, point });
        }
        if keeper.access == Some(Access::Exclusive) {
            facts.add(DefAt { place, point });
        }
    }

    /// Gives `target` the loans that `source` has before the statement, if it can have any.
    pub fn flow(&mut self, facts: &mut Database, at: Statement, source: Place, target: Place) {
        if let Some(subset) = self.carry(facts, at, source) {
            facts.add(SubsetBase {
                subset,
                superset: self.origin(target),
                point: at.mid,
            });
        }
    }

    /// Reads `source`, and gives the origin from which its loans may flow on at Mid.
    pub fn carry(&mut self, facts: &mut Database, at: Statement, source: Place) -> Option<Origin> {
        let keeper = self.by_place.get_mut(&source)?;
        keeper.require_set(facts, at, source);
        keeper.carry(facts, at);
        Some(keeper.carrier.origin)
    }

    /// A plain use of the loans of `place`. This comes after all the flows of its statement.
    pub fn read(&mut self, facts: &mut Database, at: Statement, place: Place) {
        let Some(keeper) = self.by_place.get_mut(&place) else {
            return;
        };
        keeper.require_set(facts, at, place);
        if keeper.set_at == Some(at.mid) || keeper.carried_at == Some(at.mid) {
            keeper.carry(facts, at);
        } else {
            keeper.own.read(facts, at.mid);
        }
    }
}

impl Keeper {
    /// Whether a holder has a value is for the ownership rules to say.
    fn require_set(&self, facts: &mut Database, at: Statement, path: Place) {
        if self.access.is_some() {
            let point = at.mid;
            facts.add(PathAccessedAtBase { path, point });
        }
    }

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

impl Slot {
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
