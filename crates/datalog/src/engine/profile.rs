//! What each rule has cost.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;

use super::plan::Plan;
use crate::language::{Program, RuleId};

/// What one rule cost.
#[derive(Clone, Debug, Default)]
pub struct RuleCost {
    /// The wall-clock time of its runs.
    pub time: Duration,
    /// How often a plan of it ran.
    pub rounds: usize,
    /// The rows that it derived, before those already known were dropped.
    pub tuples: usize,
    /// The relations in the order of each plan that ran.
    pub join_orders: Vec<String>,
}

/// The costs of the rules of one evaluation. Threads share it.
pub struct Profile(Mutex<IndexVec<RuleId, RuleCost>>);

impl Profile {
    pub fn new(program: &Program) -> Self {
        Self(Mutex::new(
            index_vec![RuleCost::default(); program.rules.len()],
        ))
    }

    /// Adds one run of a plan.
    pub fn record(&self, rule: RuleId, join_order: String, time: Duration, tuples: usize) {
        let cost = &mut self.lock()[rule];
        cost.time += time;
        cost.rounds += 1;
        cost.tuples += tuples;
        if !cost.join_orders.contains(&join_order) {
            cost.join_orders.push(join_order);
        }
    }

    pub fn costs(&self) -> Vec<RuleCost> {
        self.lock().raw.clone()
    }

    fn lock(&self) -> MutexGuard<'_, IndexVec<RuleId, RuleCost>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The names of the relations that `plan` reads, in the order in which it does.
pub fn join_order(program: &Program, plan: &Plan) -> String {
    let searched = plan.searches.iter().map(|search| search.relation);
    let relations = plan.source.into_iter().chain(searched);
    relations.map(|id| program[id].name()).join(", ")
}
