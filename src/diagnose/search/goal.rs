//! The shortest ways to one set of targets, found outwards from them and only as far as asked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::flow::{Chain, Flow, Position};
use crate::facts::schema::Point;

/// A position at which a way ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stop {
    position: Position,
    /// A barrier is where no way may go through. A point that is a target too counts as a target.
    is_barrier: bool,
}

/// A chain to enter, and the target that lies that way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    chain: Chain,
    target: Position,
}

/// The search for one set of targets.
pub struct Goal {
    /// Sorted.
    stops: Vec<Stop>,
    /// The leads whose sources are yet to be looked at, each with its distance to the target.
    frontier: BinaryHeap<Reverse<(usize, Lead)>>,
    /// The best lead from the end of a chain. Once it is here, it never changes.
    exits: FxHashMap<Chain, Lead>,
}

impl Goal {
    /// A point that is in no edge can be neither reached nor crossed, and is left out.
    pub fn new(flow: &Flow, targets: &[Point], barriers: &[Point]) -> Self {
        let mut stops = Vec::new();
        for (points, is_barrier) in [(targets, false), (barriers, true)] {
            for position in points.iter().filter_map(|&point| flow.position(point)) {
                stops.push(Stop {
                    position,
                    is_barrier,
                });
            }
        }
        stops.sort_unstable();
        stops.dedup_by_key(|stop| stop.position);

        let mut frontier = BinaryHeap::new();
        let share_a_chain = |a: &Stop, b: &Stop| flow.chain(a.position) == flow.chain(b.position);
        for in_one_chain in stops.chunk_by(share_a_chain) {
            let first = in_one_chain[0];
            if !first.is_barrier {
                let target = first.position;
                let chain = flow.chain(target);
                let distance = target.index() - chain.first.index();
                frontier.push(Reverse((distance, Lead { chain, target })));
            }
        }
        Self {
            stops,
            frontier,
            exits: FxHashMap::default(),
        }
    }

    /// The nearest target that is at least one edge after `from`.
    pub fn nearest(&mut self, flow: &Flow, from: Position) -> Option<Position> {
        let chain = flow.chain(from);
        match self.first_stop(from + 1..=chain.last) {
            Some(stop) if stop.is_barrier => None,
            Some(stop) => Some(stop.position),
            None => Some(self.exit(flow, chain)?.target),
        }
    }

    /// The way that [`Self::nearest`] has found from `from`, as the part of each chain on it.
    pub fn legs(
        &self,
        flow: &Flow,
        from: Position,
    ) -> impl Iterator<Item = RangeInclusive<Position>> {
        let mut next = Some(from);
        // Only a way that comes back to `from` can end there.
        let mut earliest_end = from + 1;
        std::iter::from_fn(move || {
            let start = next.take()?;
            let chain = flow.chain(start);
            if let Some(stop) = self.first_stop(earliest_end..=chain.last) {
                return Some(start..=stop.position);
            }
            earliest_end = self.exits.get(&chain)?.chain.first;
            next = Some(earliest_end);
            Some(start..=chain.last)
        })
    }

    fn first_stop(&self, within: RangeInclusive<Position>) -> Option<Stop> {
        let before = |stop: &Stop| stop.position < *within.start();
        let stop = *self.stops.get(self.stops.partition_point(before))?;
        within.contains(&stop.position).then_some(stop)
    }

    /// Goes on with the search until it has reached `chain`.
    fn exit(&mut self, flow: &Flow, chain: Chain) -> Option<Lead> {
        while !self.exits.contains_key(&chain) {
            let Reverse((distance, lead)) = self.frontier.pop()?;
            for source in flow.sources(lead.chain) {
                let Entry::Vacant(exit) = self.exits.entry(source) else {
                    continue;
                };
                exit.insert(lead);
                if self.first_stop(source.first..=source.last).is_none() {
                    let length = source.last.index() - source.first.index() + 1;
                    let through = Lead {
                        chain: source,
                        target: lead.target,
                    };
                    self.frontier.push(Reverse((distance + length, through)));
                }
            }
        }
        self.exits.get(&chain).copied()
    }
}
