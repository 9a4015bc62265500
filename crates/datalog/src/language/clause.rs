//! Turns a written rule into plain ones: one head, no disjunction, and only variables and constants
//! in the atoms of the body.
//!
//! Aggregates are scoped as in Soufflé. A variable that has a value outside is supplied from there,
//! unless the target names it. One that is used outside but gets its value only within a `min` or
//! `max` is a *witness*: it takes the values of the matches that attain the extreme.

use itertools::Itertools;

use super::ast::{self, Body, TermKind};
use super::declare::Builder;
use super::include::Placed;
use super::normal_form::{Conjunct, Conjunction, Depth, alternatives, names, walk, walk_body};
use super::program::*;
use super::types::TypeId;
use super::variables::{Context, Variables, signature};
use crate::data::Kind;
use crate::limits;
use ownlog_text::{Problem, Result, Span, counted};

pub fn add_rules<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'s>,
    heads: &[ast::Atom<'s>],
    body: &Body<'s>,
) -> Result<()> {
    let alternatives = expand(placed, body)?;
    for head in heads {
        let relation = builder.relation_of(placed, head)?;
        if builder.is_overridden(relation, placed) {
            continue;
        }
        for conjunction in &alternatives {
            let mut clause = Clause::new(builder, placed);
            let mut scope = clause.open_scope(Scope::default(), conjunction, &head.terms);
            clause.conjunction(&mut scope, conjunction, false)?;
            let terms = head.terms.iter().enumerate().map(|(column, term)| {
                if let TermKind::Wildcard = term.kind {
                    return Err(placed.error(
                        term.span,
                        "`_` cannot stand in the head of a rule: it is unbound",
                    ));
                }
                let expected = clause.builder.column_type(relation, column);
                clause.typed(&mut scope, term, expected)
            });
            let terms = terms.collect::<Result<_>>()?;
            clause.infer()?;
            clause.finish(relation, terms, scope)?;
        }
    }
    warn_of_singletons(builder, placed, heads, body);
    Ok(())
}

pub fn expand<'a, 's>(placed: &Placed<'_>, body: &'a Body<'s>) -> Result<Vec<Conjunction<'a, 's>>> {
    alternatives(body, false).ok_or_else(|| {
        let (literals, alternatives) = (limits::RULE_LITERALS, limits::RULE_ALTERNATIVES);
        placed.error(
            placed.item.span,
            format!(
                "this rule is over the limit of {literals} atoms or {alternatives} alternatives"
            ),
        )
    })
}

fn warn_of_singletons<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'s>,
    heads: &[ast::Atom<'s>],
    body: &Body<'s>,
) {
    let mut uses: Vec<(&str, Span)> = Vec::new();
    let mut note = |term: &ast::Term<'s>| {
        if let TermKind::Variable(name) = term.kind {
            uses.push((name, term.span));
        }
    };
    heads
        .iter()
        .flat_map(|head| &head.terms)
        .for_each(|term| walk(term, Depth::Everything, &mut note));
    walk_body(body, Depth::Everything, &mut note);
    uses.sort_unstable();
    for same in uses.chunk_by(|a, b| a.0 == b.0) {
        if let &[(name, span)] = same
            && !name.starts_with('_')
        {
            let message = format!(
                "the variable `{name}` is used only once; write `_` or `_{name}` if that is meant"
            );
            builder
                .program
                .warnings
                .push(Problem::at(placed.source.at(span), message));
        }
    }
}

/// The body of a rule or of an aggregate.
#[derive(Default)]
pub struct Scope<'s> {
    pub names: Vec<(&'s str, Variable)>,
    /// The names that have a value without the help of a witness.
    grounded: Vec<&'s str>,
    literals: Vec<Literal>,
}

impl<'s> Scope<'s> {
    fn find(&self, name: &str) -> Option<Variable> {
        self.names
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, variable)| variable)
    }

    /// A scope within this one that sees the variables that `keep` lets through.
    fn nested(&self, keep: impl Fn(&str) -> bool) -> Self {
        let names: Vec<_> = self
            .names
            .iter()
            .copied()
            .filter(|(name, _)| keep(name))
            .collect();
        let grounded = self
            .grounded
            .iter()
            .copied()
            .filter(|name| keep(name))
            .collect();
        Self {
            names,
            grounded,
            literals: Vec::new(),
        }
    }
}

/// One plain rule while it is being built.
pub struct Clause<'b, 's> {
    pub builder: &'b mut Builder<'s>,
    placed: &'b Placed<'s>,
    pub variables: Variables<'s>,
}

