//! Shrinks a body's facts while something stays true of them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use ownlog_datalog::data::{Database, InputRow, Table, TableId, TypedRow};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Facts;
use crate::facts::schema::{CfgEdge, Point, is_point};
use crate::front::Body;
use crate::front::body::validate;

/// The smallest facts found of which `holds` is still true: no row can be removed from them, and no
/// point bypassed. They are a valid fact directory. `holds` should be true of `facts` itself.
pub fn reduce(facts: Facts, holds: impl FnMut(Facts) -> bool) -> Facts {
    let mut reducer = Reducer {
        best: facts.database,
        holds,
    };
    loop {
        let size = reducer.best.len();
        reducer.round();
        if reducer.best.len() >= size {
            return Facts {
                database: reducer.best,
            };
        }
    }
}

/// The same for a program: no body can be removed from the result, and each that is left is as
/// [`reduce`] leaves it. The first `fixed` bodies stay. `holds` gets bodies that are not linked.
pub fn reduce_program(
    mut bodies: Vec<Body>,
    fixed: usize,
    mut holds: impl FnMut(Vec<Body>) -> bool,
) -> Vec<Body> {
    let size = |bodies: &[Body]| bodies.iter().map(|body| body.facts.len()).sum::<usize>();
    loop {
        let before = size(&bodies);
        remove_bodies(&mut bodies, fixed, &mut holds);
        for index in 0..bodies.len() {
            let reduced = reduce(bodies[index].facts.clone(), |facts| {
                let mut trial = bodies.clone();
                trial[index] = bodies[index].with_facts(facts);
                holds(trial)
            });
            bodies[index] = bodies[index].with_facts(reduced);
        }
        if bodies.len() == 1 || size(&bodies) >= before {
            return bodies;
        }
    }
}

fn remove_bodies(bodies: &mut Vec<Body>, fixed: usize, holds: &mut impl FnMut(Vec<Body>) -> bool) {
    halving((fixed..bodies.len()).collect(), |_, removed| {
        let removed = fixed + removed.start..fixed + removed.end;
        let rest = [&bodies[..removed.start], &bodies[removed.end..]].concat();
        let is_kept = !rest.is_empty() && holds(rest);
        if is_kept {
            bodies.drain(removed);
        }
        is_kept
    });
}

struct Reducer<F> {
    best: Database,
    holds: F,
}

/// Offers ever smaller ranges of the items that are left to `remove`, which says if they went.
fn halving<T>(mut items: Vec<T>, mut remove: impl FnMut(&[T], Range<usize>) -> bool) {
    let mut length = items.len();
    while length > 0 {
        let mut start = 0;
        while start < items.len() {
            let end = items.len().min(start + length);
            if remove(&items, start..end) {
                items.drain(start..end);
            } else {
                start = end;
            }
        }
        if length == 1 {
            return;
        }
        length = length.min(items.len()).div_ceil(2);
    }
}

impl<F: FnMut(Facts) -> bool> Reducer<F> {
    fn round(&mut self) {
        // The largest relations first, as each later trial is then cheaper.
        let mut tables: Vec<TableId> = other_than_edges(&self.best).collect();
        tables.sort_by_key(|&id| Reverse(self.best.table(id).len()));
        for table in tables {
            self.remove_rows(table);
        }
        self.bypass_points();
        self.remove_rows(CfgEdge::TABLE);
    }

    fn remove_rows(&mut self, id: TableId) {
        let old = self.best.table(id).clone();
        halving(old.rows().sorted().dedup().collect(), |rows, removed| {
            let mut table = Table::new(old.arity());
            for row in rows[..removed.start].iter().chain(&rows[removed.end..]) {
                table.push(row);
            }
            self.attempt(id, table)
        });
    }

    /// Joins the predecessors of a point that no other fact mentions to its successors.
    fn bypass_points(&mut self) {
        let mentioned: FxHashSet<Point> = mentioned_points(&self.best).collect();
        let mut bare: Vec<Point> = points(&self.best, CfgEdge::TABLE).unique().collect();
        bare.retain(|point| !mentioned.contains(point));
        halving(bare, |points, removed| {
            let mut edges = Edges::of(&self.best);
            for &point in &points[removed] {
                edges.bypass(point);
            }
            self.attempt(CfgEdge::TABLE, edges.to_table())
        });
    }

    /// Keeps the facts with these rows for one relation, if they are valid and still interesting.
    fn attempt(&mut self, id: TableId, table: Table) -> bool {
        let mut database = self.best.clone();
        database.tables[id] = table.clone();
        if id == CfgEdge::TABLE && !has_all_points(&database) {
            return false;
        }
        let is_kept = validate(&database).is_ok() && (self.holds)(Facts { database });
        if is_kept {
            self.best.tables[id] = table;
        }
        is_kept
    }
}

/// A control-flow graph that can be edited.
#[derive(Default)]
struct Edges {
    predecessors: FxHashMap<Point, BTreeSet<Point>>,
    successors: FxHashMap<Point, BTreeSet<Point>>,
}

impl Edges {
    fn of(facts: &Database) -> Self {
        let mut edges = Self::default();
        for CfgEdge { from, to } in facts.rows() {
            edges.add(from, to);
        }
        edges
    }

    fn add(&mut self, from: Point, to: Point) {
        self.predecessors.entry(to).or_default().insert(from);
        self.successors.entry(from).or_default().insert(to);
    }

    fn remove(&mut self, from: Point, to: Point) {
        self.predecessors.entry(to).or_default().remove(&from);
        self.successors.entry(from).or_default().remove(&to);
    }

    /// Takes a point out, unless that would make more edges than it saves.
    fn bypass(&mut self, point: Point) {
        let others = |neighbours: &FxHashMap<Point, BTreeSet<Point>>| -> Vec<Point> {
            let all = neighbours.get(&point).into_iter().flatten().copied();
            all.filter(|&other| other != point).collect()
        };
        let before = others(&self.predecessors);
        let after = others(&self.successors);
        if before.len() * after.len() > before.len() + after.len() {
            return;
        }
        self.remove(point, point);
        for &to in &after {
            self.remove(point, to);
        }
        for &from in &before {
            self.remove(from, point);
            for &to in &after {
                self.add(from, to);
            }
        }
    }

    /// In the order of their points.
    fn to_table(&self) -> Table {
        let mut table = Table::new(CfgEdge::KINDS.len());
        for (&from, targets) in self.successors.iter().sorted_by_key(|&(&from, _)| from) {
            for &to in targets {
                table.push_from(CfgEdge { from, to }.into_values());
            }
        }
        table
    }
}

/// Whether there is an edge, and each point that a fact mentions is in one.
fn has_all_points(facts: &Database) -> bool {
    let in_edges: FxHashSet<Point> = points(facts, CfgEdge::TABLE).collect();
    !in_edges.is_empty() && mentioned_points(facts).all(|point| in_edges.contains(&point))
}

fn other_than_edges(facts: &Database) -> impl Iterator<Item = TableId> {
    facts.tables.indices().filter(|&id| id != CfgEdge::TABLE)
}

fn mentioned_points(facts: &Database) -> impl Iterator<Item = Point> {
    other_than_edges(facts).flat_map(|id| points(facts, id))
}

fn points(facts: &Database, id: TableId) -> impl Iterator<Item = Point> {
    let columns = &facts.schema[id].columns;
    let rows = facts.table(id).rows();
    let cells = rows.flat_map(move |row| columns.iter().zip(row));
    cells
        .filter(|(column, _)| is_point(column))
        .map(|(_, &value)| Point(value))
}
