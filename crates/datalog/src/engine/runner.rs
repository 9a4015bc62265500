//! Runs one plan of one rule over its first bindings: on several threads if they are many, within an
//! allowance of work if it has one, and on the clock if a profile is wanted.

use std::ops::Range;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use datafrog::Relation;
use itertools::Itertools;
use rayon::prelude::*;

use super::functors::Strings;
use super::held::Held;
use super::join::{Growing, Join};
use super::plan::Plan;
use super::row::{Layout, Row};
use super::sink::{Lane, Sink};
use super::store::Store;
use super::tuning::{PIECES, Tuning};
use super::{Context, Engine, Halt, RuleCost};
use crate::data::{Table, Value};
use crate::language::{Rule, RuleId};

/// The first bindings of a plan.
#[derive(Clone, Copy)]
pub enum Source<'a, R: Row> {
    Packed(&'a Relation<R>),
    /// A scan needs no order, and the largest inputs are only ever scanned.
    Facts(&'a Table),
}

impl<R: Row> Source<'_, R> {
    fn len(self) -> usize {
        match self {
            Self::Packed(rows) => rows.len(),
            Self::Facts(table) => table.len(),
        }
    }

    fn copy(self, range: Range<usize>, layout: Layout, piece: &mut Vec<R>) {
        piece.clear();
        match self {
            Self::Packed(rows) => piece.extend(&rows[range]),
            Self::Facts(table) => R::pack_all(table, range, layout, piece),
        }
    }
}

/// All that rules read, while no relation is being finished. Threads share it.
pub struct Runner<'a, R: Row> {
    pub engine: &'a Engine,
    pub store: &'a Store<R>,
    pub layout: Layout,
    pub tables: &'a [Table],
    pub constants: &'a [Value],
    pub strings: Strings<'a>,
    pub meter: &'a Held,
    pub tuning: &'a Tuning,
    costs: Option<&'a Mutex<Vec<RuleCost>>>,
}

impl<'a, R: Row> Runner<'a, R> {
    pub fn new(store: &'a Store<R>, context: &'a mut Context<'_>) -> Self {
        let Context {
            engine,
            facts,
            constants,
            meter,
            tuning,
            costs,
        } = context;
        Self {
            engine,
            store,
            layout: store.layout,
            tables: &facts.tables.raw,
            constants,
            strings: Strings::new(&mut facts.symbols),
            meter,
            tuning,
            costs: costs.as_ref(),
        }
    }

    /// As `run`, and charges the work to the rule if costs are being recorded.
    pub fn run_rule(
        &self,
        id: RuleId,
        plan: &Plan,
        source: Source<'_, R>,
        growing: &[Growing<'_, R>],
        allowance: Option<usize>,
        sink: &mut Sink<R>,
    ) -> Result<(), Halt> {
        let program = &self.engine.program;
        let Some(costs) = self.costs else {
            return self.run(&program[id], plan, source, growing, allowance, sink);
        };
        let (start, given) = (Instant::now(), sink.given());
        let outcome = self.run(&program[id], plan, source, growing, allowance, sink);
        let time = start.elapsed();
        let mut relations = Vec::from_iter(plan.source);
        plan.each_lookup(&mut |relation, _| relations.push(relation));
        let order = relations
            .iter()
            .map(|&relation| program[relation].name())
            .join(", ");
        let cost = &mut costs.lock().unwrap_or_else(PoisonError::into_inner)[id.index()];
        cost.time += time;
        cost.rounds += 1;
        cost.tuples += sink.given() - given;
        cost.join_orders
            .extend((!cost.join_orders.contains(&order)).then_some(order));
        outcome
    }

    pub fn run(
        &self,
        rule: &Rule,
        plan: &Plan,
        source: Source<'_, R>,
        growing: &[Growing<'_, R>],
        allowance: Option<usize>,
        sink: &mut Sink<R>,
    ) -> Result<(), Halt> {
        let allowance = allowance.map(|work| AtomicIsize::new(work as isize));
        let join = Join {
            runner: self,
            layout: self.layout,
            growing,
            location: &rule.location,
            allowance,
            unsorted_chunks: 0.into(),
            halt: OnceLock::new(),
        };
        // New symbols are numbered as they are made, and the order of the output follows their numbers.
        let is_shared = source.len() >= self.tuning.parallel_from_rows
            && !plan.makes_symbols
            && rayon::current_num_threads() > 1;
        let (next, rows) = (
            AtomicUsize::new(0),
            if is_shared {
                source.len().div_ceil(PIECES).min(self.tuning.chunk_rows)
            } else {
                self.tuning.chunk_rows
            },
        );
        let take_pieces = |lane: &mut Lane<R>| {
            let mut piece = Relation {
                elements: Vec::new(),
            };
            for start in std::iter::repeat_with(|| next.fetch_add(rows, Ordering::Relaxed))
                .take_while(|&start| start < source.len())
            {
                source.copy(
                    start..source.len().min(start + rows),
                    self.layout,
                    &mut piece.elements,
                );
                if let Some(len) = plan.source_prefix {
                    piece
                        .elements
                        .dedup_by_key(|row| row.ceiling(len, self.layout));
                }
                join.run(&plan.stages, &piece, lane);
            }
        };
        match source {
            _ if is_shared => sink
                .lanes(rayon::current_num_threads())
                .par_iter_mut()
                .for_each(take_pieces),
            Source::Packed(rows) => join.run(&plan.stages, rows, &mut sink.lanes(1)[0]),
            Source::Facts(_) => take_pieces(&mut sink.lanes(1)[0]),
        }
        join.halt.into_inner().map_or(Ok(()), Err)
    }
}
