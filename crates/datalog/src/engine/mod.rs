//! Evaluates a checked Datalog program on datafrog. It knows nothing of ownership or files.
//!
//! Evaluation is lazy: a relation is derived when it is first asked for, and a rule stops asking for
//! the relations of its body at the first positive atom that is empty. So a body that has nothing
//! suspect in it never pays for the rules that would look closer.

mod budget;
mod fixpoint;
mod functors;
mod held;
mod index;
mod join;
mod known;
mod leapers;
mod meter;
mod operators;
mod plan;
mod planner;
mod row;
mod runner;
mod sink;
mod store;
mod stratum;
mod tuning;

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub use budget::{Budget, Culprit, Limit, Overrun};
use held::Held;
use index_vec::IndexVec;
use meter::Meter;
pub use meter::{Work, share_memory};
use plan::Plan;
use planner::Start;
use row::{Layout, Row, Wide};
use store::Store;
pub use tuning::Tuning;

use crate::data::{Database, Table, TableId, Value};
use crate::language::{Constant, Expr, Literal, Program, RelationId, Rule, RuleId, Variable};
use crate::limits;
use ownlog_text::{Error, Result};

/// A program with its plans, which serve every body.
#[derive(Debug)]
pub struct Engine {
    pub program: Program,
    /// For each relation, the table of facts that it starts from.
    inputs: IndexVec<RelationId, Option<TableId>>,
    plans: IndexVec<RuleId, OnceLock<Vec<Plan>>>,
    pub tuning: Tuning,
}

impl Engine {
    /// `inputs` has, for each relation of `program`, the table that it starts from.
    pub fn new(program: Program, inputs: IndexVec<RelationId, Option<TableId>>) -> Self {
        let plans = program.rules.iter().map(|_| OnceLock::new()).collect();
        Self {
            program,
            inputs,
            plans,
            tuning: Tuning::default(),
        }
    }

    pub fn input(&self, relation: RelationId) -> Option<TableId> {
        self.inputs[relation]
    }

    /// One plan for each recursive atom of the rule, or just one if it has none.
    fn plans(&self, rule: RuleId) -> &[Plan] {
        self.plans[rule].get_or_init(|| planner::plan_rule(&self.program, &self.program[rule]))
    }
}

/// The rows that `.chains` gives for these edges: a node, its chain and its position.
pub fn chains(edges: impl Iterator<Item = [Value; 2]>) -> Vec<[Value; 3]> {
    let layout = Layout { bits: Value::BITS };
    let edges = sink::relation(edges.map(|edge| u128::pack(edge, layout)).collect());
    operators::chains(&edges, &[], layout)
        .into_iter()
        .map(|row| [0, 1, 2].map(|column| row.get(column, layout)))
        .collect()
}

/// Why an evaluation stopped early.
#[derive(Clone, Debug)]
enum Halt {
    /// A row needs this many columns, or a value more bits, than the layout has.
    Narrow {
        columns: usize,
        bits: u32,
    },
    /// A plan has used up its allowance of work. The rows that it derived stand.
    Wasteful,
    Failed(Error),
}

/// What one rule cost, for `--profile`.
#[derive(Clone, Debug, Default)]
pub struct RuleCost {
    pub time: Duration,
    pub rounds: usize,
    /// The rows that it derived, before those already known were dropped.
    pub tuples: usize,
    /// The relations in the order of each plan that ran.
    pub join_orders: Vec<String>,
}

/// The part of an evaluation that does not depend on the width of a row.
struct Context<'e> {
    engine: &'e Engine,
    facts: Database,
    constants: Vec<Value>,
    meter: Held,
    tuning: Tuning,
    costs: Option<Mutex<Vec<RuleCost>>>,
}

enum AnyStore {
    Narrow(Store<u64>),
    Medium(Store<u128>),
    Wide(Store<Wide>),
}

impl AnyStore {
    /// The relations of `old`, in the narrowest rows that have room for `columns`.
    fn holding<R: Row>(
        columns: usize,
        layout: Layout,
        old: &mut Store<R>,
        program: &Program,
    ) -> Self {
        if columns <= u64::capacity(layout) {
            Self::Narrow(old.repack(program, layout))
        } else if columns <= u128::capacity(layout) {
            Self::Medium(old.repack(program, layout))
        } else {
            Self::Wide(old.repack(program, layout))
        }
    }
}

macro_rules! with_store {
    ($any:expr, $store:ident => $body:expr) => {
        match $any {
            AnyStore::Narrow($store) => $body,
            AnyStore::Medium($store) => $body,
            AnyStore::Wide($store) => $body,
        }
    };
}

/// The relations of one body, as far as they have been asked for.
pub struct Evaluation<'e> {
    context: Context<'e>,
    store: AnyStore,
}

/// A conjunctive query over finished relations, with the variables of a rule.
pub struct Query<'q> {
    pub rule: &'q Rule,
    pub body: &'q [Literal],
    /// The variables that the columns of `rows` give values to.
    pub given: &'q [Variable],
    pub rows: &'q Table,
    pub select: &'q [Expr],
}

