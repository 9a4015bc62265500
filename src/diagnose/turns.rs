//! When each listed destroy runs, so that those of one statement or edge are listed in that order.

use ownlog_datalog::data::Value;
use ownlog_datalog::language::RelationId;
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use crate::facts::schema::{
    DestroyAfterDef, DestroyAfterUse, DestroyIfHeld, DestroyOnEdge, Place, Point,
};
use crate::query::Results;
use crate::query::ownership::{self, Moment, Placements};
use crate::query::typed::optional_relation_of;

/// The position of each row of a destroy among all the destroys of its body.
#[derive(Default)]
pub struct Turns(FxHashMap<Row, usize>);

#[derive(PartialEq, Eq, Hash)]
struct Row {
    relation: RelationId,
    /// The source of an edge, unless that is the edge into the entry.
    from: Option<Point>,
    point: Point,
    place: Place,
}

impl Turns {
    /// There are none if the rules place no destroys as the default rules do.
    pub fn of(results: &mut Results<'_>) -> Result<Self> {
        if Placements::require(results.program()).is_err() {
            return Ok(Self::default());
        }
        let if_held = optional_relation_of::<DestroyIfHeld>(results.program());
        let after_use = results.find::<DestroyAfterUse>();
        let after_def = results.find::<DestroyAfterDef>();
        let on_edge = results.find::<DestroyOnEdge>();
        let mut turns = FxHashMap::default();
        for (turn, destroy) in ownership::destroys(results)?.into_iter().enumerate() {
            let (certain, from, point) = match destroy.moment {
                Moment::AfterUse(point) => (after_use, None, point),
                Moment::AfterDef(point) => (after_def, None, point),
                Moment::OnEdge { from, to } => (on_edge, Some(from), to),
                Moment::OnEntry(to) => (on_edge, None, to),
            };
            let relation = if destroy.needs_flag { if_held } else { certain };
            if let Some(relation) = relation {
                let row = Row {
                    relation,
                    from,
                    point,
                    place: destroy.place,
                };
                turns.insert(row, turn);
            }
        }
        Ok(Self(turns))
    }

    /// None for a row that is no destroy.
    pub fn of_row(&self, relation: RelationId, values: &[Value]) -> Option<usize> {
        let (from, point, place) = match *values {
            [point, place] => (None, point, place),
            [from, to, place] => (Some(Point(from)), to, place),
            _ => return None,
        };
        let row = Row {
            relation,
            from,
            point: Point(point),
            place: Place(place),
        };
        let turn = self.0.get(&row);
        turn.or_else(|| self.0.get(&Row { from: None, ..row }))
            .copied()
    }
}
