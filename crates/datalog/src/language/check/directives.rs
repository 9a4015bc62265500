//! `.input`, `.output`, `.printsize` and `//@ aside`: what a relation is to the caller.

use ownlog_text::Result;

use super::builder::Builder;
use crate::language::program::{Directive, DirectiveOption};
use crate::language::syntax::ast::{Direction, Io, ItemKind, Name};
use crate::language::syntax::include::Placed;

pub fn add_directives(builder: &mut Builder<'_>, items: &[Placed<'_>]) -> Result<()> {
    for placed in items {
        match &placed.item.kind {
            ItemKind::Io(io) => {
                for &name in &io.names {
                    add_io(builder, placed, io, name)?;
                }
            }
            ItemKind::Aside(names) => {
                for &name in names {
                    let id = builder.relation(placed, name)?;
                    builder.program.relations[id].is_aside = true;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn add_io(
    builder: &mut Builder<'_>,
    placed: &Placed<'_>,
    io: &Io<'_>,
    name: Name<'_>,
) -> Result<()> {
    let id = builder.relation(placed, name)?;
    // Inputs and outputs are known outside the rules by name, and there the name is the user's.
    if let Some(users) = builder.relation_names.users_own(name.text)
        && users != id
    {
        if !builder.program[id].is_overridable {
            return Err(builder.declared_twice(users, id));
        }
        // The library's rules still need their input, which the caller can fill without its name.
        if io.direction != Direction::Input {
            return Ok(());
        }
    }
    let relation = &mut builder.program.relations[id];
    let directives = match io.direction {
        Direction::Input => &mut relation.inputs,
        Direction::Output => &mut relation.outputs,
        Direction::PrintSize => &mut relation.print_sizes,
    };
    directives.push(directive(placed, io));
    Ok(())
}

fn directive(placed: &Placed<'_>, io: &Io<'_>) -> Directive {
    let options = io.options.iter().map(|option| DirectiveOption {
        name: option.name.text.to_owned(),
        value: option.value.clone(),
        name_location: placed.source.at(option.name.span),
        value_location: placed.source.at(option.value_span),
    });
    Directive {
        location: placed.location(),
        options: options.collect(),
    }
}
