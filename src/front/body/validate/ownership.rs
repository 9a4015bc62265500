//! What must be true of parameters, definitions and loans.

use ownlog_datalog::data::Database;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Nesting;
use crate::facts::schema::{
    CfgEdge, ConsumeAt, CopyAt, DefAt, DestroyAt, Entry, Inout, Loan, LoanIssuedAt, LoanOf, Owned,
    Place, Point, UseAt,
};
use crate::front::body::declarations::{
    Declaration, Mentions, declarations, declarations_in, listed_names,
};
use crate::front::body::effect::Property;
use crate::front::body::finding::{Finding, RowId};

type Parameters = FxHashMap<Place, Property>;

pub fn validate(
    facts: &Database,
    nesting: &Nesting,
    name: &dyn Fn(Place) -> String,
) -> Result<(), Finding> {
    // Polonius' relations by themselves need no entry, and keep no place alive.
    if has_ownership(facts) {
        require_entry(facts)?;
        refuse_swapped_loans(facts)?;
    }
    refuse_lists(facts)?;
    let parameters = parameters(facts, nesting, name)?;
    refuse_borrowed_definitions(facts, nesting, &parameters, name)?;
    refuse_overlapping_definitions(facts, nesting, name)
}

fn has_ownership(facts: &Database) -> bool {
    facts.has::<DefAt>()
        || facts.has::<UseAt>()
        || facts.has::<ConsumeAt>()
        || facts.has::<CopyAt>()
        || facts.has::<DestroyAt>()
        || facts.has::<Owned>()
        || facts.has::<Inout>()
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

/// The kind of each parameter. It must be a whole variable, and of one kind.
fn parameters(
    facts: &Database,
    nesting: &Nesting,
    name: &dyn Fn(Place) -> String,
) -> Result<Parameters, Finding> {
    let mut parameters = Parameters::default();
    for kind in Property::PARAMETERS {
        for Declaration { row, place } in declarations_in(facts, kind.table()) {
            let cause = if nesting.parent(place).is_some() {
                "is a field, but a parameter must be a whole variable"
            } else if *parameters.entry(place).or_insert(kind) != kind {
                "is two kinds of parameter: it can be only one of `owned`, `borrowed` and `inout`"
            } else {
                continue;
            };
            return Err(Finding::new(row, format!("{} {cause}", name(place))));
        }
    }
    Ok(parameters)
}

fn refuse_borrowed_definitions(
    facts: &Database,
    nesting: &Nesting,
    parameters: &Parameters,
    name: &dyn Fn(Place) -> String,
) -> Result<(), Finding> {
    let is_borrowed = |place| parameters.get(&place) == Some(&Property::Borrowed);
    for (index, DefAt { place, .. }) in facts.rows().enumerate() {
        if nesting.outwards(place).any(is_borrowed) {
            let cause = format!(
                "{} cannot be defined: it is, or lies in, a `borrowed` parameter",
                name(place)
            );
            return Err(Finding::new(RowId::of::<DefAt>(index), cause));
        }
    }
    Ok(())
}

fn refuse_overlapping_definitions(
    facts: &Database,
    nesting: &Nesting,
    name: &dyn Fn(Place) -> String,
) -> Result<(), Finding> {
    // Most bodies define no field, and need no set.
    let mut definitions: Option<FxHashSet<DefAt>> = None;
    for (index, DefAt { place, point }) in facts.rows().enumerate() {
        for outer in nesting.outwards(place).skip(1) {
            let definitions = definitions.get_or_insert_with(|| facts.rows().collect());
            if definitions.contains(&DefAt {
                place: outer,
                point,
            }) {
                let cause = format!(
                    "{} overlaps {}, which is defined at the same point",
                    name(place),
                    name(outer)
                );
                return Err(Finding::new(RowId::of::<DefAt>(index), cause));
            }
        }
    }
    Ok(())
}
