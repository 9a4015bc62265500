//! Puts the origins back into the types of a signature. Without `-Zidentify-regions` a dump writes
//! `&mut Cow<'_, str>`, but the facts list the origins of each local, from left to right.

use itertools::Itertools;
use ownlog_datalog::data::Database;

use crate::facts::schema::UseOfVarDerefsOrigin;
use crate::front::rust::mir::{Local, Mir};
use crate::front::rust::paths::local_named;

const ERASED: &str = "'_";

/// The types of the result and the parameters, as that flag would have had them written.
pub fn signature_types(mir: &Mir<'_>, facts: &Database) -> Vec<(Local, String)> {
    let in_signature = |row: UseOfVarDerefsOrigin| {
        let local = local_named(facts.symbols.name(row.variable.0))?;
        let origin = facts.symbols.name(row.origin.0);
        (local.index() <= mir.parameter_count).then_some((local, origin))
    };
    let mut types = Vec::new();
    for (local, origins) in facts.rows().filter_map(in_signature).into_group_map() {
        if let Some(declaration) = mir.locals.get(&local)
            && let Some(written) = with_origins(declaration.written_type, &origins)
        {
            types.push((local, written));
        }
    }
    types
}

/// Nothing unless there is a gap for each origin. A closure or a `dyn` can hide some.
fn with_origins(written: &str, origins: &[&str]) -> Option<String> {
    let mut origins = origins.iter();
    let mut filled = String::new();
    let mut rest = written;
    while let Some(next) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(ERASED) {
            filled += origins.next()?;
            rest = after;
            continue;
        }
        filled.push(next);
        rest = &rest[next.len_utf8()..];
        if next == '&' && !rest.starts_with('\'') {
            filled += origins.next()?;
            filled.push(' ');
        }
    }
    origins.next().is_none().then_some(filled)
}
