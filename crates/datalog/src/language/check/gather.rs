//! `//@ gather`: checks that a gathered relation has the columns of its source, and no other rows.

use ownlog_text::{Error, Result};

use super::builder::Builder;
use super::operators::fits;
use crate::language::program::{Program, RelationId};
use crate::language::syntax::ast::{Gather, ItemKind};
use crate::language::syntax::include::Placed;

/// The rules, the operators and the inputs must all be known.
pub fn add_gatherings(builder: &mut Builder<'_>, items: &[Placed<'_>]) -> Result<()> {
    for placed in items {
        let ItemKind::Gather(words) = &placed.item.kind else {
            continue;
        };
        let Some(written) = Gather::of(words) else {
            let message = "expected `//@ gather RELATION from RELATION`";
            return Err(placed.error(placed.item.span, message));
        };
        add_gathering(builder, placed, &written)?;
    }
    Ok(())
}

fn add_gathering(
    builder: &mut Builder<'_>,
    placed: &Placed<'_>,
    written: &Gather<'_>,
) -> Result<()> {
    let result = builder.relation(placed, written.result)?;
    let source = builder.relation(placed, written.source)?;
    let name = written.result.text;
    if result == source {
        let message = format!("`{name}` cannot be gathered from itself");
        let help = "declare a second relation with the same columns, and gather into that";
        return Err(placed.error(written.source.span, message).help(help));
    }
    if !fits(builder, result, builder.column_types(source)) {
        let program = &builder.program;
        let message = format!(
            "`{}` must have the columns of `{}`, which it is gathered from",
            program[result].signature, program[source].signature
        );
        return Err(placed.error(written.result.span, message));
    }
    if builder.is_overridden(result, placed) {
        return Ok(());
    }
    if builder.program[result].gathered_from.is_some() {
        let message = format!("`{name}` is gathered twice");
        let help = "give one relation the rows of both sources, and gather that";
        return Err(placed.error(written.result.span, message).help(help));
    }
    refuse_other_rows(&builder.program, result, source)?;
    builder.program.relations[result].gathered_from = Some(source);
    Ok(())
}

fn refuse_other_rows(program: &Program, result: RelationId, source: RelationId) -> Result<()> {
    let relation = &program[result];
    let (location, fault) = if let Some(&rule) = relation.rules.first() {
        (&program[rule].location, "have rules or facts")
    } else if let Some(input) = relation.inputs.first() {
        (&input.location, "be an `.input`")
    } else if relation.operator.is_some() {
        (&relation.location, "be the result of an operator")
    } else {
        return Ok(());
    };
    let message = format!("`{}` is gathered, so it cannot {fault}", relation.name());
    let source = program[source].name();
    let help = format!("give those rows to `{source}`, which it is gathered from");
    Err(Error::at(location.clone(), message).help(help))
}
