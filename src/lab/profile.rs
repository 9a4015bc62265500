//! What each rule costs.

use std::cmp::Reverse;
use std::fmt::Write;

use itertools::Itertools;

use crate::engine::RuleCost;
use crate::query::Results;
use crate::rules::RuleSet;

/// The time, rounds, tuples and join orders of each rule, over any number of bodies.
#[derive(Clone, Debug, Default)]
pub struct Profile(Vec<RuleCost>);

impl Profile {
    pub(crate) fn of(results: &Results<'_>) -> Self {
        Self(results.costs())
    }

    /// Adds the costs of another body under the same rules.
    pub fn add(&mut self, other: Self) {
        self.0
            .resize(self.0.len().max(other.0.len()), RuleCost::default());
        for (total, cost) in self.0.iter_mut().zip(other.0) {
            total.time += cost.time;
            total.rounds += cost.rounds;
            total.tuples += cost.tuples;
            total.join_orders = total
                .join_orders
                .drain(..)
                .chain(cost.join_orders)
                .unique()
                .collect();
        }
    }

    /// A table of the rules that ran, the slowest first.
    pub fn render(&self, rules: &RuleSet) -> String {
        let program = &rules.engine.program;
        let mut table = format!(
            "{:>10} {:>8} {:>11}  rule, and its join order\n",
            "time (ms)", "rounds", "tuples"
        );
        let ran = self
            .0
            .iter()
            .zip(&program.rules)
            .filter(|(cost, rule)| cost.rounds > 0 && !rule.body.is_empty());
        for (cost, rule) in ran.sorted_by_key(|(cost, _)| Reverse(cost.time)) {
            let (time, head, at) = (
                cost.time.as_secs_f64() * 1e3,
                program[rule.head].name(),
                &rule.location,
            );
            let orders = cost.join_orders.join(" | ");
            let _ = writeln!(
                table,
                "{time:>10.3} {:>8} {:>11}  {}:{}  {head} <- {orders}",
                cost.rounds,
                cost.tuples,
                at.file(),
                at.line()
            );
        }
        table
    }
}
