//! Chooses the order of a rule's literals.
//!
//! Tests come as early as they can. The next atom to join is the one with the most variables bound,
//! and among equals the first written. Anything that can fail, such as a division, waits for every
//! atom and test that might rule its arguments out.

use std::cmp::Reverse;

use index_vec::index_vec;
use itertools::Itertools;

use super::scope::{Mentions, Scope};
use crate::data::Kind;
use crate::language::{Aggregate, Atom, Comparison, Expr, Functor, Literal, Variable};

/// The literals that are still to be placed. Each is named by its position in the body.
pub struct Agenda<'a> {
    body: &'a [Literal],
    head: &'a [Expr],
    variables: usize,
    /// Ascending.
    pending: Vec<usize>,
}

/// A positive atom, and where it is in the body.
#[derive(Clone, Copy)]
pub struct BodyAtom<'a> {
    pub position: usize,
    pub atom: &'a Atom,
}

/// What to place next.
pub enum Step<'a> {
    /// The literal at this position needs no join: it is a test or an assignment.
    Filter(usize),
    Join(&'a Atom),
    Aggregate(usize, &'a Aggregate),
}

/// How well what is bound narrows the rows of an atom. More is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Connection {
    bound_variables: usize,
    has_range: bool,
}

impl<'a> Agenda<'a> {
    pub fn new(body: &'a [Literal], head: &'a [Expr], variables: usize) -> Self {
        Self {
            body,
            head,
            variables,
            pending: (0..body.len()).collect(),
        }
    }

    pub fn literal(&self, position: usize) -> &'a Literal {
        &self.body[position]
    }

    pub fn cross_off(&mut self, position: usize) {
        self.pending.retain(|&other| other != position);
    }

    /// None once nothing is left.
    pub fn next(&self, scope: &Scope) -> Option<Step<'a>> {
        let mentions = self.mentions();
        let filters = || {
            let pending = self.pending.iter().copied();
            pending.filter(|&position| is_filter(&self.body[position], scope, &mentions))
        };
        if let Some(position) = filters().find(|&position| !can_fail(&self.body[position])) {
            return Some(Step::Filter(position));
        }
        let atoms = self.atoms().map(|pending| pending.atom);
        let best = atoms.min_by_key(|atom| Reverse(self.connection(atom, scope)));
        if let Some(atom) = best
            && self.connection(atom, scope) > Connection::default()
        {
            return Some(Step::Join(atom));
        }
        // An aggregate gives at most one row, so it comes before a cross product.
        if let Some(step) = self.ready_aggregate(scope) {
            return Some(step);
        }
        match best {
            Some(atom) => Some(Step::Join(atom)),
            None => filters().next().map(Step::Filter),
        }
    }

    /// How often the head and the pending literals mention each variable.
    pub fn mentions(&self) -> Mentions {
        let mut mentions: Mentions = index_vec![0; self.variables];
        let mut count = |variable: Variable| mentions[variable] += 1;
        for expr in self.head {
            expr.each_variable(&mut count);
        }
        for &position in &self.pending {
            self.body[position].each_variable(&mut count);
        }
        mentions
    }

    /// The pending positive atoms.
    pub fn atoms(&self) -> impl Iterator<Item = BodyAtom<'a>> {
        self.pending
            .iter()
            .filter_map(|&position| match &self.body[position] {
                Literal::Atom(atom) => Some(BodyAtom { position, atom }),
                _ => None,
            })
    }

    /// The pending atoms that would give just these variables.
    pub fn atoms_giving(
        &self,
        variables: &[Variable],
        scope: &Scope,
        mentions: &Mentions,
    ) -> Vec<BodyAtom<'a>> {
        let wanted: Vec<Variable> = variables.iter().copied().sorted().collect();
        let is_wanted = |pending: &BodyAtom<'_>| {
            let given = gives(pending.atom, scope, mentions).sorted();
            given.as_slice() == wanted
        };
        self.atoms().filter(is_wanted).collect()
    }

    /// The pending comparisons that confine `variable` to a range of numbers known already, each
    /// as it reads with the variable on the left.
    pub fn bounds_on(&self, variable: Variable, scope: &Scope) -> Vec<(Comparison, &'a Expr)> {
        let subject = Expr::Variable(variable);
        let mut bounds = Vec::new();
        for &position in &self.pending {
            let Literal::Compare(comparison, Kind::Number, left, right) = &self.body[position]
            else {
                continue;
            };
            let (comparison, limit) = match comparison {
                Comparison::Equal | Comparison::NotEqual => continue,
                _ if *left == subject => (*comparison, right),
                _ if *right == subject => (mirrored(*comparison), left),
                _ => continue,
            };
            if scope.is_ready(limit) && !limit.applies(Functor::can_fail) {
                bounds.push((comparison, limit));
            }
        }
        bounds
    }

    fn connection(&self, atom: &Atom, scope: &Scope) -> Connection {
        let mut connection = Connection::default();
        for variable in atom.variables() {
            if scope.is_bound(variable) {
                connection.bound_variables += 1;
            } else if !self.bounds_on(variable, scope).is_empty() {
                connection.has_range = true;
            }
        }
        connection
    }

    fn ready_aggregate(&self, scope: &Scope) -> Option<Step<'a>> {
        for &position in &self.pending {
            if let Literal::Aggregate(aggregate) = &self.body[position]
                && aggregate.outer.iter().all(|&outer| scope.is_bound(outer))
            {
                return Some(Step::Aggregate(position, aggregate));
            }
        }
        None
    }
}

/// The variables that a pending atom would bind, and that something else needs.
pub fn gives(atom: &Atom, scope: &Scope, mentions: &Mentions) -> impl Iterator<Item = Variable> {
    atom.variables()
        .filter(|&variable| !scope.is_bound(variable) && mentions[variable] > 1)
}

/// Whether the literal is a test or an assignment, and has all that it reads.
fn is_filter(literal: &Literal, scope: &Scope, mentions: &Mentions) -> bool {
    match literal {
        Literal::Atom(atom) => gives(atom, scope, mentions).next().is_none(),
        Literal::Negated(atom) => atom.variables().all(|variable| scope.is_bound(variable)),
        Literal::Compare(comparison, _, left, right) => {
            let is_assignable =
                |side: &Expr| *comparison == Comparison::Equal && matches!(side, Expr::Variable(_));
            match (scope.is_ready(left), scope.is_ready(right)) {
                (true, true) => true,
                (true, false) => is_assignable(right),
                (false, true) => is_assignable(left),
                (false, false) => false,
            }
        }
        Literal::Aggregate(_) => false,
    }
}

fn can_fail(literal: &Literal) -> bool {
    match literal {
        Literal::Compare(_, _, left, right) => {
            left.applies(Functor::can_fail) || right.applies(Functor::can_fail)
        }
        _ => false,
    }
}

/// The comparison that says the same once its sides have changed places.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        Comparison::Equal | Comparison::NotEqual => comparison,
    }
}
