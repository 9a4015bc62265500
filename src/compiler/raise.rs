//! From the copies, destroys and modes for a body's facts back to the caller's ids.

use ownlog_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::ids::{Ids, Names};
use super::results::{Condition, Destroy, Moment, Ownership, RequiredCopy};
use crate::facts::schema::CopyRequired;
use crate::front::body::Mode;
use crate::query::Results;
use crate::query::ownership::{self, Placements, inferred_modes};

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
