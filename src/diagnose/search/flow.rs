//! The control-flow graph as chains: straight runs of points, with no branch or join inside.

use std::ops::RangeInclusive;

use index_vec::{IndexVec, define_index_type};
use ownlog_datalog::data::Database;
use ownlog_datalog::engine;

use crate::facts::schema::{CfgEdge, Point};

define_index_type! {
    /// A point, in an order in which each chain is a range.
    pub struct Position = u32;
}

/// Whether edges are followed as they are, or against their arrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// A chain is entered only at its first position, and left only at its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Chain {
    pub first: Position,
    pub last: Position,
}

/// An edge from the end of one chain to the start of another, or of the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub to: Chain,
    pub from: Chain,
}

/// The graph of one body, in one direction.
pub struct Flow {
    /// Indexed by the value of a point. One that is in no edge has no position.
    positions: Vec<Option<Position>>,
    points: IndexVec<Position, Point>,
    chains: IndexVec<Position, Chain>,
    /// Sorted, so those into one chain are together.
    links: Vec<Link>,
}

impl Flow {
    pub fn new(facts: &Database, direction: Direction) -> Self {
        let edges = facts.rows().map(|CfgEdge { from, to }| match direction {
            Direction::Forwards => [from.0, to.0],
            Direction::Backwards => [to.0, from.0],
        });
        let mut rows = engine::chains(edges.clone());
        rows.sort_unstable_by_key(|&[_, _, position]| position);
        let mut flow = Self {
            positions: vec![None; facts.symbols.len()],
            points: IndexVec::with_capacity(rows.len()),
            chains: IndexVec::with_capacity(rows.len()),
            links: Vec::new(),
        };
        for rows in rows.chunk_by(|[_, chain, _], [_, other, _]| chain == other) {
            let first = flow.points.next_idx();
            let last = first + (rows.len() - 1);
            for &[point, ..] in rows {
                flow.positions[point as usize] = Some(flow.points.push(Point(point)));
                flow.chains.push(Chain { first, last });
            }
        }
        flow.links = edges
            .filter_map(|[from, to]| flow.link(Point(from), Point(to)))
            .collect();
        flow.links.sort_unstable();
        flow
    }

    /// Nothing for an edge within a chain.
    fn link(&self, from: Point, to: Point) -> Option<Link> {
        let target = self.position(to)?;
        let link = Link {
            to: self.chain(target),
            from: self.chain(self.position(from)?),
        };
        (link.to.first == target).then_some(link)
    }

    pub fn position(&self, point: Point) -> Option<Position> {
        *self.positions.get(point.0 as usize)?
    }

    pub fn point(&self, position: Position) -> Point {
        self.points[position]
    }

    pub fn points(&self, positions: RangeInclusive<Position>) -> &[Point] {
        &self.points.raw[positions.start().index()..=positions.end().index()]
    }

    /// The chain that a position lies in.
    pub fn chain(&self, position: Position) -> Chain {
        self.chains[position]
    }

    pub fn chains(&self) -> impl Iterator<Item = Chain> {
        self.chains.raw.chunk_by(Chain::eq).map(|run| run[0])
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The chains whose ends lead into `chain`.
    pub fn sources(&self, chain: Chain) -> impl Iterator<Item = Chain> {
        let start = self.links.partition_point(|link| link.to < chain);
        let onwards = self.links[start..].iter();
        onwards
            .take_while(move |link| link.to == chain)
            .map(|link| link.from)
    }
}
