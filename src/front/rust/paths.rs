//! Which place each of rustc's move paths stands for. The facts name only the roots, so the others
//! are matched with the statements that move or assign them.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::mir::{Access, Local, Place, Statement};
use super::points::Points;
use crate::facts::Nesting;
use crate::facts::schema::{
    CfgEdge, PathAssignedAtBase, PathIsVar, PathMovedAtBase, Place as Path, Point,
};

pub struct MovePaths<'t> {
    nesting: Nesting,
    places: FxHashMap<Path, Place<'t>>,
    by_place: FxHashMap<Place<'t>, Path>,
    /// The index of each path that is an element of an array.
    indices: FxHashMap<Path, usize>,
    /// The elements that a statement moves as one run, each with that run.
    runs: Vec<(Path, Place<'t>)>,
}

impl<'t> MovePaths<'t> {
    pub fn new(points: &Points<'_, 't>, facts: &Database) -> Self {
        let mut paths = Self {
            nesting: Nesting::of(facts),
            places: FxHashMap::default(),
            by_place: FxHashMap::default(),
            indices: FxHashMap::default(),
            runs: Vec::new(),
        };
        for PathIsVar { path, variable } in facts.rows() {
            if let Some(local) = local_named(facts.symbols.name(variable.0)) {
                paths.places.insert(path, local.into());
            }
        }
        let moves = facts
            .rows()
            .map(|PathMovedAtBase { path, point }| (path, point));
        paths.match_rows(moves, Access::Move, points, facts);
        let writes = facts
            .rows()
            .map(|PathAssignedAtBase { path, point }| (path, point));
        paths.match_rows(writes, Access::Write, points, facts);
        for (element, run) in std::mem::take(&mut paths.runs) {
            paths.name(element, &run);
        }
        for (&path, place) in &paths.places {
            paths.by_place.insert(place.clone(), path);
            if let Some(run) = place.elements().filter(|run| run.len() == 1) {
                paths.indices.insert(path, run.start);
            }
        }
        paths
    }

    pub fn place(&self, path: Path) -> Option<&Place<'t>> {
        self.places.get(&path)
    }

    pub fn path(&self, place: &Place<'t>) -> Option<Path> {
        self.by_place.get(place).copied()
    }

    /// The paths whose places are known, in order.
    pub fn known(&self) -> impl Iterator<Item = (Path, &Place<'t>)> {
        let all = self.places.iter().map(|(&path, place)| (path, place));
        all.sorted_by_key(|&(path, _)| path)
    }

    /// The paths of the elements of `array` that are in `run`.
    pub fn elements(&self, array: Path, run: &Range<usize>) -> Vec<Path> {
        let mut elements = Vec::new();
        for (&path, index) in &self.indices {
            if run.contains(index) && self.nesting.parent(path) == Some(array) {
                elements.push(path);
            }
        }
        elements.sort();
        elements
    }

    pub fn local(&self, path: Path) -> Option<Local> {
        Some(self.place(self.nesting.outwards(path).last()?)?.local)
    }

    /// Each projection is one level of paths.
    pub fn depth(&self, path: Path) -> usize {
        self.nesting.outwards(path).count() - 1
    }

    /// Names the fields among `rows`, which say where paths get this access.
    fn match_rows(
        &mut self,
        rows: impl Iterator<Item = (Path, Point)>,
        access: Access,
        points: &Points<'_, 't>,
        facts: &Database,
    ) {
        let mut fields: BTreeMap<(Point, Local), Vec<Path>> = BTreeMap::new();
        for (path, point) in rows {
            if self.nesting.parent(path).is_some()
                && let Some(local) = self.local(path)
            {
                fields.entry((point, local)).or_default().push(path);
            }
        }
        if fields.is_empty() {
            return;
        }
        let before: FxHashMap<Point, Point> = facts
            .rows()
            .map(|CfgEdge { from, to }| (to, from))
            .collect();
        for ((point, local), paths) in fields {
            // A call assigns its result at the Start of the block that it returns to.
            let step = match points.at(point) {
                Some(step) if step.start == point => {
                    before.get(&point).and_then(|&call| points.at(call))
                }
                step => step,
            };
            if let Some(step) = step {
                self.match_statement(step.statement, access, local, &paths);
            }
        }
    }

    fn match_statement(
        &mut self,
        statement: &Statement<'t>,
        access: Access,
        local: Local,
        paths: &[Path],
    ) {
        let mut places = Vec::new();
        for mention in &statement.mentions {
            if mention.access == access && mention.place.local == local {
                places.push(&mention.place);
            }
        }
        // A run of elements is moved as each of them in turn.
        if let [place] = places[..]
            && let Some(run) = place.elements().filter(|run| run.len() == paths.len())
        {
            self.indices.extend(paths.iter().copied().zip(run));
            self.runs
                .extend(paths.iter().map(|&path| (path, place.clone())));
        }
        // The facts list a statement's moves in the order of its operands.
        if places.len() == paths.len() {
            for (&path, place) in paths.iter().zip(places) {
                self.name(path, place);
            }
        }
    }

    /// The place may be deeper than the path: a field of a union moves the whole union.
    fn name(&mut self, path: Path, place: &Place<'t>) {
        let inwards = self.nesting.outwards(path).collect_vec().into_iter().rev();
        for (outer, depth) in inwards.zip(0..=place.depth()) {
            self.places
                .entry(outer)
                .or_insert_with(|| place.prefix(depth));
        }
    }
}

/// The local that the facts call `_3`.
pub fn local_named(name: &str) -> Option<Local> {
    Some(Local::from_raw(name.strip_prefix('_')?.parse().ok()?))
}
