//! Runs the recursive rules of a stratum semi-naively: in each round, each plan starts from the
//! rows that the round before has added.

use super::context::Context;
use super::execution::Growing;
use super::frog::{Reading, Rounds, Use, Variable};
use super::halt::Halt;
use super::held::Held;
use super::known::Known;
use super::meter::Charge;
use super::plan::{Order, Plan, Search, natural_order};
use super::row::Row;
use super::runner::{Job, Runner, Source};
use super::sink::Sink;
use super::store::Store;
use super::tuning::ROUNDS_BETWEEN_CHECKS;
use crate::language::{RelationId, RuleId, Stratum};

/// The rows of each relation of a stratum.
pub type Rows<R> = Vec<Held<R>>;

/// What stays the same from round to round. The parts of a split recursion share it.
pub struct Recursion<'a, 'c, R: Row> {
    pub runner: Runner<'a, 'c, R>,
    pub stratum: &'a Stratum,
    /// Whether any step does. The rows of the others reach that one in the order they are made.
    pub makes_symbols: bool,
    steps: Vec<Step<'a>>,
    indexes: Vec<GrowingIndex>,
}

/// A plan of a recursive rule. `source` and `head` are positions in the stratum.
struct Step<'a> {
    rule: RuleId,
    plan: &'a Plan,
    source: usize,
    head: usize,
}

/// An index that rules search while it grows.
struct GrowingIndex {
    relation: RelationId,
    /// The position of the relation in the stratum.
    member: usize,
    order: Order,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// It is the relation's own variable.
    Natural,
    /// It has all columns in another order.
    Permuted,
    /// It lacks some columns, so that different rows may become the same.
    Projected,
}

impl<'a, 'c, R: Row> Recursion<'a, 'c, R> {
    /// Builds the indexes of finished relations that the rules search.
    pub fn new(
        store: &'a mut Store<R>,
        context: &'a Context<'c>,
        stratum: &'a Stratum,
    ) -> Result<Self, Halt> {
        let program = context.program();
        let mut steps = Vec::new();
        for &rule in &stratum.recursive {
            if !store.may_fire(&program[rule]) {
                continue;
            }
            for plan in context.engine.plans(rule) {
                store.prepare(context, plan)?;
                let source = plan.source.expect("it starts from a recursive atom");
                steps.push(Step {
                    rule,
                    plan,
                    source: stratum.position(source),
                    head: stratum.position(program[rule].head),
                });
            }
        }
        let mut indexes: Vec<GrowingIndex> = Vec::new();
        for search in steps.iter().flat_map(|step| &step.plan.searches) {
            let is_growing = store.is_pending(search.relation);
            if is_growing && !indexes.iter().any(|index| index.serves(search)) {
                let arity = program[search.relation].arity();
                indexes.push(GrowingIndex::new(search, arity, stratum));
            }
        }
        Ok(Self {
            runner: Runner { store, context },
            stratum,
            makes_symbols: steps.iter().any(|step| step.plan.makes_symbols),
            steps,
            indexes,
        })
    }

    /// All rows that follow from `seeds`.
    pub fn complete(&self, seeds: Rows<R>) -> Result<Rows<R>, Halt> {
        let mut state = State::new(self, seeds)?;
        while state.start_round()? {
            state.run_round()?;
        }
        state.into_rows()
    }

    /// As `complete`, but gives up once the relations and their indexes have over `limit` rows.
    pub fn complete_within(&self, seeds: Rows<R>, limit: usize) -> Result<Option<Rows<R>>, Halt> {
        let mut state = State::new(self, seeds)?;
        while state.start_round()? {
            if state.rows > limit {
                return Ok(None);
            }
            state.run_round()?;
        }
        state.into_rows().map(Some)
    }

    fn use_of(&self, relation: RelationId) -> Use {
        let mut own = self
            .indexes
            .iter()
            .filter(|index| index.relation == relation);
        if own.any(|index| index.shape == Shape::Natural) {
            Use::Searched
        } else {
            Use::Scanned
        }
    }
}

impl GrowingIndex {
    fn new(search: &Search, arity: usize, stratum: &Stratum) -> Self {
        let natural = natural_order(arity);
        let (shape, order) = if search.can_use(&natural) {
            (Shape::Natural, natural)
        } else if search.order.len() == arity {
            (Shape::Permuted, search.order.clone())
        } else {
            (Shape::Projected, search.order.clone())
        };
        Self {
            relation: search.relation,
            member: stratum.position(search.relation),
            order,
            shape,
        }
    }

    fn serves(&self, search: &Search) -> bool {
        self.relation == search.relation && search.can_use(&self.order)
    }
}

/// One relation of the stratum, as it grows.
struct Member<R: Row> {
    variable: Variable<R>,
    known: Known<R>,
}

