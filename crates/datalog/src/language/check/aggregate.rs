//! Which variables of an aggregate are its own, as Soufflé decides it.
//!
//! A variable that has a value outside is supplied from there, unless the target names it. One that
//! is used outside but gets its value only within a `min` or `max` is a *witness*: it takes the
//! values of the matches that attain the extreme.

use itertools::Itertools;

use super::normal_form::Conjunct;
use super::scope::Scope;
use crate::language::program::{Aggregator, Expr, Literal, Variable};
use crate::language::syntax::ast::{Aggregate, Term, TermKind};
use crate::language::syntax::walk::{Depth, each_variable, walk, walk_body};

fn is_extreme(aggregate: &Aggregate<'_>) -> bool {
    matches!(aggregate.aggregator, Aggregator::Min | Aggregator::Max)
}

/// The witnesses of `aggregate`, which stands in `scope`.
pub fn witnesses<'s>(scope: &Scope<'s>, aggregate: &Aggregate<'s>) -> Vec<&'s str> {
    let mut witnesses = Vec::new();
    if !is_extreme(aggregate) {
        return witnesses;
    }
    let mut note = |term: &Term<'s>| {
        if let Some(name) = term.as_variable()
            && scope.find(name.text).is_some_and(|it| !it.is_grounded)
        {
            witnesses.push(name.text);
        }
    };
    if let Some(target) = &aggregate.target {
        walk(target, Depth::Everything, &mut note);
    }
    walk_body(&aggregate.body, Depth::Everything, &mut note);
    witnesses
}

/// The terms right within a `count` or `sum` that are aggregates. The witnesses of these reach
/// through to the scope outside.
pub fn transparently_nested<'a, 's>(aggregate: &'a Aggregate<'s>) -> Vec<&'a Term<'s>> {
    let mut nested = Vec::new();
    if !is_extreme(aggregate) {
        walk_body(&aggregate.body, Depth::Scope, &mut |term| {
            if let TermKind::Aggregate(_) = term.kind {
                nested.push(term);
            }
        });
    }
    nested
}

/// The variables that both the target and the body name, and that hide any of the same name.
pub fn hiding<'s>(aggregate: &Aggregate<'s>, body: &[Conjunct<'_, 's>]) -> Vec<&'s str> {
    let Some(target) = &aggregate.target else {
        return Vec::new();
    };
    let in_body = names(body.iter().flat_map(|conjunct| conjunct.terms()));
    let mut in_target = names([target]);
    in_target.retain(|name| in_body.contains(name));
    in_target
}

/// Whether a `count` or `sum` goes over the rows of an atom, `_` columns included. It does if that
/// is the only one, repeats no variable, and has no aggregate beside it. Otherwise it goes over the
/// values of the named variables.
pub fn counts_rows(aggregate: &Aggregate<'_>, body: &[Conjunct<'_, '_>]) -> bool {
    if is_extreme(aggregate) || !transparently_nested(aggregate).is_empty() {
        return false;
    }
    let atoms = body.iter().filter(|it| matches!(it, Conjunct::Atom(_)));
    match atoms.exactly_one() {
        Ok(atom) => names(atom.terms()).iter().all_unique(),
        Err(_) => false,
    }
}

/// The variables of an aggregate that are older than `first_own`, sorted.
pub fn supplied(body: &[Literal], target: Option<&Expr>, first_own: Variable) -> Vec<Variable> {
    let mut outer = Vec::new();
    let mut note = |variable: Variable| {
        if variable < first_own {
            outer.push(variable);
        }
    };
    for literal in body {
        literal.each_variable(&mut note);
    }
    if let Some(target) = target {
        target.each_variable(&mut note);
    }
    outer.sort_unstable();
    outer.dedup();
    outer
}

/// The name at each use of a variable in `terms`, outside any aggregate.
fn names<'a, 's: 'a>(terms: impl IntoIterator<Item = &'a Term<'s>>) -> Vec<&'s str> {
    let mut names = Vec::new();
    for term in terms {
        each_variable(term, Depth::Scope, |name| names.push(name.text));
    }
    names
}