impl<'b, 's> Clause<'b, 's> {
    pub fn new(builder: &'b mut Builder<'s>, placed: &'b Placed<'s>) -> Self {
        Self {
            builder,
            placed,
            variables: Variables::default(),
        }
    }

    fn checker(&mut self) -> (&mut Variables<'s>, Context<'_, 's>) {
        (
            &mut self.variables,
            Context {
                placed: self.placed,
                types: &self.builder.types,
                constants: &self.builder.program.constants,
            },
        )
    }

    /// Adds to `scope` the variables of `conjunction` and of `others` that it lacks.
    pub fn open_scope(
        &mut self,
        mut scope: Scope<'s>,
        conjunction: &[Conjunct<'_, 's>],
        others: &[ast::Term<'s>],
    ) -> Scope<'s> {
        for term in others
            .iter()
            .chain(conjunction.iter().flat_map(|conjunct| conjunct.terms()))
        {
            walk(term, Depth::Scope, &mut |term| match term.kind {
                TermKind::Variable(name) if scope.find(name).is_none() => scope
                    .names
                    .push((name, self.variables.add(name, term.span))),
                _ => {}
            });
        }
        let mut known = usize::MAX;
        while std::mem::replace(&mut known, scope.grounded.len()) != scope.grounded.len() {
            for &conjunct in conjunction {
                let is_grounded = |term: &ast::Term<'s>| {
                    names(term, Depth::Scope)
                        .iter()
                        .all(|name| scope.grounded.contains(name))
                };
                let binds = match conjunct {
                    Conjunct::Atom(_) => true,
                    Conjunct::Compare(Comparison::Equal, left, right) => {
                        is_grounded(left) || is_grounded(right)
                    }
                    _ => false,
                };
                for term in conjunct.terms() {
                    match term.kind {
                        TermKind::Variable(name) if binds && !scope.grounded.contains(&name) => {
                            scope.grounded.push(name)
                        }
                        _ => {}
                    }
                }
            }
        }
        scope
    }

    /// With `count_wildcards`, matches that differ only where a `_` stands are told apart.
    pub fn conjunction(
        &mut self,
        scope: &mut Scope<'s>,
        conjunction: &[Conjunct<'_, 's>],
        count_wildcards: bool,
    ) -> Result<()> {
        for &conjunct in conjunction {
            let literal = match conjunct {
                Conjunct::Atom(atom) => {
                    Literal::Atom(self.atom(scope, atom, true, count_wildcards)?)
                }
                Conjunct::Negated(atom) => Literal::Negated(self.atom(scope, atom, false, false)?),
                Conjunct::Compare(comparison, left, right) => {
                    let span = Span {
                        end: right.span.end,
                        ..left.span
                    };
                    let (left, right) = (self.expr(scope, left)?, self.expr(scope, right)?);
                    self.variables.link(&left, &right, span, true);
                    Literal::Compare(comparison, Kind::Number, left, right)
                }
            };
            scope.literals.push(literal);
        }
        Ok(())
    }

    /// Adds a positive atom whose every column has a value, and gives those values.
    pub fn whole_atom(&mut self, scope: &mut Scope<'s>, atom: &ast::Atom<'s>) -> Result<Atom> {
        let atom = self.atom(scope, atom, true, true)?;
        scope.literals.push(Literal::Atom(atom.clone()));
        Ok(atom)
    }

    fn atom(
        &mut self,
        scope: &mut Scope<'s>,
        atom: &ast::Atom<'s>,
        positive: bool,
        name_wildcards: bool,
    ) -> Result<Atom> {
        let relation = self.builder.relation_of(self.placed, atom)?;
        let mut terms = Vec::with_capacity(atom.terms.len());
        for (column, term) in atom.terms.iter().enumerate() {
            if matches!(term.kind, TermKind::Wildcard) && !name_wildcards {
                terms.push(Term::Any);
                continue;
            }
            let expected = self.builder.column_type(relation, column);
            terms.push(match self.typed(scope, term, expected)? {
                Expr::Constant(constant) => Term::Constant(constant),
                Expr::Variable(variable)
                    if !(positive && terms.contains(&Term::Variable(variable))) =>
                {
                    Term::Variable(variable)
                }
                expr => Term::Variable(self.stand_in(scope, expr, term.span, true)),
            });
        }
        Ok(Atom { relation, terms })
    }

    /// A new variable that equals `expr`.
    fn stand_in(
        &mut self,
        scope: &mut Scope<'s>,
        expr: Expr,
        span: Span,
        same_type: bool,
    ) -> Variable {
        let variable = self.variables.add("", span);
        self.variables
            .link(&Expr::Variable(variable), &expr, span, same_type);
        scope.literals.push(Literal::Compare(
            Comparison::Equal,
            Kind::Number,
            Expr::Variable(variable),
            expr,
        ));
        variable
    }

    fn typed(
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
        let (variables, context) = self.checker();
        variables.expect(context, expr, expected, span)
    }

    fn expr(&mut self, scope: &mut Scope<'s>, term: &ast::Term<'s>) -> Result<Expr> {
        Ok(match &term.kind {
            TermKind::Variable(name) => {
                Expr::Variable(scope.find(name).expect("`open_scope` has seen every term"))
            }
            TermKind::Wildcard => Expr::Variable(self.variables.add("", term.span)),
            TermKind::Number(_) | TermKind::String(_) => {
                Expr::Constant(constant(self.builder, self.placed, term)?)
            }
            TermKind::Cast(inner, type_name) => {
                let inner = self.expr(scope, inner)?;
                let cast = Expr::Variable(self.stand_in(scope, inner, term.span, false));
                self.expect(
                    &cast,
                    self.builder.types.find(self.placed, *type_name)?,
                    term.span,
                )?;
                cast
            }
            TermKind::Apply(functor, arguments) => Expr::Apply(
                *functor,
                self.arguments(scope, *functor, arguments, term.span)?,
            ),
            TermKind::Aggregate(..) => Expr::Variable(self.aggregate(scope, term)?),
        })
    }

    fn arguments(
        &mut self,
        scope: &mut Scope<'s>,
        functor: Functor,
        arguments: &[ast::Term<'s>],
        span: Span,
    ) -> Result<Vec<Expr>> {
        let Some((kinds, repeats, _)) = signature(functor) else {
            let exprs: Vec<Expr> = arguments
                .iter()
                .map(|argument| self.expr(scope, argument))
                .collect::<Result<_>>()?;
            exprs[1..]
                .iter()
                .for_each(|other| self.variables.link(&exprs[0], other, span, false));
            return Ok(exprs);
        };
        if arguments.len() < kinds.len() || (arguments.len() > kinds.len() && !repeats) {
            return Err(self.placed.error(
                span,
                format!(
                    "expected {}, found {}",
                    counted(kinds.len(), "argument"),
                    arguments.len()
                ),
            ));
        }
        arguments
            .iter()
            .zip(kinds.iter().cycle())
            .map(|(argument, &kind)| self.typed(scope, argument, kind.into()))
            .collect()
    }

    fn aggregate(&mut self, scope: &mut Scope<'s>, term: &ast::Term<'s>) -> Result<Variable> {
        let TermKind::Aggregate(aggregator, target, body) = &term.kind else {
            unreachable!("the callers match on the kind")
        };
        let is_extreme = |term: &ast::Term<'s>| {
            matches!(
                term.kind,
                TermKind::Aggregate(Aggregator::Min | Aggregator::Max, ..)
            )
        };
        let witnesses_of = |scope: &Scope<'s>, term: &ast::Term<'s>| -> Vec<&'s str> {
            names(term, Depth::Everything)
                .into_iter()
                .filter(|name| scope.find(name).is_some() && !scope.grounded.contains(name))
                .collect()
        };
        let mut nested = Vec::new();
        walk_body(body, Depth::Scope, &mut |inner| nested.push(inner));
        for inner in nested {
            if !is_extreme(term) && is_extreme(inner) && !witnesses_of(scope, inner).is_empty() {
                self.aggregate(scope, inner)?;
            }
        }
        let witnesses = if is_extreme(term) {
            witnesses_of(scope, term)
        } else {
            Vec::new()
        };

        let Ok(conjunction) = expand(self.placed, body)?.into_iter().exactly_one() else {
            return Err(self
                .placed
                .error(term.span, "a disjunction cannot stand within an aggregate"));
        };
        let in_body: Vec<&str> = conjunction
            .iter()
            .flat_map(|conjunct| conjunct.terms())
            .flat_map(|term| names(term, Depth::Scope))
            .collect();
        let mut local: Vec<&str> = target
            .iter()
            .flat_map(|target| names(target, Depth::Scope))
            .filter(|name| in_body.contains(name))
            .collect();
        local.extend(&witnesses);
        let target = target.as_deref();

        let first_local = self.variables.len();
        let (body, value) = self.matches(
            scope.nested(|name| !local.contains(&name)),
            &conjunction,
            target,
            !is_extreme(term) && counts_rows(&conjunction),
        )?;
        let mut outer = Vec::new();
        let mut note = |variable: Variable| {
            outer.extend(Some(variable).filter(|variable| variable.index() < first_local))
        };
        body.iter()
            .for_each(|literal| literal.each_variable(&mut note));
        value
            .iter()
            .for_each(|value| value.each_variable(&mut note));
        let result = self.variables.add("", term.span);
        self.expect(&Expr::Variable(result), Kind::Number.into(), term.span)?;
        let outer = outer.into_iter().sorted().dedup().collect();
        scope.literals.push(Literal::Aggregate(Aggregate {
            result,
            aggregator: *aggregator,
            target: value,
            body,
            outer,
        }));

        if !witnesses.is_empty() {
            let shared = scope.nested(|name| witnesses.contains(&name) || !local.contains(&name));
            let (body, value) = self.matches(shared, &conjunction, target, false)?;
            scope.literals.extend(body);
            scope.literals.extend(value.map(|value| {
                Literal::Compare(
                    Comparison::Equal,
                    Kind::Number,
                    Expr::Variable(result),
                    value,
                )
            }));
            scope.grounded.extend(witnesses);
        }
        Ok(result)
    }

    /// The body and the target of an aggregate, within `scope`.
    fn matches(
        &mut self,
        scope: Scope<'s>,
        conjunction: &[Conjunct<'_, 's>],
        target: Option<&ast::Term<'s>>,
        count_wildcards: bool,
    ) -> Result<(Vec<Literal>, Option<Expr>)> {
        let mut scope =
            self.open_scope(scope, conjunction, target.map_or(&[], std::slice::from_ref));
        self.conjunction(&mut scope, conjunction, count_wildcards)?;
        let value = target
            .map(|target| self.typed(&mut scope, target, Kind::Number.into()))
            .transpose()?;
        Ok((scope.literals, value))
    }

    pub fn infer(&mut self) -> Result<()> {
        let (variables, context) = self.checker();
        variables.infer(context)
    }

    /// Adds the rule to the program. Types must have been inferred.
    pub fn finish(
        mut self,
        head: RelationId,
        mut terms: Vec<Expr>,
        scope: Scope<'s>,
    ) -> Result<()> {
        let mut body = scope.literals;
        let (variables, context) = self.checker();
        variables.check_bound(context.placed, &body)?;
        variables.specialise(context, &mut body, &mut terms);
        let mut reads = Vec::new();
        collect_reads(&body, true, &mut reads);
        reads.sort_by_key(|read| !read.positive);
        let variables = self.variables.finish(&self.builder.types);
        self.builder.add_rule(Rule {
            head,
            terms,
            body,
            variables,
            reads,
            location: self.placed.location(),
        });
        Ok(())
    }
}

