//! Values, rows and literals as an explanation writes them.

use std::collections::hash_map::Entry;

use ownlog_datalog::data::{Column, Value};
use ownlog_datalog::language::{
    Aggregate, Aggregator, Atom, Comparison, Constant, Expr, Literal, Program, RelationId, Rule,
    Spelling, Term, Variable, VariableInfo,
};
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use crate::lab::instances::{Binding, positive_atoms, value_of};
use crate::lab::positions::Numbering;
use crate::query::Results;

/// What stands in one column of a row.
pub enum Cell<'a> {
    Value(Value),
    /// A variable with no value, a `_`, or a name that the body lacks.
    Name(&'a str),
}

pub struct Speller<'a, 'r> {
    pub results: &'a mut Results<'r>,
    pub program: &'r Program,
    /// For each numbering that has been needed, the node at each position.
    nodes: FxHashMap<RelationId, FxHashMap<Value, Value>>,
}

/// Where a rule is written.
pub fn site(rule: &Rule) -> String {
    format!("{}:{}", rule.location.file(), rule.location.line())
}

impl<'a, 'r> Speller<'a, 'r> {
    pub fn new(results: &'a mut Results<'r>) -> Self {
        Self {
            program: results.program(),
            results,
            nodes: FxHashMap::default(),
        }
    }

    /// A position is shown as its point, and a place by its name in the source as well.
    pub fn value(&mut self, column: &Column, value: Value) -> Result<String> {
        let (kind, value) = if let Some(numbering) = Numbering::of(self.program, column)
            && let Some(node) = self.node_at(numbering, value)?
        {
            (numbering.node_kind, node)
        } else {
            (column.kind, value)
        };
        let name = self.results.facts().symbols.show(kind, value);
        let in_source = self.results.display(kind, value);
        if name == in_source {
            return Ok(name.into_owned());
        }
        Ok(format!("{name} `{in_source}`"))
    }

    fn node_at(&mut self, numbering: Numbering, position: Value) -> Result<Option<Value>> {
        let nodes = match self.nodes.entry(numbering.relation) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let rows = numbering.rows(self.results)?.into_iter();
                entry.insert(rows.map(|row| (row.position, row.node)).collect())
            }
        };
        Ok(nodes.get(&position).copied())
    }

    /// `relation(a, b)`.
    pub fn row(&mut self, relation: RelationId, row: &[Value]) -> Result<String> {
        let cells: Vec<Cell<'_>> = row.iter().copied().map(Cell::Value).collect();
        self.cells(relation, &cells)
    }

    /// The same, where some columns may have no value.
    pub fn cells(&mut self, relation: RelationId, cells: &[Cell<'_>]) -> Result<String> {
        let signature = &self.program[relation].signature;
        // A value of the program may be of another body, where the source calls it otherwise.
        let is_programs = self.results.rules().gathering.belongs_to_program(relation);
        let mut texts = Vec::new();
        for (column, cell) in signature.columns.iter().zip(cells) {
            texts.push(match *cell {
                Cell::Value(value) if is_programs => {
                    let symbols = &self.results.facts().symbols;
                    symbols.show(column.kind, value).into_owned()
                }
                Cell::Value(value) => self.value(column, value)?,
                Cell::Name(name) => name.to_owned(),
            });
        }
        Ok(format!("{}({})", signature.name, texts.join(", ")))
    }

    /// A literal of `rule`, with values in the place of the variables that have them.
    pub fn literal(&mut self, rule: &Rule, literal: &Literal, binding: &Binding) -> Result<String> {
        match literal {
            Literal::Atom(atom) => self.atom(rule, atom, binding),
            Literal::Negated(atom) => Ok(format!("!{}", self.atom(rule, atom, binding)?)),
            Literal::Compare(comparison, _, left, right) => {
                let left = self.expr(rule, left, binding)?;
                let right = self.expr(rule, right, binding)?;
                Ok(format!("{left} {} {right}", comparison.symbol()))
            }
            Literal::Aggregate(aggregate) => self.aggregate(rule, aggregate, binding),
        }
    }

    /// Whether a literal that holds tells the reader nothing: it only renames a value.
    pub fn is_silent(&self, literal: &Literal) -> bool {
        match literal {
            Literal::Compare(Comparison::Equal, _, left, right) => {
                !matches!(left, Expr::Apply(..)) && !matches!(right, Expr::Apply(..))
            }
            Literal::Atom(atom) => {
                let last = self.program[atom.relation].signature.columns.last();
                let numbering = last.and_then(|column| Numbering::of(self.program, column));
                numbering.is_some_and(|numbering| numbering.relation == atom.relation)
            }
            _ => false,
        }
    }

    fn atom(&mut self, rule: &Rule, atom: &Atom, binding: &Binding) -> Result<String> {
        let mut cells = Vec::new();
        for &term in &atom.terms {
            let name = match term {
                Term::Variable(variable) => rule.variables[variable].name.as_str(),
                Term::Constant(_) | Term::Any => "",
            };
            cells.push(match value_of(term, binding, self.results.constants()) {
                Some(value) => Cell::Value(value),
                None if name.is_empty() => Cell::Name("_"),
                None => Cell::Name(name),
            });
        }
        self.cells(atom.relation, &cells)
    }

    fn aggregate(
        &mut self,
        rule: &Rule,
        aggregate: &Aggregate,
        binding: &Binding,
    ) -> Result<String> {
        let mut body = Vec::new();
        for literal in &aggregate.body {
            body.push(self.literal(rule, literal, binding)?);
        }
        let aggregator = match aggregate.aggregator {
            Aggregator::Count => "count",
            Aggregator::Sum => "sum",
            Aggregator::Min => "min",
            Aggregator::Max => "max",
        };
        let text = format!("{aggregator} : {{ {} }}", body.join(", "));
        Ok(match binding[aggregate.result] {
            Some(result) => format!("{} = {text}", result as i32),
            None => text,
        })
    }

    fn expr(&mut self, rule: &Rule, expr: &Expr, binding: &Binding) -> Result<String> {
        match expr {
            Expr::Constant(id) => Ok(match &self.program.constants[*id] {
                Constant::Number(number) => number.to_string(),
                Constant::Symbol(symbol) => symbol.clone(),
            }),
            Expr::Variable(variable) => self.variable(rule, *variable, binding),
            Expr::Apply(functor, arguments) => {
                let mut texts = Vec::new();
                for argument in arguments {
                    texts.push(self.expr(rule, argument, binding)?);
                }
                Ok(match functor.spelling() {
                    Spelling::Infix(operator) => {
                        format!("({})", texts.join(&format!(" {operator} ")))
                    }
                    Spelling::Prefix(name) => format!("{name}({})", texts.join(", ")),
                })
            }
        }
    }

    /// Its value is shown as in the first column that it stands in.
    fn variable(&mut self, rule: &Rule, variable: Variable, binding: &Binding) -> Result<String> {
        let VariableInfo { name, kind } = &rule.variables[variable];
        let Some(value) = binding[variable] else {
            return Ok(name.clone());
        };
        for atom in positive_atoms(rule) {
            let columns = &self.program[atom.relation].signature.columns;
            for (term, column) in atom.terms.iter().zip(columns) {
                if *term == Term::Variable(variable) {
                    return self.value(column, value);
                }
            }
        }
        Ok(self.results.display(*kind, value).into_owned())
    }
}
