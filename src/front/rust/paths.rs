//! Which place each of rustc's move paths stands for. The facts name only the roots, so the others
//! are matched with the statements that move or assign them.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::extra::Points;
use super::mir::Mir;
use super::place::{Access, Place};
use crate::facts::{Database, Value};

pub struct MovePaths<'t> {
    parents: FxHashMap<Value, Value>,
    /// The local of each root.
    locals: FxHashMap<Value, &'t str>,
    pub places: FxHashMap<Value, Place<'t>>,
    pub by_place: FxHashMap<Place<'t>, Value>,
    /// The index of each path that is an element of an array.
    indices: FxHashMap<Value, usize>,
}

impl<'t> MovePaths<'t> {
    pub fn new(mir: &Mir<'t>, points: &Points<'_, 't>, facts: &Database) -> Self {
        let table = |name: &str| facts.table(facts.schema.find(name).unwrap()).rows();
        let mentioned: FxHashMap<Value, &'t str> = (mir
            .blocks
            .iter()
            .flatten()
            .flat_map(|statement| &statement.mentions)
            .map(|mention| mention.place.local))
        .chain(mir.variables.iter().map(|variable| variable.place.local))
        .filter_map(|local| Some((facts.symbols.find(local.as_bytes())?, local)))
        .collect();
        let locals: FxHashMap<Value, &'t str> = table("path_is_var")
            .filter_map(|row| Some((row[0], *mentioned.get(&row[1])?)))
            .collect();
        let places = locals
            .iter()
            .map(|(&path, &local)| {
                (
                    path,
                    Place {
                        local,
                        projections: Vec::new(),
                    },
                )
            })
            .collect();
        let mut paths = Self {
            parents: table("child_path").map(|row| (row[0], row[1])).collect(),
            locals,
            places,
            by_place: FxHashMap::default(),
            indices: FxHashMap::default(),
        };

        // A call assigns its result at the Start of the block that it returns to.
        let before: FxHashMap<Value, Value> =
            table("cfg_edge").map(|edge| (edge[1], edge[0])).collect();
        let statement_at = |point: &Value| {
            points
                .by_mid
                .get(point)
                .or_else(|| points.by_mid.get(before.get(point)?))
                .copied()
        };
        let mut runs = Vec::new();
        for (relation, access) in [
            ("path_moved_at_base", Access::Move),
            ("path_assigned_at_base", Access::Write),
        ] {
            let children = table(relation)
                .filter(|row| paths.parents.contains_key(&row[0]))
                .map(|row| ((row[1], paths.local(row[0])), row[0]));
            for ((point, local), children) in children.into_group_map().into_iter().sorted() {
                let Some(statement) = statement_at(&point) else {
                    continue;
                };
                let named = statement
                    .mentions
                    .iter()
                    .filter(|mention| {
                        mention.access == access && Some(mention.place.local) == local
                    })
                    .collect_vec();
                // A run of elements is moved as each of them in turn.
                if let [mention] = named[..]
                    && let Some(run) = mention
                        .place
                        .elements()
                        .filter(|run| run.len() == children.len())
                {
                    paths.indices.extend(children.iter().copied().zip(run));
                    runs.extend(children.iter().map(|&child| (child, &mention.place)));
                }
                // The facts list a statement's moves in the order of its operands.
                for (child, mention) in children
                    .iter()
                    .zip(&named)
                    .filter(|_| children.len() == named.len())
                {
                    paths.name(*child, &mention.place);
                }
            }
        }
        for (element, run) in runs {
            paths.name(element, run);
        }
        paths
            .indices
            .extend(paths.places.iter().filter_map(|(&path, place)| {
                Some((path, place.elements().filter(|run| run.len() == 1)?.start))
            }));
        paths.by_place = paths
            .places
            .iter()
            .map(|(&path, place)| (place.clone(), path))
            .collect();
        paths
    }

    /// The paths of the elements of `array` that are in `run`.
    pub fn elements(&self, array: Value, run: Range<usize>) -> impl Iterator<Item = Value> {
        let is_in_run = move |&(path, index): &(&Value, &usize)| {
            run.contains(index) && self.parents.get(path) == Some(&array)
        };
        self.indices
            .iter()
            .filter(is_in_run)
            .map(|(&path, _)| path)
            .sorted()
    }

    /// `path`, and then each path that it lies in.
    pub fn outwards(&self, path: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(path), |path| self.parents.get(path).copied())
    }

    pub fn local(&self, path: Value) -> Option<&'t str> {
        self.locals.get(&self.outwards(path).last()?).copied()
    }

    /// Each projection is one level of paths.
    pub fn depth(&self, path: Value) -> usize {
        self.outwards(path).count() - 1
    }

    /// The place may be deeper than the path: a field of a union moves the whole union.
    fn name(&mut self, path: Value, place: &Place<'t>) {
        for (outer, depth) in self
            .outwards(path)
            .collect_vec()
            .into_iter()
            .rev()
            .zip(0..=place.depth())
        {
            self.places
                .entry(outer)
                .or_insert_with(|| place.prefix(depth));
        }
    }
}
