//! `.decl` and `.override`: which relations there are, and whose rules count.

use ownlog_text::{Problem, Result};

use super::builder::{Builder, TypedColumn};
use super::namespace::Declared;
use crate::language::program::RelationId;
use crate::language::syntax::ast::ItemKind;
use crate::language::syntax::include::Placed;

pub fn declare_relations<'s>(builder: &mut Builder<'s>, items: &[Placed<'s>]) -> Result<()> {
    let mut columns = Vec::new();
    for placed in items {
        let ItemKind::Decl(declaration) = &placed.item.kind else {
            continue;
        };
        columns.clear();
        for column in &declaration.columns {
            columns.push(TypedColumn {
                name: column.name.text,
                type_id: builder.types.find(placed, column.type_name)?,
            });
        }
        for name in &declaration.names {
            let id = builder.add_relation(name.text, &columns, placed.source.at(name.span))?;
            let relation = &mut builder.program.relations[id];
            relation.is_library = placed.is_library;
            relation.is_overridable = declaration.is_overridable;
            give_name(builder, placed, name.text, id)?;
        }
    }
    Ok(())
}

fn give_name<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'_>,
    name: &'s str,
    id: RelationId,
) -> Result<()> {
    match builder.relation_names.declare(placed, name, id) {
        Declared::New => {}
        Declared::Twice { earlier } => return Err(builder.declared_twice(id, earlier)),
        Declared::OnBothSides { user, .. } => {
            let message = format!(
                "the built-in rules have a `{name}` too, and keep theirs; \
                 to add rules to it, leave this `.decl` out"
            );
            let warning = Problem::at(builder.program[user].location.clone(), message);
            builder.program.warnings.push(warning);
        }
    }
    Ok(())
}

pub fn note_overrides(builder: &mut Builder<'_>, items: &[Placed<'_>]) -> Result<()> {
    for placed in items {
        let ItemKind::Override(names) = &placed.item.kind else {
            continue;
        };
        for &name in names {
            let relation = builder.relation(placed, name)?;
            let depth = builder.overridden.entry(relation).or_insert(placed.depth);
            *depth = placed.depth.min(*depth);
        }
    }
    Ok(())
}
