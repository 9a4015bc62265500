//! The relations of one body, derived as they are asked for.

use std::ops::Range;

use ownlog_text::{Error, Result};

use super::budget::{Budget, Overrun};
use super::context::Context;
use super::demand;
use super::halt::Halt;
use super::meter::{Charge, Meter, Work};
use super::planned::Engine;
use super::profile::{Profile, RuleCost};
use super::query::Query;
use super::row::{Layout, table_bytes};
use super::strings::Strings;
use super::width::{AnyStore, with_store};
use crate::data::{Database, Kind, Symbols, Table, Value};
use crate::language::{Constant, Program, RelationId};
use crate::limits;

/// All the rows of a relation, which the caller knows from elsewhere.
#[derive(Clone, Debug)]
pub struct Supplied {
    /// The relation.
    pub relation: RelationId,
    /// Its rows, in any order and with any duplicates.
    pub rows: Table,
}

/// The relations of one body, as far as they have been asked for.
///
/// A method that derives rows fails if a functor does, or if the [`Budget`] runs out. The error
/// then has an [`Overrun`] as its [detail](Error::detail). What was finished before stays readable.
pub struct Evaluation<'e> {
    engine: &'e Engine,
    facts: Database,
    supplied: Vec<Supplied>,
    constants: Vec<Value>,
    store: AnyStore,
    meter: Meter,
    /// The bytes in the tables of `facts` and `supplied`.
    table_bytes: usize,
    tables_charge: Charge,
    symbols_charge: Charge,
    profile: Option<Profile>,
}

impl<'e> Evaluation<'e> {
    /// Derives nothing yet. `facts` must have the tables that `engine` was given as inputs.
    pub fn new(engine: &'e Engine, mut facts: Database, budget: Budget) -> Self {
        let mut constants = Vec::with_capacity(engine.program.constants.len());
        for constant in &engine.program.constants {
            constants.push(match constant {
                Constant::Number(number) => *number as Value,
                Constant::Symbol(name) => facts.symbols.intern(name),
            });
        }
        let layout = first_layout(engine, &facts, &[], &constants);
        Self {
            engine,
            table_bytes: bytes_in(&facts, &[]),
            facts,
            supplied: Vec::new(),
            constants,
            store: AnyStore::new(&engine.program, engine.tuning.least_columns, layout),
            meter: Meter::new(budget),
            tables_charge: Charge::default(),
            symbols_charge: Charge::default(),
            profile: None,
        }
    }

    /// Gives relations these rows in the place of their rules, and forgets all that was derived or
    /// supplied before. This is how a gathered relation gets rows.
    ///
    /// If a relation of a recursion is supplied, the others must be supplied too, or never needed.
    pub fn supply(&mut self, supplied: Vec<Supplied>) {
        let engine = self.engine;
        let layout = first_layout(engine, &self.facts, &supplied, &self.constants);
        self.store = AnyStore::new(&engine.program, engine.tuning.least_columns, layout);
        self.table_bytes = bytes_in(&self.facts, &supplied);
        self.supplied = supplied;
    }

