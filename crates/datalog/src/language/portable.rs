//! Warns of names that are fine here and that Soufflé would refuse.

use itertools::Itertools;

use super::ast::{Declaration, ItemKind, Name, Term, TermKind};
use super::include::Placed;
use super::normal_form::{Depth, walk, walk_body};
use ownlog_text::Problem;

/// Soufflé's keywords that are not keywords of the dialect.
const RESERVED: [&str; 7] = [
    "input",
    "output",
    "printsize",
    "range",
    "fold",
    "stateful",
    "debug_delta",
];

pub fn warnings(placed: &Placed<'_>) -> Vec<Problem> {
    let (mut names, mut problems) = (Vec::new(), Vec::new());
    let mut warn = |name: &Name<'_>, fault: &str| {
        let message = format!("`{}` {fault}, which Soufflé would refuse", name.text);
        problems.push(Problem::at(placed.source.at(name.span), message));
    };
    match &placed.item.kind {
        ItemKind::Type(name, _) => names.push(*name),
        ItemKind::Decl(Declaration {
            names: relations,
            columns,
            ..
        }) => {
            let columns = columns.iter().map(|&(column, _)| column);
            columns
                .clone()
                .duplicates_by(|name| name.text)
                .for_each(|name| warn(&name, "names two columns"));
            names.extend(relations.iter().copied().chain(columns));
        }
        ItemKind::Rule(heads, body) => {
            let mut note = |term: &Term<'_>| {
                if let TermKind::Variable(text) = term.kind
                    && let Some(&text) = RESERVED.iter().find(|&&word| word == text)
                {
                    names.push(Name {
                        text,
                        span: term.span,
                    });
                }
            };
            heads
                .iter()
                .flat_map(|head| &head.terms)
                .for_each(|term| walk(term, Depth::Everything, &mut note));
            walk_body(body, Depth::Everything, &mut note);
        }
        _ => {}
    }
    let is_reserved =
        |name: &&Name<'_>| RESERVED.contains(&name.text) || matches!(name.text, "count" | "sum");
    names
        .iter()
        .filter(is_reserved)
        .unique_by(|name| name.text)
        .for_each(|name| warn(name, "is a reserved word"));
    problems
}
