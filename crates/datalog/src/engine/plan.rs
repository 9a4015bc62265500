//! How one rule is evaluated: a pipeline of leapjoins, the same for every row width.
//!
//! Each stage takes *bindings*, rows of the variables known so far. It may extend a binding with
//! *proposals* from some atoms, tests the result, and packs the binding of the next stage. The last
//! stage packs the head.

use smallvec::SmallVec;

use crate::data::Kind;
use crate::language::{Aggregator, Comparison, ConstantId, Functor, RelationId};

/// Which columns of a relation an index has, and in which order.
pub type Order = SmallVec<[u8; 16]>;

#[derive(Debug)]
pub struct Plan {
    /// The relation whose rows are the first bindings. Without one, the caller supplies them.
    pub source: Option<RelationId>,
    /// How many of its leading columns matter, if not all do.
    pub source_prefix: Option<usize>,
    pub stages: Vec<Stage>,
    /// The most columns in any row.
    pub width: usize,
    pub makes_symbols: bool,
}

impl Plan {
    /// Calls `visit` for each lookup of a relation, within aggregates too.
    pub fn each_lookup<'p>(&'p self, visit: &mut impl FnMut(RelationId, &'p Lookup)) {
        for stage in &self.stages {
            stage
                .aggregation
                .iter()
                .for_each(|aggregation| aggregation.matches.each_lookup(visit));
            for lookup in &stage.lookups {
                lookup
                    .relation
                    .into_iter()
                    .for_each(|relation| visit(relation, lookup));
            }
        }
    }
}

#[derive(Debug, Default)]
pub struct Stage {
    pub aggregation: Option<Box<Aggregation>>,
    pub lookups: Vec<Lookup>,
    /// Tests of the binding alone.
    pub guards: Vec<Test>,
    /// Atoms that give the same variables. The one with the fewest rows proposes; the others filter.
    pub proposers: Vec<Proposer>,
    /// Limits on the first proposed column, which narrow the rows to look at.
    pub bounds: Vec<(Comparison, Code)>,
    /// Tests of the binding with a proposal.
    pub checks: Vec<Test>,
    /// Whether `output` ignores the proposal, so that one is enough.
    pub one_is_enough: bool,
    /// Whether the proposals that pass depend only on the proposer's key.
    pub repeats: bool,
    pub output: Recipe,
    /// Whether `output` drops a variable, so that its rows may repeat.
    pub projects: bool,
}

#[derive(Debug)]
pub struct Lookup {
    /// None for the rows of the stage's aggregation.
    pub relation: Option<RelationId>,
    /// Whether to leave out the rows that the last round added.
    pub old_only: bool,
    pub order: Order,
    /// Whether further columns in the index would do no harm.
    pub is_test: bool,
    /// The leading columns of the rows sought.
    pub key: Recipe,
}

impl Lookup {
    pub fn can_use(&self, order: &[u8]) -> bool {
        (self.is_test || order.len() == self.order.len())
            && order.len() >= self.order.len()
            && order.iter().zip(&self.order).all(|(a, b)| a == b)
    }
}

#[derive(Debug)]
pub struct Proposer {
    pub lookup: usize,
    /// The row that the index must hold for another proposer's proposal to stand.
    pub whole: Recipe,
}

#[derive(Debug)]
pub enum Test {
    Lookup { lookup: usize, present: bool },
    Compare(Comparison, Kind, Code, Code),
}

/// Gives rows of the outer variables and the result.
#[derive(Debug)]
pub struct Aggregation {
    pub aggregator: Aggregator,
    /// The outer variables, from a binding.
    pub group: Recipe,
    /// From those to rows of the group, the target, and what else tells matches apart.
    pub matches: Plan,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    Binding(usize),
    Proposal(usize),
    Constant(ConstantId),
    Apply(Functor, Vec<Code>),
}

impl Code {
    pub fn reads_proposal(&self) -> bool {
        match self {
            Self::Proposal(_) => true,
            Self::Apply(_, arguments) => arguments.iter().any(Self::reads_proposal),
            _ => false,
        }
    }
}

/// Neighbouring columns that are copied together.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub from: u8,
    pub to: u8,
    pub len: u8,
}

/// How to pack a row from a binding and a proposal.
#[derive(Debug, Default)]
pub struct Recipe {
    pub len: usize,
    pub from_binding: SmallVec<[Run; 4]>,
    pub from_proposal: SmallVec<[Run; 4]>,
    pub computed: Vec<(usize, Code)>,
}

impl FromIterator<Code> for Recipe {
    fn from_iter<I: IntoIterator<Item = Code>>(columns: I) -> Self {
        let mut recipe = Self::default();
        for (to, code) in columns.into_iter().enumerate() {
            recipe.len += 1;
            let (runs, from) = match code {
                Code::Binding(from) => (&mut recipe.from_binding, from),
                Code::Proposal(from) => (&mut recipe.from_proposal, from),
                _ => {
                    recipe.computed.push((to, code));
                    continue;
                }
            };
            match runs.last_mut() {
                Some(run)
                    if (from, to)
                        == (
                            run.from as usize + run.len as usize,
                            run.to as usize + run.len as usize,
                        ) =>
                {
                    run.len = run.len.saturating_add(1)
                }
                _ => runs.push(Run {
                    from: from as u8,
                    to: to as u8,
                    len: 1,
                }),
            }
        }
        recipe
    }
}
