//! The nearest point of some set, along the edges of the control-flow graph.
//!
//! A body can have as many diagnostics as points, so a search must not cost the length of its path.
//! It jumps within a chain, and searches with the same goal share one backward Dijkstra over chains.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::engine::chains;
use crate::facts::Value;

/// The points of a path that are shown before it is cut short.
const PATH_POINTS: usize = 6;

/// A graph whose nodes are numbered so that each straight run is a range.
pub struct Flow {
    /// Indexed by the value of a point.
    positions: Vec<Option<u32>>,
    /// Indexed by position: the point, and the first and last positions of its chain.
    nodes: Vec<(Value, u32, u32)>,
    /// The edges between chains, each as the first positions of its target and its source, sorted.
    links: Vec<(u32, u32)>,
}

impl Flow {
    pub fn new(edges: impl Iterator<Item = [Value; 2]> + Clone) -> Self {
        let rows = chains(edges.clone());
        let mut positions = vec![None; rows.last().map_or(0, |&[point, ..]| point as usize + 1)];
        let mut nodes = vec![(0, 0, 0); rows.len()];
        for [point, first, position] in rows {
            positions[point as usize] = Some(position);
            nodes[position as usize] = (point, first, 0);
        }
        for chain in nodes.chunk_by_mut(|a, b| a.1 == b.1) {
            let last = chain[0].1 + chain.len() as u32 - 1;
            chain.iter_mut().for_each(|node| node.2 = last);
        }
        let link = |[from, to]: [Value; 2]| {
            let (from, to) = (positions[from as usize]?, positions[to as usize]?);
            (nodes[to as usize].1 == to).then_some((to, nodes[from as usize].1))
        };
        let mut links: Vec<(u32, u32)> = edges.filter_map(link).collect();
        links.sort_unstable();
        Self {
            positions,
            nodes,
            links,
        }
    }

    fn position(&self, point: Value) -> Option<u32> {
        *self.positions.get(point as usize)?
    }
}

/// The search for one set of targets.
pub struct Goal {
    /// The positions of the targets, and with `true` those that no path may go through.
    marks: Vec<(u32, bool)>,
    is_started: bool,
    /// The distance from the head of a chain to a target, the chain, and the target.
    frontier: BinaryHeap<Reverse<(u64, u32, u32)>>,
    /// For a chain, the best one to go to from its end, and the target that lies that way.
    exits: FxHashMap<u32, (u32, u32)>,
}

impl Goal {
    pub fn new(
        flow: &Flow,
        targets: impl Iterator<Item = Value>,
        barriers: impl Iterator<Item = Value>,
    ) -> Self {
        let marks = targets
            .map(|point| (point, false))
            .chain(barriers.map(|point| (point, true)));
        let mut marks: Vec<(u32, bool)> = marks
            .filter_map(|(point, is_barrier)| Some((flow.position(point)?, is_barrier)))
            .collect();
        marks.sort_unstable();
        marks.dedup_by_key(|&mut (position, _)| position);
        Self {
            marks,
            is_started: false,
            frontier: BinaryHeap::new(),
            exits: FxHashMap::default(),
        }
    }

    fn first_mark(&self, from: u32, last: u32) -> Option<(u32, bool)> {
        self.marks
            .get(self.marks.partition_point(|&(position, _)| position < from))
            .copied()
            .filter(|&(position, _)| position <= last)
    }

    /// The nearest target after `from`.
    pub fn nearest(&mut self, flow: &Flow, from: Value) -> Option<Value> {
        let position = flow.position(from)?;
        let (_, first, last) = flow.nodes[position as usize];
        let target = match self.first_mark(position + 1, last) {
            Some((mark, is_barrier)) => (!is_barrier).then_some(mark)?,
            None => self.exit(flow, first)?.1,
        };
        Some(flow.nodes[target as usize].0)
    }

    /// The heads of the chains on the way to what `nearest` found, and whether there are more.
    pub fn way(&self, flow: &Flow, from: Value) -> (Vec<Value>, bool) {
        let onwards = |position: u32, skip: u32| {
            let (_, first, last) = flow.nodes[position as usize];
            self.exits
                .get(&first)
                .filter(|_| self.first_mark(position + skip, last).is_none())
                .map(|&(next, _)| next)
        };
        let mut heads = std::iter::successors(
            flow.position(from)
                .and_then(|position| onwards(position, 1)),
            |&head| onwards(head, 0),
        );
        (
            heads
                .by_ref()
                .take(PATH_POINTS)
                .map(|head| flow.nodes[head as usize].0)
                .collect(),
            heads.next().is_some(),
        )
    }

    fn exit(&mut self, flow: &Flow, chain: u32) -> Option<(u32, u32)> {
        if !std::mem::replace(&mut self.is_started, true) {
            let first_of_each = self
                .marks
                .chunk_by(|a, b| flow.nodes[a.0 as usize].1 == flow.nodes[b.0 as usize].1)
                .map(|marks| marks[0]);
            let targets = first_of_each
                .filter(|&(_, is_barrier)| !is_barrier)
                .map(|(target, _)| (flow.nodes[target as usize].1, target));
            self.frontier = targets
                .map(|(first, target)| Reverse((u64::from(target - first), first, target)))
                .collect();
        }
        while !self.exits.contains_key(&chain) {
            let Reverse((distance, head, target)) = self.frontier.pop()?;
            let links = &flow.links[flow.links.partition_point(|&(to, _)| to < head)..];
            for &(_, source) in links.iter().take_while(|&&(to, _)| to == head) {
                let last = flow.nodes[source as usize].2;
                let is_clear = self.first_mark(source, last).is_none();
                if let Entry::Vacant(exit) = self.exits.entry(source) {
                    exit.insert((head, target));
                    self.frontier.extend(is_clear.then_some(Reverse((
                        distance + u64::from(last - source) + 1,
                        source,
                        target,
                    ))));
                }
            }
        }
        self.exits.get(&chain).copied()
    }
}