/// A recursion, or one part of it, between two rounds.
struct State<'a, 'c, R: Row> {
    recursion: &'a Recursion<'a, 'c, R>,
    members: Vec<Member<R>>,
    /// For each member, what the current round derives.
    sinks: Vec<Sink<R>>,
    member_rounds: Rounds,
    /// The variable of each index of the recursion.
    indexes: Vec<Variable<R>>,
    /// The indexes that copy a member's recent rows can advance only after the members have.
    copy_rounds: Rounds,
    round: usize,
    /// In the members and their copies.
    rows: usize,
    /// The rows that the indexes take beyond those that `Known` is charged for.
    index_rows: usize,
    index_charge: Charge,
}

impl<'a, 'c, R: Row> State<'a, 'c, R> {
    fn new(recursion: &'a Recursion<'a, 'c, R>, seeds: Rows<R>) -> Result<Self, Halt> {
        let Runner { store, context } = recursion.runner;
        let mut state = Self {
            recursion,
            members: Vec::with_capacity(seeds.len()),
            sinks: Vec::with_capacity(seeds.len()),
            member_rounds: Rounds::new(),
            indexes: Vec::new(),
            copy_rounds: Rounds::new(),
            round: 0,
            rows: 0,
            index_rows: 0,
            index_charge: Charge::default(),
        };
        for (&relation, seeds) in recursion.stratum.relations.iter().zip(seeds) {
            let arity = context.program()[relation].arity();
            let (mut rows, _charge) = seeds.into_parts();
            let mut known = Known::new(arity, store.layout);
            known.add(&mut rows, context.meter)?;
            let variable = state.member_rounds.variable(recursion.use_of(relation));
            variable.feed(rows);
            state.members.push(Member { variable, known });
            state.sinks.push(Sink::new(arity));
        }
        for index in &recursion.indexes {
            state.indexes.push(match index.shape {
                Shape::Natural => state.members[index.member].variable.clone(),
                Shape::Permuted => state.copy_rounds.variable(Use::Searched),
                Shape::Projected => state.copy_rounds.variable(Use::SearchedWithRepeats),
            });
        }
        Ok(state)
    }

    /// Makes the last round's rows recent, in the members and the indexes. False if there are none.
    fn start_round(&mut self) -> Result<bool, Halt> {
        let Runner { store, context } = self.recursion.runner;
        if !self.member_rounds.advance() {
            return Ok(false);
        }
        self.round += 1;
        if self.round.is_multiple_of(ROUNDS_BETWEEN_CHECKS) {
            context.meter.check_time()?;
        }
        for member in &self.members {
            self.rows += member.variable.read().recent().rows().len();
        }
        for (index, variable) in self.recursion.indexes.iter().zip(&self.indexes) {
            let member = self.members[index.member].variable.read();
            let recent = member.recent().rows();
            let is_copy = index.shape != Shape::Natural;
            // To merge its batches, an index takes as much room again.
            self.index_rows += if is_copy {
                2 * recent.len()
            } else {
                recent.len()
            };
            self.index_charge
                .set(context.meter, self.index_rows * size_of::<R>())?;
            if is_copy {
                self.rows += recent.len();
                let copies = recent
                    .iter()
                    .map(|row| row.select(&index.order, store.layout));
                variable.feed(copies.collect());
            }
        }
        self.copy_rounds.advance();
        Ok(true)
    }

    fn run_round(&mut self) -> Result<(), Halt> {
        self.run_steps()?;
        let meter = self.recursion.runner.context.meter;
        for (member, sink) in self.members.iter_mut().zip(&mut self.sinks) {
            member
                .variable
                .feed(sink.take_new(&mut member.known, meter)?);
        }
        Ok(())
    }

    fn run_steps(&mut self) -> Result<(), Halt> {
        let recursion = self.recursion;
        let readings: Vec<Reading<'_, R>> = self.indexes.iter().map(Variable::read).collect();
        let mut growing = Vec::with_capacity(readings.len());
        for (index, reading) in recursion.indexes.iter().zip(&readings) {
            growing.push(Growing {
                relation: index.relation,
                order: &index.order,
                batches: reading.batches(),
            });
        }
        for step in &recursion.steps {
            let source = self.members[step.source].variable.read();
            if source.recent().rows().is_empty() {
                continue;
            }
            let job = Job {
                plan: step.plan,
                source: Source::Packed(source.recent()),
                growing: &growing,
                allowance: None,
                keeps_order: recursion.makes_symbols,
            };
            recursion
                .runner
                .run_rule(step.rule, &job, &mut self.sinks[step.head])?;
        }
        Ok(())
    }

    fn into_rows(self) -> Result<Rows<R>, Halt> {
        let meter = self.recursion.runner.context.meter;
        let sets = self.into_sets();
        let rows = sets.into_iter().map(|known| Ok(known.into_rows(meter)?));
        rows.collect()
    }

    /// Frees all else, to make room for the rows.
    fn into_sets(self) -> Vec<Known<R>> {
        self.members
            .into_iter()
            .map(|member| member.known)
            .collect()
    }
}