impl<'e> Evaluation<'e> {
    pub fn new(engine: &'e Engine, mut facts: Database, budget: Budget) -> Self {
        let constants = engine
            .program
            .constants
            .iter()
            .map(|constant| match constant {
                Constant::Number(number) => *number as Value,
                Constant::Symbol(name) => facts.symbols.intern(name),
            });
        let constants: Vec<Value> = constants.collect();
        let has_numbers = |id: TableId| {
            facts.schema[id]
                .columns
                .iter()
                .any(|column| column.kind == crate::data::Kind::Number)
        };
        let numeric = engine
            .inputs
            .iter()
            .flatten()
            .filter(|&&id| has_numbers(id))
            .flat_map(|&id| facts.table(id).cells());
        let all_bits = numeric
            .chain(&constants)
            .fold(facts.symbols.len() as Value, |all, value| all | value);
        let (tuning, layout) = (
            engine.tuning,
            Layout::holding(all_bits).at_least(engine.tuning.least_bits),
        );
        let store = AnyStore::holding(
            tuning.least_columns,
            layout,
            &mut Store::<u64>::new(engine, layout),
            &engine.program,
        );
        Self {
            context: Context {
                engine,
                facts,
                constants,
                meter: Held {
                    meter: Meter::new(budget),
                    bytes: 0.into(),
                },
                tuning,
                costs: None,
            },
            store,
        }
    }

    /// Opens a span of the caller's own work, such as wording a report, that the budget covers.
    ///
    /// The clock runs only within such spans and within the methods that derive rows.
    pub fn start_work(&self) -> Work {
        self.context.meter.meter.start_work()
    }

    /// Fails if the time is up. It is [`Work::check`] for a loop that has no span at hand.
    pub fn check_time(&self) -> Result<()> {
        self.context
            .meter
            .meter
            .check_time()
            .map_err(Overrun::into_error)
    }

    pub fn program(&self) -> &'e Program {
        &self.context.engine.program
    }

    pub fn facts(&self) -> &Database {
        &self.context.facts
    }

    pub fn symbols_mut(&mut self) -> &mut crate::data::Symbols {
        &mut self.context.facts.symbols
    }

    pub fn into_facts(self) -> Database {
        self.context.facts
    }

    /// The facts that a relation starts from.
    pub fn given(&self, relation: RelationId) -> Option<&Table> {
        self.context
            .engine
            .input(relation)
            .map(|table| self.context.facts.table(table))
    }

    /// The value of each constant of the program.
    pub fn constants(&self) -> &[Value] {
        &self.context.constants
    }

    /// From now on, records what each rule costs.
    pub fn profile(&mut self) {
        self.context.costs = Some(Mutex::new(vec![
            RuleCost::default();
            self.program().rules.len()
        ]));
    }

    pub fn costs(&self) -> Vec<RuleCost> {
        self.context
            .costs
            .iter()
            .flat_map(|costs| costs.lock().unwrap_or_else(PoisonError::into_inner).clone())
            .collect()
    }

    /// The rows of a relation, without duplicates, in the order of their values.
    pub fn table(&mut self, relation: RelationId) -> Result<Table> {
        let count = self.count(relation)?;
        Ok(self.piece(relation, 0..count))
    }

    /// Some of the rows of a relation that has been counted.
    pub fn piece(&self, relation: RelationId, range: Range<usize>) -> Table {
        with_store!(&self.store, store => store.piece(relation, self.program()[relation].arity(), range))
    }

    pub fn count(&mut self, relation: RelationId) -> Result<usize> {
        self.widening(|store, context| with_store!(store, store => store.count(context, relation)))
    }

    /// The distinct answers of a query.
    pub fn query(&mut self, query: &Query<'_>) -> Result<Table> {
        let plan = planner::plan(
            self.program(),
            query.rule,
            query.body,
            query.select,
            Start::Given(query.given),
        );
        self.widening(
            |store, context| with_store!(store, store => store.query(context, query, &plan)),
        )
    }

    /// Runs `work`, and again with wider rows for as long as it finds them too narrow.
    fn widening<T>(
        &mut self,
        work: impl Fn(&mut AnyStore, &mut Context<'e>) -> Result<T, Halt>,
    ) -> Result<T> {
        let _work = self.start_work();
        loop {
            let (columns, bits) = match work(&mut self.store, &mut self.context) {
                Ok(result) => return Ok(result),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Narrow { columns, bits }) => (columns, bits),
                Err(Halt::Wasteful) => unreachable!("whoever sets an allowance handles its end"),
            };
            if columns > limits::ARITY {
                return Err(Error::new(format!(
                    "a rule needs {columns} variables at one time, which is over the limit of {}",
                    limits::ARITY
                )));
            }
            let program = self.program();
            self.store = with_store!(&mut self.store, old => AnyStore::holding(columns.max(old.widest(program)), old.layout.at_least(bits), old, program));
        }
    }
}
