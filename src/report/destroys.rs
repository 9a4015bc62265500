//! The destroys of a body as one list, for a tool that is to insert them.

use ownlog_text::Result;

use crate::query::Results;
use crate::query::ownership::{self, Moment, Placements};

/// A destroy, by the names that the facts have.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ListedDestroy {
    /// `after_use`, `after_def`, `on_edge` or `on_entry`.
    pub moment: &'static str,
    /// The point that the edge leaves, if it is on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The point of its statement, or the one that is entered.
    pub point: String,
    /// What is destroyed.
    pub place: String,
    /// Whether the place has a value on some paths only.
    pub needs_flag: bool,
    /// Whether it applies only if the variants around the place hold.
    pub in_unknown_variant: bool,
}

/// Those of one moment are adjacent, in the order in which they must run. There are none if the
/// rules place no destroys as the default rules do.
pub fn list_destroys(results: &mut Results<'_>) -> Result<Vec<ListedDestroy>> {
    if Placements::require(results.program()).is_err() {
        return Ok(Vec::new());
    }
    let mut work = results.start_work();
    let mut list = Vec::new();
    for destroy in ownership::destroys(results)? {
        let (moment, from, point) = match destroy.moment {
            Moment::AfterUse(point) => ("after_use", None, point),
            Moment::AfterDef(point) => ("after_def", None, point),
            Moment::OnEdge { from, to } => ("on_edge", Some(from), to),
            Moment::OnEntry(point) => ("on_entry", None, point),
        };
        let point = results.name_of(point);
        let place = results.facts().symbols.name(destroy.place.0);
        work.hold(size_of::<ListedDestroy>() + 2 * point.len() + place.len())?;
        list.push(ListedDestroy {
            moment,
            from: from.map(|from| results.name_of(from).to_owned()),
            point: point.to_owned(),
            place: place.to_owned(),
            needs_flag: destroy.needs_flag,
            in_unknown_variant: destroy.is_in_unknown_variant,
        });
    }
    Ok(list)
}
