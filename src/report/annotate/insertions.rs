//! The copies and destroys of one body that are still to be written.

use ownlog_text::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::schema::{CopyRequired, Place, Point};
use crate::front::body::Layout;
use crate::query::Results;
use crate::query::ownership::{Destroy, Moment, Placements};

/// Here a statement goes by its Mid, except where control enters it.
#[derive(Default)]
pub struct Insertions {
    copies: FxHashSet<Operand>,
    /// The names of the places that die at each moment.
    destroys: FxHashMap<Moment, Vec<String>>,
}

/// One operand of a statement.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Operand {
    pub point: Point,
    pub number: i32,
    pub place: String,
}

impl Insertions {
    pub fn of(results: &mut Results<'_>, layout: &Layout) -> Result<Self> {
        let placements = Placements::of(results)?;
        let name = |place: Place| results.facts().symbols.name(place.0).to_owned();
        // The text has no place between the two points of a statement.
        let start = |point| layout.statement_at(point).map_or(point, |it| it.start);
        let mid = |point| layout.statement_at(point).map_or(point, |it| it.mid);
        let mut insertions = Self::default();
        for CopyRequired {
            point,
            place,
            operand,
        } in placements.copies
        {
            insertions.copies.insert(Operand {
                point: mid(point),
                number: operand,
                place: name(place),
            });
        }
        for Destroy { moment, place, .. } in placements.destroys {
            let moment = match moment {
                Moment::OnEntry(point) => Moment::OnEntry(start(point)),
                Moment::AfterUse(point) => Moment::AfterUse(mid(point)),
                Moment::AfterDef(point) => Moment::AfterDef(mid(point)),
                Moment::OnEdge { from, to } => Moment::OnEdge {
                    from: mid(from),
                    to: start(to),
                },
            };
            let places = insertions.destroys.entry(moment).or_default();
            places.push(name(place));
        }
        Ok(insertions)
    }

    /// Whether `operand` needs a copy, which the caller then writes.
    pub fn take_copy(&mut self, operand: &Operand) -> bool {
        self.copies.remove(operand)
    }

    /// The one statement that destroys all that dies at `moments`, which the caller then writes.
    pub fn take_destroy(&mut self, moments: &[Moment]) -> Option<String> {
        let mut places = Vec::new();
        for moment in moments {
            places.extend(self.destroys.remove(moment).unwrap_or_default());
        }
        if places.is_empty() {
            return None;
        }
        Some(format!("destroy({});", places.join(", ")))
    }

    /// What has not been written, if anything.
    pub fn left_over(&self) -> Option<String> {
        if let Some(Operand { place, .. }) = self.copies.iter().min() {
            return Some(format!(
                "`{place}` needs a copy, but no `consume` stands where it is moved"
            ));
        }
        let place = self.destroys.values().flatten().min()?;
        Some(format!(
            "`{place}` must be destroyed where the text has no place for a `destroy`"
        ))
    }
}
