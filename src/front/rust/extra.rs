//! The facts that only the MIR has. `rules/schema.dl` says what each means.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mir::{Mir, Statement};
use super::paths::MovePaths;
use super::place::{Access, Mention, Place};
use crate::facts::{Database, Value};

pub struct Points<'m, 't> {
    /// The Start and the Mid of each statement of each block.
    pub blocks: Vec<Vec<[Value; 2]>>,
    pub by_mid: FxHashMap<Value, &'m Statement<'t>>,
}

/// There are none unless the statements and the points of the facts correspond.
pub fn points<'m, 't>(mir: &'m Mir<'t>, facts: &Database) -> Option<Points<'m, 't>> {
    let (mut points, mut name) = (
        Points {
            blocks: Vec::new(),
            by_mid: FxHashMap::default(),
        },
        String::new(),
    );
    for (number, block) in mir.blocks.iter().enumerate() {
        let pairs = points.blocks.push_mut(Vec::new());
        for (index, statement) in block.iter().enumerate() {
            let [start, mid] = ["Start", "Mid"].map(|half| {
                name.clear();
                let _ = write!(name, "{half}(bb{number}[{index}])");
                facts.symbols.find(name.as_bytes())
            });
            pairs.push([start?, mid?]);
            points.by_mid.insert(mid?, statement);
        }
    }
    let largest = facts
        .table(facts.schema.find("cfg_edge").unwrap())
        .cells()
        .iter()
        .max()?;
    (*largest as usize + 1 == 2 * points.by_mid.len()).then_some(points)
}

/// The borrowed place of the loan that a statement issues.
pub fn borrowed<'m, 't>(statement: &'m Statement<'t>) -> Option<&'m Mention<'t>> {
    statement
        .mentions
        .iter()
        .find(|mention| matches!(mention.access, Access::SharedBorrow | Access::MutableBorrow))
}

pub fn add_facts(
    mir: &Mir<'_>,
    points: &Points<'_, '_>,
    paths: &MovePaths<'_>,
    facts: &mut Database,
) {
    let table = |name: &str| facts.table(facts.schema.find(name).unwrap()).rows();
    let mut rows: Vec<(&str, Vec<Value>)> = vec![("has_mir", Vec::new())];

    for row in table("path_accessed_at_base") {
        let (Some(statement), local, depth) = (
            points.by_mid.get(&row[1]),
            paths.local(row[0]),
            paths.depth(row[0]),
        ) else {
            continue;
        };
        let may_be_meant = |mention: &&Mention<'_>| match paths.places.get(&row[0]) {
            Some(place) => mention.place.lies_in(place),
            None => Some(mention.place.local) == local && mention.place.depth() >= depth,
        };
        let reads = statement
            .mentions
            .iter()
            .filter(|mention| mention.access != Access::Write)
            .filter(may_be_meant)
            .collect_vec();
        if statement.text.starts_with("PlaceMention(") {
            rows.push(("path_only_mentioned_at", row.to_vec()));
        } else if !reads.is_empty() && reads.iter().all(|mention| mention.place.depth() > depth) {
            rows.push(("path_partly_accessed_at", row.to_vec()));
            // A run of an array's elements has no path of its own, yet it covers those of the elements.
            let runs = reads
                .iter()
                .filter(|mention| mention.place.depth() == depth + 1);
            let elements = runs
                .filter_map(|mention| mention.place.elements())
                .flat_map(|run| paths.elements(row[0], run));
            rows.extend(elements.map(|element| ("path_sliced_at", vec![element, row[1]])));
        }
    }

    let named: FxHashSet<&str> = mir
        .variables
        .iter()
        .filter(|variable| variable.place.depth() == 0)
        .map(|variable| variable.place.local)
        .collect();
    let mut by_start = FxHashMap::default();
    for (statement, &[start, mid]) in mir
        .blocks
        .iter()
        .flatten()
        .zip(points.blocks.iter().flatten())
    {
        for Mention { place, access } in &statement.mentions {
            let needed = match access {
                Access::Write => place.depth(),
                Access::RawMutableBorrow => place.depth() + 1,
                _ => 0,
            };
            rows.extend(
                (0..needed)
                    .filter_map(|depth| paths.by_place.get(&place.prefix(depth)))
                    .map(|&path| ("path_written_into_at", vec![path, mid])),
            );
        }
        if let [
            Mention {
                place: temporary,
                access: Access::Write,
            },
            Mention {
                access: Access::MutableBorrow,
                ..
            },
        ] = statement.mentions.as_slice()
            && temporary.depth() == 0
            && !named.contains(temporary.local)
        {
            rows.extend(
                facts
                    .symbols
                    .find(temporary.local.as_bytes())
                    .map(|variable| ("temporary_borrow_at", vec![variable, start])),
            );
        }
        if statement.text.contains(" = yield(") && statement.text.contains("-> [resume: bb") {
            rows.extend(
                statement
                    .next_block()
                    .and_then(|block| points.blocks.get(block)?.first())
                    .map(|&[resume, _]| ("resume_point", vec![resume])),
            );
        }
        by_start.insert(start, statement);
    }

    let loans: FxHashMap<Value, &Mention<'_>> = table("loan_issued_at")
        .filter_map(|row| Some((row[1], borrowed(points.by_mid.get(&row[2])?)?)))
        .collect();
    rows.extend(
        loans
            .iter()
            .filter(|(_, mention)| mention.access == Access::SharedBorrow)
            .map(|(&loan, _)| ("shared_loan", vec![loan]))
            .sorted(),
    );
    let actions = table("loan_invalidated_at")
        .filter_map(|row| {
            Some((
                row[0],
                row[1],
                action(mir, by_start.get(&row[0])?, &loans.get(&row[1])?.place),
            ))
        })
        .collect_vec();
    let origin = |name: &str| facts.symbols.find(name.as_bytes());
    rows.extend(mir.requirements.iter().filter_map(|(longer, shorter)| {
        Some((
            "required_of_parent",
            vec![origin(longer)?, origin(shorter)?],
        ))
    }));

    rows.extend(actions.into_iter().map(|(point, loan, action)| {
        ("action_at", vec![point, loan, facts.symbols.intern(action)])
    }));
    rows.iter()
        .for_each(|(relation, row)| facts.push(facts.schema.find(relation).unwrap(), row));
}

/// What a statement does to a borrowed place, in words that follow the place and "is".
fn action(mir: &Mir<'_>, statement: &Statement<'_>, borrowed: &Place<'_>) -> &'static str {
    // An assignment first drops the old value.
    let is_replaced = |dropped: &Place<'_>| {
        let next = statement
            .next_block()
            .and_then(|block| mir.blocks.get(block)?.first()?.mentions.first());
        next.is_some_and(|next| next.access == Access::Write && next.place == *dropped)
    };
    let overlapping = statement
        .mentions
        .iter()
        .rfind(|mention| mention.place.lies_in(borrowed) || borrowed.lies_in(&mention.place));
    match overlapping.map(|mention| mention.access) {
        Some(Access::Write) => "assigned to",
        Some(Access::Move) => "moved",
        Some(Access::Storage) if overlapping.is_some_and(|mention| is_replaced(&mention.place)) => {
            "assigned to"
        }
        Some(Access::Storage) => "dropped",
        Some(Access::SharedBorrow) => "borrowed as shared",
        Some(Access::MutableBorrow | Access::RawMutableBorrow) => "borrowed as mutable",
        Some(Access::Read) => "used",
        None if statement.mentions.is_empty() => "dropped",
        // The call that activates a two-phase borrow.
        None => "borrowed as mutable",
    }
}
