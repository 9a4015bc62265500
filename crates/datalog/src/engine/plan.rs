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

/// All columns in their own order.
pub fn natural_order(arity: usize) -> Order {
    (0..arity as u8).collect()
}

#[derive(Debug, Default)]
pub struct Plan {
    /// The relation whose rows are the first bindings. Without one, the caller supplies them.
    pub source: Option<RelationId>,
    /// How many of its leading columns matter, if not all do.
    pub source_prefix: Option<usize>,
    pub stages: Vec<Stage>,
    /// What each lookup of a relation needs, within aggregates too, in the order of the stages.
    pub searches: Vec<Search>,
    /// The most columns in any row.
    pub width: usize,
    pub makes_symbols: bool,
}

#[derive(Debug, Default)]
pub struct Stage {
    pub aggregation: Option<Box<Aggregation>>,
    /// Proposers and tests name these by their index.
    pub lookups: Vec<Lookup>,
    /// Tests of the binding alone.
    pub guards: Vec<Test>,
    /// Atoms that give the same variables. The one with the fewest rows proposes; the rest filter.
    pub proposers: Vec<Proposer>,
    /// Limits on the first proposed column. They only narrow the rows to look at: each is among
    /// the checks as well.
    pub bounds: Vec<Bound>,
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
    pub target: Target,
    /// The leading columns of the rows sought.
    pub key: Recipe,
}

#[derive(Debug)]
pub enum Target {
    Relation {
        search: Search,
        /// Whether to leave out the rows that the last round added.
        old_only: bool,
    },
    /// The rows of the stage's aggregation.
    Aggregation,
}

/// The index that a lookup needs.
#[derive(Clone, Debug)]
pub struct Search {
    pub relation: RelationId,
    pub order: Order,
    /// Whether it only asks if there is a row, so that further columns would do no harm.
    pub is_test: bool,
}

impl Search {
    /// Whether an index of the relation with this order will do.
    #[inline]
    pub fn can_use(&self, order: &[u8]) -> bool {
        let wanted = &self.order[..];
        let is_long_enough = if self.is_test {
            order.len() >= wanted.len()
        } else {
            order.len() == wanted.len()
        };
        is_long_enough && order.iter().zip(wanted).all(|(a, b)| a == b)
    }
}

#[derive(Debug)]
pub struct Proposer {
    pub lookup: usize,
    /// The row that the index must hold for another proposer's proposal to stand.
    pub whole: Recipe,
}

/// The first proposed column stands in this comparison to `limit`.
#[derive(Debug, PartialEq)]
pub struct Bound {
    pub comparison: Comparison,
    pub limit: Code,
}

#[derive(Debug)]
pub enum Test {
    /// It holds if whether the lookup finds a row is `present`.
    Lookup { lookup: usize, present: bool },
    Compare {
        comparison: Comparison,
        kind: Kind,
        left: Code,
        right: Code,
    },
}

/// Gives rows of the outer variables and the result.
#[derive(Debug)]
pub struct Aggregation {
    pub aggregator: Aggregator,
    /// The outer variables, from a binding.
    pub group: Recipe,
    /// From a group to its *matches*: the group, the target, and what else tells them apart.
    pub stages: Vec<Stage>,
    /// The columns of a match.
    pub match_len: usize,
}

/// How a stage gets a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    /// From this column of the binding.
    Binding(usize),
    /// From this column of the proposal.
    Proposal(usize),
    Constant(ConstantId),
    Apply(Functor, Vec<Code>),
}

impl Code {
    pub fn reads_proposal(&self) -> bool {
        match self {
            Self::Proposal(_) => true,
            Self::Apply(_, arguments) => arguments.iter().any(Self::reads_proposal),
            Self::Binding(_) | Self::Constant(_) => false,
        }
    }
}

/// How to pack a row from a binding and a proposal.
#[derive(Debug, Default)]
pub struct Recipe {
    pub len: usize,
    pub from_binding: Runs,
    pub from_proposal: Runs,
    pub computed: Vec<Computed>,
}

pub type Runs = SmallVec<[Run; 4]>;

/// Neighbouring columns that are copied together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub from: u8,
    pub to: u8,
    pub len: u8,
}

/// A column that is not a copy.
#[derive(Debug)]
pub struct Computed {
    pub column: usize,
    pub code: Code,
}

impl FromIterator<Code> for Recipe {
    fn from_iter<I: IntoIterator<Item = Code>>(columns: I) -> Self {
        let mut recipe = Self::default();
        for (column, code) in columns.into_iter().enumerate() {
            recipe.len += 1;
            match code {
                Code::Binding(from) => add_copy(&mut recipe.from_binding, from, column),
                Code::Proposal(from) => add_copy(&mut recipe.from_proposal, from, column),
                _ => recipe.computed.push(Computed { column, code }),
            }
        }
        recipe
    }
}

/// A plan with columns past a byte is too wide ever to run, so it does not matter what they become.
fn add_copy(runs: &mut Runs, from: usize, to: usize) {
    if let Some(last) = runs.last_mut()
        && from == usize::from(last.from) + usize::from(last.len)
        && to == usize::from(last.to) + usize::from(last.len)
    {
        last.len = last.len.saturating_add(1);
        return;
    }
    runs.push(Run {
        from: from as u8,
        to: to as u8,
        len: 1,
    });
}
