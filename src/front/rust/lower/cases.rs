//! Which variant each arm of a `match` has found.
//!
//! A switch has only the numbers of variants, and a place only their names. MIR goes into a variant
//! only where that holds, so a name that an arm uses is that of the arm's number.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::places::Places;
use crate::facts::schema::MirCase;
use crate::front::rust::mir::text::split;
use crate::front::rust::mir::{Access, BlockId, Place, Projection, Statement, StatementKind};
use crate::front::rust::points::Points;

/// The label of the arm for all the numbers that a switch does not list.
const OTHERWISE: &str = "otherwise";

/// A block that only one number of a switch leads to.
struct Arm<'m, 't> {
    matched: &'m Place<'t>,
    number: &'t str,
    /// Those of the whole switch.
    numbers: Rc<[&'t str]>,
    block: BlockId,
}

/// The edges that a run can take.
struct Graph<'g, 'm, 't> {
    points: &'g Points<'m, 't>,
    predecessor_counts: IndexVec<BlockId, usize>,
}

pub fn add<'t>(points: &Points<'_, 't>, places: &Places<'t>, facts: &mut Database) {
    let graph = Graph::of(points);
    let arms = graph.arms();
    if arms.is_empty() {
        return;
    }
    let mut names: FxHashMap<&Place<'t>, FxHashMap<&str, &str>> = FxHashMap::default();
    for arm in arms.iter().filter(|arm| arm.number != OTHERWISE) {
        if let Some(name) = graph.variant_used_in(arm) {
            names
                .entry(arm.matched)
                .or_default()
                .insert(arm.number, name);
        }
    }
    let counts = count_variants(places);
    for arm in &arms {
        let Some(names) = names.get(arm.matched) else {
            continue;
        };
        let excludes_named = || {
            let are_all_listed = || names.keys().all(|number| arm.numbers.contains(number));
            counts.get(arm.matched) == Some(&names.len())
                && (arm.number != OTHERWISE || are_all_listed())
        };
        let variant = match names.get(arm.number) {
            Some(name) => places.symbol(&arm.matched.clone().project(Projection::Cast(name))),
            None if excludes_named() => places.rest(arm.matched),
            None => None,
        };
        if let (Some(variant), Some(first)) = (variant, points.blocks[arm.block].first()) {
            let point = first.mid;
            facts.add(MirCase { variant, point });
        }
    }
}

/// How many variants of each place the body names.
fn count_variants<'t>(places: &Places<'t>) -> FxHashMap<Place<'t>, usize> {
    let mut counts = FxHashMap::default();
    for (place, _) in places.all() {
        if let Some(Projection::Cast(_)) = place.projections.last() {
            *counts.entry(place.prefix(place.depth() - 1)).or_default() += 1;
        }
    }
    counts
}

impl<'g, 'm, 't> Graph<'g, 'm, 't> {
    fn of(points: &'g Points<'m, 't>) -> Self {
        let mut predecessor_counts = index_vec![0; points.blocks.len()];
        for last in points.blocks.iter().filter_map(|steps| steps.last()) {
            for &next in real_successors(last.statement) {
                if let Some(count) = predecessor_counts.get_mut(next) {
                    *count += 1;
                }
            }
        }
        Self {
            points,
            predecessor_counts,
        }
    }

    fn has_one_way_in(&self, block: BlockId) -> bool {
        self.predecessor_counts.get(block) == Some(&1)
    }

    fn arms(&self) -> Vec<Arm<'m, 't>> {
        let mut arms = Vec::new();
        for steps in &self.points.blocks {
            let [.., read, switch] = steps.as_slice() else {
                continue;
            };
            let Some(matched) = matched_place(read.statement, switch.statement) else {
                continue;
            };
            let numbers: Rc<[&str]> = numbers(switch.statement).collect();
            for (&number, &block) in numbers.iter().zip(&switch.statement.successors) {
                if self.has_one_way_in(block) {
                    arms.push(Arm {
                        matched,
                        number,
                        numbers: Rc::clone(&numbers),
                        block,
                    });
                }
            }
        }
        arms
    }

    /// Looks through the blocks that only the arm leads to, as far as the place may be unchanged.
    fn variant_used_in(&self, arm: &Arm<'m, 't>) -> Option<&'t str> {
        let mut pending = vec![arm.block];
        'blocks: while let Some(block) = pending.pop() {
            let steps = &self.points.blocks[block];
            for step in steps {
                let mentions = &step.statement.mentions;
                for place in mentions.iter().map(|mention| &mention.place) {
                    if place.lies_in(arm.matched)
                        && let Some(Projection::Cast(name)) =
                            place.projections.get(arm.matched.depth())
                    {
                        return Some(name);
                    }
                }
                // Another test of the place has arms of its own.
                let is_over = mentions.iter().any(|it| {
                    arm.matched.lies_in(&it.place)
                        && !matches!(it.access, Access::GuardBorrow | Access::SharedBorrow)
                });
                if is_over {
                    continue 'blocks;
                }
            }
            let onwards = steps
                .last()
                .map_or(&[][..], |it| real_successors(it.statement));
            pending.extend(onwards.iter().filter(|&&next| self.has_one_way_in(next)));
        }
        None
    }
}

/// For the borrow checker, an arm also has an edge to the next that is never taken.
fn real_successors<'s>(terminator: &'s Statement<'_>) -> &'s [BlockId] {
    match terminator.successors.first() {
        Some(real) if terminator.code.starts_with("falseEdge") => std::slice::from_ref(real),
        _ => &terminator.successors,
    }
}

/// The `P` of `_2 = discriminant(P); switchInt(move _2)`.
fn matched_place<'m, 't>(read: &'m Statement<'t>, switch: &Statement<'t>) -> Option<&'m Place<'t>> {
    let ([number, matched], [tested]) = (&read.mentions[..], &switch.mentions[..]) else {
        return None;
    };
    let is_match = switch.kind == StatementKind::Branch
        && read.code.contains(" = discriminant(")
        && number.place == tested.place;
    is_match.then_some(&matched.place)
}

/// The labels in `switchInt(move _2) -> [0: bb1, otherwise: bb2]`.
fn numbers<'t>(switch: &Statement<'t>) -> impl Iterator<Item = &'t str> {
    let targets = switch
        .code
        .rsplit_once('[')
        .map_or("", |(_, targets)| targets);
    let labels = split(targets, ",").into_iter();
    labels.map(|target| target.split(':').next().unwrap_or(target))
}
