//! Why a rule does not derive a row: the first literal of its body that cannot be satisfied.

use ownlog_datalog::data::Table;
use ownlog_datalog::language::{Comparison, Expr, Functor, Literal, Rule, Variable};
use ownlog_text::Result;

use super::goal::Goal;
use super::instances::{Backwards, Binding};
use crate::query::Results;

pub struct Failure {
    pub backwards: Backwards,
    /// The positions of the literals that can be satisfied together, and then of the one that
    /// fails.
    pub tried: Vec<usize>,
    /// One of the ways to satisfy all but the last.
    pub binding: Binding,
    /// How many such ways there are.
    pub ways: usize,
}

impl Failure {
    pub fn find(results: &mut Results<'_>, rule: &Rule, goal: &Goal) -> Result<Self> {
        let is_known = |column: usize| goal.values[column].is_some();
        let backwards = Backwards::new(results.program(), rule, is_known);
        let known: Vec<_> = goal.values.iter().flatten().copied().collect();
        let mut rows = Table::new(known.len());
        rows.push(&known);
        let mut failure = Self {
            binding: backwards.unbound(),
            backwards,
            tried: Vec::new(),
            ways: 1,
        };
        for (&variable, value) in failure.backwards.given.iter().zip(known) {
            failure.binding[variable] = Some(value);
        }
        let mut body = Vec::new();
        while let Some(next) = failure.next_literal() {
            results.check_time()?;
            failure.tried.push(next);
            body.push(failure.backwards.rule.body[next].clone());
            let answers = failure.backwards.solve(results, &body, &rows)?;
            let Some(first) = answers.bindings().next() else {
                break;
            };
            failure.binding = first;
            failure.ways = answers.bindings().len();
        }
        Ok(failure)
    }

    /// The first of the most urgent literals that have not been tried.
    fn next_literal(&self) -> Option<usize> {
        let literals = self.backwards.rule.body.iter().enumerate();
        let untried = literals.filter(|(at, _)| !self.tried.contains(at));
        let ready = untried.filter_map(|(at, it)| Some((turn(it, &self.binding)?, at)));
        ready.min().map(|(_, at)| at)
    }
}

/// When a literal is tried, among those that can be. The earliest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    AsWritten,
    /// An atom that shares no variable with what is known.
    Unconnected,
    /// A comparison that is an error for some values, which the other literals may rule out.
    MayFail,
}

/// Nothing if the literal needs a value that it does not have yet.
fn turn(literal: &Literal, binding: &Binding) -> Option<Turn> {
    let is_known = |variable: Variable| binding[variable].is_some();
    match literal {
        Literal::Atom(atom) => {
            let is_ground = atom.variables().next().is_none();
            if is_ground || atom.variables().any(is_known) {
                Some(Turn::AsWritten)
            } else {
                Some(Turn::Unconnected)
            }
        }
        Literal::Negated(atom) => atom.variables().all(is_known).then_some(Turn::AsWritten),
        Literal::Aggregate(aggregate) => {
            let is_ready = aggregate.outer.iter().copied().all(is_known);
            is_ready.then_some(Turn::AsWritten)
        }
        Literal::Compare(comparison, _, left, right) => {
            let can_be_set =
                |side: &Expr| *comparison == Comparison::Equal && matches!(side, Expr::Variable(_));
            let is_ready = match (left.all_variables(is_known), right.all_variables(is_known)) {
                (true, true) => true,
                (true, false) => can_be_set(right),
                (false, true) => can_be_set(left),
                (false, false) => false,
            };
            if !is_ready {
                None
            } else if left.applies(Functor::can_fail) || right.applies(Functor::can_fail) {
                Some(Turn::MayFail)
            } else {
                Some(Turn::AsWritten)
            }
        }
    }
}
