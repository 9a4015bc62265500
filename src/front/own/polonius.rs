//! The effects of Polonius' test language that none of its relations stands for, put in terms of
//! those relations, so that Polonius itself gives the same rows for an export.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Database, Value};
use crate::front::ownership::Tables;

/// Pairs of an origin and a point.
#[derive(Default)]
pub struct Liveness {
    /// From `use('a)`.
    pub used: Vec<[Value; 2]>,
    /// From `origin_live_on_entry('a)`.
    pub live: Vec<[Value; 2]>,
}

impl Liveness {
    pub fn lower(self, facts: &mut Database, tables: &Tables) {
        initialise_dropped(facts, tables);
        let read = |facts: &mut Database, prefix: &str, [origin, point]: [Value; 2]| {
            let variable = facts
                .symbols
                .intern(&format!("{prefix}({})", facts.symbols.name(origin)));
            facts.push(tables.use_of_var_derefs_origin, &[variable, origin]);
            facts.push(tables.var_used_at, &[variable, point]);
            variable
        };
        // A variable that is never defined is live wherever a use of it can be reached.
        for pair in self.used {
            read(facts, "use", pair);
        }
        // One that is defined just before each use is live only there.
        let mut live_at: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for pair in self.live {
            live_at
                .entry(pair[1])
                .or_default()
                .push(read(facts, "live", pair));
        }
        let edges = facts.table(tables.cfg_edge).rows();
        let defined: Vec<[Value; 2]> = edges
            .flat_map(|edge| {
                live_at
                    .get(&edge[1])
                    .into_iter()
                    .flatten()
                    .map(|&variable| [variable, edge[0]])
            })
            .collect();
        defined
            .iter()
            .for_each(|row| facts.push(tables.var_defined_at, row));
    }
}

/// A drop counts only if its variable may have a value. So a dropped variable for which the program
/// gives no move path gets one, assigned wherever the variable is defined.
fn initialise_dropped(facts: &mut Database, tables: &Tables) {
    let mut dropped: FxHashSet<Value> = facts
        .table(tables.var_dropped_at)
        .rows()
        .map(|row| row[0])
        .collect();
    for row in facts.table(tables.path_is_var).rows() {
        dropped.remove(&row[1]);
    }
    let definitions: Vec<[Value; 2]> = facts
        .table(tables.var_defined_at)
        .rows()
        .filter(|row| dropped.contains(&row[0]))
        .map(|row| [row[0], row[1]])
        .collect();
    for [variable, point] in definitions {
        let path = facts
            .symbols
            .intern(&format!("path({})", facts.symbols.name(variable)));
        facts.push(tables.path_is_var, &[path, variable]);
        facts.push(tables.path_assigned_at_base, &[path, point]);
    }
}
