//! A body's straight runs of statements, and the edges between them.

use std::collections::BTreeMap;

use index_vec::{IndexVec, define_index_type};
use ownlog_datalog::data::Symbols;
use rustc_hash::FxHashMap;

use crate::diagnose::search::Flow;
use crate::facts::schema::{CfgEdge, Point};
use crate::front::presentation::statement_name;

define_index_type! {
    /// A straight run, in the order of the input.
    pub struct RunId = u32;
}

/// The points of one statement: a single one, or a start and its middle.
pub type Statement<'f> = &'f [Point];

/// A statement, by its run and its index there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot {
    pub run: RunId,
    pub index: usize,
}

pub struct Shape<'f> {
    pub runs: IndexVec<RunId, Vec<Statement<'f>>>,
    /// By the runs that they leave and enter.
    pub links: BTreeMap<(RunId, RunId), CfgEdge>,
    spots: FxHashMap<Point, Spot>,
}

impl<'f> Shape<'f> {
    pub fn of(flow: &'f Flow, symbols: &Symbols) -> Self {
        let mut shape = Self {
            runs: IndexVec::new(),
            links: BTreeMap::new(),
            spots: FxHashMap::default(),
        };
        let mut chains: Vec<_> = flow.chains().collect();
        chains.sort_by_key(|chain| flow.point(chain.first));
        for chain in chains {
            let points = flow.points(chain.first..=chain.last);
            let statements = points.chunk_by(|&a, &b| statement_name(symbols, a, b).is_some());
            let run = shape.runs.push(statements.collect());
            for (index, &statement) in shape.runs[run].iter().enumerate() {
                for &point in statement {
                    shape.spots.insert(point, Spot { run, index });
                }
            }
        }
        for link in flow.links() {
            let from = flow.point(link.from.last);
            let to = flow.point(link.to.first);
            let runs = (shape.spots[&from].run, shape.spots[&to].run);
            shape.links.insert(runs, CfgEdge { from, to });
        }
        shape
    }

    /// Nothing for a point that is in no edge, as those are that rules make up.
    pub fn spot(&self, point: Point) -> Option<Spot> {
        self.spots.get(&point).copied()
    }

    pub fn point_count(&self) -> usize {
        self.spots.len()
    }

    pub fn statement_count(&self) -> usize {
        self.runs.iter().map(Vec::len).sum()
    }
}
