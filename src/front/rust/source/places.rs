//! The user's names for the places of MIR, for rules that speak of those.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::sites::Sites;
use super::variables::Variables;
use crate::front::rust::lower::Lowered;
use crate::front::rust::mir::{Access, Local, Place, SourceSpan};
use crate::front::source_map::{Mention, Role};

/// Of a longer expression, only so many characters from its end are shown.
const SHOWN_CHARACTERS: usize = 40;

pub fn name_places<'t>(body: &Lowered<'_, '_, 't>, sites: &mut Sites<'_>) {
    let variables = Variables::of(body.mir);
    let names = Names::learn(body.mir, &variables, sites);
    let borrows = first_borrows(body);
    let receivers = receivers(body);
    for (place, symbol) in body.places() {
        let name = names.of(place).or_else(|| {
            let borrow = borrows.get(place).filter(|_| !place.is_whole_local());
            let span = borrow
                .copied()
                .or(body.mir.locals.get(&place.local)?.span)?;
            expression(span, sites)
        });
        let name = name.or_else(|| expression(*receivers.get(&place.local)?, sites));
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

/// A temporary that a macro makes has its span in that macro. If a method is called on it, it is
/// what that call has before the method's name.
fn receivers<'t>(body: &Lowered<'_, '_, 't>) -> FxHashMap<Local, SourceSpan<'t>> {
    let mut sources = FxHashMap::default();
    for statement in body.mir.statements() {
        if let (Some(target), Some(source)) = (statement.target(), statement.mentions.get(1)) {
            sources.insert(target.local, source.place.local);
        }
    }
    let mut spans = FxHashMap::default();
    for call in &body.calls {
        let statement = call.step.statement;
        let (Some(whole), Some(name)) = (statement.span, statement.callee_span) else {
            continue;
        };
        if !whole.contains(&name) || whole.start == name.start {
            continue;
        }
        let span = SourceSpan {
            end: name.start,
            ..whole
        };
        let mut next = call.arguments.first().copied().flatten().map(|it| it.local);
        while let Some(local) = next.filter(|local| !spans.contains_key(local)) {
            spans.insert(local, span);
            next = sources.get(&local).copied();
        }
    }
    spans
}

/// The text at the span on one line.
fn expression(span: SourceSpan<'_>, sites: &mut Sites<'_>) -> Option<String> {
    let site = sites.site(span)?;
    let text = sites.passage(site).text().trim_end_matches('.');
    let start = text.char_indices().nth_back(SHOWN_CHARACTERS);
    let (cut, shown) = start.map_or(("", text), |(at, _)| ("…", &text[at..]));
    let line = shown.split_whitespace().join(" ").replace(" .", ".");
    (!line.is_empty()).then(|| format!("{cut}{line}"))
}
