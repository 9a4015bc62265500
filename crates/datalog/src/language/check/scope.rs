//! The variables that the body of a rule or of an aggregate sees.

use super::normal_form::Conjunct;
use super::variables::Variables;
use crate::language::program::{Comparison, Literal, Variable};
use crate::language::syntax::ast::Term;
use crate::language::syntax::walk::{Depth, each_variable};

/// A body while it is being built.
#[derive(Default)]
pub struct Scope<'s> {
    pub bindings: Vec<Binding<'s>>,
    pub literals: Vec<Literal>,
}

/// What a name means in a scope.
#[derive(Clone, Copy)]
pub struct Binding<'s> {
    pub name: &'s str,
    pub variable: Variable,
    /// Whether it has a value without the help of an aggregate that it could be a witness of.
    pub is_grounded: bool,
}

impl<'s> Scope<'s> {
    pub fn find(&self, name: &str) -> Option<&Binding<'s>> {
        self.bindings.iter().find(|binding| binding.name == name)
    }

    /// A scope within this one that sees the variables that `keep` lets through.
    pub fn nested(&self, keep: impl Fn(&str) -> bool) -> Self {
        let mut bindings = self.bindings.clone();
        bindings.retain(|binding| keep(binding.name));
        Self {
            bindings,
            literals: Vec::new(),
        }
    }

    /// Adds the variables of `results` and of `conjunction` that it lacks. `results` are the terms
    /// of the head, or the target of the aggregate.
    pub fn open(
        &mut self,
        variables: &mut Variables<'s>,
        conjunction: &[Conjunct<'_, 's>],
        results: &[Term<'s>],
    ) {
        let conditions = conjunction.iter().flat_map(|conjunct| conjunct.terms());
        for term in results.iter().chain(conditions) {
            each_variable(term, Depth::Scope, |name| {
                if self.find(name.text).is_none() {
                    self.bindings.push(Binding {
                        name: name.text,
                        variable: variables.add(name.text, name.span),
                        is_grounded: false,
                    });
                }
            });
        }
        while self.ground_once(conjunction) {}
    }

    /// Notes that a variable has a value, and says whether that is news.
    pub fn ground(&mut self, name: &str) -> bool {
        for binding in &mut self.bindings {
            if binding.name == name && !binding.is_grounded {
                binding.is_grounded = true;
                return true;
            }
        }
        false
    }

    /// Grounds what one pass over `conjunction` gives a value, and says whether any of it is new.
    fn ground_once(&mut self, conjunction: &[Conjunct<'_, 's>]) -> bool {
        let mut has_changed = false;
        for &conjunct in conjunction {
            let gives_values = match conjunct {
                Conjunct::Atom(_) => true,
                Conjunct::Compare(Comparison::Equal, left, right) => {
                    self.is_grounded(left) || self.is_grounded(right)
                }
                Conjunct::Compare(..) | Conjunct::Negated(_) => false,
            };
            if gives_values {
                for name in conjunct.terms().filter_map(Term::as_variable) {
                    has_changed |= self.ground(name.text);
                }
            }
        }
        has_changed
    }

    fn is_grounded(&self, term: &Term<'s>) -> bool {
        let mut all = true;
        each_variable(term, Depth::Scope, |name| {
            all &= self.find(name.text).is_some_and(|known| known.is_grounded);
        });
        all
    }
}
