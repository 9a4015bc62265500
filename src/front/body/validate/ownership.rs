//! What must be true of parameters, definitions and loans.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashSet;

use super::places::Places;
use crate::facts::schema::{
    CfgEdge, DefAt, Entry, ExclusiveLoan, Holder, Inout, Loan, LoanIssuedAt, LoanOf, Owned,
    ParameterIndex, Point,
};
use crate::front::body::declarations::{Declaration, Mentions, declarations, listed_names};
use crate::front::body::effect::Mode;
use crate::front::body::finding::{Finding, RowId};
use crate::front::body::slips::ownership_effects;

pub fn validate(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    // Polonius' relations by themselves need no entry, and keep no place alive.
    if has_ownership(facts) {
        require_entry(facts)?;
        refuse_swapped_loans(facts)?;
    }
    refuse_lists(facts)?;
    refuse_borrowed_definitions(facts, places)?;
    refuse_overlapping_definitions(facts, places)?;
    refuse_read_only_loans(facts, places)?;
    refuse_fields_as_holders(facts, places)
}

fn has_ownership(facts: &Database) -> bool {
    ownership_effects(facts).next().is_some()
        || facts.has::<Owned>()
        || facts.has::<Inout>()
        || facts.has::<ParameterIndex>()
}

fn require_entry(facts: &Database) -> Result<(), Finding> {
    if facts.has::<Entry>() {
        return Ok(());
    }
    let entered: FxHashSet<Point> = facts.rows().map(|CfgEdge { to, .. }| to).collect();
    let leaves_an_entry = |edge: CfgEdge| !entered.contains(&edge.from);
    if facts.rows().any(leaves_an_entry) {
        return Ok(());
    }
    Err(Finding::new(
        RowId::of::<CfgEdge>(0),
        "every point has a predecessor, so none is the entry: name it in `entry.facts`",
    ))
}

fn refuse_swapped_loans(facts: &Database) -> Result<(), Finding> {
    if !facts.has::<LoanOf>() {
        return Ok(());
    }
    let issued: FxHashSet<Loan> = facts.rows().map(|row: LoanIssuedAt| row.loan).collect();
    for (index, LoanOf { loan, place }) in facts.rows().enumerate() {
        if issued.contains(&Loan(place.0)) && !issued.contains(&loan) {
            let cause = format!(
                "`{}` is a loan, not a place: are the columns swapped?",
                facts.symbols.name(place.0)
            );
            return Err(Finding::new(RowId::of::<LoanOf>(index), cause));
        }
    }
    Ok(())
}

/// A declaration of `a,b`, in a body that has `a` and `b` and no `a,b`, would hold for neither.
fn refuse_lists(facts: &Database) -> Result<(), Finding> {
    const SEPARATORS: [char; 2] = [',', ';'];
    let mut mentions = None;
    for Declaration { row, place } in declarations(facts) {
        let text = facts.symbols.name(place.0);
        if !text.contains(SEPARATORS) {
            continue;
        }
        let mentions = mentions.get_or_insert_with(|| Mentions::of(facts));
        let names = listed_names(text, &SEPARATORS);
        let is_list = names.len() > 1 && names.iter().all(|name| mentions.overlaps_name(name));
        if is_list && !mentions.overlaps(place) {
            let cause = format!("`{text}` is {} places in one row", names.len());
            return Err(Finding::new(row, cause).help("put each place on a line of its own"));
        }
    }
    Ok(())
}

fn refuse_borrowed_definitions(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    for (index, DefAt { place, .. }) in facts.rows().enumerate() {
        if places.mode(place) == Some(Mode::Borrowed) {
            let cause = "cannot be defined: it is, or lies in, a `borrowed` parameter";
            return places.refuse(RowId::of::<DefAt>(index), place, cause);
        }
    }
    Ok(())
}

fn refuse_overlapping_definitions(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    // Most bodies define no field, and need no set.
    let mut definitions: Option<FxHashSet<DefAt>> = None;
    for (index, DefAt { place, point }) in facts.rows().enumerate() {
        for outer in places.nesting.outwards(place).skip(1) {
            let definitions = definitions.get_or_insert_with(|| facts.rows().collect());
            if definitions.contains(&DefAt {
                place: outer,
                point,
            }) {
                let outer = places.name(outer);
                let cause = format!("overlaps {outer}, which is defined at the same point");
                return places.refuse(RowId::of::<DefAt>(index), place, &cause);
            }
        }
    }
    Ok(())
}

fn refuse_read_only_loans(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    let exclusive: FxHashSet<Loan> = facts.rows().map(|ExclusiveLoan { loan }| loan).collect();
    for (index, LoanOf { loan, place }) in facts.rows().enumerate() {
        if exclusive.contains(&loan)
            && let Some(obstacle) = places.why_read_only(place)
        {
            let cause = format!("cannot be borrowed exclusively: {obstacle}");
            return places.refuse(RowId::of::<LoanOf>(index), place, &cause);
        }
    }
    Ok(())
}

/// Without loans nothing needs `holder`, and a user's rules may have their own use for the name.
fn refuse_fields_as_holders(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    for (index, Holder { root }) in facts.rows().enumerate() {
        if facts.has::<LoanOf>() && places.nesting.parent(root).is_some() {
            let cause = "is a field, but a holder must be a whole variable";
            return places.refuse(RowId::of::<Holder>(index), root, cause);
        }
    }
    Ok(())
}
