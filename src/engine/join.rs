//! Runs a plan: one datafrog leapjoin for each stage.
//!
//! The leapjoin's own result would hold a whole stage, sorted. Here its rows go on to the next stage
//! a chunk at a time instead, so a rule takes little memory beyond what it derives.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::OnceLock;

use datafrog::Relation;
use smallvec::SmallVec;

use super::Halt;
use super::budget::Meter;
use super::functors::Strings;
use super::index::{Cursor, gallop};
use super::leapers::StageLeapers;
use super::plan::{Aggregation, Code, Lookup, Recipe, Stage};
use super::row::{Layout, Row};
use super::sink::{Sink, relation};
use super::store::Store;
use crate::datalog::{Aggregator, RelationId};
use crate::facts::{Kind, Value};
use crate::text::{Error, Location};

/// The rows that a stage gathers before the next one runs.
pub const CHUNK_ROWS: usize = 1 << 14;

/// An index of a relation of the stratum that is being derived.
pub struct Growing<'a, R: Row> {
    pub relation: RelationId,
    pub order: &'a [u8],
    pub stable: &'a [Relation<R>],
    pub recent: &'a [R],
}

/// All that one run of a rule reads.
pub struct Join<'a, R: Row> {
    pub layout: Layout,
    pub store: &'a Store<R>,
    pub growing: &'a [Growing<'a, R>],
    pub constants: &'a [Value],
    pub strings: Strings<'a>,
    pub meter: &'a Meter,
    pub location: &'a Location,
    pub halt: OnceLock<Halt>,
}

impl<'a, R: Row> Join<'a, R> {
    pub fn run(&self, stages: &[Stage], bindings: &Relation<R>, sink: &mut Sink<R>) {
        let Some((stage, later)) = stages.split_first() else { return };
        if bindings.is_empty() || self.is_halted() {
            return;
        }
        let aggregated = stage
            .aggregation
            .as_ref()
            .map_or(Vec::new(), |aggregation| self.aggregate(aggregation, bindings));
        let (key_len, nothing) = (Cell::new(0), R::EMPTY);
        let leapers = StageLeapers::new(self, stage, &aggregated, &key_len, &nothing);
        let mut chunk = Relation { elements: Vec::with_capacity(bindings.len().min(CHUNK_ROWS)) };
        Relation::from_leapjoin(bindings, leapers, |&binding, &row: &R| {
            let output = self.pack(&stage.output, binding, row.skip(key_len.get(), self.layout));
            if chunk.last() != Some(&output) {
                chunk.elements.push(output);
                if chunk.len() == CHUNK_ROWS {
                    self.pass_on(stage, later, &mut chunk, sink);
                    self.check_budget(sink.bytes());
                }
            }
        });
        self.pass_on(stage, later, &mut chunk, sink);
    }

    #[inline(never)]
    fn pass_on(&self, stage: &Stage, later: &[Stage], chunk: &mut Relation<R>, sink: &mut Sink<R>) {
        if later.is_empty() {
            return sink.append(&mut chunk.elements);
        }
        if stage.projects {
            *chunk = relation(std::mem::take(&mut chunk.elements));
        }
        self.run(later, chunk, sink);
        chunk.elements.clear();
    }

    /// Rows of each group of `bindings` with its result.
    fn aggregate(&self, aggregation: &Aggregation, bindings: &[R]) -> Vec<R> {
        let (layout, len) = (self.layout, aggregation.group.len);
        let groups = relation(
            bindings.iter().map(|&binding| self.pack(&aggregation.group, binding, R::EMPTY)).collect(),
        );
        let mut sink = Sink::new();
        self.run(&aggregation.matches.stages, &groups, &mut sink);
        let all = sink.take();
        let mut rest: &[R] = &all;
        let results = groups.iter().filter_map(|&group| {
            let matches = rest.split_off(..gallop(rest, |row| row <= group.ceiling(len, layout)))?;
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
    pub fn open<'s>(&'s self, relation: RelationId, lookup: &Lookup, mut add: impl FnMut(Cursor<'s, R>)) {
        match self
            .growing
            .iter()
            .find(|growing| growing.relation == relation && lookup.can_use(growing.order))
        {
            Some(growing) => {
                growing.stable.iter().for_each(|batch| add(Cursor::new(batch)));
                if !lookup.old_only {
                    add(Cursor::new(growing.recent));
                }
            }
            None => add(self.store.index(relation, lookup).cursor(self.layout)),
        }
    }

    #[inline]
    pub fn pack(&self, recipe: &Recipe, binding: R, proposal: R) -> R {
        let mut row = R::EMPTY;
        for run in &recipe.from_binding {
            row = row.with_run(run.to.into(), binding, run.from.into(), run.len.into(), self.layout);
        }
        for run in &recipe.from_proposal {
            row = row.with_run(run.to.into(), proposal, run.from.into(), run.len.into(), self.layout);
        }
        for (column, code) in &recipe.computed {
            row = row.with(*column, self.fitting(self.value(code, binding, proposal)), self.layout);
        }
        row
    }

    /// The value, unless a column is too narrow for it.
    #[inline]
    fn fitting(&self, value: Value) -> Value {
        if value <= self.layout.largest() {
            return value;
        }
        self.stop(Halt::Narrow { columns: 0, bits: Value::BITS })
    }

    #[inline]
    pub fn value(&self, code: &Code, binding: R, proposal: R) -> Value {
        match code {
            Code::Binding(column) => binding.get(*column, self.layout),
            Code::Proposal(column) => proposal.get(*column, self.layout),
            Code::Constant(id) => self.constants[id.0],
            Code::Apply(functor, arguments) => self.apply(*functor, arguments, binding, proposal),
        }
    }

    fn apply(&self, functor: crate::datalog::Functor, arguments: &[Code], binding: R, proposal: R) -> Value {
        let arguments: SmallVec<[Value; 4]> =
            arguments.iter().map(|argument| self.value(argument, binding, proposal)).collect();
        if self.is_halted() {
            return 0;
        }
        self.strings
            .apply(functor, &arguments)
            .unwrap_or_else(|cause| self.stop(Halt::Failed(Error::at(self.location.clone(), cause))))
    }

    #[inline]
    pub fn compare(&self, kind: Kind, left: Value, right: Value) -> Ordering {
        match kind {
            Kind::Symbol if !self.is_halted() => self.strings.compare(left, right),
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

    pub fn check_budget(&self, growing: usize) {
        if let Err(halt) = self.meter.check(growing) {
            self.stop(halt);
        }
    }
}
