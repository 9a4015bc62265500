//! A program with its plans.

use std::sync::OnceLock;

use index_vec::IndexVec;

use super::plan::Plan;
use super::planner::plan_rule;
use super::tuning::Tuning;
use crate::data::TableId;
use crate::language::{Program, RelationId, RuleId};

/// A program with its plans, which serve every body. A rule is planned when it first runs.
#[derive(Debug)]
pub struct Engine {
    /// What it evaluates.
    pub program: Program,
    /// The sizes at which it changes strategy.
    pub tuning: Tuning,
    inputs: IndexVec<RelationId, Option<TableId>>,
    plans: IndexVec<RuleId, OnceLock<Vec<Plan>>>,
}

impl Engine {
    /// `inputs` has, for each relation of `program`, the table that it starts from.
    pub fn new(program: Program, inputs: IndexVec<RelationId, Option<TableId>>) -> Self {
        let plans = program.rules.iter().map(|_| OnceLock::new()).collect();
        Self {
            program,
            tuning: Tuning::default(),
            inputs,
            plans,
        }
    }

    /// The table of facts that a relation starts from, if it is an input.
    pub fn input(&self, relation: RelationId) -> Option<TableId> {
        self.inputs[relation]
    }

    /// The tables that the program reads.
    pub(super) fn input_tables(&self) -> impl Iterator<Item = TableId> {
        self.inputs.iter().flatten().copied()
    }

    /// One plan for each recursive atom of the rule, or just one if it has none.
    pub(super) fn plans(&self, rule: RuleId) -> &[Plan] {
        self.plans[rule].get_or_init(|| plan_rule(&self.program, &self.program[rule]))
    }
}
