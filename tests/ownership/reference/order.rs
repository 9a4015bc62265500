//! The order in which the values of one moment die.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::body::Body;
use super::loans::{Loans, holders_at};
use crate::module::Signatures;
use crate::program::{Effect, Header, Place, Program};
use crate::rows::{Moment, Rows, destroyed_at};

/// For each block, the places that `rows` destroy at its statements, first to last.
pub fn destroys_in_order(
    program: &Program,
    signatures: &Signatures,
    rows: &Rows,
) -> BTreeMap<String, Vec<Place>> {
    let body = Body::new(program, signatures);
    let loans = Loans::new(&body);
    let mut blocks = BTreeMap::<String, Vec<Place>>::new();
    for (at, node) in body.nodes.iter().enumerate() {
        let block = node.name.split('[').next().unwrap_or_default();
        let destroyed = blocks.entry(block.to_owned()).or_default();
        if node.destroys {
            destroyed.extend(node.operands().cloned());
        }
        let mid = node.mid();
        for moment in [Moment::AfterUse(&mid), Moment::AfterDef(&mid)] {
            let borrows = |holder: &str, variable: &str| {
                let mut of_variable = loans.all.iter().filter(|l| l.place.root() == variable);
                of_variable.any(|loan| {
                    let had = matches!(moment, Moment::AfterUse(_))
                        && loan.borne_before.contains(&(at, holder));
                    let is_old = matches!(moment, Moment::AfterUse(_)) && node.resets(holder);
                    had || (!is_old
                        && holders_at(&loan.borne_after, at).any(|other| other == holder))
                })
            };
            let places = destroyed_at(rows, moment).into_iter().map(|row| row.place);
            destroyed.extend(sorted(program, &node.ends, places.collect(), borrows));
        }
    }
    blocks
}

fn sorted(
    program: &Program,
    ends: &[&Place],
    mut left: Vec<Place>,
    borrows: impl Fn(&str, &str) -> bool,
) -> Vec<Place> {
    let mut defined: Vec<&Place> = program.declared(Header::Params).collect();
    for effect in program.effects() {
        if let Effect::Def(places) = effect {
            defined.extend(places);
        }
    }
    let end = |place: &Place| ends.iter().position(|ended| ended.contains(place));
    let first_mention = |outer: Place| program.named_places().position(|p| outer.contains(p));
    left.sort_by_cached_key(|place| {
        let first_definition = defined
            .iter()
            .position(|other| other.root() == place.root());
        let fields = Vec::from_iter(place.prefixes().map(first_mention));
        (
            end(place).unwrap_or(usize::MAX),
            Reverse(first_definition),
            fields,
        )
    });
    let mut sorted = Vec::new();
    while !left.is_empty() {
        let waits_for = |place: &Place, other: &Place| {
            let is_written_first = end(other).zip(end(place)).is_some_and(|(a, b)| a < b);
            is_written_first
                || (other.root() != place.root() && borrows(other.root(), place.root()))
        };
        let is_free = |place: &Place| !left.iter().any(|other| waits_for(place, other));
        let next = left.iter().position(is_free).unwrap_or_default();
        sorted.push(left.remove(next));
    }
    sorted
}
