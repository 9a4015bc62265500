//! Turns each written rule into plain ones, one for each head and each alternative of its body.

use ownlog_text::Result;

use super::builder::Builder;
use super::clause::{Clause, Wildcards};
use super::normal_form::{Conjunct, alternatives};
use super::scope::Scope;
use crate::language::program::RelationId;
use crate::language::syntax::ast::{Atom, ItemKind, TermKind};
use crate::language::syntax::include::Placed;

pub fn add_rules<'s>(builder: &mut Builder<'s>, items: &[Placed<'s>]) -> Result<()> {
    for placed in items {
        let ItemKind::Rule(rule) = &placed.item.kind else {
            continue;
        };
        let alternatives = alternatives(placed, &rule.body)?;
        for head in &rule.heads {
            let relation = builder.relation_of(placed, head)?;
            if builder.is_overridden(relation, placed) {
                continue;
            }
            for conjunction in &alternatives {
                add_plain_rule(builder, placed, relation, head, conjunction)?;
            }
        }
    }
    Ok(())
}

fn add_plain_rule<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'s>,
    relation: RelationId,
    head: &Atom<'s>,
    conjunction: &[Conjunct<'_, 's>],
) -> Result<()> {
    let mut clause = Clause::new(builder, placed);
    let mut scope = Scope::default();
    scope.open(&mut clause.variables, conjunction, &head.terms);
    clause.add_conjunction(&mut scope, conjunction, Wildcards::Ignored)?;
    let mut terms = Vec::with_capacity(head.terms.len());
    for (column, term) in head.terms.iter().enumerate() {
        if let TermKind::Wildcard = term.kind {
            let message = "`_` cannot stand in the head of a rule: it is unbound";
            return Err(placed.error(term.span, message));
        }
        let expected = clause.builder.column_types(relation)[column];
        terms.push(clause.typed(&mut scope, term, expected)?);
    }
    clause.infer_types()?;
    clause.finish(relation, terms, scope)
}
