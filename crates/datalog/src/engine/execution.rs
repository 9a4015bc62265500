//! One run of a plan: what its stages read, how they compute values, and whether they must stop.
//!
//! A leapjoin cannot be left early. So a failure is only recorded, the join goes on with dummy
//! values until it next looks, and nothing that was computed after the failure is kept.

use std::cmp::Ordering;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicU8};

use smallvec::SmallVec;

use super::context::Context;
use super::frog::Batches;
use super::functors;
use super::halt::Halt;
use super::plan::{Code, Computed, Recipe, Run};
use super::row::{Layout, Row};
use super::store::Store;
use crate::data::{Kind, Value};
use crate::language::{Functor, RelationId, Rule};

/// An index of a relation of the stratum that is being derived.
pub struct Growing<'a, R: Row> {
    pub relation: RelationId,
    pub order: &'a [u8],
    pub batches: Batches<'a, R>,
}

/// The threads that run the plan share it.
pub struct Execution<'a, 'c, R: Row> {
    pub store: &'a Store<R>,
    pub context: &'a Context<'c>,
    pub layout: Layout,
    pub growing: &'a [Growing<'a, R>],
    /// What a stage with no proposer proposes.
    pub empty_row: R,
    /// How many more chunks go into the last stage without being sorted.
    pub unsorted_chunks: AtomicU8,
    rule: &'a Rule,
    /// The work that it may still do, if there is a limit.
    allowance: Option<AtomicIsize>,
    halt: OnceLock<Halt>,
}

/// Going on, or stopping.
impl<'a, 'c, R: Row> Execution<'a, 'c, R> {
    pub fn new(
        store: &'a Store<R>,
        context: &'a Context<'c>,
        rule: &'a Rule,
        growing: &'a [Growing<'a, R>],
        allowance: Option<usize>,
    ) -> Self {
        Self {
            store,
            context,
            layout: store.layout,
            growing,
            empty_row: R::EMPTY,
            unsorted_chunks: AtomicU8::new(0),
            rule,
            allowance: allowance.map(|work| AtomicIsize::new(work as isize)),
            halt: OnceLock::new(),
        }
    }

    pub fn outcome(self) -> Result<(), Halt> {
        match self.halt.into_inner() {
            Some(halt) => Err(halt.during(&self.rule.location)),
            None => Ok(()),
        }
    }

    /// Records why the run is void, unless there is a reason already.
    #[cold]
    pub fn stop(&self, halt: impl Into<Halt>) {
        self.halt.get_or_init(|| halt.into());
    }

    #[inline]
    pub fn is_halted(&self) -> bool {
        self.halt.get().is_some()
    }

    pub fn check_time(&self) {
        if let Err(overrun) = self.context.meter.check_time() {
            self.stop(overrun);
        }
    }

    /// Takes `work` from the allowance, and stops the run if that or the time is used up.
    pub fn spend(&self, work: usize) {
        self.check_time();
        if let Some(allowance) = &self.allowance
            && allowance.fetch_sub(work as isize, Relaxed) < work as isize
        {
            self.stop(Halt::Wasteful);
        }
    }

    /// Each row that goes on to another stage is a unit of work.
    pub fn count_passed_on(&self, rows: usize) {
        if let Some(allowance) = &self.allowance {
            allowance.fetch_sub(rows as isize, Relaxed);
        }
    }

    /// Each row of the head earns more work.
    pub fn count_derived(&self, rows: usize) {
        if let Some(allowance) = &self.allowance {
            let earned = rows * self.context.engine.tuning.work_per_row;
            allowance.fetch_add(earned as isize, Relaxed);
        }
    }
}

/// Values and rows.
impl<R: Row> Execution<'_, '_, R> {
    #[inline(always)]
    pub fn pack(&self, recipe: &Recipe, binding: R, proposal: R) -> R {
        let row = self.copy_runs(R::EMPTY, &recipe.from_binding, binding, 0);
        let row = self.copy_runs(row, &recipe.from_proposal, proposal, 0);
        if recipe.computed.is_empty() {
            return row;
        }
        self.compute(row, &recipe.computed, binding, proposal)
    }

    /// Fills columns of `row` from `other`, whose first `skipped` columns do not count.
    #[inline(always)]
    pub fn copy_runs(&self, mut row: R, runs: &[Run], other: R, skipped: usize) -> R {
        for run in runs {
            let from = skipped + usize::from(run.from);
            row = row.with_run(run.to.into(), other, from, run.len.into(), self.layout);
        }
        row
    }

    /// Fills the columns of `row` that are not copies.
    pub fn compute(&self, mut row: R, columns: &[Computed], binding: R, proposal: R) -> R {
        for Computed { column, code } in columns {
            row = self.with_value(row, *column, self.value(code, binding, proposal));
        }
        row
    }

    /// Sets a column, or stops the run if the column is too narrow.
    #[inline]
    pub fn with_value(&self, row: R, column: usize, value: Value) -> R {
        if value > self.layout.largest() {
            self.stop(Halt::TooFewBits);
            return row;
        }
        row.with(column, value, self.layout)
    }

    #[inline]
    pub fn value(&self, code: &Code, binding: R, proposal: R) -> Value {
        match code {
            Code::Binding(column) => binding.get(*column, self.layout),
            Code::Proposal(column) => proposal.get(*column, self.layout),
            Code::Constant(id) => self.context.constants[id.index()],
            Code::Apply(functor, arguments) => self.apply(*functor, arguments, binding, proposal),
        }
    }

    fn apply(&self, functor: Functor, arguments: &[Code], binding: R, proposal: R) -> Value {
        let mut values: SmallVec<[Value; 4]> = SmallVec::new();
        for argument in arguments {
            values.push(self.value(argument, binding, proposal));
        }
        // A dummy value need not be a symbol.
        if self.is_halted() {
            return 0;
        }
        match functors::apply(functor, &values, &self.context.strings) {
            Ok(value) => value,
            Err(fault) => {
                self.stop(fault.at(&self.rule.location));
                0
            }
        }
    }

    #[inline]
    pub fn compare(&self, kind: Kind, left: Value, right: Value) -> Ordering {
        match kind {
            Kind::Number => (left as i32).cmp(&(right as i32)),
            Kind::Symbol => self.compare_symbols(left, right),
        }
    }

    fn compare_symbols(&self, left: Value, right: Value) -> Ordering {
        if self.is_halted() {
            return Ordering::Equal;
        }
        self.context
            .strings
            .compare(left, right)
            .unwrap_or_else(|overrun| {
                self.stop(overrun);
                Ordering::Equal
            })
    }
}
