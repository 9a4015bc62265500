//! From the errors in a body's facts back to the caller's ids.

use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::body::Statement;
use super::fault::{Definition, Fault, Mistake};
use super::ids::{Ids, Names, linking_name};
use super::module::Module;
use super::results::Ownership;
use crate::diagnose::faults::{self, ErrorRelations, Faults, LoanKind, Meaning, Violation};
use crate::facts::schema::{Errors, Point};
use crate::query::Results;

/// The steps of a path that a message names before it cuts the path short.
const NAMED_STEPS: usize = 7;

/// Adds the errors and the mistakes of a body.
pub fn add_faults(
    ownership: &mut Ownership,
    results: &mut Results<'_>,
    relations: &ErrorRelations,
    names: Names<'_>,
) -> Result<()> {
    let faults = relations.faults(results, |symbol| names.of(symbol))?;
    if faults.rows.is_empty() {
        return Ok(());
    }
    ownership.title = match names.caller {
        Some(caller) => caller.module.title(caller.function),
        None => "<body>".to_owned(),
    };
    add_found(ownership, faults, results, names.ids)
}

/// The errors and the mistakes that belong to no one body, and so have no statement or place.
pub fn faults_of_module(
    results: &mut Results<'_>,
    relations: &ErrorRelations,
    module: &Module,
) -> Result<Ownership> {
    let symbols = &results.facts().symbols;
    let mut names = FxHashMap::default();
    for (&function, name) in &module.names {
        let symbol = symbols.find(linking_name(function).as_bytes());
        names.extend(symbol.map(|symbol| (symbol, name)));
    }
    let faults = relations.faults(results, |symbol| names.get(&symbol).map(|&it| it.clone()))?;
    let mut ownership = Ownership::default();
    if !faults.rows.is_empty() {
        "<module>".clone_into(&mut ownership.title);
        add_found(&mut ownership, faults, results, &Ids::default())?;
    }
    Ok(ownership)
}

fn add_found(
    ownership: &mut Ownership,
    mut faults: Faults,
    results: &Results<'_>,
    ids: &Ids,
) -> Result<()> {
    for row in std::mem::take(&mut faults.rows) {
        let fault = fault(row, ids, ownership);
        ownership.errors.push(fault);
    }
    let mut work = results.start_work();
    for found in std::mem::take(&mut faults.list) {
        let path = faults.path(results, &found);
        work.hold(path.len() * size_of::<Statement>())?;
        let fault = ownership.errors[found.index];
        let mistake = mistake(found, fault, &path, results, ids);
        ownership.mistakes.push(mistake);
    }
    Ok(())
}

fn fault(row: Violation, ids: &Ids, ownership: &mut Ownership) -> Fault {
    typed_fault(row.meaning, ids).unwrap_or_else(|| Fault::Other {
        at: row.point.and_then(|point| ids.statement(point)),
        place: row.place.and_then(|place| ids.place(place)),
        wording: ownership.add_wording(row.wording),
    })
}

/// None for a row that only the rules understand, or that names what the body does not have.
fn typed_fault(meaning: Meaning, ids: &Ids) -> Option<Fault> {
    match meaning {
        Meaning::MoveOnly(row, kind) => Some(Fault::MoveOnly {
            at: ids.statement(row.point)?,
            place: ids.place(row.place)?,
            kind,
        }),
        Meaning::NoValue(row) => Some(Fault::NoValue {
            at: ids.statement(row.point)?,
            leaf: ids.place(row.leaf)?,
        }),
        Meaning::Loan(row, kind) => loan_fault(row, kind, ids),
        Meaning::UnknownVariant(row) => Some(Fault::UnknownVariant {
            at: ids.statement(row.point)?,
            place: ids.place(row.place)?,
        }),
        Meaning::OverlappingInout(row) => Some(Fault::OverlappingInout {
            at: ids.statement(row.point)?,
            place: ids.place(row.place)?,
        }),
        Meaning::Other => None,
    }
}

#[rustfmt::skip]
fn loan_fault(row: Errors, kind: LoanKind, ids: &Ids) -> Option<Fault> {
    let issue = ids.borrows.get(&row.loan)?;
    let at = ids.statement(row.point)?;
    let borrow = ids.statement(issue.point)?;
    let reference = ids.place(issue.reference)?;
    Some(match kind {
        LoanKind::Assigned => Fault::AssignedWhileBorrowed { at, borrow, reference },
        LoanKind::ExclusiveConflict => Fault::ExclusiveConflict { at, borrow, reference },
        LoanKind::EndedWhileBorrowed => Fault::EndedWhileBorrowed { at, borrow, reference },
        LoanKind::Escapes => Fault::LoanEscapes { at, borrow, reference },
        LoanKind::NoDestroyOrder => Fault::NoDestroyOrder { at, borrow, reference },
    })
}

fn mistake(
    found: faults::Fault,
    fault: Fault,
    path: &[Point],
    results: &Results<'_>,
    ids: &Ids,
) -> Mistake {
    let mut diagnostic = found.diagnostic;
    // The points have no names of their own.
    for label in &mut diagnostic.labels {
        if let Some(statement) = label.at.and_then(|point| ids.statement(point)) {
            label.point = Some(statement.to_string());
        }
    }
    diagnostic.path = outline(path, results, ids);
    Mistake {
        fault,
        place: found.row.place.and_then(|place| ids.place(place)),
        definition: found.definition.map(|definition| match definition {
            faults::Definition::At(point) => ids
                .statement(point)
                .map_or(Definition::Parameter, Definition::At),
            faults::Definition::Parameter => Definition::Parameter,
        }),
        later_use: found.later_use.and_then(|point| ids.statement(point)),
        path: steps(path, ids),
        diagnostic,
    }
}

/// A turn may be in the same statement as an end. Around a loop, both ends are one statement.
fn steps(path: &[Point], ids: &Ids) -> Vec<Statement> {
    let mut steps: Vec<Statement> = path.iter().filter_map(|&it| ids.statement(it)).collect();
    steps.dedup();
    if let [only] = steps[..] {
        steps.push(only);
    }
    steps
}

/// A path in a few words, if it has any turn: by its lines if its ends have a source.
fn outline(path: &[Point], results: &Results<'_>, ids: &Ids) -> Vec<String> {
    let [first, _, .., last] = *path else {
        return Vec::new();
    };
    let map = results.map();
    let has_source = map.point(first).is_some() && map.point(last).is_some();
    let word = |&point: &Point| {
        if has_source {
            Some(format!("line {}", map.point(point)?.line()))
        } else {
            Some(ids.statement(point)?.to_string())
        }
    };
    let mut words: Vec<String> = path.iter().take(NAMED_STEPS).filter_map(word).collect();
    if path.len() > NAMED_STEPS + 1 {
        words.push("…".to_owned());
    }
    words.extend(word(&last));
    words.dedup();
    if words.len() == 1 {
        words.clear();
    }
    words
}
