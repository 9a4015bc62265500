//! The passes that turn the items of a program into a [`Program`].
//!
//! Each goes over all the items, so the order of a file means nothing, except among `//@` lines.

mod aggregate;
mod bound;
mod builder;
mod clause;
mod declarations;
mod directives;
mod gather;
mod label;
mod namespace;
mod normal_form;
mod operators;
mod portable;
mod rules;
mod scope;
mod slips;
mod stratify;
mod templates;
mod text;
mod types;
mod variables;

use ownlog_text::{Problem, Result};

use crate::language::program::Program;
use crate::language::syntax::include::Placed;

pub fn check(items: &[Placed<'_>], mut warnings: Vec<Problem>) -> Result<Program> {
    let types = types::Types::declare(items, &mut warnings)?;
    let mut builder = builder::Builder::new(types, warnings);
    declarations::declare_relations(&mut builder, items)?;
    declarations::note_overrides(&mut builder, items)?;
    directives::add_directives(&mut builder, items)?;
    operators::add_operators(&mut builder, items)?;
    rules::add_rules(&mut builder, items)?;
    gather::add_gatherings(&mut builder, items)?;
    templates::add_templates(&mut builder, items)?;
    stratify::stratify(&mut builder.program)?;
    slips::warn_of_singletons(items, &mut builder.program.warnings);
    slips::warn_of_dead_errors(&mut builder);
    portable::warn_of_names(items, &mut builder.program.warnings);
    Ok(builder.finish())
}
