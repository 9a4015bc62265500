//! Runs one plan of one rule over its first bindings: on several threads if they are many, and on
//! the clock if a profile is wanted.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;

use super::context::Context;
use super::execution::{Execution, Growing};
use super::frog::{Bag, Bindings};
use super::halt::Halt;
use super::join;
use super::plan::Plan;
use super::profile::join_order;
use super::row::{Layout, Row};
use super::sink::{Lane, Sink};
use super::store::Store;
use super::tuning::PIECES;
use crate::data::Table;
use crate::language::{RelationId, Rule, RuleId};

/// A plan, and what it is to run on.
pub struct Job<'a, R: Row> {
    pub plan: &'a Plan,
    pub source: Source<'a, R>,
    pub growing: &'a [Growing<'a, R>],
    /// The work after which it ends as [`Halt::Wasteful`], if there is a limit.
    pub allowance: Option<usize>,
    /// Whether the order of its rows can decide that of new symbols, so that one thread must run
    /// it. Symbols are numbered as they are made, and the output is in the order of the numbers.
    pub keeps_order: bool,
}

/// The first bindings of a plan.
#[derive(Clone, Copy)]
pub enum Source<'a, R: Row> {
    Packed(Bindings<'a, R>),
    /// A scan needs no order, and the largest inputs are only ever scanned.
    Facts(&'a Table),
}

impl<'a, R: Row> Source<'a, R> {
    /// The rows of a finished relation that is not empty.
    pub fn of(relation: RelationId, store: &'a Store<R>, context: &'a Context<'_>) -> Self {
        match store.packed(relation, context.program()[relation].arity()) {
            Some(rows) => Self::Packed(rows.as_bindings()),
            None => Self::Facts(context.facts(relation).expect("only inputs go unpacked")),
        }
    }

    fn len(self) -> usize {
        match self {
            Self::Packed(bindings) => bindings.rows().len(),
            Self::Facts(table) => table.len(),
        }
    }

    fn append_to(self, piece: &mut Vec<R>, range: Range<usize>, layout: Layout) {
        match self {
            Self::Packed(bindings) => piece.extend(&bindings.rows()[range]),
            Self::Facts(table) => R::pack_all(table, range, layout, piece),
        }
    }
}

/// All that rules read, while no relation is being finished. Threads share it.
pub struct Runner<'a, 'c, R: Row> {
    pub store: &'a Store<R>,
    pub context: &'a Context<'c>,
}

impl<R: Row> Runner<'_, '_, R> {
    /// As `run`, and charges the work to the rule if costs are being recorded.
    pub fn run_rule(&self, id: RuleId, job: &Job<'_, R>, sink: &mut Sink<R>) -> Result<(), Halt> {
        let program = self.context.program();
        let Some(profile) = self.context.profile else {
            return self.run(&program[id], job, sink);
        };
        let given_before = sink.given();
        let start = Instant::now();
        let outcome = self.run(&program[id], job, sink);
        let time = start.elapsed();
        let tuples = sink.given() - given_before;
        profile.record(id, join_order(program, job.plan), time, tuples);
        outcome
    }

    pub fn run(&self, rule: &Rule, job: &Job<'_, R>, sink: &mut Sink<R>) -> Result<(), Halt> {
        let tuning = &self.context.engine.tuning;
        let execution = Execution::new(self.store, self.context, rule, job.growing, job.allowance);
        let is_shared = job.source.len() >= tuning.parallel_from_rows
            && !job.keeps_order
            && rayon::current_num_threads() > 1;
        if is_shared {
            let piece_rows = job.source.len().div_ceil(PIECES).min(tuning.chunk_rows);
            let pieces = Pieces::new(job, piece_rows);
            let lanes = sink.lanes(rayon::current_num_threads());
            lanes
                .par_iter_mut()
                .for_each(|lane| pieces.work_off(&execution, lane));
        } else if let Source::Packed(bindings) = job.source {
            join::run(&execution, &job.plan.stages, bindings, sink.first_lane());
        } else {
            Pieces::new(job, tuning.chunk_rows).work_off(&execution, sink.first_lane());
        }
        execution.outcome()
    }
}

/// The source of a job, handed out a piece at a time to whichever thread asks.
struct Pieces<'a, R: Row> {
    job: &'a Job<'a, R>,
    piece_rows: usize,
    next_row: AtomicUsize,
}

impl<'a, R: Row> Pieces<'a, R> {
    fn new(job: &'a Job<'a, R>, piece_rows: usize) -> Self {
        Self {
            job,
            piece_rows,
            next_row: AtomicUsize::new(0),
        }
    }

    fn next(&self) -> Option<Range<usize>> {
        let start = self.next_row.fetch_add(self.piece_rows, Ordering::Relaxed);
        let end = self.job.source.len().min(start + self.piece_rows);
        (start < end).then_some(start..end)
    }

    fn work_off(&self, execution: &Execution<'_, '_, R>, lane: &mut Lane<R>) {
        let plan = self.job.plan;
        let layout = execution.layout;
        let mut piece = Bag::new(Vec::new());
        while let Some(range) = self.next() {
            // One piece may be too little work for its join to look at the clock.
            if range.start > 0 {
                execution.check_time();
            }
            if execution.is_halted() {
                return;
            }
            piece.clear();
            self.job.source.append_to(&mut piece, range, layout);
            if let Some(len) = plan.source_prefix {
                piece.dedup_by_key(|row| row.ceiling(len, layout));
            }
            join::run(execution, &plan.stages, piece.as_bindings(), lane);
        }
    }
}
