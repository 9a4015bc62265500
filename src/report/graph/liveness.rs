//! Puts live ranges on a picture.

use std::collections::BTreeSet;

use itertools::Itertools;
use ownlog_datalog::data::{Kind, Value};
use ownlog_datalog::language::RelationId;
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::drawing::Drawing;
use super::picture::RangeId;
use super::text::shortened;
use crate::facts::Nesting;
use crate::facts::schema::{DefAt, LiveOnEntry, Place, Point, VarLiveOnEntry, VarUsedAt};
use crate::front::presentation::UsersVariables;
use crate::query::Results;

/// Point-by-point liveness is left out past this many points times places.
const CELLS: usize = 200_000_000;
/// It is read this many rows at a time, as few of them are drawn.
const PIECE_ROWS: usize = 1 << 16;

/// The live ranges of a picture, by what a person calls them.
///
/// The name is all that ties a loan of rustc's to the variable that it borrows.
#[derive(Default)]
pub struct Ranges {
    /// A field is listed under each place that it lies in as well.
    by_name: FxHashMap<String, Vec<RangeId>>,
}

impl Ranges {
    /// The ranges of these values and of their fields.
    pub fn of(&self, results: &Results<'_>, values: &[Value]) -> BTreeSet<RangeId> {
        let mut ranges = BTreeSet::new();
        for &value in values {
            if let Some(named) = self.by_name.get(&*results.display(Kind::Symbol, value)) {
                ranges.extend(named);
            }
        }
        ranges
    }
}

/// Draws where places and variables are live, as far as the rules derive that.
pub fn draw(results: &mut Results<'_>, drawing: &mut Drawing, points: usize) -> Result<Ranges> {
    let facts = results.facts();
    let places = facts.rows().map(|row: DefAt| row.place).unique();
    let variables = facts.rows().map(|row: VarUsedAt| row.variable).unique();
    let relations = [
        (results.find::<LiveOnEntry>(), places.count()),
        (results.find::<VarLiveOnEntry>(), variables.count()),
    ];
    let mut ids = FxHashMap::default();
    for (relation, most_ranges) in relations {
        let Some(relation) = relation else { continue };
        if most_ranges.saturating_mul(points) > CELLS {
            let remark = "the body is too large for live ranges";
            drawing.graph.remarks.push(remark.to_owned());
        } else {
            draw_relation(results, drawing, relation, &mut ids)?;
        }
    }

    let nesting = Nesting::of(results.facts());
    let mut ranges = Ranges::default();
    for (value, range) in ids {
        for outer in nesting.outwards(Place(value)) {
            let name = results.display(Kind::Symbol, outer.0).into_owned();
            ranges.by_name.entry(name).or_default().push(range);
        }
    }
    Ok(ranges)
}

fn draw_relation(
    results: &mut Results<'_>,
    drawing: &mut Drawing,
    relation: RelationId,
    ids: &mut FxHashMap<Value, RangeId>,
) -> Result<()> {
    let count = results.count(relation)?;
    let users = UsersVariables::of(results.facts(), results.map());
    for start in (0..count).step_by(PIECE_ROWS) {
        results.check_time()?;
        let piece = results.piece(relation, start..count.min(start + PIECE_ROWS));
        for (&value, &point) in piece.cells().iter().tuples() {
            let point = Point(point);
            if !drawing.shows(point) || !users.contains(value) {
                continue;
            }
            let range = *ids.entry(value).or_insert_with(|| {
                let name = results.display(Kind::Symbol, value);
                drawing.graph.ranges.push(shortened(&name))
            });
            if let Some(row) = drawing.row(point) {
                row.lights.live.insert(range);
            }
        }
    }
    Ok(())
}
