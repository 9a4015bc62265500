//! Rule bodies as alternatives, each a list of atoms and comparisons.

use ownlog_text::Result;

use crate::language::program::Comparison;
use crate::language::syntax::ast::{Atom, Body, Term};
use crate::language::syntax::include::Placed;
use crate::limits::{RULE_ALTERNATIVES, RULE_LITERALS};

#[derive(Clone, Copy)]
pub enum Conjunct<'a, 's> {
    Atom(&'a Atom<'s>),
    Negated(&'a Atom<'s>),
    Compare(Comparison, &'a Term<'s>, &'a Term<'s>),
}

pub type Conjunction<'a, 's> = Vec<Conjunct<'a, 's>>;

impl<'a, 's> Conjunct<'a, 's> {
    /// The terms of its atom, or the two sides of its comparison.
    pub fn terms(self) -> impl Iterator<Item = &'a Term<'s>> {
        let (first, second) = match self {
            Self::Atom(atom) | Self::Negated(atom) => (atom.terms.as_slice(), None),
            Self::Compare(_, left, right) => (std::slice::from_ref(left), Some(right)),
        };
        first.iter().chain(second)
    }
}

/// The disjunctive normal form of `body`.
pub fn alternatives<'a, 's>(
    placed: &Placed<'_>,
    body: &'a Body<'s>,
) -> Result<Vec<Conjunction<'a, 's>>> {
    let mut alternatives = vec![Conjunction::new()];
    if conjoin(&mut alternatives, body, false).is_err() {
        let message = format!(
            "this rule is over the limit of {RULE_LITERALS} atoms \
             or {RULE_ALTERNATIVES} alternatives"
        );
        return Err(placed.error(placed.item.span, message));
    }
    Ok(alternatives)
}

struct OverLimit;

/// Makes each of `alternatives` also ask for `body`, or for its negation.
fn conjoin<'a, 's>(
    alternatives: &mut Vec<Conjunction<'a, 's>>,
    body: &'a Body<'s>,
    is_negated: bool,
) -> Result<(), OverLimit> {
    match (body, is_negated) {
        (Body::Atom(atom), false) => append(alternatives, Conjunct::Atom(atom)),
        (Body::Atom(atom), true) => append(alternatives, Conjunct::Negated(atom)),
        (Body::Compare(comparison, left, right), false) => {
            append(alternatives, Conjunct::Compare(*comparison, left, right))
        }
        (Body::Compare(comparison, left, right), true) => {
            let opposite = Conjunct::Compare(comparison.negated(), left, right);
            append(alternatives, opposite)
        }
        (Body::Not(inner), _) => conjoin(alternatives, inner, !is_negated),
        (Body::All(parts), false) | (Body::Any(parts), true) => {
            for part in parts {
                conjoin(alternatives, part, is_negated)?;
            }
            Ok(())
        }
        (Body::Any(parts), false) | (Body::All(parts), true) => match parts.as_slice() {
            [only] => conjoin(alternatives, only, is_negated),
            _ => multiply(alternatives, &choices(parts, is_negated)?),
        },
    }
}

/// The alternatives of all of `parts`, or of all their negations.
fn choices<'a, 's>(
    parts: &'a [Body<'s>],
    is_negated: bool,
) -> Result<Vec<Conjunction<'a, 's>>, OverLimit> {
    let mut choices = Vec::new();
    for part in parts {
        let mut of_part = vec![Conjunction::new()];
        conjoin(&mut of_part, part, is_negated)?;
        choices.extend(of_part);
        if choices.len() > RULE_ALTERNATIVES {
            return Err(OverLimit);
        }
    }
    Ok(choices)
}

/// Replaces each of `alternatives` by one for each of `choices`.
fn multiply<'a, 's>(
    alternatives: &mut Vec<Conjunction<'a, 's>>,
    choices: &[Conjunction<'a, 's>],
) -> Result<(), OverLimit> {
    if alternatives.len() * choices.len() > RULE_ALTERNATIVES {
        return Err(OverLimit);
    }
    let mut product = Vec::with_capacity(alternatives.len() * choices.len());
    for so_far in alternatives.iter() {
        for choice in choices {
            if so_far.len() + choice.len() > RULE_LITERALS {
                return Err(OverLimit);
            }
            product.push([so_far.as_slice(), choice].concat());
        }
    }
    *alternatives = product;
    Ok(())
}

fn append<'a, 's>(
    alternatives: &mut [Conjunction<'a, 's>],
    conjunct: Conjunct<'a, 's>,
) -> Result<(), OverLimit> {
    for conjunction in alternatives {
        if conjunction.len() == RULE_LITERALS {
            return Err(OverLimit);
        }
        conjunction.push(conjunct);
    }
    Ok(())
}
