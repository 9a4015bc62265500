//! The copies and destroys of one body that are still to be written.

use std::collections::BTreeMap;

use ownlog_text::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Nesting;
use crate::facts::schema::{
    CopyRequired, Holder, HolderExpires, Inout, LoanOf, Place, Point, ReleasesLoans,
};
use crate::front::body::Layout;
use crate::query::Results;
use crate::query::ownership::{Moment, Placements};
use crate::query::typed::optional_rows;

/// Here a statement goes by its Mid, except where control enters it.
#[derive(Default)]
pub struct Insertions {
    copies: FxHashSet<Operand>,
    /// What dies at each moment, in order.
    destroys: FxHashMap<Moment, Vec<Dying>>,
    /// The holders of each edge, and those of each statement under its `AfterUse`.
    releases: FxHashMap<Moment, Vec<Released>>,
}

/// One operand of a statement.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Operand {
    pub point: Point,
    pub number: i32,
    pub place: String,
}

/// A place to destroy.
pub struct Dying {
    pub place: String,
    /// The variable that it is, or lies in.
    pub variable: String,
    /// Whether it may have no value, or lie in an absent variant.
    pub is_conditional: bool,
    /// Whether its variable can hold loans.
    pub is_holder: bool,
    /// Whether its variable is borrowed anywhere.
    pub is_lent: bool,
}

/// A holder that is scoped in the new text, and whose loans last until a statement or an edge.
pub struct Released {
    pub variable: String,
    /// Whether it needs an end here in any case, as the old text has none for it.
    pub expires: bool,
    /// An `inout` parameter cannot have an `end`.
    pub is_inout: bool,
}

impl Insertions {
    pub fn of(results: &mut Results<'_>, layout: &Layout) -> Result<Self> {
        let placements = Placements::of(results)?;
        let releases = releases(results, layout)?;
        let facts = results.facts();
        let name = |place: Place| facts.symbols.name(place.0).to_owned();
        let mut insertions = Self {
            releases,
            ..Self::default()
        };
        for CopyRequired {
            point,
            place,
            operand,
        } in placements.copies
        {
            insertions.copies.insert(Operand {
                point: mid(layout, point),
                number: operand,
                place: name(place),
            });
        }

        let nesting = Nesting::of(facts);
        let holders: FxHashSet<Place> = facts.rows().map(|Holder { root }| root).collect();
        let lent = facts.rows().map(|LoanOf { place, .. }| nesting.root(place));
        let lent: FxHashSet<Place> = lent.collect();
        for destroy in placements.destroys {
            let root = nesting.root(destroy.place);
            let moment = in_the_text(layout, destroy.moment);
            insertions.destroys.entry(moment).or_default().push(Dying {
                place: name(destroy.place),
                variable: name(root),
                is_conditional: destroy.needs_flag || destroy.is_in_unknown_variant,
                is_holder: holders.contains(&root),
                is_lent: lent.contains(&root),
            });
        }
        Ok(insertions)
    }

    /// Whether `operand` needs a copy, which the caller then writes.
    pub fn take_copy(&mut self, operand: &Operand) -> bool {
        self.copies.remove(operand)
    }

    /// What dies at `moment`, which the caller then writes.
    pub fn take_destroys(&mut self, moment: Moment) -> Vec<Dying> {
        self.destroys.remove(&moment).unwrap_or_default()
    }

    pub fn take_releases(&mut self, moment: Moment) -> Vec<Released> {
        self.releases.remove(&moment).unwrap_or_default()
    }

    /// The effects other than `destroy` that the new statements may have.
    pub fn effects(&self) -> Vec<&'static str> {
        let mut effects = Vec::new();
        let is_released = !self.releases.is_empty();
        if is_released || self.destroys.values().flatten().any(|it| it.is_conditional) {
            effects.push("destroy_if_held");
        }
        if is_released {
            effects.push("end");
        }
        effects
    }

    /// What has not been written, if anything.
    pub fn left_over(&self) -> Option<String> {
        if let Some(Operand { place, .. }) = self.copies.iter().min() {
            return Some(format!(
                "`{place}` needs a copy, but no `consume` stands where it is moved"
            ));
        }
        let place = self.destroys.values().flatten().map(|it| &it.place).min()?;
        Some(format!(
            "`{place}` must be destroyed where the text has no place for a `destroy`"
        ))
    }
}

fn releases(
    results: &mut Results<'_>,
    layout: &Layout,
) -> Result<FxHashMap<Moment, Vec<Released>>> {
    let mut expiries = BTreeMap::new();
    for ReleasesLoans { holder, point } in optional_rows(results)? {
        expiries.insert((Moment::AfterUse(point), holder), false);
    }
    for HolderExpires { holder, from, to } in optional_rows(results)? {
        let moment = if from == to {
            Moment::AfterUse(from)
        } else {
            Moment::OnEdge { from, to }
        };
        expiries.insert((moment, holder), true);
    }
    let facts = results.facts();
    let inout: FxHashSet<Place> = facts.rows().map(|Inout { place }| place).collect();
    let mut releases: FxHashMap<Moment, Vec<Released>> = FxHashMap::default();
    for ((moment, holder), expires) in expiries {
        let together = releases.entry(in_the_text(layout, moment)).or_default();
        together.push(Released {
            variable: facts.symbols.name(holder.0).to_owned(),
            expires,
            is_inout: inout.contains(&holder),
        });
    }
    Ok(releases)
}

/// The text has no place between the two points of a statement.
fn in_the_text(layout: &Layout, moment: Moment) -> Moment {
    let start = |point| layout.statement_at(point).map_or(point, |it| it.start);
    match moment {
        Moment::OnEntry(point) => Moment::OnEntry(start(point)),
        Moment::AfterUse(point) => Moment::AfterUse(mid(layout, point)),
        Moment::AfterDef(point) => Moment::AfterDef(mid(layout, point)),
        Moment::OnEdge { from, to } => Moment::OnEdge {
            from: mid(layout, from),
            to: start(to),
        },
    }
}

fn mid(layout: &Layout, point: Point) -> Point {
    layout.statement_at(point).map_or(point, |it| it.mid)
}
