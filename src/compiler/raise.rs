//! From the results for a body's facts back to the caller's ids.

use ownlog_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::body::Statement;
use super::fault::{Definition, Fault, Mistake};
use super::ids::{Ids, Names};
use super::results::{Condition, Destroy, Moment, Ownership, RequiredCopy};
use crate::diagnose::faults::{self, ErrorRelations, LoanKind, Meaning, Violation};
use crate::facts::schema::{CopyRequired, Errors, Point};
use crate::front::body::Mode;
use crate::query::Results;
use crate::query::ownership::{self, Placements, inferred_modes};

/// The steps of a path that a message names before it cuts the path short.
const NAMED_STEPS: usize = 7;

/// The copies and the destroys.
pub fn placements(results: &mut Results<'_>, ids: &Ids) -> Result<Ownership> {
    let foreign = |what: &str| {
        Error::new(format!(
            "the rules ask for a {what} of a place, or at a point, that the body does not have"
        ))
    };
    let mut ownership = Ownership::default();
    let Placements { copies, destroys } = Placements::of(results)?;
    ownership.copies.reserve_exact(copies.len());
    ownership.destroys.reserve_exact(destroys.len());
    for row in copies {
        let copy = copy(row, ids).ok_or_else(|| foreign("copy"))?;
        ownership.copies.push(copy);
    }
    for row in destroys {
        let destroy = destroy(row, ids).ok_or_else(|| foreign("destroy"))?;
        ownership.destroys.push(destroy);
        let condition = Condition {
            if_held: row.needs_flag,
            if_variant_holds: row.is_in_unknown_variant,
        };
        if condition != Condition::ALWAYS {
            ownership.conditions.insert(destroy, condition);
        }
    }
    Ok(ownership)
}

fn copy(row: CopyRequired, ids: &Ids) -> Option<RequiredCopy> {
    Some(RequiredCopy {
        at: ids.statement(row.point)?,
        place: ids.place(row.place)?,
        operand: row.operand.try_into().ok()?,
    })
}

fn destroy(row: ownership::Destroy, ids: &Ids) -> Option<Destroy> {
    let moment = match row.moment {
        ownership::Moment::OnEntry(_) => Moment::OnEntry,
        ownership::Moment::AfterUse(point) => Moment::AfterUse(ids.statement(point)?),
        ownership::Moment::AfterDef(point) => Moment::AfterDef(ids.statement(point)?),
        ownership::Moment::OnEdge { from, to } => Moment::OnEdge {
            from: ids.statement(from)?.block,
            to: ids.statement(to)?.block,
        },
    };
    let place = ids.place(row.place)?;
    Some(Destroy { moment, place })
}

/// The mode of each parameter.
pub fn modes(results: &mut Results<'_>, names: Names<'_>) -> Result<Vec<Mode>> {
    let written = names.body.written_modes();
    let mut inferred = FxHashMap::default();
    if written.contains(&None) {
        for row in inferred_modes(results)? {
            inferred.extend(
                names
                    .ids
                    .place(row.parameter)
                    .map(|place| (place, row.mode)),
            );
        }
    }
    let mut modes = Vec::with_capacity(written.len());
    for (place, written) in names.body.parameters.iter().zip(written) {
        let missing = || Error::new(format!("the rules infer no mode for {place:?}"));
        let mode = written.or_else(|| inferred.get(place).copied());
        modes.push(mode.ok_or_else(missing)?);
    }
    Ok(modes)
}

/// Adds the errors and the mistakes.
pub fn add_faults(
    ownership: &mut Ownership,
    results: &mut Results<'_>,
    relations: &ErrorRelations,
    names: Names<'_>,
) -> Result<()> {
    let mut faults = relations.faults(results, |symbol| names.of(symbol))?;
    if faults.rows.is_empty() {
        return Ok(());
    }
    let ids = names.ids;
    ownership.title = match names.caller {
        Some(caller) => caller.module.title(caller.function),
        None => "<body>".to_owned(),
    };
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
