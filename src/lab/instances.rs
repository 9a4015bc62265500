//! A rule turned into a query: given a row of its head, which values can its variables take?

use crate::datalog::{Comparison, Expr, Literal, Rule, Term, Variable};
use crate::engine::Query;
use crate::facts::{Kind, Table, Value};
use crate::query::Results;
use crate::text::Result;

/// The value of each variable of a rule, where it has one.
pub type Binding = Vec<Option<Value>>;

pub struct Backwards {
    /// The rule with a variable for each `_` of a positive atom. Its body starts with an equation for
    /// each known column of the head that is not just a variable.
    pub rule: Rule,
    pub equations: usize,
    /// The variable of each known column.
    pub given: Vec<Variable>,
}

impl Backwards {
    pub fn new(original: &Rule, is_known: impl Fn(usize) -> bool) -> Self {
        let mut rule = original.clone();
        let mut fresh = || rule.variables.push((String::new(), Kind::Number));
        for literal in &mut rule.body {
            if let Literal::Atom(atom) = literal {
                atom.terms
                    .iter_mut()
                    .filter(|term| **term == Term::Any)
                    .for_each(|term| *term = Term::Variable(fresh()));
            }
        }
        let (mut given, mut equations) = (Vec::new(), 0);
        for (_, term) in original
            .terms
            .iter()
            .enumerate()
            .filter(|&(column, _)| is_known(column))
        {
            match term {
                Expr::Variable(variable) if !given.contains(variable) => given.push(*variable),
                _ => {
                    let variable = *given.push_mut(fresh());
                    rule.body.insert(
                        0,
                        Literal::Compare(
                            Comparison::Equal,
                            Kind::Number,
                            Expr::Variable(variable),
                            term.clone(),
                        ),
                    );
                    equations += 1;
                }
            }
        }
        Self {
            rule,
            equations,
            given,
        }
    }

    /// Calls `visit` with each way to satisfy `body`, a part of the rule's, for one of `rows`.
    pub fn solve(
        &self,
        evaluation: &mut Results<'_>,
        body: &[Literal],
        rows: &Table,
        mut visit: impl FnMut(&Binding),
    ) -> Result<()> {
        let mut variables = self.given.clone();
        body.iter().for_each(|literal| {
            literal.each_variable(&mut |variable| {
                variables.extend((!variables.contains(&variable)).then_some(variable))
            })
        });
        let select: Vec<Expr> = variables.iter().copied().map(Expr::Variable).collect();
        let mut binding = vec![None; self.rule.variables.len()];
        for answer in evaluation
            .query(&Query {
                rule: &self.rule,
                body,
                given: &self.given,
                rows,
                select: &select,
            })?
            .rows()
        {
            variables
                .iter()
                .zip(answer)
                .for_each(|(variable, &value)| binding[variable.index()] = Some(value));
            visit(&binding);
        }
        Ok(())
    }
}

pub fn value_of(term: Term, binding: &[Option<Value>], constants: &[Value]) -> Option<Value> {
    match term {
        Term::Variable(variable) => binding[variable.index()],
        Term::Constant(id) => Some(constants[id.index()]),
        Term::Any => None,
    }
}
