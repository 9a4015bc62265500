//! Warns of names that are fine here and that Soufflé would refuse.

use ownlog_text::Problem;

use crate::language::syntax::ast::{ItemKind, Name};
use crate::language::syntax::include::Placed;
use crate::language::syntax::walk::each_variable_of_rule;

/// Whether Soufflé has a keyword that the dialect accepts as a name, if only as that of a column.
fn is_reserved(word: &str) -> bool {
    matches!(word, "input" | "output" | "printsize" | "range" | "fold")
        || matches!(word, "stateful" | "debug_delta" | "count" | "sum")
}

pub fn warn_of_names(items: &[Placed<'_>], warnings: &mut Vec<Problem>) {
    for placed in items {
        let mut warn = |name: Name<'_>, fault: &str| {
            let message = format!("`{}` {fault}, which Soufflé would refuse", name.text);
            warnings.push(placed.warning(name.span, message));
        };
        for name in repeated_columns(&placed.item.kind) {
            warn(name, "names two columns");
        }
        for name in reserved_names(&placed.item.kind) {
            warn(name, "is a reserved word");
        }
    }
}

/// The second column of each name.
fn repeated_columns<'s>(item: &ItemKind<'s>) -> Vec<Name<'s>> {
    let ItemKind::Decl(declaration) = item else {
        return Vec::new();
    };
    let mut repeated = Vec::new();
    for (index, column) in declaration.columns.iter().enumerate() {
        let earlier = declaration.columns[..index].iter();
        let namesakes = earlier.filter(|other| other.name.text == column.name.text);
        if namesakes.count() == 1 {
            repeated.push(column.name);
        }
    }
    repeated
}

/// The first use of each reserved word as a name.
fn reserved_names<'s>(item: &ItemKind<'s>) -> Vec<Name<'s>> {
    let mut found: Vec<Name<'s>> = Vec::new();
    let mut note = |name: Name<'s>| {
        if is_reserved(name.text) && found.iter().all(|other| other.text != name.text) {
            found.push(name);
        }
    };
    match item {
        ItemKind::Type(name, _) => note(*name),
        ItemKind::Decl(declaration) => {
            for &name in &declaration.names {
                note(name);
            }
            for column in &declaration.columns {
                note(column.name);
            }
        }
        ItemKind::Rule(rule) => each_variable_of_rule(rule, note),
        _ => {}
    }
    found
}
