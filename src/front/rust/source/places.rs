//! The user's names for the places of MIR, for rules that speak of those.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::sites::Sites;
use super::variables::Variables;
use crate::front::rust::lower::Lowered;
use crate::front::rust::mir::{Access, Place, SourceSpan};
use crate::front::source_map::{Mention, Role};

/// Of a longer expression, only so many characters from its end are shown.
const SHOWN_CHARACTERS: usize = 40;

pub fn name_places<'t>(body: &Lowered<'_, '_, 't>, sites: &mut Sites<'_>) {
    let variables = Variables::of(body.mir);
    let names = Names::learn(body.mir, &variables, sites);
    let borrows = first_borrows(body);
    for (place, symbol) in body.places() {
        let name = names.of(place).or_else(|| {
            let borrow = borrows.get(place).filter(|_| !place.is_whole_local());
            let span = borrow
                .copied()
                .or(body.mir.locals.get(&place.local)?.span)?;
            expression(span, sites)
        });
        if let Some(name) = name {
            sites.map.names.entry(symbol.0).or_insert(name);
        }
        let variable = variables.around(place).filter(|it| it.place == *place);
        if let Some(site) = variable.and_then(|it| sites.site(it.span?)) {
            sites.map.mentions.push(Mention {
                point: None,
                place: symbol,
                role: Role::Definition,
                operand: None,
                site,
            });
        }
    }
}

/// A borrow has the span of the expression that it borrows.
fn first_borrows<'m, 't>(body: &Lowered<'_, 'm, 't>) -> FxHashMap<&'m Place<'t>, SourceSpan<'t>> {
    let mut spans = FxHashMap::default();
    for statement in body.mir.statements() {
        if let (Some(borrowed), Some(span)) = (statement.borrowed(), statement.span)
            && borrowed.access != Access::GuardBorrow
        {
            spans.entry(&borrowed.place).or_insert(span);
        }
    }
    spans
}

/// The text at the span on one line.
fn expression(span: SourceSpan<'_>, sites: &mut Sites<'_>) -> Option<String> {
    let site = sites.site(span)?;
    let text = sites.passage(site).text();
    let start = text.char_indices().nth_back(SHOWN_CHARACTERS);
    let (cut, shown) = start.map_or(("", text), |(at, _)| ("…", &text[at..]));
    let line = shown.split_whitespace().join(" ").replace(" .", ".");
    (!line.is_empty()).then(|| format!("{cut}{line}"))
}
