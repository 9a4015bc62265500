//! Runs a plan: one datafrog leapjoin for each stage.
//!
//! The leapjoin's own result would hold a whole stage, sorted. Here its rows go on to the next stage
//! a chunk at a time instead, so a rule takes little memory beyond what it derives.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicU8};

use datafrog::Relation;
use smallvec::SmallVec;

use super::Halt;
use super::index::{Cursor, gallop};
use super::leapers::StageLeapers;
use super::plan::{Aggregation, Code, Lookup, Recipe, Stage};
use super::row::{Layout, Row};
use super::runner::Runner;
use super::sink::{Lane, relation};
use super::tuning::UNSORTED_CHUNKS;
use crate::data::{Kind, Value};
use crate::language::{Aggregator, RelationId};
use ownlog_text::{Error, Location};

/// An index of a relation of the stratum that is being derived.
pub struct Growing<'a, R: Row> {
    pub relation: RelationId,
    pub order: &'a [u8],
    pub stable: &'a [Relation<R>],
    pub recent: &'a [R],
}

/// One run of a plan. Its threads share it.
pub struct Join<'a, R: Row> {
    pub runner: &'a Runner<'a, R>,
    pub layout: Layout,
    pub growing: &'a [Growing<'a, R>],
    pub location: &'a Location,
    /// The work that it may still do, if there is a limit. Each row that it derives earns more.
    pub allowance: Option<AtomicIsize>,
    pub unsorted_chunks: AtomicU8,
    pub halt: OnceLock<Halt>,
}

