//! From the results for a body's facts back to the caller's ids.

use ownlog_text::{Error, Result};

use super::ids::Ids;
use super::results::{Destroy, Fault, Moment, Ownership, RequiredCopy};
use crate::diagnose::faults::{ErrorRelations, Meaning};
use crate::facts::schema::CopyRequired;
use crate::query::Results;
use crate::query::ownership::{self, Placements};

pub fn raise(results: &mut Results<'_>, errors: &ErrorRelations, ids: &Ids) -> Result<Ownership> {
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
    }
    for fault in errors.faults(results, |symbol| ids.name(symbol))?.list {
        if let Some(typed) = typed_fault(fault.meaning, ids) {
            ownership.errors.push(typed);
            continue;
        }
        let wording = ownership.add_wording(fault.wording);
        ownership.errors.push(Fault::Other {
            at: fault.point.and_then(|point| ids.statement(point)),
            place: fault.place.and_then(|place| ids.place(place)),
            wording,
        });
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
        Meaning::Loan(row, _) => {
            let borrow = ids.borrows.get(&row.loan)?;
            Some(Fault::AssignedWhileBorrowed {
                at: ids.statement(row.point)?,
                borrow: ids.statement(borrow.point)?,
                reference: ids.place(borrow.reference)?,
            })
        }
        _ => None,
    }
}
