//! The `//@` lines of a rule file: which rows are errors, and how to word them.
//!
//! A heading is compiled as a rule whose hidden relation holds the reported row and then the
//! heading's variables. Those columns, and the variables that labels bind, are a template's *slots*.

use super::ast::{self, Body, ItemKind, TermKind, Wording};
use super::clause::{self, Clause, Scope};
use super::declare::Builder;
use super::include::Placed;
use super::normal_form::Conjunct;
use super::program::{ConstantId, Expr, RelationId, Severity, Term};
use crate::data::Kind;
use ownlog_text::Result;

#[derive(Debug)]
pub struct Template {
    /// The relation whose rows it words.
    pub subject: RelationId,
    /// The hidden relation.
    pub rows: RelationId,
    pub severity: Severity,
    pub kind: String,
    pub message: Text,
    pub labels: Vec<Label>,
    pub help: Vec<Text>,
    /// Rows that agree in these slots are one fault.
    pub per: Option<Vec<usize>>,
    pub slots: Vec<(String, Kind)>,
}

impl Template {
    /// The relations that wording a row may read.
    pub fn reads(&self) -> impl Iterator<Item = RelationId> {
        let patterns = self.labels.iter().flat_map(|label| &label.clauses);
        patterns
            .map(|(_, pattern)| pattern.relation)
            .chain([self.rows])
    }
}

pub type Text = Vec<Piece>;

#[derive(Debug)]
pub enum Piece {
    Literal(String),
    Slot(usize),
}

#[derive(Debug)]
pub struct Label {
    pub role: String,
    pub target: LabelTarget,
    pub text: Text,
    pub clauses: Vec<(Connective, Pattern)>,
}

/// What a label marks. Each argument has a value once the label's clauses hold.
#[derive(Clone, Copy, Debug)]
pub struct LabelTarget {
    /// The statement.
    pub point: LabelPoint,
    /// The place to mark within it.
    pub place: Option<Argument>,
    /// Which of the statement's operands that is.
    pub operand: Option<Argument>,
}

/// The statement that a label marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelPoint {
    /// The declaration of the place, which is no point. It is written `_` or `"Entry"`.
    Declaration,
    /// The statement at this point.
    At(Argument),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connective {
    If,
    Unless,
    /// The label's point is the nearest one that matches, going forwards from the row's.
    After,
    /// The same, going backwards.
    Before,
    /// The search does not go through points that match.
    Until,
}

#[derive(Debug)]
pub struct Pattern {
    pub relation: RelationId,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Constant(ConstantId),
    /// A slot that has its value by now.
    Known(usize),
    /// A slot that gets its value here.
    Binds(usize),
    Any,
}