/// Whether `count` and `sum` go over the rows of an atom, `_` columns included. As in Soufflé they do
/// if it is the only one, repeats no variable, and has no aggregate beside it. Otherwise they go over
/// the values of the named variables.
fn counts_rows(conjunction: &[Conjunct<'_, '_>]) -> bool {
    let mut has_aggregate = false;
    for term in conjunction.iter().flat_map(|conjunct| conjunct.terms()) {
        walk(term, Depth::Scope, &mut |term| {
            has_aggregate |= matches!(term.kind, TermKind::Aggregate(..))
        });
    }
    let only = conjunction
        .iter()
        .filter(|conjunct| matches!(conjunct, Conjunct::Atom(_)))
        .exactly_one();
    !has_aggregate
        && only.is_ok_and(|atom| {
            atom.terms()
                .flat_map(|term| names(term, Depth::Scope))
                .all_unique()
        })
}

/// The constant that a number or a string stands for.
pub fn constant(
    builder: &mut Builder<'_>,
    placed: &Placed<'_>,
    term: &ast::Term<'_>,
) -> Result<ConstantId> {
    let constant = match &term.kind {
        TermKind::Number(number) => Constant::Number(
            i32::try_from(*number)
                .map_err(|_| placed.error(term.span, "this number does not fit in 32 bits"))?,
        ),
        TermKind::String(text) => Constant::Symbol(text.clone()),
        _ => return Err(placed.error(term.span, "expected a variable or a constant")),
    };
    Ok(builder.constant(constant))
}

fn collect_reads(body: &[Literal], positive: bool, reads: &mut Vec<Read>) {
    for literal in body {
        match literal {
            Literal::Atom(atom) => reads.push(Read {
                relation: atom.relation,
                positive,
            }),
            Literal::Negated(atom) => reads.push(Read {
                relation: atom.relation,
                positive: false,
            }),
            Literal::Aggregate(aggregate) => collect_reads(&aggregate.body, false, reads),
            Literal::Compare(..) => {}
        }
    }
}
