//! The effects of Polonius' test language that none of its relations stands for, put in terms of
//! those relations, so that Polonius itself gives the same rows for an export.

use ownlog_datalog::data::{Database, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::schema::{
    CfgEdge, Origin, PathAssignedAtBase, PathIsVar, Place, Point, UseOfVarDerefsOrigin,
    VarDefinedAt, VarDroppedAt, VarUsedAt, Variable,
};

/// What a body says about where origins are live.
#[derive(Default)]
pub struct Liveness {
    used: Vec<(Origin, Point)>,
    live: Vec<(Origin, Point)>,
}

impl Liveness {
    /// `use('a)`: the origin is live wherever `point` can be reached from.
    pub fn add_use(&mut self, origin: Origin, point: Point) {
        self.used.push((origin, point));
    }

    /// `origin_live_on_entry('a)`: the origin is live on entry to `point`.
    pub fn add_live(&mut self, origin: Origin, point: Point) {
        self.live.push((origin, point));
    }

    /// `facts` must have all their edges.
    pub fn lower(self, facts: &mut Database) {
        initialise_dropped(facts);
        // A variable that is never defined is live wherever a use of it can be reached.
        for (origin, point) in self.used {
            use_variable(facts, USED, origin, point);
        }
        // One that is defined just before each use is live only there.
        let mut live_at: FxHashMap<Point, Vec<Variable>> = FxHashMap::default();
        for (origin, point) in self.live {
            let variable = use_variable(facts, LIVE, origin, point);
            live_at.entry(point).or_default().push(variable);
        }
        let edges = facts.rows::<CfgEdge>();
        let edges: Vec<CfgEdge> = edges.filter(|it| live_at.contains_key(&it.to)).collect();
        for CfgEdge { from: point, to } in edges {
            for &variable in &live_at[&to] {
                facts.add(VarDefinedAt { variable, point });
            }
        }
    }
}

/// The prefixes of the variables that stand for origins.
const USED: &str = "use";
const LIVE: &str = "live";

fn variable_name(symbols: &Symbols, prefix: &str, origin: Origin) -> String {
    format!("{prefix}({})", symbols.name(origin.0))
}

/// Whether a variable is one that was made up to keep this origin live.
pub fn stands_for_origin(symbols: &Symbols, variable: Variable, origin: Origin) -> bool {
    let is_called = |prefix| symbols.name(variable.0) == variable_name(symbols, prefix, origin);
    is_called(USED) || is_called(LIVE)
}

/// Uses the variable `prefix(origin)`, which stands for the origin.
fn use_variable(facts: &mut Database, prefix: &str, origin: Origin, point: Point) -> Variable {
    let name = variable_name(&facts.symbols, prefix, origin);
    let variable = Variable(facts.symbols.intern(&name));
    facts.add(UseOfVarDerefsOrigin { variable, origin });
    facts.add(VarUsedAt { variable, point });
    variable
}

/// A drop counts only if its variable may have a value. So a dropped variable for which the program
/// gives no move path gets one, assigned wherever the variable is defined.
fn initialise_dropped(facts: &mut Database) {
    let dropped = facts.rows().map(|VarDroppedAt { variable, .. }| variable);
    let mut pathless: FxHashSet<Variable> = dropped.collect();
    for PathIsVar { variable, .. } in facts.rows() {
        pathless.remove(&variable);
    }
    let definitions = facts.rows::<VarDefinedAt>();
    let definitions: Vec<_> = definitions
        .filter(|it| pathless.contains(&it.variable))
        .collect();
    for VarDefinedAt { variable, point } in definitions {
        let name = format!("path({})", facts.symbols.name(variable.0));
        let path = Place(facts.symbols.intern(&name));
        facts.add(PathIsVar { path, variable });
        facts.add(PathAssignedAtBase { path, point });
    }
}
