//! Matches the statements of the MIR with the points of the facts.

use index_vec::IndexVec;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::mir::{BlockId, Mir, Statement};
use crate::facts::schema::{CfgEdge, Point};
use crate::front::rustc_names::PointNames;

/// A statement with its two points.
#[derive(Clone, Copy)]
pub struct Step<'m, 't> {
    pub statement: &'m Statement<'t>,
    pub start: Point,
    pub mid: Point,
}

pub struct Points<'m, 't> {
    pub blocks: IndexVec<BlockId, Vec<Step<'m, 't>>>,
    by_point: FxHashMap<Point, Step<'m, 't>>,
}

impl<'m, 't> Points<'m, 't> {
    /// There are none unless each statement has its points, and each point its statement.
    pub fn new(mir: &'m Mir<'t>, facts: &Database) -> Option<Self> {
        let mut names = PointNames::default();
        let point = |name: &str| facts.symbols.find(name.as_bytes()).map(Point);
        let mut blocks = IndexVec::new();
        let mut by_point = FxHashMap::default();
        for (block, statements) in mir.blocks.iter_enumerated() {
            let mut steps = Vec::with_capacity(statements.len());
            for (index, statement) in statements.iter().enumerate() {
                let step = Step {
                    statement,
                    start: point(names.start(block, index))?,
                    mid: point(names.mid(block, index))?,
                };
                by_point.extend([(step.start, step), (step.mid, step)]);
                steps.push(step);
            }
            blocks.push(steps);
        }
        let is_known = |edge: CfgEdge| by_point.contains_key(&edge.to);
        if !facts.rows().all(is_known) {
            return None;
        }
        Some(Self { blocks, by_point })
    }

    /// For a body that goes without rustc's facts.
    pub fn named_in(mir: &'m Mir<'t>, facts: &mut Database) -> Option<Self> {
        let mut names = PointNames::default();
        for (block, statements) in mir.blocks.iter_enumerated() {
            for index in 0..statements.len() {
                facts.symbols.intern(names.start(block, index));
                facts.symbols.intern(names.mid(block, index));
            }
        }
        Self::new(mir, facts)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'m, 't>> {
        self.blocks.iter().flatten().copied()
    }

    /// The statement whose Start or Mid this is.
    pub fn at(&self, point: Point) -> Option<Step<'m, 't>> {
        self.by_point.get(&point).copied()
    }

    /// The first statement of the block that a terminator goes on to when all is well.
    pub fn after(&self, terminator: &Statement<'_>) -> Option<Step<'m, 't>> {
        self.blocks
            .get(*terminator.successors.first()?)?
            .first()
            .copied()
    }
}