    /// The program that it evaluates.
    pub fn program(&self) -> &'e Program {
        &self.engine.program
    }

    /// The facts that it started from. Their symbols include those that rules have made.
    pub fn facts(&self) -> &Database {
        &self.facts
    }

    /// The symbols, for a caller that has names of its own to turn into values.
    pub fn symbols_mut(&mut self) -> &mut Symbols {
        &mut self.facts.symbols
    }

    /// Gives the facts back, and drops all that was derived.
    pub fn into_facts(self) -> Database {
        self.facts
    }

    /// The facts that a relation starts from, if it is an input.
    pub fn given(&self, relation: RelationId) -> Option<&Table> {
        Some(self.facts.table(self.engine.input(relation)?))
    }

    /// The value of each constant of the program.
    pub fn constants(&self) -> &[Value] {
        &self.constants
    }

    /// Opens a span of the caller's own work, such as wording a report, that the budget covers.
    ///
    /// The clock runs only within such spans and within the methods that derive rows.
    pub fn start_work(&self) -> Work {
        self.meter.start_work()
    }

    /// Fails if the time is up. It reads the clock once, so it suits a loop over rows.
    pub fn check_time(&self) -> Result<()> {
        self.meter.check_time().map_err(Overrun::into_error)
    }

    /// From now on, records what each rule costs.
    pub fn start_profile(&mut self) {
        self.profile = Some(Profile::new(self.program()));
    }

    /// The cost of each rule since [`start_profile`](Self::start_profile), if that was called.
    pub fn costs(&self) -> Vec<RuleCost> {
        self.profile.as_ref().map_or(Vec::new(), Profile::costs)
    }

    /// Derives a relation, and gives the number of its rows.
    pub fn count(&mut self, relation: RelationId) -> Result<usize> {
        if let Some(count) = with_store!(&self.store, store => store.count(relation)) {
            return Ok(count);
        }
        self.derive(|store, context| {
            with_store!(store, store => {
                demand::derive(store, context, relation)?;
                store.make_readable(context, relation)
            })
        })
    }

    /// The rows of a relation, without duplicates, in the order of their values.
    pub fn table(&mut self, relation: RelationId) -> Result<Table> {
        let count = self.count(relation)?;
        let bytes = table_bytes(count, self.program()[relation].arity());
        let _room = self.meter.charge(bytes).map_err(Overrun::into_error)?;
        Ok(self.piece(relation, 0..count))
    }

    /// A range of the rows of [`table`](Self::table), once the relation has been counted.
    pub fn piece(&self, relation: RelationId, range: Range<usize>) -> Table {
        let arity = self.program()[relation].arity();
        with_store!(&self.store, store => store.piece(relation, arity, range))
    }

    /// The distinct answers of a query.
    pub fn query(&mut self, query: &Query<'_>) -> Result<Table> {
        // Each of a long series of queries may be too small to look at the clock.
        self.check_time()?;
        let plan = query.plan(self.program());
        self.derive(
            |store, context| with_store!(store, store => query.answer(&plan, store, context)),
        )
    }

    /// Runs `job` on the clock, and again with wider rows for as long as it finds them too narrow.
    fn derive<T>(
        &mut self,
        job: impl Fn(&mut AnyStore, &Context<'_>) -> Result<T, Halt>,
    ) -> Result<T> {
        let _work = self.start_work();
        loop {
            match self.attempt(&job) {
                Ok(result) => return Ok(result),
                Err(Halt::TooFewColumns(columns)) => self.widen(columns, 0)?,
                Err(Halt::TooFewBits) => self.widen(0, Value::BITS)?,
                Err(Halt::OverBudget(overrun)) => return Err(overrun.into_error()),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Wasteful) => unreachable!("whoever sets an allowance handles its end"),
            }
        }
    }

    fn attempt<T>(
        &mut self,
        job: impl Fn(&mut AnyStore, &Context<'_>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let meter = &self.meter;
        self.tables_charge.set(meter, self.table_bytes)?;
        let context = Context {
            engine: self.engine,
            tables: &self.facts.tables,
            supplied: &self.supplied,
            constants: &self.constants,
            strings: Strings::new(&mut self.facts.symbols, &mut self.symbols_charge, meter)?,
            meter,
            profile: self.profile.as_ref(),
        };
        job(&mut self.store, &context)
    }

    fn widen(&mut self, columns: usize, bits: u32) -> Result<()> {
        if columns > limits::ARITY {
            return Err(Error::new(format!(
                "a rule needs {columns} variables at one time, which is over the limit of {}",
                limits::ARITY
            )));
        }
        self.store
            .widen(&self.engine.program, columns, bits, &self.meter)
            .map_err(Overrun::into_error)
    }
}

fn bytes_in(facts: &Database, supplied: &[Supplied]) -> usize {
    let supplied = supplied.iter().map(|it| &it.rows);
    let tables = facts.tables.iter().chain(supplied);
    tables.map(|table| size_of_val(table.cells())).sum()
}

/// The narrowest columns that hold every symbol, constant and number of the input.
fn first_layout(
    engine: &Engine,
    facts: &Database,
    supplied: &[Supplied],
    constants: &[Value],
) -> Layout {
    let union = |values: &[Value]| values.iter().fold(0, |all, value| all | value);
    let mut all_bits = facts.symbols.len() as Value | union(constants);
    for table in engine.input_tables() {
        let columns = &facts.schema[table].columns;
        if columns.iter().any(|column| column.kind == Kind::Number) {
            all_bits |= union(facts.table(table).cells());
        }
    }
    for Supplied { rows, .. } in supplied {
        all_bits |= union(rows.cells());
    }
    Layout::holding(all_bits).at_least(engine.tuning.least_bits)
}
