//! Tells a recursion that may have no end from one that is merely large.
//!
//! Rules that only copy values can make finitely many rows from them. So a recursion can run for
//! ever only if one of its rules puts a computed value into its head.

use super::budget::Culprit;
use super::halt::Halt;
use super::row::Row;
use super::store::Store;
use crate::language::{Comparison, Expr, Functor, Literal, Program, Rule, Stratum, Variable};

/// Names a rule, if `halt` says that the recursion of `stratum` ran over a budget.
pub fn blame<R: Row>(
    mut halt: Halt,
    store: &Store<R>,
    program: &Program,
    stratum: &Stratum,
) -> Halt {
    let rules = stratum.recursive.iter().map(|&id| &program[id]);
    for rule in rules.filter(|rule| store.may_fire(rule)) {
        if let Halt::OverBudget(overrun) = &mut halt
            && makes_new_values(rule)
        {
            overrun.culprit = Some(Culprit::Endless(rule.location.clone()));
            break;
        }
        halt = halt.during(&rule.location);
    }
    halt
}

fn makes_new_values(rule: &Rule) -> bool {
    let body_computes = rule.body.iter().any(|literal| match literal {
        Literal::Compare(Comparison::Equal, _, left, right) => computes(left) || computes(right),
        Literal::Aggregate(_) => true,
        _ => false,
    });
    let is_copied = |variable: Variable| {
        rule.body.iter().any(|literal| match literal {
            Literal::Atom(atom) => atom.variables().any(|other| other == variable),
            _ => false,
        })
    };
    let is_new = |term: &Expr| computes(term) || (body_computes && !term.all_variables(is_copied));
    rule.terms.iter().any(is_new)
}

fn computes(expr: &Expr) -> bool {
    expr.applies(|functor| !gives_an_argument_or_a_truth(functor))
}

fn gives_an_argument_or_a_truth(functor: Functor) -> bool {
    use Functor::*;
    matches!(
        functor,
        Min | Max | First | Last | And | Or | Xor | Not | Contains | Match
    )
}
