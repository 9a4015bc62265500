//! The finished relations of one body, and the demand that finishes more of them.

use std::ops::Range;

use datafrog::Relation;

use super::index::Index;
use super::plan::{Lookup, Order, Plan};
use super::row::{Layout, Row};
use super::runner::{Runner, Source};
use super::sink::{Sink, relation};
use super::{Context, Engine, Halt, Query, stratum};
use crate::data::Table;
use crate::language::{Program, RelationId, Rule};

enum State<R: Row> {
    Pending,
    /// An input that no rule adds to. It is packed only into the indexes that are needed.
    Given(Vec<Index<R>>),
    /// The first index has all columns in their own order.
    Derived(Vec<Index<R>>),
    Empty,
}

/// A relation that is being waited for.
struct Demand {
    relation: RelationId,
    /// How many rules of its stratum, the seeds first, have all that they read or cannot fire.
    ready_rules: usize,
    /// Whether anything so far may give the stratum a row.
    may_start: bool,
}

pub struct Store<R: Row> {
    pub layout: Layout,
    states: Vec<State<R>>,
    empty: Index<R>,
}

pub fn natural(arity: usize) -> Order {
    (0..arity as u8).collect()
}

/// `rows` with the columns of `order`.
pub fn reorder<R: Row>(rows: &[R], order: &[u8], layout: Layout) -> Relation<R> {
    relation(
        rows.iter()
            .map(|row| {
                R::pack(
                    order.iter().map(|&column| row.get(column.into(), layout)),
                    layout,
                )
            })
            .collect(),
    )
}

impl<R: Row> Store<R> {
    pub fn new(engine: &Engine, layout: Layout) -> Self {
        Self::with_states(
            engine
                .program
                .relations
                .iter()
                .map(|_| State::Pending)
                .collect(),
            layout,
        )
    }

    fn with_states(states: Vec<State<R>>, layout: Layout) -> Self {
        Self {
            layout,
            states,
            empty: Index::new(Order::new(), relation(Vec::new())),
        }
    }

    pub fn piece(&self, id: RelationId, arity: usize, range: Range<usize>) -> Table {
        unpack(
            &self.packed(id, arity).unwrap_or(&self.empty.rows)[range],
            arity,
            self.layout,
        )
    }

    /// The rows of a finished relation, counting an input's duplicates.
    pub fn size(&self, context: &Context<'_>, id: RelationId) -> usize {
        match (&self.states[id.index()], context.engine.input(id)) {
            (State::Derived(indexes), _) => indexes[0].rows.len(),
            (State::Given(_), Some(table)) => context.facts.table(table).len(),
            _ => 0,
        }
    }

    pub fn count(&mut self, context: &mut Context<'_>, id: RelationId) -> Result<usize, Halt> {
        self.demand(context, id)?;
        Ok(self.rows(context, id)?.len())
    }

    pub fn query(
        &mut self,
        context: &mut Context<'_>,
        query: &Query<'_>,
        plan: &Plan,
    ) -> Result<Table, Halt> {
        query
            .rule
            .reads
            .iter()
            .try_for_each(|read| self.demand(context, read.relation))?;
        self.prepare(context, plan)?;
        if query
            .rows
            .cells()
            .iter()
            .any(|&value| value > self.layout.largest())
        {
            return Err(Halt::Narrow {
                columns: 0,
                bits: u32::BITS,
            });
        }
        let bindings = relation(
            query
                .rows
                .rows()
                .map(|row| R::pack(row.iter().copied(), self.layout))
                .collect(),
        );
        let mut sink = Sink::new(query.select.len());
        Runner::new(self, context).run(
            query.rule,
            plan,
            Source::Packed(&bindings),
            &[],
            None,
            &mut sink,
        )?;
        Ok(unpack(&sink.take(), query.select.len(), self.layout))
    }

    /// Derives `id` and whatever it turns out to need.
    fn demand(&mut self, context: &mut Context<'_>, id: RelationId) -> Result<(), Halt> {
        let program = &context.engine.program;
        let mut stack = vec![Demand {
            relation: id,
            ready_rules: 0,
            may_start: false,
        }];
        while let Some(demand) = stack.last_mut() {
            let id = demand.relation;
            if !self.is_pending(id) {
                stack.pop();
            } else if program[id].rules.is_empty() && program[id].operator.is_none() {
                let has_rows = context
                    .engine
                    .input(id)
                    .is_some_and(|table| !context.facts.table(table).is_empty());
                self.states[id.index()] = if has_rows {
                    State::Given(Vec::new())
                } else {
                    State::Empty
                };
            } else if let Some(relation) = self.first_missing(context.engine, demand) {
                stack.push(Demand {
                    relation,
                    ready_rules: 0,
                    may_start: false,
                });
            } else if demand.may_start {
                stratum::derive(self, context, &program.strata[program[id].stratum])?;
            } else {
                program.strata[program[id].stratum]
                    .relations
                    .iter()
                    .for_each(|id| self.states[id.index()] = State::Empty);
            }
        }
        Ok(())
    }

