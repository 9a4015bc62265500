//! Builds one plain rule from a conjunction. Where an atom holds anything but a variable or a
//! constant, a new variable stands in for it, and a comparison gives that its value.

use itertools::Itertools;
use ownlog_text::{Result, Span, counted};

use super::builder::Builder;
use super::normal_form::{Conjunct, alternatives};
use super::scope::Scope;
use super::types::TypeId;
use super::variables::{Agreement, Context, Variables};
use super::{aggregate, bound};
use crate::data::Kind;
use crate::language::program::{
    Aggregate, Atom, Comparison, Expr, Functor, Literal, Read, RelationId, Rule, Term, Variable,
};
use crate::language::syntax::ast::{self, TermKind};
use crate::language::syntax::include::Placed;

/// What a `_` in a positive atom becomes.
#[derive(Clone, Copy, PartialEq)]
pub enum Wildcards {
    /// Nothing, so matches that differ only there are one.
    Ignored,
    /// A variable of its own.
    Distinguished,
}

/// One plain rule while it is being built.
pub struct Clause<'b, 's> {
    pub builder: &'b mut Builder<'s>,
    pub variables: Variables<'s>,
    placed: &'b Placed<'s>,
}

/// The body of an aggregate, and the number that each match gives.
struct Matches {
    body: Vec<Literal>,
    target: Option<Expr>,
}

impl<'b, 's> Clause<'b, 's> {
    pub fn new(builder: &'b mut Builder<'s>, placed: &'b Placed<'s>) -> Self {
        Self {
            builder,
            variables: Variables::default(),
            placed,
        }
    }

    /// Adds the literals of `conjunction` to `scope`, which has been opened for it.
    pub fn add_conjunction(
        &mut self,
        scope: &mut Scope<'s>,
        conjunction: &[Conjunct<'_, 's>],
        wildcards: Wildcards,
    ) -> Result<()> {
        for &conjunct in conjunction {
            let literal = match conjunct {
                Conjunct::Atom(atom) => Literal::Atom(self.positive_atom(scope, atom, wildcards)?),
                Conjunct::Negated(atom) => Literal::Negated(self.negated_atom(scope, atom)?),
                Conjunct::Compare(comparison, left, right) => {
                    let span = left.span.to(right.span);
                    let left = self.expr(scope, left)?;
                    let right = self.expr(scope, right)?;
                    self.variables.link(&left, &right, span, Agreement::Type);
                    compare(comparison, left, right)
                }
            };
            scope.literals.push(literal);
        }
        Ok(())
    }

    pub fn positive_atom(
        &mut self,
        scope: &mut Scope<'s>,
        atom: &ast::Atom<'s>,
        wildcards: Wildcards,
    ) -> Result<Atom> {
        let relation = self.builder.relation_of(self.placed, atom)?;
        let mut terms = Vec::with_capacity(atom.terms.len());
        for (column, written) in atom.terms.iter().enumerate() {
            let expected = self.builder.column_types(relation)[column];
            let mut term = self.term(scope, written, expected, wildcards)?;
            if let Term::Variable(variable) = term
                && terms.contains(&term)
            {
                let repeated = Expr::Variable(variable);
                term = Term::Variable(self.stand_in(scope, repeated, written, Agreement::Type));
            }
            terms.push(term);
        }
        Ok(Atom { relation, terms })
    }

    fn negated_atom(&mut self, scope: &mut Scope<'s>, atom: &ast::Atom<'s>) -> Result<Atom> {
        let relation = self.builder.relation_of(self.placed, atom)?;
        let mut terms = Vec::with_capacity(atom.terms.len());
        for (column, written) in atom.terms.iter().enumerate() {
            let expected = self.builder.column_types(relation)[column];
            terms.push(self.term(scope, written, expected, Wildcards::Ignored)?);
        }
        Ok(Atom { relation, terms })
    }

