//! Gathers `//@` lines into templates, and gives each heading its hidden relation.

use ownlog_text::Result;

use super::builder::{Builder, TypedColumn};
use super::clause::{Clause, Wildcards};
use super::normal_form::{Conjunct, alternatives};
use super::scope::Scope;
use super::{label, text};
use crate::language::program::wording::Template;
use crate::language::program::{Atom, Expr, Literal, RelationId, Term, VariableInfo};
use crate::language::syntax::ast::{self, Detail, Heading, ItemKind};
use crate::language::syntax::include::Placed;

/// A template, with the heading that starts it.
struct Draft<'i, 's> {
    template: Template,
    heading: &'i Placed<'s>,
    /// How many of its labels `also` has taken over. They come last.
    inherited: usize,
}

/// A label that a heading with `also` takes over.
struct SharedLabel<'i, 's> {
    placed: &'i Placed<'s>,
    label: &'i ast::Label<'s>,
}

pub fn add_templates<'s>(builder: &mut Builder<'s>, items: &[Placed<'s>]) -> Result<()> {
    let mut drafts = Vec::new();
    let mut shared = Vec::new();
    for placed in items {
        match &placed.item.kind {
            ItemKind::Heading(heading) => {
                if !heading.also {
                    shared.clear();
                }
                drafts.push(Draft::start(builder, placed, heading, &shared)?);
            }
            ItemKind::Detail(detail) => {
                let Some(draft) = drafts.last_mut() else {
                    let message =
                        "this line needs a `//@ error`, `warning`, `note` or `list` line above it";
                    return Err(placed.error(placed.item.span, message));
                };
                draft.add(builder, placed, detail)?;
                if let Detail::Label(label) = detail
                    && draft.inherited == 0
                {
                    shared.push(SharedLabel { placed, label });
                }
            }
            _ => {}
        }
    }
    // The first template that fits a row words it, and an including file has the first say.
    drafts.sort_by_key(|draft| draft.heading.depth);
    builder.program.templates = drafts.into_iter().map(|draft| draft.template).collect();
    Ok(())
}

impl<'i, 's> Draft<'i, 's> {
    fn start(
        builder: &mut Builder<'s>,
        placed: &'i Placed<'s>,
        heading: &Heading<'s>,
        shared: &[SharedLabel<'_, 's>],
    ) -> Result<Self> {
        let mut template = bare_template(builder, placed, heading)?;
        for line in shared {
            let label = label::compile(builder, line.placed, &mut template, line.label)?;
            template.labels.push(label);
        }
        Ok(Self {
            template,
            heading: placed,
            inherited: shared.len(),
        })
    }

    fn add(
        &mut self,
        builder: &mut Builder<'s>,
        placed: &Placed<'s>,
        detail: &Detail<'s>,
    ) -> Result<()> {
        let template = &mut self.template;
        if self.heading.is_library && !placed.is_library {
            let message = format!(
                "this line adds to the built-in heading at {}; is a heading missing above it?",
                self.heading.location()
            );
            let warning = placed.warning(placed.item.span, message);
            builder.program.warnings.push(warning);
        }
        match detail {
            Detail::Label(written) => {
                let label = label::compile(builder, placed, template, written)?;
                let own = template.labels.len() - self.inherited;
                template.labels.insert(own, label);
            }
            Detail::Help(written) => {
                let help = text::parse(placed, written, &template.slots)?;
                template.help.push(help);
            }
            Detail::Per(names) => {
                let mut slots = Vec::new();
                for name in names {
                    slots.push(text::slot(placed, name.text, &template.slots)?);
                }
                template.per = Some(slots);
            }
            Detail::Summary(written) => template.summary = Some(text::parse(placed, written, &[])?),
        }
        Ok(())
    }
}

/// What a heading alone says.
fn bare_template<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'s>,
    heading: &Heading<'s>,
) -> Result<Template> {
    let alternatives = alternatives(placed, &heading.rows)?;
    let [conjunction] = alternatives.as_slice() else {
        let message = "a disjunction cannot stand in a `//@` line";
        return Err(placed.error(placed.item.span, message));
    };
    let [Conjunct::Atom(first), conditions @ ..] = conjunction.as_slice() else {
        let message = "a `//@` line starts with an atom of the relation that it words";
        return Err(placed.error(placed.item.span, message));
    };
    let mut clause = Clause::new(builder, placed);
    let mut scope = Scope::default();
    scope.open(&mut clause.variables, conjunction, &[]);
    let subject = clause.positive_atom(&mut scope, first, Wildcards::Distinguished)?;
    scope.literals.push(Literal::Atom(subject.clone()));
    clause.add_conjunction(&mut scope, conditions, Wildcards::Ignored)?;
    clause.infer_types()?;
    let rows = add_hidden_relation(clause, placed, scope, &subject)?;

    let columns = &builder.program[rows].signature.columns;
    let slots = Vec::from_iter(columns.iter().map(|column| VariableInfo {
        name: column.name.clone(),
        kind: column.kind,
    }));
    Ok(Template {
        subject: subject.relation,
        rows,
        severity: heading.severity,
        kind: heading.kind.unwrap_or(first.name).text.to_owned(),
        message: text::parse(placed, &heading.message, &slots)?,
        labels: Vec::new(),
        help: Vec::new(),
        per: None,
        summary: None,
        slots,
    })
}

/// Makes `clause` the rule of a new relation, with the columns of `subject` and then one for each
/// other variable of `scope`.
fn add_hidden_relation<'s>(
    clause: Clause<'_, 's>,
    placed: &Placed<'s>,
    scope: Scope<'s>,
    subject: &Atom,
) -> Result<RelationId> {
    let mut columns = Vec::new();
    let mut terms = Vec::new();
    let types = clause.builder.column_types(subject.relation);
    for (&term, &type_id) in subject.terms.iter().zip(types) {
        let mut bindings = scope.bindings.iter();
        let binding = bindings.find(|binding| term == Term::Variable(binding.variable));
        let name = binding.map_or("", |binding| binding.name);
        columns.push(TypedColumn { name, type_id });
        terms.push(match term {
            Term::Variable(variable) => Expr::Variable(variable),
            Term::Constant(constant) => Expr::Constant(constant),
            Term::Any => unreachable!("each `_` of the subject is a variable"),
        });
    }
    for binding in &scope.bindings {
        let term = Expr::Variable(binding.variable);
        if !terms.contains(&term) {
            terms.push(term);
            columns.push(TypedColumn {
                name: binding.name,
                type_id: clause.variables.type_of(binding.variable),
            });
        }
    }
    let name = format!("//@ {}", clause.builder.program[subject.relation].name());
    let hidden = clause
        .builder
        .add_relation(&name, &columns, placed.location())?;
    clause.finish(hidden, terms, scope)?;
    Ok(hidden)
}
