//! Rule bodies as alternatives, each a list of atoms and comparisons, and walks over their terms.

use super::ast::{Atom, Body, Term, TermKind};
use super::program::Comparison;
use crate::limits;

#[derive(Clone, Copy)]
pub enum Conjunct<'a, 's> {
    Atom(&'a Atom<'s>),
    Negated(&'a Atom<'s>),
    Compare(Comparison, &'a Term<'s>, &'a Term<'s>),
}

pub type Conjunction<'a, 's> = Vec<Conjunct<'a, 's>>;

impl<'a, 's> Conjunct<'a, 's> {
    pub fn terms(self) -> impl Iterator<Item = &'a Term<'s>> {
        let (listed, sides): (&[Term<'s>], _) = match self {
            Self::Atom(atom) | Self::Negated(atom) => (&atom.terms, None),
            Self::Compare(_, left, right) => (&[], Some([left, right])),
        };
        listed.iter().chain(sides.into_iter().flatten())
    }
}

/// The disjunctive normal form of `body`, or of its negation. There is none past the limits.
pub fn alternatives<'a, 's>(body: &'a Body<'s>, negated: bool) -> Option<Vec<Conjunction<'a, 's>>> {
    let single = |conjunct: Conjunct<'a, 's>| Some(vec![vec![conjunct]]);
    match (body, negated) {
        (Body::Atom(atom), false) => single(Conjunct::Atom(atom)),
        (Body::Atom(atom), true) => single(Conjunct::Negated(atom)),
        (Body::Compare(comparison, left, right), _) => single(Conjunct::Compare(
            if negated {
                comparison.negated()
            } else {
                *comparison
            },
            left,
            right,
        )),
        (Body::Not(inner), _) => alternatives(inner, !negated),
        (Body::Any(parts), false) | (Body::All(parts), true) => {
            parts.iter().try_fold(Vec::new(), |mut all, part| {
                all.extend(alternatives(part, negated)?);
                (all.len() <= limits::RULE_ALTERNATIVES).then_some(all)
            })
        }
        (Body::All(parts), false) | (Body::Any(parts), true) => {
            parts.iter().try_fold(vec![Vec::new()], |mut all, part| {
                match alternatives(part, negated)?.as_slice() {
                    [only] => all.iter_mut().for_each(|so_far| so_far.extend(only)),
                    several if all.len() * several.len() > limits::RULE_ALTERNATIVES => {
                        return None;
                    }
                    several => {
                        all = all
                            .iter()
                            .flat_map(|so_far| {
                                several
                                    .iter()
                                    .map(move |next| [so_far.as_slice(), next].concat())
                            })
                            .collect()
                    }
                }
                all.iter()
                    .all(|conjunction| conjunction.len() <= limits::RULE_LITERALS)
                    .then_some(all)
            })
        }
    }
}

/// Whether a walk goes into aggregates.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Scope,
    Everything,
}

/// Calls `visit` for `term` and for each term within it.
pub fn walk<'a, 's>(term: &'a Term<'s>, depth: Depth, visit: &mut impl FnMut(&'a Term<'s>)) {
    visit(term);
    match &term.kind {
        TermKind::Apply(_, arguments) => arguments
            .iter()
            .for_each(|argument| walk(argument, depth, visit)),
        TermKind::Cast(inner, _) => walk(inner, depth, visit),
        TermKind::Aggregate(_, target, body) if depth == Depth::Everything => {
            target.iter().for_each(|target| walk(target, depth, visit));
            walk_body(body, depth, visit);
        }
        _ => {}
    }
}

pub fn walk_body<'a, 's>(body: &'a Body<'s>, depth: Depth, visit: &mut impl FnMut(&'a Term<'s>)) {
    match body {
        Body::Atom(atom) => atom.terms.iter().for_each(|term| walk(term, depth, visit)),
        Body::Compare(_, left, right) => [left, right]
            .into_iter()
            .for_each(|term| walk(term, depth, visit)),
        Body::Not(inner) => walk_body(inner, depth, visit),
        Body::All(parts) | Body::Any(parts) => {
            parts.iter().for_each(|part| walk_body(part, depth, visit))
        }
    }
}

/// The names of the variables in `term`.
pub fn names<'s>(term: &Term<'s>, depth: Depth) -> Vec<&'s str> {
    let mut names = Vec::new();
    walk(term, depth, &mut |term| {
        if let TermKind::Variable(name) = term.kind {
            names.push(name);
        }
    });
    names
}