pub(super) fn add_templates<'s>(builder: &mut Builder<'s>, items: &[Placed<'s>]) -> Result<()> {
    let mut templates: Vec<(usize, Template)> = Vec::new();
    // The labels of the last heading that has no `also`, and how many the current one has taken over.
    let (mut shared, mut inherited): (Vec<&Placed<'s>>, usize) = (Vec::new(), 0);
    for placed in items {
        let ItemKind::Wording(line) = &placed.item.kind else {
            continue;
        };
        if let Wording::Heading { also, .. } = line {
            let mut template = heading(builder, placed, line)?;
            shared.retain(|_| *also);
            inherited = shared.len();
            shared.iter().try_for_each(|placed| {
                Detail {
                    builder,
                    placed,
                    template: &mut template,
                }
                .add(0)
            })?;
            templates.push((placed.depth, template));
            continue;
        }
        let Some((_, template)) = templates.last_mut() else {
            return Err(placed.error(
                placed.item.span,
                "this line needs a `//@ error`, `warning`, `note` or `list` line above it",
            ));
        };
        Detail {
            builder,
            placed,
            template,
        }
        .add(inherited)?;
        shared.extend((inherited == 0 && matches!(line, Wording::Label(..))).then_some(placed));
    }
    // The first template that fits a row words it, and an including file has the first say.
    templates.sort_by_key(|&(depth, _)| depth);
    builder.program.templates = templates
        .into_iter()
        .map(|(_, template)| template)
        .collect();
    Ok(())
}

fn heading<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'s>,
    line: &Wording<'s>,
) -> Result<Template> {
    let Wording::Heading {
        severity,
        kind,
        rows,
        message,
        ..
    } = line
    else {
        unreachable!("the caller matches on the line")
    };
    let body = Body::All(rows.clone());
    let alternatives = clause::expand(placed, &body)?;
    let [conjunction] = alternatives.as_slice() else {
        return Err(placed.error(
            placed.item.span,
            "a disjunction cannot stand in a `//@` line",
        ));
    };
    let [Conjunct::Atom(first), conditions @ ..] = conjunction.as_slice() else {
        return Err(placed.error(
            placed.item.span,
            "a `//@` line starts with an atom of the relation that it words",
        ));
    };
    let mut clause = Clause::new(builder, placed);
    let mut scope = clause.open_scope(Scope::default(), conjunction, &[]);
    let subject = clause.whole_atom(&mut scope, first)?;
    clause.conjunction(&mut scope, conditions, false)?;
    clause.infer()?;

    let (mut columns, mut terms) = (Vec::new(), Vec::new());
    for (column, term) in subject.terms.iter().enumerate() {
        let name = scope
            .names
            .iter()
            .find(|(_, variable)| *term == Term::Variable(*variable))
            .map_or("", |(name, _)| name);
        columns.push((name, clause.builder.column_type(subject.relation, column)));
        terms.push(match *term {
            Term::Variable(variable) => Expr::Variable(variable),
            Term::Constant(constant) => Expr::Constant(constant),
            Term::Any => unreachable!("`whole_atom` names each wildcard"),
        });
    }
    for &(name, variable) in &scope.names {
        if !terms.contains(&Expr::Variable(variable)) {
            columns.push((name, clause.variables.type_of(variable)));
            terms.push(Expr::Variable(variable));
        }
    }
    let hidden = clause.builder.add_relation(
        &format!("//@ {}", first.name.text),
        &columns,
        placed.location(),
    )?;
    clause.finish(hidden, terms, scope)?;

    let slots: Vec<(String, Kind)> = columns
        .iter()
        .map(|&(name, id)| (name.to_owned(), builder.types.kind(id)))
        .collect();
    Ok(Template {
        subject: subject.relation,
        rows: hidden,
        severity: *severity,
        kind: kind.unwrap_or(first.name).text.to_owned(),
        message: text(placed, message, &slots)?,
        labels: Vec::new(),
        help: Vec::new(),
        per: None,
        slots,
    })
}

fn slot(placed: &Placed<'_>, name: &str, slots: &[(String, Kind)]) -> Result<usize> {
    let found = slots.iter().position(|(known, _)| known == name);
    found.ok_or_else(|| {
        placed
            .error(placed.item.span, format!("unknown variable `{name}`"))
            .suggest(name, slots.iter().map(|(name, _)| name.as_str()))
    })
}

/// Splits a message at each `{variable}`. Other braces are text.
fn text(placed: &Placed<'_>, mut rest: &str, slots: &[(String, Kind)]) -> Result<Text> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = rest.split_once('{') {
        let named = after.split_once('}').filter(|(name, _)| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        });
        pieces.push(Piece::Literal(before.to_owned()));
        pieces.push(match named {
            Some((name, _)) => Piece::Slot(slot(placed, name, slots)?),
            None => Piece::Literal("{".to_owned()),
        });
        rest = named.map_or(after, |(_, rest)| rest);
    }
    pieces.push(Piece::Literal(rest.to_owned()));
    Ok(pieces)
}

/// A `label`, `help` or `per` line, with the template that it adds to.
struct Detail<'b, 's> {
    builder: &'b mut Builder<'s>,
    placed: &'b Placed<'s>,
    template: &'b mut Template,
}

