//! One access is one mistake, however many rules object to it.

use rustc_hash::FxHashSet;

use super::{Fault, Meaning};
use crate::facts::Nesting;

/// Of the faults that object to one statement's access to overlapping places, keeps the one that
/// says most: no copy would cure a broken loan.
pub fn one_for_each_access(mut faults: Vec<Fault>, nesting: &Nesting) -> Vec<Fault> {
    faults.sort_by_key(|fault| match fault.row.meaning {
        Meaning::OverlappingInout(_) => 0,
        Meaning::Loan(..) => 1,
        _ => 2,
    });
    // The accesses that have a fault, and those with all the places around them.
    let mut blamed = FxHashSet::default();
    let mut enclosing = FxHashSet::default();
    faults.retain(|fault| {
        let (Some(point), Some(place)) = (fault.row.point, fault.row.place) else {
            return true;
        };
        if !objects_to_an_access(fault.row.meaning) {
            return true;
        }
        let mut outwards = nesting.outwards(place).map(|outer| (point, outer));
        if enclosing.contains(&(point, place)) || outwards.clone().any(|it| blamed.contains(&it)) {
            return false;
        }
        blamed.insert((point, place));
        enclosing.extend(&mut outwards);
        true
    });
    faults
}

fn objects_to_an_access(meaning: Meaning) -> bool {
    matches!(
        meaning,
        Meaning::MoveOnly(..) | Meaning::Loan(..) | Meaning::OverlappingInout(_)
    )
}
