//! Derives one stratum: its facts, operators and seed rules once, and then its recursion.

use smallvec::SmallVec;

use super::context::Context;
use super::frog::Sorted;
use super::halt::Halt;
use super::held::Held;
use super::recursion::Recursion;
use super::row::Row;
use super::sink::Sink;
use super::store::Store;
use super::{endless, operators, seed, split};
use crate::language::{RelationId, Stratum};

/// All that the stratum reads must be finished.
pub fn derive<R: Row>(
    store: &mut Store<R>,
    context: &Context<'_>,
    stratum: &Stratum,
) -> Result<(), Halt> {
    let program = context.program();
    let mut rows = first_rows(store, context, stratum)?;
    if !stratum.recursive.is_empty() && rows.iter().any(|rows| !rows.is_empty()) {
        rows = Recursion::new(store, context, stratum)
            .and_then(|recursion| split::solve(&recursion, rows.into_vec()))
            .map_err(|halt| endless::blame(halt, store, program, stratum))?
            .into();
    }
    for (&id, rows) in stratum.relations.iter().zip(rows) {
        store.finish(id, program[id].arity(), rows);
    }
    Ok(())
}

/// For each relation of the stratum, the rows that it has before any recursion.
fn first_rows<R: Row>(
    store: &mut Store<R>,
    context: &Context<'_>,
    stratum: &Stratum,
) -> Result<SmallVec<[Held<R>; 1]>, Halt> {
    let program = context.program();
    let meter = context.meter;
    let mut sinks: SmallVec<[Sink<R>; 1]> = SmallVec::new();
    for &id in &stratum.relations {
        sinks.push(Sink::new(program[id].arity()));
    }
    for &id in &stratum.seeds {
        let rule = &program[id];
        if store.may_fire(rule) {
            let sink = &mut sinks[stratum.position(rule.head)];
            seed::run(store, context, id, sink).map_err(|halt| halt.during(&rule.location))?;
        }
    }
    let mut all = SmallVec::new();
    for (&id, sink) in stratum.relations.iter().zip(&mut sinks) {
        let mut rows = sink.take(meter)?;
        if let Some(operator) = program[id].operator {
            store.require_width(program[id].arity())?;
            rows = rows.merge(operators::apply(operator, store, context)?, meter)?;
        }
        if let Some(facts) = packed_facts(store, context, id)? {
            rows = rows.merge(facts, meter)?;
        }
        all.push(rows);
    }
    Ok(all)
}

fn packed_facts<R: Row>(
    store: &Store<R>,
    context: &Context<'_>,
    id: RelationId,
) -> Result<Option<Held<R>>, Halt> {
    let Some(table) = context.facts(id) else {
        return Ok(None);
    };
    store.require_width(table.arity())?;
    let charge = context.meter.charge(table.len() * size_of::<R>())?;
    let mut rows = Vec::new();
    R::pack_all(table, 0..table.len(), store.layout, &mut rows);
    Ok(Some(Held::new(Sorted::sort(rows), charge)))
}
