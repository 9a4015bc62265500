//! Finds the strata that a relation needs, and has them derived in order.
//!
//! The relations of a rule's body are asked for one by one, so that none is derived once an earlier
//! one has turned out empty.

use super::context::Context;
use super::halt::Halt;
use super::planned::Engine;
use super::row::Row;
use super::store::Store;
use super::stratum;
use crate::language::{Operator, RelationId};

/// Finishes `relation` and whatever it turns out to need.
pub fn derive<R: Row>(
    store: &mut Store<R>,
    context: &Context<'_>,
    relation: RelationId,
) -> Result<(), Halt> {
    let program = context.program();
    // A chain of strata may be longer than the call stack allows.
    let mut waiting = vec![Demand::new(relation)];
    while let Some(demand) = waiting.last_mut() {
        let stratum = &program.strata[program[demand.relation].stratum];
        if !store.is_pending(demand.relation) {
            waiting.pop();
        } else if context.is_given(demand.relation) {
            store.finish_given(context, demand.relation);
        } else if let Some(missing) = demand.next_missing(store, context.engine) {
            waiting.push(Demand::new(missing));
        } else if !demand.may_derive && stratum.relations.len() == 1 {
            // An input to which no rule can add is read where it lies, as one with no rules is.
            store.finish_given(context, demand.relation);
        } else if demand.may_start {
            stratum::derive(store, context, stratum)?;
        } else {
            for &member in &stratum.relations {
                store.finish_empty(member);
            }
        }
    }
    Ok(())
}

/// A relation that is being waited for.
struct Demand {
    relation: RelationId,
    /// How many rules of its stratum, the seeds first, have all that they read or cannot fire.
    ready_rules: usize,
    /// Whether anything so far may give the stratum a row.
    may_start: bool,
    /// Whether a rule or an operator may, and not just its facts.
    may_derive: bool,
}

impl Demand {
    fn new(relation: RelationId) -> Self {
        Self {
            relation,
            ready_rules: 0,
            may_start: false,
            may_derive: false,
        }
    }

    /// The next relation that must be finished before the stratum can be derived.
    fn next_missing<R: Row>(&mut self, store: &Store<R>, engine: &Engine) -> Option<RelationId> {
        let program = &engine.program;
        let own = program[self.relation].stratum;
        let stratum = &program.strata[own];
        let is_missing = |&id: &RelationId| store.is_pending(id) && program[id].stratum != own;

        // Operators come before the first rule.
        if self.ready_rules == 0 {
            for &id in &stratum.relations {
                let operator = &program[id].operator;
                self.may_derive |= operator.is_some();
                self.may_start |= operator.is_some() || engine.input(id).is_some();
                let mut operands = operator.iter().flat_map(Operator::operands);
                if let Some(missing) = operands.find(is_missing) {
                    return Some(missing);
                }
            }
        }
        let rules = stratum.seeds.iter().chain(&stratum.recursive);
        for &rule in rules.skip(self.ready_rules) {
            let is_seed = self.ready_rules < stratum.seeds.len();
            if (is_seed || self.may_start) && store.may_fire(&program[rule]) {
                let mut reads = program[rule].reads.iter().map(|read| read.relation);
                if let Some(missing) = reads.find(is_missing) {
                    return Some(missing);
                }
                self.may_start = true;
                self.may_derive = true;
            }
            self.ready_rules += 1;
        }
        None
    }
}
