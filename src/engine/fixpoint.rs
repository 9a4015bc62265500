//! Derives one stratum: its seed rules once, then its recursive rules semi-naively in a datafrog
//! iteration.

use std::sync::OnceLock;
use std::time::Instant;

use datafrog::{Iteration, Relation, Variable};
use itertools::Itertools;
use smallvec::SmallVec;

use super::functors::Strings;
use super::join::{CHUNK_ROWS, Growing, Join};
use super::plan::{Order, Plan};
use super::row::Row;
use super::sink::Sink;
use super::store::{Store, natural, reorder};
use super::{Context, Halt, operators};
use crate::datalog::{Operator, RelationId, Rule, RuleId, Stratum};
use crate::facts::Table;

pub fn derive<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    stratum: &Stratum,
) -> Result<(), Halt> {
    let program = &context.engine.program;
    let mut sinks: SmallVec<[Sink<R>; 1]> = SmallVec::new();
    for &relation in &stratum.relations {
        let mut sink = Sink::new();
        sink.append(&mut given_rows(store, context, relation)?);
        sinks.push(sink);
    }
    for &rule in &stratum.seeds {
        if store.may_fire(&program[rule]) {
            seed(store, context, rule, &mut sinks[position(stratum, program[rule].head)])?;
        }
    }
    if !stratum.recursive.is_empty() && sinks.iter().any(|sink| sink.pushed > 0) {
        return iterate(store, context, stratum, &mut sinks);
    }
    for (&relation, sink) in stratum.relations.iter().zip(&mut sinks) {
        store.finish(context, relation, sink.take());
    }
    Ok(())
}

fn position(stratum: &Stratum, relation: RelationId) -> usize {
    stratum.relations.partition_point(|&other| other < relation)
}

/// The rows that a relation gets from the facts and from its operator.
fn given_rows<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    id: RelationId,
) -> Result<Vec<R>, Halt> {
    let (program, layout) = (&context.engine.program, store.layout);
    let table = context.engine.input(id).filter(|&table| !context.facts.table(table).is_empty());
    if table.is_some() || program[id].operator.is_some() {
        store.require_width(program[id].arity())?;
    }
    let mut rows = match program[id].operator {
        None => Vec::new(),
        Some(Operator::Successor(of)) => {
            operators::successor(store.rows(context, of)?, program[of].arity(), layout)
        }
        Some(Operator::Chains { edges, starts }) => {
            let starts =
                starts.map(|starts| store.rows(context, starts).map(|rows| rows.to_vec())).transpose()?;
            operators::chains(store.rows(context, edges)?, &starts.unwrap_or_default(), layout)
        }
    };
    rows.extend(
        table
            .iter()
            .flat_map(|&table| context.facts.table(table).rows())
            .map(|row| R::pack(row.iter().copied(), layout)),
    );
    Ok(rows)
}