    /// The next relation that must be finished before the stratum of the demanded one can be derived.
    fn first_missing(&self, engine: &Engine, demand: &mut Demand) -> Option<RelationId> {
        let (program, index) = (&engine.program, engine.program[demand.relation].stratum);
        let stratum = &program.strata[index];
        let is_missing = |&id: &RelationId| {
            self.is_pending(id) && (stratum.recursive.is_empty() || program[id].stratum != index)
        };
        for &id in stratum.relations.iter().take(if demand.ready_rules == 0 {
            usize::MAX
        } else {
            0
        }) {
            demand.may_start |= program[id].operator.is_some() || engine.input(id).is_some();
            if let Some(missing) = program[id]
                .operator
                .iter()
                .flat_map(|operator| operator.operands())
                .find(is_missing)
            {
                return Some(missing);
            }
        }
        for rule in stratum
            .seeds
            .iter()
            .chain(&stratum.recursive)
            .skip(demand.ready_rules)
            .map(|&rule| &program[rule])
        {
            if (demand.may_start || demand.ready_rules < stratum.seeds.len()) && self.may_fire(rule)
            {
                if let Some(missing) = rule.reads.iter().map(|read| read.relation).find(is_missing)
                {
                    return Some(missing);
                }
                demand.may_start = true;
            }
            demand.ready_rules += 1;
        }
        None
    }

    pub fn is_pending(&self, id: RelationId) -> bool {
        matches!(self.states[id.index()], State::Pending)
    }

    /// Whether no positive atom of the rule is known to be empty.
    pub fn may_fire(&self, rule: &Rule) -> bool {
        !rule
            .reads
            .iter()
            .any(|read| read.positive && matches!(self.states[read.relation.index()], State::Empty))
    }

    pub fn finish(&mut self, context: &mut Context<'_>, id: RelationId, rows: Relation<R>) {
        context.meter.hold(size_of_val(rows.elements.as_slice()));
        let order = || natural(context.engine.program[id].arity());
        self.states[id.index()] = if rows.is_empty() {
            State::Empty
        } else {
            State::Derived(vec![Index::new(order(), rows)])
        };
    }

    pub fn require_width(&self, columns: usize) -> Result<(), Halt> {
        if columns <= R::capacity(self.layout) {
            Ok(())
        } else {
            Err(Halt::Narrow { columns, bits: 0 })
        }
    }

    /// Builds the indexes of finished relations that `plan` looks rows up in.
    pub fn prepare(&mut self, context: &mut Context<'_>, plan: &Plan) -> Result<(), Halt> {
        self.require_width(plan.width)?;
        plan.each_lookup(&mut |id, lookup| {
            if !self
                .indexes(id)
                .iter()
                .any(|index| lookup.can_use(&index.order))
            {
                self.build(context, id, lookup.order.clone());
            }
        });
        Ok(())
    }

    fn build(&mut self, context: &mut Context<'_>, id: RelationId, order: Order) {
        let layout = self.layout;
        let (rows, indexes) = match (&mut self.states[id.index()], context.engine.input(id)) {
            (State::Derived(indexes), _) => (reorder(&indexes[0].rows, &order, layout), indexes),
            (State::Given(indexes), Some(table)) => {
                let rows =
                    context.facts.table(table).rows().map(|row| {
                        R::pack(order.iter().map(|&column| row[column as usize]), layout)
                    });
                (relation(rows.collect()), indexes)
            }
            _ => return,
        };
        context.meter.hold(size_of_val(rows.elements.as_slice()));
        indexes.push(Index::new(order, rows));
    }

    fn indexes(&self, id: RelationId) -> &[Index<R>] {
        match &self.states[id.index()] {
            State::Given(indexes) | State::Derived(indexes) => indexes,
            State::Pending | State::Empty => &[],
        }
    }

    /// The index that `prepare` built for `lookup`.
    pub fn index(&self, id: RelationId, lookup: &Lookup) -> &Index<R> {
        self.indexes(id)
            .iter()
            .find(|index| lookup.can_use(&index.order))
            .unwrap_or(&self.empty)
    }

    /// The rows of a finished relation, if they are at hand with all columns in their own order.
    pub fn packed(&self, id: RelationId, arity: usize) -> Option<&Relation<R>> {
        let is_natural = |order: &Order| order.len() == arity && order.is_sorted();
        self.indexes(id)
            .iter()
            .find(|index| is_natural(&index.order))
            .map(|index| &index.rows)
    }

    /// The rows of a finished relation.
    pub fn rows(
        &mut self,
        context: &mut Context<'_>,
        id: RelationId,
    ) -> Result<&Relation<R>, Halt> {
        let arity = context.engine.program[id].arity();
        if matches!(self.states[id.index()], State::Given(_)) && self.packed(id, arity).is_none() {
            self.require_width(arity)?;
            self.build(context, id, natural(arity));
        }
        Ok(self.packed(id, arity).unwrap_or(&self.empty.rows))
    }

    /// The most columns in a derived relation.
    pub fn widest(&self, program: &Program) -> usize {
        let derived = program
            .relations
            .iter()
            .zip(&self.states)
            .filter(|(_, state)| matches!(state, State::Derived(_)));
        derived
            .map(|(relation, _)| relation.arity())
            .max()
            .unwrap_or(0)
    }

    /// Moves the derived relations into a store with wider rows or columns.
    pub fn repack<To: Row>(&mut self, program: &Program, layout: Layout) -> Store<To> {
        let states = self
            .states
            .drain(..)
            .zip(&program.relations)
            .map(|(state, relation)| match state {
                State::Derived(indexes) => {
                    let rows = indexes[0]
                        .rows
                        .iter()
                        .map(|row| To::pack(row.unpack(relation.arity(), self.layout), layout));
                    State::Derived(vec![Index::new(
                        natural(relation.arity()),
                        Relation {
                            elements: rows.collect(),
                        },
                    )])
                }
                State::Given(_) => State::Given(Vec::new()),
                State::Pending => State::Pending,
                State::Empty => State::Empty,
            });
        Store::with_states(states.collect(), layout)
    }
}

fn unpack<R: Row>(rows: &[R], arity: usize, layout: Layout) -> Table {
    let mut table = Table::new(arity);
    rows.iter()
        .for_each(|row| table.push_from(row.unpack(arity, layout)));
    table
}