    fn term(
        &mut self,
        scope: &mut Scope<'s>,
        written: &ast::Term<'s>,
        expected: TypeId,
        wildcards: Wildcards,
    ) -> Result<Term> {
        if matches!(written.kind, TermKind::Wildcard) && wildcards == Wildcards::Ignored {
            return Ok(Term::Any);
        }
        Ok(match self.typed(scope, written, expected)? {
            Expr::Constant(constant) => Term::Constant(constant),
            Expr::Variable(variable) => Term::Variable(variable),
            applied => Term::Variable(self.stand_in(scope, applied, written, Agreement::Type)),
        })
    }

    /// A new variable that equals `expr`.
    fn stand_in(
        &mut self,
        scope: &mut Scope<'s>,
        expr: Expr,
        written: &ast::Term<'s>,
        agreement: Agreement,
    ) -> Variable {
        let variable = self.variables.add_unnamed(written.span);
        let new = Expr::Variable(variable);
        self.variables.link(&new, &expr, written.span, agreement);
        scope.literals.push(compare(Comparison::Equal, new, expr));
        variable
    }

    /// The value of a term that stands where one of type `expected` belongs.
    pub fn typed(
        &mut self,
        scope: &mut Scope<'s>,
        term: &ast::Term<'s>,
        expected: TypeId,
    ) -> Result<Expr> {
        let expr = self.expr(scope, term)?;
        self.expect(&expr, expected, term.span)?;
        Ok(expr)
    }

    fn expect(&mut self, expr: &Expr, expected: TypeId, span: Span) -> Result<()> {
        let context = context(self.builder, self.placed);
        self.variables.expect(context, expr, expected, span)
    }

    fn expr(&mut self, scope: &mut Scope<'s>, term: &ast::Term<'s>) -> Result<Expr> {
        Ok(match &term.kind {
            TermKind::Variable(name) => {
                let binding = scope.find(name).expect("the scope has seen every term");
                Expr::Variable(binding.variable)
            }
            TermKind::Wildcard => Expr::Variable(self.variables.add_unnamed(term.span)),
            TermKind::Number(_) | TermKind::String(_) => {
                Expr::Constant(self.builder.constant(self.placed, term)?)
            }
            TermKind::Cast(inner, type_name) => {
                let inner = self.expr(scope, inner)?;
                let cast = Expr::Variable(self.stand_in(scope, inner, term, Agreement::Kind));
                let type_id = self.builder.types.find(self.placed, *type_name)?;
                self.expect(&cast, type_id, term.span)?;
                cast
            }
            TermKind::Apply(functor, written) => self.apply(scope, *functor, written, term.span)?,
            TermKind::Aggregate(written) => {
                Expr::Variable(self.aggregate(scope, written, term.span)?)
            }
        })
    }

