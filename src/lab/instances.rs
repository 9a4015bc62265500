//! A rule turned into a query: given a row of its head, which values can its variables take?

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::data::{Kind, Table, Value};
use ownlog_datalog::engine::Query;
use ownlog_datalog::language::{
    Atom, Comparison, Expr, Literal, Program, Rule, Term, Variable, VariableInfo,
};
use ownlog_text::Result;

use crate::query::Results;

/// The value of each variable of a rule, where it has one.
pub type Binding = IndexVec<Variable, Option<Value>>;

pub struct Backwards {
    /// The rule with a variable for each `_` of a positive atom. Its body starts with an equation
    /// for each known column of the head that is not just a variable.
    pub rule: Rule,
    /// How many such equations there are.
    pub equations: usize,
    /// The variable of each known column.
    pub given: Vec<Variable>,
}

/// The ways to satisfy some literals.
pub struct Answers {
    variables: Vec<Variable>,
    /// With a column for each of `variables`.
    table: Table,
    unbound: Binding,
}

impl Backwards {
    pub fn new(program: &Program, original: &Rule, is_known: impl Fn(usize) -> bool) -> Self {
        let mut rule = original.clone();
        name_wildcards(program, &mut rule);
        let columns = &program[rule.head].signature.columns;
        let mut given = Vec::new();
        let mut equations = 0;
        for (index, (term, column)) in original.terms.iter().zip(columns).enumerate() {
            match term {
                _ if !is_known(index) => {}
                Expr::Variable(variable) if !given.contains(variable) => given.push(*variable),
                _ => {
                    let variable = rule.variables.push(nameless(column.kind));
                    let value = Expr::Variable(variable);
                    let equation =
                        Literal::Compare(Comparison::Equal, column.kind, value, term.clone());
                    rule.body.insert(0, equation);
                    equations += 1;
                    given.push(variable);
                }
            }
        }
        Self {
            rule,
            equations,
            given,
        }
    }

    /// A binding in which no variable has a value.
    pub fn unbound(&self) -> Binding {
        index_vec![None; self.rule.variables.len()]
    }

    /// Each way to satisfy `body`, a part of the rule's, for one of `rows`.
    pub fn solve(
        &self,
        results: &mut Results<'_>,
        body: &[Literal],
        rows: &Table,
    ) -> Result<Answers> {
        let mut variables = self.given.clone();
        for literal in body {
            literal.each_variable(&mut |variable| {
                if !variables.contains(&variable) {
                    variables.push(variable);
                }
            });
        }
        let select: Vec<Expr> = variables.iter().copied().map(Expr::Variable).collect();
        let table = results.query(&Query {
            rule: &self.rule,
            body,
            given: &self.given,
            rows,
            select: &select,
        })?;
        Ok(Answers {
            variables,
            table,
            unbound: self.unbound(),
        })
    }
}

impl Answers {
    pub fn bindings(&self) -> impl ExactSizeIterator<Item = Binding> {
        self.table.rows().map(|row| {
            let mut binding = self.unbound.clone();
            for (&variable, &value) in self.variables.iter().zip(row) {
                binding[variable] = Some(value);
            }
            binding
        })
    }
}

fn name_wildcards(program: &Program, rule: &mut Rule) {
    for literal in &mut rule.body {
        let Literal::Atom(atom) = literal else {
            continue;
        };
        let columns = &program[atom.relation].signature.columns;
        for (term, column) in atom.terms.iter_mut().zip(columns) {
            if *term == Term::Any {
                *term = Term::Variable(rule.variables.push(nameless(column.kind)));
            }
        }
    }
}

fn nameless(kind: Kind) -> VariableInfo {
    let name = String::new();
    VariableInfo { name, kind }
}

pub fn positive_atoms(rule: &Rule) -> impl Iterator<Item = &Atom> {
    rule.body.iter().filter_map(|literal| match literal {
        Literal::Atom(atom) => Some(atom),
        _ => None,
    })
}

pub fn value_of(term: Term, binding: &Binding, constants: &[Value]) -> Option<Value> {
    match term {
        Term::Variable(variable) => binding[variable],
        Term::Constant(id) => Some(constants[id.index()]),
        Term::Any => None,
    }
}
