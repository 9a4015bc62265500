//! Conjunctive queries over finished relations.

use super::context::Context;
use super::demand;
use super::halt::Halt;
use super::held::Held;
use super::plan::Plan;
use super::planner::{self, Start};
use super::row::{Row, table_bytes, unpack_all};
use super::runner::{Job, Runner, Source};
use super::sink::Sink;
use super::store::Store;
use crate::data::Table;
use crate::language::{Expr, Literal, Program, Rule, Variable};

/// A conjunctive query over finished relations, with the variables of a rule.
pub struct Query<'q> {
    /// The rule whose variables it uses. All relations that the rule reads are derived first.
    pub rule: &'q Rule,
    /// What must hold. It may read only relations that `rule` reads.
    pub body: &'q [Literal],
    /// The variables that the columns of `rows` give values to.
    pub given: &'q [Variable],
    /// The bindings to start from.
    pub rows: &'q Table,
    /// The columns of an answer.
    pub select: &'q [Expr],
}

impl Query<'_> {
    pub(super) fn plan(&self, program: &Program) -> Plan {
        let start = Start::Given(self.given);
        planner::plan(program, self.rule, self.body, self.select, start)
    }

    pub(super) fn answer<R: Row>(
        &self,
        plan: &Plan,
        store: &mut Store<R>,
        context: &Context<'_>,
    ) -> Result<Table, Halt> {
        for read in &self.rule.reads {
            demand::derive(store, context, read.relation)?;
        }
        store.prepare(context, plan)?;
        let layout = store.layout;
        if self
            .rows
            .cells()
            .iter()
            .any(|&cell| cell > layout.largest())
        {
            return Err(Halt::TooFewBits);
        }
        let packed = self
            .rows
            .rows()
            .map(|row| R::pack(row.iter().copied(), layout));
        let bindings = Held::collect(packed, context.meter)?;
        let job = Job {
            plan,
            source: Source::Packed(bindings.as_bindings()),
            growing: &[],
            allowance: None,
            keeps_order: plan.makes_symbols,
        };
        let arity = self.select.len();
        let mut sink = Sink::new(arity);
        Runner { store, context }.run(self.rule, &job, &mut sink)?;
        let answers = sink.take(context.meter)?;
        let _room = context.meter.charge(table_bytes(answers.len(), arity))?;
        Ok(unpack_all(&answers, arity, layout))
    }
}