    fn apply(
        &mut self,
        scope: &mut Scope<'s>,
        functor: Functor,
        written: &[ast::Term<'s>],
        span: Span,
    ) -> Result<Expr> {
        let mut arguments = Vec::with_capacity(written.len());
        let Some(shape) = functor.shape() else {
            for term in written {
                arguments.push(self.expr(scope, term)?);
            }
            for other in &arguments[1..] {
                let first = &arguments[0];
                self.variables.link(first, other, span, Agreement::Kind);
            }
            return Ok(Expr::Apply(functor, arguments));
        };
        if !shape.takes(written.len()) {
            let expected = counted(shape.arguments.len(), "argument");
            let message = format!("expected {expected}, found {}", written.len());
            return Err(self.placed.error(span, message));
        }
        for (term, &kind) in written.iter().zip(shape.arguments.iter().cycle()) {
            arguments.push(self.typed(scope, term, kind.into())?);
        }
        Ok(Expr::Apply(functor, arguments))
    }

    /// Adds an aggregate to `scope`, and gives the variable that holds its value.
    fn aggregate(
        &mut self,
        scope: &mut Scope<'s>,
        written: &ast::Aggregate<'s>,
        span: Span,
    ) -> Result<Variable> {
        self.add_nested_witnesses(scope, written)?;
        let Ok(conjunction) = alternatives(self.placed, &written.body)?
            .into_iter()
            .exactly_one()
        else {
            let message = "a disjunction cannot stand within an aggregate";
            return Err(self.placed.error(span, message));
        };
        let witnesses = aggregate::witnesses(scope, written);
        let hiding = aggregate::hiding(written, &conjunction);
        let wildcards = if aggregate::counts_rows(written, &conjunction) {
            Wildcards::Distinguished
        } else {
            Wildcards::Ignored
        };

        let first_own = self.variables.next();
        let inner = scope.nested(|name| !hiding.contains(&name) && !witnesses.contains(&name));
        let Matches { body, target } = self.matches(inner, written, &conjunction, wildcards)?;
        let result = self.variables.add_unnamed(span);
        self.expect(&Expr::Variable(result), TypeId::NUMBER, span)?;
        scope.literals.push(Literal::Aggregate(Aggregate {
            result,
            aggregator: written.aggregator,
            outer: aggregate::supplied(&body, target.as_ref(), first_own),
            target,
            body,
        }));

        // The body is matched once more, outside the aggregate, for the matches that attain it.
        if !witnesses.is_empty() {
            let shared = scope.nested(|name| !hiding.contains(&name) || witnesses.contains(&name));
            let again = self.matches(shared, written, &conjunction, Wildcards::Ignored)?;
            let target = again.target.expect("a `min` or `max` has a target");
            let attains = compare(Comparison::Equal, Expr::Variable(result), target);
            scope.literals.extend(again.body);
            scope.literals.push(attains);
            for name in witnesses {
                scope.ground(name);
            }
        }
        Ok(result)
    }

    /// Gives values to the variables of `scope` that are witnesses of an aggregate within `outer`.
    fn add_nested_witnesses(
        &mut self,
        scope: &mut Scope<'s>,
        outer: &ast::Aggregate<'s>,
    ) -> Result<()> {
        for term in aggregate::transparently_nested(outer) {
            if let TermKind::Aggregate(inner) = &term.kind
                && !aggregate::witnesses(scope, inner).is_empty()
            {
                self.aggregate(scope, inner, term.span)?;
            }
        }
        Ok(())
    }

    fn matches(
        &mut self,
        mut scope: Scope<'s>,
        written: &ast::Aggregate<'s>,
        conjunction: &[Conjunct<'_, 's>],
        wildcards: Wildcards,
    ) -> Result<Matches> {
        scope.open(&mut self.variables, conjunction, written.target.as_slice());
        self.add_conjunction(&mut scope, conjunction, wildcards)?;
        let target = match &written.target {
            Some(target) => Some(self.typed(&mut scope, target, TypeId::NUMBER)?),
            None => None,
        };
        let body = scope.literals;
        Ok(Matches { body, target })
    }

    pub fn infer_types(&mut self) -> Result<()> {
        self.variables.infer(context(self.builder, self.placed))
    }

    /// Adds the rule to the program. Types must have been inferred.
    pub fn finish(self, head: RelationId, mut terms: Vec<Expr>, scope: Scope<'s>) -> Result<()> {
        let mut body = scope.literals;
        bound::check(self.placed, &self.variables, &body)?;
        let context = context(self.builder, self.placed);
        self.variables.specialise_body(context, &mut body);
        for term in &mut terms {
            self.variables.specialise(context, term);
        }
        self.builder.add_rule(Rule {
            head,
            terms,
            reads: Read::all_in(&body),
            body,
            variables: self.variables.describe(&self.builder.types),
            location: self.placed.location(),
        });
        Ok(())
    }
}

fn context<'a, 's>(builder: &'a Builder<'s>, placed: &'a Placed<'s>) -> Context<'a, 's> {
    Context {
        placed,
        types: &builder.types,
        constants: &builder.program.constants,
    }
}

/// A comparison whose kind is not known yet. It is put right once the types are inferred.
fn compare(comparison: Comparison, left: Expr, right: Expr) -> Literal {
    Literal::Compare(comparison, Kind::Number, left, right)
}