impl<R: Row> Join<'_, R> {
    pub fn run(&self, stages: &[Stage], bindings: &Relation<R>, lane: &mut Lane<R>) {
        let Some((stage, later)) = stages.split_first() else {
            return;
        };
        if bindings.is_empty() || self.is_halted() {
            return;
        }
        let aggregated = stage
            .aggregation
            .as_ref()
            .map_or(Vec::new(), |aggregation| {
                self.aggregate(aggregation, bindings)
            });
        let (current, nothing) = (Cell::new((R::EMPTY, 0)), R::EMPTY);
        let leapers = StageLeapers::new(self, stage, &aggregated, &current, &nothing);
        let (layout, chunk_rows, runs, computed) = (
            self.layout,
            self.runner.tuning.chunk_rows,
            &stage.output.from_proposal[..],
            &stage.output.computed[..],
        );
        let (mut chunk, mut last) = (
            Relation {
                elements: Vec::with_capacity(chunk_rows.min(2 * bindings.len())),
            },
            None,
        );
        Relation::from_leapjoin(bindings, leapers, |&binding, &row: &R| {
            let (mut output, key_len) = current.get();
            for run in runs {
                output = output.with_run(
                    run.to.into(),
                    row,
                    key_len + usize::from(run.from),
                    run.len.into(),
                    layout,
                );
            }
            if !computed.is_empty() {
                output = self.compute(computed, output, binding, row.skip(key_len, layout));
            }
            if last.replace(output) != Some(output) {
                chunk.elements.push(output);
                if chunk.len() == chunk_rows {
                    self.pass_on(stage, later, &mut chunk, lane);
                    self.spend(0, lane.bytes());
                }
            }
        });
        self.pass_on(stage, later, &mut chunk, lane);
    }

    #[inline(never)]
    fn pass_on(&self, stage: &Stage, later: &[Stage], chunk: &mut Relation<R>, lane: &mut Lane<R>) {
        // What was computed after a halt is not to be trusted.
        if self.is_halted() {
            return chunk.elements.clear();
        } else if let Some(allowance) = &self.allowance {
            let earned = if later.is_empty() {
                self.runner.tuning.work_per_row as isize
            } else {
                -1
            };
            allowance.fetch_add(earned * chunk.len() as isize, Relaxed);
        }
        if later.is_empty() {
            return lane.append(&mut chunk.elements, self.layout, self.runner.tuning);
        }
        // Duplicates would multiply from stage to stage, but there are often none to pay for the sort.
        if stage.projects
            && (later.len() > 1
                || self
                    .unsorted_chunks
                    .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
                    .is_err())
        {
            let before = chunk.len();
            *chunk = relation(std::mem::take(&mut chunk.elements));
            if later.len() == 1 && chunk.len() > before - before / 8 {
                self.unsorted_chunks.store(UNSORTED_CHUNKS, Relaxed);
            }
        }
        self.run(later, chunk, lane);
        chunk.elements.clear();
    }

    /// Rows of each group of `bindings` with its result.
    fn aggregate(&self, aggregation: &Aggregation, bindings: &[R]) -> Vec<R> {
        let (layout, len) = (self.layout, aggregation.group.len);
        let groups = relation(
            bindings
                .iter()
                .map(|&binding| self.pack(&aggregation.group, binding, R::EMPTY))
                .collect(),
        );
        let mut lane = Lane::new(
            aggregation
                .matches
                .stages
                .last()
                .map_or(0, |last| last.output.len),
        );
        self.run(&aggregation.matches.stages, &groups, &mut lane);
        let all = lane.take();
        let mut rest: &[R] = &all;
        let results = groups.iter().filter_map(|&group| {
            let matches =
                rest.split_off(..gallop(rest, |row| row <= group.ceiling(len, layout)))?;
            let targets = matches.iter().map(|row| row.get(len, layout) as i32);
            let result = match aggregation.aggregator {
                Aggregator::Count => matches.len() as i32,
                Aggregator::Sum => targets.fold(0, i32::wrapping_add),
                Aggregator::Min => targets.min()?,
                Aggregator::Max => targets.max()?,
            };
            Some(group.with(len, self.fitting(result as Value), layout))
        });
        results.collect()
    }

    /// Gives a cursor for each sorted batch that `lookup` searches.
    pub fn open<'s>(
        &'s self,
        relation: RelationId,
        lookup: &Lookup,
        mut add: impl FnMut(Cursor<'s, R>),
    ) {
        match self
            .growing
            .iter()
            .find(|growing| growing.relation == relation && lookup.can_use(growing.order))
        {
            Some(growing) => {
                growing
                    .stable
                    .iter()
                    .for_each(|batch| add(Cursor::new(batch)));
                if !lookup.old_only {
                    add(Cursor::new(growing.recent));
                }
            }
            None => add(self
                .runner
                .store
                .index(relation, lookup)
                .cursor(self.layout)),
        }
    }

    /// The columns of a recipe that are copied from the binding.
    #[inline(always)]
    pub fn pack_binding(&self, recipe: &Recipe, binding: R) -> R {
        recipe.from_binding.iter().fold(R::EMPTY, |row, run| {
            row.with_run(
                run.to.into(),
                binding,
                run.from.into(),
                run.len.into(),
                self.layout,
            )
        })
    }

    #[inline(always)]
    pub fn pack(&self, recipe: &Recipe, binding: R, proposal: R) -> R {
        let mut row = self.pack_binding(recipe, binding);
        for run in &recipe.from_proposal {
            row = row.with_run(
                run.to.into(),
                proposal,
                run.from.into(),
                run.len.into(),
                self.layout,
            );
        }
        if recipe.computed.is_empty() {
            row
        } else {
            self.compute(&recipe.computed, row, binding, proposal)
        }
    }

    fn compute(&self, columns: &[(usize, Code)], row: R, binding: R, proposal: R) -> R {
        columns.iter().fold(row, |row, (column, code)| {
            row.with(
                *column,
                self.fitting(self.value(code, binding, proposal)),
                self.layout,
            )
        })
    }

    /// The value, unless a column is too narrow for it.
    #[inline]
    fn fitting(&self, value: Value) -> Value {
        if value <= self.layout.largest() {
            return value;
        }
        self.stop(Halt::Narrow {
            columns: 0,
            bits: Value::BITS,
        })
    }

    #[inline]
    pub fn value(&self, code: &Code, binding: R, proposal: R) -> Value {
        match code {
            Code::Binding(column) => binding.get(*column, self.layout),
            Code::Proposal(column) => proposal.get(*column, self.layout),
            Code::Constant(id) => self.runner.constants[id.index()],
            Code::Apply(functor, arguments) => self.apply(*functor, arguments, binding, proposal),
        }
    }

    fn apply(
        &self,
        functor: crate::language::Functor,
        arguments: &[Code],
        binding: R,
        proposal: R,
    ) -> Value {
        let arguments: SmallVec<[Value; 4]> = arguments
            .iter()
            .map(|argument| self.value(argument, binding, proposal))
            .collect();
        if self.is_halted() {
            return 0;
        }
        self.runner
            .strings
            .apply(functor, &arguments)
            .unwrap_or_else(|cause| {
                self.stop(Halt::Failed(Error::at(self.location.clone(), cause)))
            })
    }

    #[inline]
    pub fn compare(&self, kind: Kind, left: Value, right: Value) -> Ordering {
        match kind {
            Kind::Symbol if !self.is_halted() => self.runner.strings.compare(left, right),
            _ => (left as i32).cmp(&(right as i32)),
        }
    }

    /// Records why the run is void, and gives a value to go on with until that is noticed.
    #[cold]
    fn stop(&self, halt: Halt) -> Value {
        self.halt.get_or_init(|| halt);
        0
    }

    pub fn is_halted(&self) -> bool {
        self.halt.get().is_some()
    }

    /// Charges `work` to the allowance, and stops the run if that or the budget is used up.
    pub fn spend(&self, work: usize, growing_bytes: usize) {
        if let Err(halt) = self.runner.meter.check(growing_bytes, Some(self.location)) {
            self.stop(halt);
        } else if self
            .allowance
            .as_ref()
            .is_some_and(|allowance| allowance.fetch_sub(work as isize, Relaxed) < work as isize)
        {
            self.stop(Halt::Wasteful);
        }
    }
}
