//! Why a row was derived, or why not, in words.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::absence::{Failure, failure};
use super::instances::{Binding, value_of};
use super::pattern::{Goal, RowPattern};
use super::positions::numbering;
use super::proof::{NodeId, Proof};
use crate::datalog::{Atom, Comparison, Constant, Expr, Literal, Program, RelationId, Rule, Term};
use crate::facts::{Column, Value};
use crate::query::Results;
use crate::text::{Result, counted, printable};

/// The matching rows that get a proof.
const EXPLAINED_ROWS: usize = 3;
/// A run of at least this many steps along edges is shown as one path,
const FOLDED_STEPS: usize = 3;
/// with this many points at each end.
const PATH_ENDS: usize = 3;
/// Deeper lines are not indented further.
const INDENTED_LEVELS: usize = 48;

/// A proof tree of smallest depth for the first few rows that match. If none does, the literal at
/// which each rule of the relation fails.
pub fn explain(results: &mut Results<'_>, pattern: &RowPattern) -> Result<String> {
    let goal = pattern.resolve(results)?;
    let rows = goal.select(&results.table(goal.relation)?);
    let mut printer = Printer {
        program: results.program(),
        analysis: results,
        points: FxHashMap::default(),
        out: String::new(),
    };
    if rows.is_empty() {
        printer.absence(&goal)?;
    }
    for row in rows.rows().take(EXPLAINED_ROWS) {
        printer.out += if printer.out.is_empty() { "" } else { "\n" };
        let proof = Proof::find(printer.analysis, goal.relation, row)?;
        printer.proof(&proof)?;
    }
    if rows.len() > EXPLAINED_ROWS {
        printer.line(&format!(
            "… and {} more that match",
            counted(rows.len() - EXPLAINED_ROWS, "row")
        ));
    }
    Ok(printer.out)
}

struct Printer<'a, 'r> {
    analysis: &'a mut Results<'r>,
    program: &'r Program,
    /// For each result of `.chains` that has been needed, the node at each position.
    points: FxHashMap<RelationId, FxHashMap<Value, Value>>,
    out: String,
}

enum Line {
    Row(NodeId),
    Text(String),
}

fn site(rule: &Rule) -> String {
    format!("{}:{}", rule.location.file(), rule.location.line())
}

impl Printer<'_, '_> {
    fn line(&mut self, text: &str) {
        let _ = writeln!(self.out, "{}", printable(text));
    }

    fn is_on_graph(&self, column: &Column) -> bool {
        crate::facts::schema::is_point(column) || numbering(self.program, column).is_some()
    }

    /// A position is shown as its point, and a place by its name in the source as well.
    fn value(&mut self, column: &Column, mut value: Value) -> Result<String> {
        let mut kind = column.kind;
        if let Some(numbering) = numbering(self.program, column) {
            if !self.points.contains_key(&numbering) {
                self.points.insert(
                    numbering,
                    self.analysis
                        .table(numbering)?
                        .rows()
                        .map(|row| (row[2], row[0]))
                        .collect(),
                );
            }
            if let Some(&point) = self.points[&numbering].get(&value) {
                (kind, value) = (self.program[numbering].signature.columns[0].kind, point);
            }
        }
        let (name, in_source) = (
            self.analysis.facts().symbols.show(kind, value),
            self.analysis.display(kind, value),
        );
        Ok(if name == in_source {
            name.into_owned()
        } else {
            format!("{name} `{in_source}`")
        })
    }

