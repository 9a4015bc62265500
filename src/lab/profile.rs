//! What each rule costs.

use std::cmp::Reverse;

use ownlog_datalog::engine::RuleCost;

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
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), RuleCost::default());
        }
        for (total, cost) in self.0.iter_mut().zip(other.0) {
            total.time += cost.time;
            total.rounds += cost.rounds;
            total.tuples += cost.tuples;
            for order in cost.join_orders {
                if !total.join_orders.contains(&order) {
                    total.join_orders.push(order);
                }
            }
        }
    }

    /// A table of the rules that ran, the slowest first.
    pub fn render(&self, rules: &RuleSet) -> String {
        let program = rules.datalog();
        let mut ran: Vec<_> = self.0.iter().zip(&program.rules).collect();
        ran.retain(|(cost, rule)| cost.rounds > 0 && !rule.body.is_empty());
        ran.sort_by_key(|(cost, _)| Reverse(cost.time));
        let mut table = String::from(" time (ms)   rounds      tuples  rule, and its join order\n");
        for (cost, rule) in ran {
            table += &format!(
                "{:>10.3} {:>8} {:>11}  {}:{}  {} <- {}\n",
                cost.time.as_secs_f64() * 1e3,
                cost.rounds,
                cost.tuples,
                rule.location.file(),
                rule.location.line(),
                program[rule.head].name(),
                cost.join_orders.join(" | ")
            );
        }
        table
    }
}
