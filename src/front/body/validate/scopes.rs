//! What must be true of ends and cases.

use ownlog_datalog::data::{Database, InputRow};
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use crate::facts::schema::{CaseAt, DestroyIfHeldAt, EndAt, HasDeinit, IsEnum, Place, Point};
use crate::front::body::effect::Mode;
use crate::front::body::finding::{Finding, RowId};
use crate::front::body::slips::ownership_effects;

pub fn validate(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    ends(facts, places)?;
    written_destroys(facts, places)?;
    refuse_company_of_ends(facts)?;
    cases(facts, places)
}

fn ends(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    let mut orders: FxHashMap<(Place, Point), i32> = FxHashMap::default();
    for (index, EndAt { root, point, order }) in facts.rows().enumerate() {
        let row = RowId::of::<EndAt>(index);
        if places.nesting.parent(root).is_some() {
            return places.refuse(
                row,
                root,
                "is a field, but only a whole variable has a scope",
            );
        }
        if *orders.entry((root, point)).or_insert(order) != order {
            return places.refuse(row, root, "ends twice in one statement");
        }
        require_own_value(places, row, root)?;
    }
    Ok(())
}

fn written_destroys(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    if !facts.has::<DestroyIfHeldAt>() {
        return Ok(());
    }
    let wholes: FxHashSet<Place> = facts.rows().map(|HasDeinit { place }| place).collect();
    for (index, DestroyIfHeldAt { place, .. }) in facts.rows().enumerate() {
        let row = RowId::of::<DestroyIfHeldAt>(index);
        let mut around = places.nesting.outwards(place).skip(1);
        if let Some(whole) = around.find(|outer| wholes.contains(outer)) {
            let whole = places.name(whole);
            let cause = format!("cannot be destroyed by itself: {whole} has a deinit");
            return places.refuse(row, place, &cause);
        }
        // What is left of a variant goes before the parameter gets its next value.
        if places.mode(place) != Some(Mode::Inout) {
            require_own_value(places, row, place)?;
        }
    }
    Ok(())
}

fn require_own_value(places: &Places<'_>, row: RowId, place: Place) -> Result<(), Finding> {
    if places.reference(place).is_some() {
        return places.refuse(
            row,
            place,
            "cannot end: it is a reference, which is not owned",
        );
    }
    match places.mode(place) {
        Some(mode @ (Mode::Borrowed | Mode::Inout)) => {
            let cause = format!(
                "cannot end: the caller keeps a parameter that is `{}`",
                mode.name()
            );
            places.refuse(row, place, &cause)
        }
        Some(Mode::Owned) | None => Ok(()),
    }
}

fn refuse_company_of_ends(facts: &Database) -> Result<(), Finding> {
    let mut ends = FxHashMap::default();
    for EndAt { point, .. } in facts.rows() {
        ends.insert(point, EndAt::TABLE);
    }
    for DestroyIfHeldAt { point, .. } in facts.rows() {
        ends.insert(point, DestroyIfHeldAt::TABLE);
    }
    if ends.is_empty() {
        return Ok(());
    }
    for effect in ownership_effects(facts) {
        if let Some(&table) = ends.get(&effect.point)
            && table != effect.row.table
        {
            let cause = format!(
                "this point has a row of `{}`, so it can have no other effect",
                facts.schema[table].name
            );
            return Err(Finding::new(effect.row, cause).help("give each a point of its own"));
        }
    }
    Ok(())
}

fn cases(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    let enums: FxHashSet<Place> = facts.rows().map(|IsEnum { place }| place).collect();
    let mut chosen: FxHashMap<(Place, Point), Place> = FxHashMap::default();
    for (index, CaseAt { variant, point }) in facts.rows().enumerate() {
        let row = RowId::of::<CaseAt>(index);
        let Some(parent) = places.nesting.parent(variant) else {
            return places.refuse(row, variant, "is no variant: it is not a field of an enum");
        };
        if !enums.contains(&parent) {
            let parent = places.name(parent);
            let cause = format!("is no variant: {parent} is not declared as an enum");
            return places.refuse(row, variant, &cause);
        }
        let first = *chosen.entry((parent, point)).or_insert(variant);
        if first != variant {
            let first = places.name(first);
            let cause = format!("and {first} are variants of one enum, so they cannot both hold");
            return places.refuse(row, variant, &cause);
        }
    }
    Ok(())
}
