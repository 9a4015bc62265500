//! Shrinks a body's facts while something stays true of them.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::InputRow;
use crate::facts::schema::CfgEdge;
use crate::facts::{Database, Facts, Table, TableId, Value};
use crate::front::body::validate;

/// The smallest facts found of which `holds` is still true: no row can be removed from them, and no
/// point bypassed. They are a valid fact directory. `holds` should be true of `facts` itself.
pub fn reduce(facts: Facts, holds: impl FnMut(Facts) -> bool) -> Facts {
    let facts = facts.database;
    let mut reducer = Reducer { best: facts, holds };
    let mut size = usize::MAX;
    while std::mem::replace(&mut size, reducer.best.len()) > reducer.best.len() {
        // The largest relations first, as each later trial is then cheaper.
        let others = reducer
            .best
            .schema
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| id != CfgEdge::TABLE);
        for table in others.sorted_by_key(|&id| std::cmp::Reverse(reducer.best.table(id).len())) {
            reducer.remove_rows(table);
        }
        reducer.bypass_points();
        reducer.remove_rows(CfgEdge::TABLE);
    }
    Facts {
        database: reducer.best,
    }
}

struct Reducer<F> {
    best: Database,
    holds: F,
}

/// Offers ever smaller runs of `items` to `remove`, with all that would be left. It says if they went.
fn halving<T: Clone>(mut items: Vec<T>, mut remove: impl FnMut(&[T], [&[T]; 2]) -> bool) {
    let mut run = items.len();
    while run > 0 {
        let mut start = 0;
        while start < items.len() {
            let end = items.len().min(start + run);
            if remove(&items[start..end], [&items[..start], &items[end..]]) {
                items.drain(start..end);
            } else {
                start = end;
            }
        }
        run = if run == 1 {
            0
        } else {
            run.min(items.len()).div_ceil(2)
        };
    }
}

impl<F: FnMut(Facts) -> bool> Reducer<F> {
    fn remove_rows(&mut self, id: TableId) {
        let table = self.best.table(id).clone();
        halving(table.rows().sorted().dedup().collect(), |_, left| {
            self.attempt(id, left.into_iter().flatten().copied())
        });
    }

    /// Joins the predecessors of a point that no other fact mentions to its successors.
    fn bypass_points(&mut self) {
        let cfg_edge = CfgEdge::TABLE;
        let mentioned: FxHashSet<Value> = self
            .best
            .schema
            .iter()
            .filter(|&(id, _)| id != cfg_edge)
            .flat_map(|(id, _)| points(&self.best, id))
            .collect();
        let bare = points(&self.best, cfg_edge)
            .unique()
            .filter(|point| !mentioned.contains(point))
            .collect();
        halving(bare, |run, _| {
            let mut neighbours: [FxHashMap<Value, BTreeSet<Value>>; 2] = Default::default();
            let link = |neighbours: &mut [FxHashMap<Value, BTreeSet<Value>>; 2],
                        from: Value,
                        to: Value| {
                neighbours[0].entry(to).or_default().insert(from);
                neighbours[1].entry(from).or_default().insert(to);
            };
            self.best
                .table(cfg_edge)
                .rows()
                .for_each(|edge| link(&mut neighbours, edge[0], edge[1]));
            for &point in run {
                let [before, after] = neighbours.each_ref().map(|side| {
                    side.get(&point)
                        .into_iter()
                        .flatten()
                        .copied()
                        .filter(|&other| other != point)
                        .collect_vec()
                });
                if before.len() * after.len() <= before.len() + after.len() {
                    for (side, others) in neighbours.iter_mut().zip([&after, &before]) {
                        for &other in others {
                            side.entry(other).or_default().remove(&point);
                        }
                    }

                    neighbours[1].remove(&point);
                    before
                        .iter()
                        .cartesian_product(&after)
                        .for_each(|(&from, &to)| link(&mut neighbours, from, to));
                }
            }
            let edges: Vec<[Value; 2]> = neighbours[1]
                .iter()
                .flat_map(|(&from, targets)| targets.iter().map(move |&to| [from, to]))
                .sorted()
                .collect();
            self.attempt(cfg_edge, edges.iter().map(|edge| &edge[..]))
        });
    }

    /// Keeps the facts with these rows for one relation, if they are valid and still interesting.
    fn attempt<'a>(&mut self, id: TableId, rows: impl Iterator<Item = &'a [Value]>) -> bool {
        let mut table = Table::new(self.best.table(id).arity());
        rows.for_each(|row| table.push(row));
        let old = std::mem::replace(&mut self.best.tables[id], table);
        let facts = &self.best;
        let has_all_points = id != CfgEdge::TABLE || {
            let nodes: FxHashSet<Value> = points(facts, id).collect();
            !nodes.is_empty()
                && facts
                    .schema
                    .iter()
                    .flat_map(|(other, _)| points(facts, other))
                    .all(|point| nodes.contains(&point))
        };
        let is_kept = has_all_points
            && validate(facts).is_ok()
            && (self.holds)(Facts {
                database: facts.clone(),
            });
        if !is_kept {
            self.best.tables[id] = old;
        }
        is_kept
    }
}

fn points(facts: &Database, id: TableId) -> impl Iterator<Item = Value> {
    let cells = facts
        .table(id)
        .rows()
        .flat_map(move |row| row.iter().zip(&facts.schema[id].columns));
    cells
        .filter(|(_, column)| crate::facts::schema::is_point(column))
        .map(|(&point, _)| point)
}