/// Runs `work` on a join for `rule`. It also gets the tables of the facts.
pub fn join<R: Row>(
    store: &Store<R>,
    context: &mut Context<'_>,
    growing: &[Growing<'_, R>],
    rule: &Rule,
    work: impl FnOnce(&Join<'_, R>, &[Table]),
) -> Result<(), Halt> {
    let join = Join {
        layout: store.layout,
        store,
        growing,
        constants: &context.constants,
        strings: Strings::new(&mut context.facts.symbols),
        meter: &context.meter,
        location: &rule.location,
        halt: OnceLock::new(),
    };
    work(&join, &context.facts.tables);
    join.halt.into_inner().map_or(Ok(()), Err)
}

/// Runs `work`, and charges it to the rule if costs are being recorded.
fn charged<R: Row>(
    context: &mut Context<'_>,
    rule: RuleId,
    plan: &Plan,
    sink: &mut Sink<R>,
    work: impl FnOnce(&mut Context<'_>, &mut Sink<R>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let (start, pushed) = (context.costs.is_some().then(Instant::now), sink.pushed);
    work(context, sink)?;
    if let (Some(costs), Some(start)) = (&mut context.costs, start) {
        let cost = &mut costs[rule.0];
        cost.time += start.elapsed();
        cost.rounds += 1;
        cost.tuples += sink.pushed - pushed;
        if cost.join_orders.len() < context.engine.plans(rule).len() {
            let mut relations = Vec::from_iter(plan.source);
            plan.each_lookup(&mut |relation, _| relations.push(relation));
            let order = relations.iter().map(|&relation| context.engine.program[relation].name()).join(", ");
            cost.join_orders.extend((!cost.join_orders.contains(&order)).then_some(order));
        }
    }
    Ok(())
}

fn seed<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    id: RuleId,
    sink: &mut Sink<R>,
) -> Result<(), Halt> {
    let (engine, layout) = (context.engine, store.layout);
    let (rule, plan) = (&engine.program[id], &engine.plans(id)[0]);
    charged(context, id, plan, sink, |context, sink| {
        store.prepare(context, plan)?;
        let Some(source) = plan.source else {
            return join(store, context, &[], rule, |join, _| {
                join.run(&plan.stages, &Relation { elements: vec![R::EMPTY] }, sink)
            });
        };
        let (packed, table) = (store.packed(source, engine.program[source].arity()), engine.input(source));
        join(store, context, &[], rule, |join, tables| match (packed, table) {
            (Some(rows), _) => join.run(&plan.stages, rows, sink),
            // A scan needs no order, and the largest inputs are only ever scanned.
            (None, Some(table)) => {
                let mut rows = tables[table.0].rows().map(|row| R::pack(row.iter().copied(), layout));
                let mut chunk = Relation { elements: Vec::new() };
                while rows.len() > 0 {
                    chunk.elements.clear();
                    chunk.elements.extend(rows.by_ref().take(CHUNK_ROWS));
                    join.run(&plan.stages, &chunk, sink);
                }
            }
            (None, None) => {}
        })
    })
}

fn iterate<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    stratum: &Stratum,
    sinks: &mut [Sink<R>],
) -> Result<(), Halt> {
    let (engine, program, layout) = (context.engine, &context.engine.program, store.layout);
    let rules = stratum.recursive.iter().filter(|&&rule| store.may_fire(&program[rule]));
    let plans: Vec<(RuleId, &Plan)> =
        rules.flat_map(|&rule| engine.plans(rule).iter().map(move |plan| (rule, plan))).collect();

    let (mut iteration, mut reordering) = (Iteration::new(), Iteration::new());
    let variables: Vec<Variable<R>> = stratum.relations.iter().map(|_| iteration.variable("")).collect();
    // The indexes that rules search while they grow. A `true` marks one that needs its own variable.
    let mut searched: Vec<(RelationId, Order, Variable<R>, bool)> = Vec::new();
    for &(_, plan) in &plans {
        store.prepare(context, plan)?;
        plan.each_lookup(&mut |relation, lookup| {
            if store.is_pending(relation)
                && !searched.iter().any(|(other, order, ..)| *other == relation && lookup.can_use(order))
            {
                let own = natural(program[relation].arity());
                searched.push(match (lookup.can_use(&own), lookup.order.len() == own.len()) {
                    (true, _) => (relation, own, variables[position(stratum, relation)].clone(), false),
                    (false, true) => {
                        (relation, lookup.order.clone(), reordering.variable_indistinct(""), true)
                    }
                    (false, false) => (relation, lookup.order.clone(), reordering.variable(""), true),
                });
            }
        });
    }

    let held = context.meter.held;
    let rounds = (|| {
        loop {
            variables.iter().zip(&mut *sinks).for_each(|(variable, sink)| variable.insert(sink.take()));
            if !iteration.changed() {
                return Ok(());
            }
            let mut added: usize = variables.iter().map(|variable| variable.recent.borrow().len()).sum();
            for (relation, order, variable, _) in searched.iter().filter(|(.., is_own)| *is_own) {
                let rows = reorder(&variables[position(stratum, *relation)].recent.borrow(), order, layout);
                added += rows.len();
                variable.insert(rows);
            }
            reordering.changed();
            context.meter.held += added * size_of::<R>();
            context.meter.check(0)?;

            let borrowed: Vec<_> = searched
                .iter()
                .map(|(_, _, variable, _)| (variable.stable.borrow(), variable.recent.borrow()))
                .collect();
            let growing = searched.iter().zip(&borrowed).map(|((relation, order, ..), (stable, recent))| {
                Growing { relation: *relation, order, stable, recent }
            });
            let growing: Vec<Growing<'_, R>> = growing.collect();
            for &(id, plan) in &plans {
                let (rule, Some(source)) = (&program[id], plan.source) else { continue };
                let recent = variables[position(stratum, source)].recent.borrow();
                if !recent.is_empty() {
                    charged(context, id, plan, &mut sinks[position(stratum, rule.head)], |context, sink| {
                        join(store, context, &growing, rule, |join, _| join.run(&plan.stages, &recent, sink))
                    })?;
                }
            }
        }
    })();
    context.meter.held = held;
    rounds?;
    drop((searched, reordering));
    for (&relation, variable) in stratum.relations.iter().zip(variables) {
        store.finish(context, relation, variable.complete());
    }
    Ok(())
}
