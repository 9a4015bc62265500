//! Random literals of a rule's body.

use super::rule::Writer;
use super::{Size, chance, pick};
use crate::ast::{Aggregate, Atom, Comparison, Function, Literal, Operator, Term, Type};

const COMPARISONS: &[Comparison] = &[
    Comparison::Equal,
    Comparison::NotEqual,
    Comparison::Less,
    Comparison::LessOrEqual,
    Comparison::Greater,
    Comparison::GreaterOrEqual,
];

impl Writer<'_> {
    /// An atom that usually joins with what is bound already, and otherwise is a cross product.
    pub fn positive(&mut self, may_recurse: bool) -> Literal {
        let relation = self.source(may_recurse);
        let columns = &self.relations[relation].columns;
        let small = self.features.size == Size::Small;
        let joins = !self.scope.is_empty() && (!small || chance(self.rng, 0.85));
        let key = self.rng.choice(0..columns.len()).filter(|_| joins);
        let constrained = if small { 0.4 } else { 0.15 } / columns.len().max(2) as f32;

        let mut terms = vec![Term::Wildcard; columns.len()];
        if let Some(key) = key {
            terms[key] = self.term(columns[key], 0.15);
        }
        // In any order, so that a column may repeat or compute with a variable on either side.
        let mut rest: Vec<_> = (0..columns.len()).filter(|&c| Some(c) != key).collect();
        self.rng.shuffle(&mut rest);
        for column in rest {
            if chance(self.rng, constrained) {
                terms[column] = self.term(columns[column], 0.2);
            } else if chance(self.rng, 0.85) {
                terms[column] = self.bind(columns[column]);
            }
        }
        Literal::Atom(Atom { relation, terms })
    }

    /// Adds something other than a plain atom.
    pub fn extra(&mut self, may_recurse: bool, body: &mut Vec<Literal>) {
        match self.rng.u8(..10) {
            0..=2 if self.features.aggregates => body.push(self.aggregate()),
            3 | 4 if self.features.disjunction => body.push(self.disjunction(may_recurse)),
            5 | 6 => body.push(self.equality()),
            _ => return self.filter(body),
        }
        // An atom may be looked up by what was just bound.
        if self.features.size == Size::Small && chance(self.rng, 0.2) {
            body.push(self.positive(may_recurse));
        }
    }

    fn filter(&mut self, body: &mut Vec<Literal>) {
        match self.rng.u8(..10) {
            0..=4 if self.features.negation => body.push(self.negation()),
            5 | 6 => body.extend(self.range()),
            _ => body.push(self.comparison()),
        }
    }

    fn negation(&mut self) -> Literal {
        let relation = self.source(false);
        let terms = self.relations[relation].columns.iter().map(|&kind| {
            if chance(self.rng, 0.25) {
                Term::Wildcard
            } else {
                self.term(kind, 0.15)
            }
        });
        let terms = terms.collect();
        Literal::Not(Atom { relation, terms })
    }

    /// Symbols are only tested for equality: their order is not defined.
    fn comparison(&mut self) -> Literal {
        let kind = self.kind();
        let choices = if kind == Type::Symbol {
            &COMPARISONS[..2]
        } else {
            COMPARISONS
        };
        let (left, right) = (self.term(kind, 0.2), self.side(kind));
        Literal::Compare(left, pick(self.rng, choices), right)
    }

    fn range(&mut self) -> [Literal; 2] {
        let (mut low, mut high) = (self.side(Type::Number), self.side(Type::Number));
        if let (Term::Constant(_, a), Term::Constant(_, b)) = (&mut low, &mut high) {
            (*a, *b) = ((*a).min(*b), (*a).max(*b));
        } else if self.features.arithmetic && self.rng.bool() {
            high = Term::binary(
                low.clone(),
                Operator::Add,
                Term::number(self.rng.i32(1..=5)),
            );
        }
        let middle = self.leaf(Type::Number);
        [(low, middle.clone()), (middle, high)].map(|(left, right)| {
            let comparison = pick(self.rng, &[Comparison::Less, Comparison::LessOrEqual]);
            Literal::Compare(left, comparison, right)
        })
    }

    /// What a term is compared with.
    fn side(&mut self, kind: Type) -> Term {
        if chance(self.rng, 0.4) {
            self.constant(kind)
        } else {
            self.term(kind, 0.2)
        }
    }

    fn equality(&mut self) -> Literal {
        let kind = self.kind();
        let value = self.term(kind, 0.7);
        let variable = self.declare(kind, self.is_computed(&value));
        self.scope.push(variable);
        Literal::Compare(Term::Variable(variable), Comparison::Equal, value)
    }

    fn aggregate(&mut self) -> Literal {
        let outer = self.scope.len();
        // Hiding the outer variables makes the aggregate uncorrelated.
        let hidden = chance(self.rng, 0.25).then(|| std::mem::take(&mut self.scope));
        let first_local = self.scope.len();
        let owed = std::mem::take(&mut self.owed);
        let mut body = vec![self.positive(false)];
        if chance(self.rng, 0.25) {
            body.push(self.positive(false));
        }
        if chance(self.rng, 0.35) {
            self.filter(&mut body);
        }
        let function = match (self.target(first_local), self.rng.u8(..4)) {
            (Some(target), 0) => Function::Sum(target),
            (Some(target), 1) => Function::Min(target),
            (Some(target), 2) => Function::Max(target),
            _ => Function::Count,
        };
        self.owed = owed;
        if let Some(scope) = hidden {
            self.scope = scope;
        }
        self.scope.truncate(outer);

        let aggregate = Aggregate { function, body };
        if chance(self.rng, 0.2) {
            let comparison = pick(self.rng, COMPARISONS);
            return Literal::Aggregate(self.leaf(Type::Number), comparison, aggregate);
        }
        let result = self.declare(Type::Number, true);
        self.scope.push(result);
        Literal::Aggregate(Term::Variable(result), Comparison::Equal, aggregate)
    }

    /// An expression of an aggregate's own variables.
    fn target(&mut self, first_local: usize) -> Option<Term> {
        let left = self.bound_since(first_local, Type::Number)?;
        let right = self.bound_since(first_local, Type::Number)?;
        Some(match self.rng.u8(..6) {
            0 if self.features.arithmetic => self.with_constant(left),
            1 if self.features.arithmetic => Term::binary(left, Operator::Add, right),
            _ => left,
        })
    }

    /// Every branch binds the variables that are in scope afterwards, and may have its own too.
    pub fn disjunction(&mut self, may_recurse: bool) -> Literal {
        let outer = self.scope.len();
        let enclosing = std::mem::take(&mut self.owed);
        let count = self.rng.usize(usize::from(outer == 0)..=2);
        let shared: Vec<_> = (0..count)
            .map(|_| {
                let kind = self.kind();
                self.declare(kind, false)
            })
            .collect();
        let branches = (0..self.rng.usize(2..=3)).map(|_| {
            self.owed = shared.clone();
            let branch = self.branch(may_recurse);
            self.scope.truncate(outer);
            branch
        });
        let branches = branches.collect();
        self.owed = enclosing;
        self.scope.extend(shared);
        Literal::Or(branches)
    }

    fn branch(&mut self, may_recurse: bool) -> Vec<Literal> {
        let mut body = Vec::new();
        if chance(self.rng, if self.owed.is_empty() { 0.4 } else { 0.85 }) {
            body.push(self.positive(may_recurse));
        }
        if chance(self.rng, 0.2) {
            self.extra(may_recurse, &mut body);
        }
        while let Some(variable) = self.owed.pop() {
            let value = self.leaf(self.variables[variable].kind);
            self.variables[variable].computed |= self.is_computed(&value);
            body.push(Literal::Compare(
                Term::Variable(variable),
                Comparison::Equal,
                value,
            ));
        }
        if body.is_empty() {
            self.filter(&mut body);
        }
        body
    }

    fn kind(&mut self) -> Type {
        if self.features.symbols && chance(self.rng, 0.25) {
            Type::Symbol
        } else {
            Type::Number
        }
    }
}