impl<'s> Detail<'_, 's> {
    /// A label goes before the last `inherited` ones.
    fn add(mut self, inherited: usize) -> Result<()> {
        let (placed, slots) = (self.placed, &self.template.slots);
        match &placed.item.kind {
            ItemKind::Wording(Wording::Help(help)) => {
                self.template.help.push(text(placed, help, slots)?)
            }
            ItemKind::Wording(Wording::Per(names)) => {
                self.template.per = Some(
                    names
                        .iter()
                        .map(|name| slot(placed, name.text, slots))
                        .collect::<Result<_>>()?,
                )
            }
            ItemKind::Wording(Wording::Label(target, words, clauses)) => {
                let label = self.label(target, words, clauses)?;
                self.template
                    .labels
                    .insert(self.template.labels.len() - inherited, label);
            }
            _ => {}
        }
        Ok(())
    }

    fn label(
        &mut self,
        target: &ast::Atom<'s>,
        words: &str,
        written: &[(ast::Name<'s>, ast::Atom<'s>)],
    ) -> Result<Label> {
        let placed = self.placed;
        let mut known: Vec<usize> = (0..self.builder.program[self.template.rows].arity()).collect();
        let mut clauses: Vec<(Connective, Pattern)> = Vec::new();
        let mut sought = None;
        for (word, atom) in written {
            let connective = match (word.text, clauses.last().map(|(connective, _)| *connective)) {
                ("if", _) => Connective::If,
                ("unless", _) => Connective::Unless,
                ("after", _) => Connective::After,
                ("before", _) => Connective::Before,
                ("until", Some(Connective::After | Connective::Before)) => Connective::Until,
                _ => {
                    return Err(placed.error(
                        word.span,
                        "expected `if`, `unless`, `after`, `before`, or `until` after one of those two",
                    ));
                }
            };
            let relation = self.builder.relation_of(placed, atom)?;
            let kinds: Vec<Kind> = self.builder.program[relation]
                .signature
                .columns
                .iter()
                .map(|column| column.kind)
                .collect();
            known.retain(|&slot| connective != Connective::Until || Some(slot) != sought);
            let arguments = self.arguments(atom, &kinds, &known)?;
            let bound: Vec<usize> = arguments
                .iter()
                .filter_map(|argument| {
                    if let Argument::Binds(slot) = argument {
                        Some(*slot)
                    } else {
                        None
                    }
                })
                .collect();
            match (connective, bound.as_slice()) {
                (Connective::If, _) | (Connective::Unless, []) => {}
                (Connective::After | Connective::Before, &[point])
                    if self.template.slots[point].1 == Kind::Symbol =>
                {
                    sought = Some(point)
                }
                (Connective::Until, &[point]) if Some(point) == sought => {}
                (Connective::Unless, _) => {
                    return Err(
                        placed.error(atom.span, "every variable here must have a value already")
                    );
                }
                _ => {
                    return Err(placed.error(
                        atom.span,
                        "exactly one variable here must be new: the point that is sought",
                    ));
                }
            }
            known.extend(bound);
            clauses.push((
                connective,
                Pattern {
                    relation,
                    arguments,
                },
            ));
        }
        Ok(Label {
            role: target.name.text.to_owned(),
            target: self.target(target, &known)?,
            text: text(placed, words, &self.template.slots)?,
            clauses,
        })
    }

    fn target(&mut self, atom: &ast::Atom<'s>, known: &[usize]) -> Result<LabelTarget> {
        let arguments = self.arguments(atom, &[Kind::Symbol, Kind::Symbol, Kind::Number], known)?;
        let is_declaration = match atom.terms.first().map(|term| &term.kind) {
            Some(TermKind::Wildcard) => atom.terms.len() > 1,
            Some(TermKind::String(name)) => name == "Entry",
            _ => false,
        };
        let mut valued = arguments.iter().skip(usize::from(is_declaration));
        if !(1..=3).contains(&atom.terms.len())
            || valued.any(|argument| matches!(argument, Argument::Binds(_) | Argument::Any))
        {
            return Err(self.placed.error(
                atom.span,
                "a label takes a point, and may take a place and an operand; each must have a value",
            ));
        }
        Ok(LabelTarget {
            point: if is_declaration {
                LabelPoint::Declaration
            } else {
                LabelPoint::At(arguments[0])
            },
            place: arguments.get(1).copied(),
            operand: arguments.get(2).copied(),
        })
    }

    fn arguments(
        &mut self,
        atom: &ast::Atom<'s>,
        kinds: &[Kind],
        known: &[usize],
    ) -> Result<Vec<Argument>> {
        let (placed, slots) = (self.placed, &mut self.template.slots);
        let argument = |(term, &kind): (&ast::Term<'s>, &Kind)| {
            let (argument, found) = match term.kind {
                TermKind::Wildcard => (Argument::Any, kind),
                TermKind::Variable(name) => {
                    let slot = slots
                        .iter()
                        .position(|(other, _)| other == name)
                        .unwrap_or_else(|| {
                            slots.push((name.to_owned(), kind));
                            slots.len() - 1
                        });
                    (
                        if known.contains(&slot) {
                            Argument::Known(slot)
                        } else {
                            Argument::Binds(slot)
                        },
                        slots[slot].1,
                    )
                }
                TermKind::Number(_) => (
                    Argument::Constant(clause::constant(self.builder, placed, term)?),
                    Kind::Number,
                ),
                _ => (
                    Argument::Constant(clause::constant(self.builder, placed, term)?),
                    Kind::Symbol,
                ),
            };
            if found == kind {
                Ok(argument)
            } else {
                Err(placed.error(
                    term.span,
                    format!("type mismatch: expected a {kind}, found a {found}"),
                ))
            }
        };
        atom.terms.iter().zip(kinds).map(argument).collect()
    }
}