    /// `relation(a, b)`. A column with no value is shown by the name that comes with it.
    fn row<'n>(
        &mut self,
        relation: RelationId,
        cells: impl Iterator<Item = Result<Value, &'n str>>,
    ) -> Result<String> {
        let signature = &self.program[relation].signature;
        let cells = signature.columns.iter().zip(cells).map(|(column, cell)| {
            cell.map_or_else(
                |name| Ok(name.to_owned()),
                |value| self.value(column, value),
            )
        });
        Ok(format!(
            "{}({})",
            signature.name,
            cells.collect::<Result<Vec<_>>>()?.join(", ")
        ))
    }

    fn atom(&mut self, rule: &Rule, atom: &Atom, binding: &Binding) -> Result<String> {
        let constants = self.analysis.constants().to_vec();
        let name = |term: Term| match term {
            Term::Variable(variable) if !rule.variables[variable].0.is_empty() => {
                rule.variables[variable].0.as_str()
            }
            _ => "_",
        };
        self.row(
            atom.relation,
            atom.terms
                .iter()
                .map(|&term| value_of(term, binding, &constants).ok_or_else(|| name(term))),
        )
    }

    fn expr(&mut self, rule: &Rule, expr: &Expr, binding: &Binding) -> Result<String> {
        Ok(match expr {
            Expr::Constant(id) => match &self.program.constants[id.index()] {
                Constant::Number(number) => number.to_string(),
                Constant::Symbol(symbol) => symbol.clone(),
            },
            Expr::Variable(variable) => {
                let ((name, kind), program) = (&rule.variables[*variable], self.program);
                let atoms = rule.body.iter().filter_map(|literal| {
                    if let Literal::Atom(atom) = literal {
                        Some(atom)
                    } else {
                        None
                    }
                });
                let mut cells = atoms.flat_map(|atom| {
                    atom.terms
                        .iter()
                        .zip(&program[atom.relation].signature.columns)
                });
                match (
                    binding[variable.index()],
                    cells.find(|(term, _)| **term == Term::Variable(*variable)),
                ) {
                    (Some(value), Some((_, column))) => self.value(column, value)?,
                    (Some(value), None) => self.analysis.display(*kind, value).into_owned(),
                    (None, _) => name.clone(),
                }
            }
            Expr::Apply(functor, arguments) => {
                let arguments: Vec<String> = arguments
                    .iter()
                    .map(|argument| self.expr(rule, argument, binding))
                    .collect::<Result<_>>()?;
                match functor.spelling() {
                    (operator, true) => format!("({})", arguments.join(&format!(" {operator} "))),
                    (name, false) => format!("{name}({})", arguments.join(", ")),
                }
            }
        })
    }

    fn literal(&mut self, rule: &Rule, literal: &Literal, binding: &Binding) -> Result<String> {
        Ok(match literal {
            Literal::Atom(atom) => self.atom(rule, atom, binding)?,
            Literal::Negated(atom) => format!("!{}", self.atom(rule, atom, binding)?),
            Literal::Compare(comparison, _, left, right) => format!(
                "{} {} {}",
                self.expr(rule, left, binding)?,
                comparison.symbol(),
                self.expr(rule, right, binding)?
            ),
            Literal::Aggregate(aggregate) => {
                let body: Vec<String> = aggregate
                    .body
                    .iter()
                    .map(|inner| self.literal(rule, inner, binding))
                    .collect::<Result<_>>()?;
                let result = binding[aggregate.result.index()]
                    .map(|value| format!("{} = ", value as i32))
                    .unwrap_or_default();
                format!(
                    "{result}{} : {{ {} }}",
                    format!("{:?}", aggregate.aggregator).to_lowercase(),
                    body.join(", ")
                )
            }
        })
    }

    /// Whether a literal that holds tells the reader nothing: it only renames a value.
    fn is_silent(&self, literal: &Literal) -> bool {
        match literal {
            Literal::Compare(Comparison::Equal, _, left, right) => ![left, right]
                .iter()
                .any(|side| matches!(side, Expr::Apply(..))),
            Literal::Atom(atom) => {
                self.program[atom.relation]
                    .signature
                    .columns
                    .last()
                    .and_then(|column| numbering(self.program, column))
                    == Some(atom.relation)
            }
            _ => false,
        }
    }

    fn proof(&mut self, proof: &Proof) -> Result<()> {
        let (mut shown, mut stack) = (
            FxHashSet::default(),
            vec![(Line::Row(Proof::ROOT), String::new(), None)],
        );
        while let Some((line, indent, is_last)) = stack.pop() {
            let (text, children) = match line {
                Line::Text(text) => (text, Vec::new()),
                Line::Row(id) => self.node(proof, id, shown.insert(id))?,
            };
            let (branch, below) = is_last.map_or(("", ""), |is_last| {
                if is_last {
                    ("└─ ", "   ")
                } else {
                    ("├─ ", "│  ")
                }
            });
            self.line(&format!("{indent}{branch}{text}"));
            let indent = if indent.chars().count() < 3 * INDENTED_LEVELS {
                indent + below
            } else {
                indent
            };
            stack.extend(
                children
                    .into_iter()
                    .rev()
                    .enumerate()
                    .map(|(index, child)| (child, indent.clone(), Some(index == 0))),
            );
        }
        Ok(())
    }

    /// The line of a row, and the lines below it.
    fn node(&mut self, proof: &Proof, id: NodeId, is_new: bool) -> Result<(String, Vec<Line>)> {
        let row = self.row(proof[id].relation, proof[id].row.iter().copied().map(Ok))?;
        let Some(step) = proof.step(id) else {
            let source = self
                .analysis
                .locate_row(proof[id].relation, &proof[id].row)
                .map(|at| format!(", at {at}"))
                .unwrap_or_default();
            return Ok((format!("{row}  [given{source}]"), Vec::new()));
        };
        let is_aside = |id: NodeId| self.program[proof[id].relation].is_aside;
        if is_aside(id) && !is_aside(Proof::ROOT) {
            return Ok((
                format!("{row}  [{}, an aside]", site(&self.program[step.rule])),
                Vec::new(),
            ));
        } else if !is_new {
            return Ok((format!("{row}  [shown above]"), Vec::new()));
        }
        let run: Vec<NodeId> =
            std::iter::successors(Some(id), |&id| self.moved_from(proof, id)).collect();
        if let [steps @ .., first] = run.as_slice()
            && steps.len() >= FOLDED_STEPS
        {
            let sites = steps
                .iter()
                .filter_map(|&id| proof.step(id))
                .map(|step| site(&self.program[step.rule]))
                .unique()
                .join(", ");
            let path = Line::Text(format!("derived along {}", self.path(proof, &run)?));
            return Ok((
                format!("{row}  [{} of {sites}]", counted(steps.len(), "step")),
                vec![path, Line::Row(*first)],
            ));
        }
        let (backwards, mut premises, mut lines) =
            (&proof.rules[&step.rule], step.premises.iter(), Vec::new());
        for literal in &backwards.rule.body[backwards.equations..] {
            match (
                matches!(literal, Literal::Atom(_))
                    .then(|| premises.next())
                    .flatten(),
                self.is_silent(literal),
            ) {
                (_, true) => {}
                (Some(&premise), _) => lines.push(Line::Row(premise)),
                (None, _) => lines.push(Line::Text(self.literal(
                    &backwards.rule,
                    literal,
                    &step.binding,
                )?)),
            }
        }
        Ok((format!("{row}  [{}]", site(&backwards.rule)), lines))
    }

    /// The values of a row that lie on the graph, or those that do not.
    fn part<'p>(
        &'p self,
        proof: &'p Proof,
        id: NodeId,
        on_graph: bool,
    ) -> impl Iterator<Item = (&'p Column, Value)> {
        let cells = self.program[proof[id].relation]
            .signature
            .columns
            .iter()
            .zip(proof[id].row.iter().copied());
        cells.filter(move |(column, _)| self.is_on_graph(column) == on_graph)
    }

    /// The premise from which a row differs only in where it holds. Without points, that is the one
    /// recursive premise of a linear rule.
    fn moved_from(&self, proof: &Proof, id: NodeId) -> Option<NodeId> {
        let stratum = |id: NodeId| self.program[proof[id].relation].stratum;
        let recursive = proof
            .step(id)?
            .premises
            .iter()
            .copied()
            .filter(|&premise| stratum(premise) == stratum(id));
        if self.part(proof, id, true).next().is_none() {
            return recursive.exactly_one().ok();
        }
        let subject = |id: NodeId| self.part(proof, id, false).map(|(_, value)| value).sorted();
        recursive
            .filter(|&premise| subject(premise).eq(subject(id)))
            .max_by_key(|&premise| proof.depth(premise))
    }

    /// The points of a run in the order in which they were derived, or its rows if it has no points.
    fn path(&mut self, proof: &Proof, run: &[NodeId]) -> Result<String> {
        let mut stops = Vec::new();
        for &id in run.iter().rev() {
            let last = self
                .part(proof, id, true)
                .last()
                .map(|(column, value)| (column.clone(), value));
            stops.push(match last {
                Some((column, value)) => self.value(&column, value)?,
                None => self.row(proof[id].relation, proof[id].row.iter().copied().map(Ok))?,
            });
        }
        stops.dedup();
        if stops.len() > 2 * PATH_ENDS + 1 {
            stops.splice(
                PATH_ENDS..stops.len() - PATH_ENDS,
                [format!("… {} more …", stops.len() - 2 * PATH_ENDS)],
            );
        }
        Ok(stops.join(" -> "))
    }

    fn absence(&mut self, goal: &Goal) -> Result<()> {
        let unknown = |column: usize| goal.unknown.iter().find(|(at, _)| *at == column);
        let cells = goal
            .values
            .iter()
            .enumerate()
            .map(|(column, value)| match unknown(column) {
                Some((_, name)) => Err(name.as_str()),
                None => value.ok_or("_"),
            });
        let (relation, row) = (
            &self.program[goal.relation],
            self.row(goal.relation, cells)?,
        );
        self.line(&format!("{row} is not derived"));
        for name in goal.unknown.iter().map(|(_, name)| name).unique() {
            self.line(&format!("  `{name}` occurs nowhere in the input"));
        }
        if !relation.inputs.is_empty() || relation.rules.is_empty() {
            self.line(if relation.operator.is_some() {
                "  its operator does not give it"
            } else {
                "  it is not among the given facts"
            });
        }
        let (facts, rules): (Vec<&Rule>, Vec<&Rule>) = relation
            .rules
            .iter()
            .map(|&rule| &self.program[rule])
            .partition(|rule| rule.body.is_empty());
        if let Some(first) = facts.first() {
            self.line(&format!(
                "  it is not among the {} in the rules, the first at {}",
                counted(facts.len(), "fact"),
                site(first)
            ));
        }
        // A written rule with a disjunction is several rules here, and they often fail alike.
        for ((site, text), alternatives) in &rules
            .into_iter()
            .chunk_by(|rule| (site(rule), rule.location.text()))
        {
            self.line(&format!("  {site}  {}", text.split_whitespace().join(" ")));
            let failures: Vec<_> = alternatives
                .map(|rule| self.failure(rule, goal))
                .try_collect()?;
            for (index, lines) in failures.iter().unique().enumerate() {
                if index > 0 {
                    self.line("   or:");
                }
                lines.iter().for_each(|line| self.line(line));
            }
        }
        Ok(())
    }

    /// The literals of `rule` that hold for `goal`, and the one that does not.
    fn failure(&mut self, rule: &Rule, goal: &Goal) -> Result<Vec<String>> {
        let Failure {
            backwards,
            tried,
            binding,
            ways,
        } = failure(self.analysis, rule, goal)?;
        let (rule, mut lines) = (&backwards.rule, Vec::new());
        let Some((&failed, passed)) = tried.split_last() else {
            return Ok(lines);
        };
        for &at in passed {
            if at >= backwards.equations && !self.is_silent(&rule.body[at]) {
                lines.push(format!(
                    "    holds:    {}",
                    self.literal(rule, &rule.body[at], &binding)?
                ));
            }
        }
        let cause = match &rule.body[failed] {
            _ if failed < backwards.equations => "the head has another value",
            Literal::Atom(_) => "no row matches",
            Literal::Negated(_) => "that row is there",
            Literal::Compare(..) => "it is false",
            Literal::Aggregate(_) => "it has no such result",
        };
        let others = if ways > 1 {
            format!(
                ", and so for the {} to get here",
                counted(ways - 1, "other way")
            )
        } else {
            String::new()
        };
        let text = self.literal(rule, &rule.body[failed], &binding)?;
        lines.push(format!("    fails at: {text}  ({cause}{others})"));
        Ok(lines)
    }
}
