//! Variables in scope, and random terms over them.

use super::rule::Writer;
use super::{chance, pick};
use crate::ast::{Operator, Term, Type, Variable};

#[derive(Clone, Copy)]
pub struct VariableInfo {
    pub kind: Type,
    /// May hold a value that is in no relation yet.
    pub computed: bool,
}

impl Writer<'_> {
    /// A new variable, not yet in scope.
    pub fn declare(&mut self, kind: Type, computed: bool) -> Variable {
        self.variables.push(VariableInfo { kind, computed });
        self.variables.len() - 1
    }

    /// Brings a variable into scope, for a literal that is about to bind it.
    pub fn bind(&mut self, kind: Type) -> Term {
        let owed = self
            .owed
            .iter()
            .position(|&v| self.variables[v].kind == kind);
        let variable = match owed {
            Some(index) => self.owed.remove(index),
            None => self.declare(kind, false),
        };
        self.scope.push(variable);
        Term::Variable(variable)
    }

    pub fn bound(&mut self, kind: Type) -> Option<Term> {
        self.bound_since(0, kind)
    }

    /// One of the variables that came into scope after its first `since`.
    pub fn bound_since(&mut self, since: usize, kind: Type) -> Option<Term> {
        let mut candidates = self.scope[since..].to_vec();
        candidates.retain(|&variable| self.variables[variable].kind == kind);
        self.rng.choice(candidates).map(Term::Variable)
    }

    pub fn constant(&mut self, kind: Type) -> Term {
        Term::Constant(kind, self.domain.pick(self.rng, kind))
    }

    /// A bound variable or, now and then, a constant.
    pub fn leaf(&mut self, kind: Type) -> Term {
        let variable = self.bound(kind).filter(|_| chance(self.rng, 0.9));
        variable.unwrap_or_else(|| self.constant(kind))
    }

    /// A leaf or, with these odds and where the program allows it, arithmetic.
    pub fn term(&mut self, kind: Type, odds: f32) -> Term {
        if kind != Type::Number || !self.features.arithmetic || !chance(self.rng, odds) {
            return self.leaf(kind);
        }
        let left = self.term(kind, 0.25);
        match self.rng.u8(..12) {
            0 => Term::Negative(Box::new(left)),
            1..=3 => {
                let operator = pick(
                    self.rng,
                    &[Operator::Add, Operator::Subtract, Operator::Multiply],
                );
                Term::binary(left, operator, self.term(kind, 0.25))
            }
            _ => self.with_constant(left),
        }
    }

    /// Never divides by 0, nor by -1, which overflows on the least number.
    pub fn with_constant(&mut self, left: Term) -> Term {
        let (operator, constants): (_, &[_]) = match self.rng.u8(..10) {
            0..=3 => (Operator::Add, &[1, 1, 1, 2]),
            4 | 5 => (Operator::Subtract, &[1, 1, 2, -1]),
            6 => (Operator::Multiply, &[0, 2, 3, -1, 65_537]),
            7 => (Operator::Divide, &[1, 2, 3, -2]),
            _ => (Operator::Remainder, &[2, 3, 7, -3]),
        };
        Term::binary(left, operator, Term::number(pick(self.rng, constants)))
    }

    pub fn is_computed(&self, term: &Term) -> bool {
        match term {
            Term::Variable(variable) => self.variables[*variable].computed,
            Term::Constant(..) | Term::Wildcard => false,
            Term::Negative(_) | Term::Binary(..) => true,
        }
    }
}
