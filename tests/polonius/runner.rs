//! Checking a property on many bodies, and reporting a small one that breaks it.

use std::collections::HashSet;

use crate::generate;
use crate::random::{Fact, Verdict, catching, listing, seeds, shrink};

pub fn for_each_body(count: u64, property: impl Fn(&[Fact]) -> Verdict) {
    let check = |facts: &[Fact]| catching(|| property(facts));
    for seed in seeds(count) {
        let facts = generate::body(seed);
        let Err(first) = check(&facts) else { continue };
        let facts = shrink(facts, |rest| points_are_known(rest) && check(rest).is_err());
        let failure = check(&facts).err().unwrap_or(first);
        panic!("OWNLOG_SEED={seed}, shrunk:\n{}{failure}", listing(&facts));
    }
}

/// The rule sets may assume that there is an edge, and that every point is in one.
fn points_are_known(facts: &[Fact]) -> bool {
    let edges = facts.iter().filter(|(relation, _)| *relation == "cfg_edge");
    let points: HashSet<_> = edges.flat_map(|(_, columns)| columns).collect();
    let mut values = facts.iter().flat_map(|(_, columns)| columns);
    !points.is_empty() && values.all(|value| !generate::is_point(value) || points.contains(value))
}
