//! Why a rule does not derive a row: the first literal of its body that cannot be satisfied.

use super::instances::{Backwards, Binding};
use super::pattern::Goal;
use crate::datalog::{Comparison, Expr, Literal, Rule, Variable};
use crate::facts::Table;
use crate::query::Results;
use crate::text::Result;

pub struct Failure {
    pub backwards: Backwards,
    /// The literals that can be satisfied together, and then the one that fails, by their positions.
    pub tried: Vec<usize>,
    /// One of the ways to satisfy all but the last.
    pub binding: Binding,
    pub ways: usize,
}

pub fn failure(evaluation: &mut Results<'_>, rule: &Rule, goal: &Goal) -> Result<Failure> {
    let backwards = Backwards::new(rule, |column| goal.values[column].is_some());
    let mut row = Table::new(backwards.given.len());
    row.push_from(goal.values.iter().flatten().copied());
    let mut binding = vec![None; backwards.rule.variables.len()];
    backwards
        .given
        .iter()
        .zip(row.row(0))
        .for_each(|(variable, &value)| binding[variable.index()] = Some(value));

    let (mut tried, mut body, mut ways) = (Vec::new(), Vec::new(), 1);
    loop {
        let untried = backwards
            .rule
            .body
            .iter()
            .enumerate()
            .filter(|(at, _)| !tried.contains(at));
        let Some((_, at)) = untried
            .filter_map(|(at, literal)| Some((urgency(literal, &binding)?, at)))
            .min()
        else {
            break;
        };
        tried.push(at);
        body.push(backwards.rule.body[at].clone());
        let (mut first, mut count) = (None, 0);
        backwards.solve(evaluation, &body, &row, |found| {
            first.get_or_insert_with(|| found.clone());
            count += 1;
        })?;
        let Some(first) = first else { break };
        (binding, ways) = (first, count);
    }
    Ok(Failure {
        backwards,
        tried,
        binding,
        ways,
    })
}

/// Literals are tried as written, once they can be. An atom that shares no variable with what is known,
/// and whatever may fail, waits.
fn urgency(literal: &Literal, binding: &Binding) -> Option<u8> {
    let is_known = |variable: Variable| binding[variable.index()].is_some();
    match literal {
        Literal::Atom(atom) => Some(u8::from(
            atom.variables().next().is_some() && !atom.variables().any(is_known),
        )),
        Literal::Negated(atom) => atom.variables().all(is_known).then_some(0),
        Literal::Aggregate(aggregate) => aggregate.outer.iter().copied().all(is_known).then_some(0),
        Literal::Compare(comparison, _, left, right) => {
            let is_ready = |a: &Expr, b: &Expr| {
                a.all_variables(is_known)
                    && (b.all_variables(is_known)
                        || (*comparison == Comparison::Equal && matches!(b, Expr::Variable(_))))
            };
            let may_fail = [left, right]
                .iter()
                .any(|side| side.applies(crate::datalog::Functor::can_fail));
            (is_ready(left, right) || is_ready(right, left)).then_some(2 * u8::from(may_fail))
        }
    }
}
