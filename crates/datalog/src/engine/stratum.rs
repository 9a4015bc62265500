//! Derives one stratum: its facts, operators and seed rules once, and then its recursion.

use datafrog::Relation;
use itertools::Itertools;
use smallvec::SmallVec;

use super::plan::Plan;
use super::planner::{self, Start};
use super::row::Row;
use super::runner::{Runner, Source};
use super::sink::Sink;
use super::store::Store;
use super::tuning::OTHER_STARTS;
use super::{Context, Halt, fixpoint, operators};
use crate::language::{Literal, Operator, RelationId, RuleId, Stratum};

pub fn derive<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    stratum: &Stratum,
) -> Result<(), Halt> {
    let program = &context.engine.program;
    let mut sinks: SmallVec<[Sink<R>; 1]> = stratum
        .relations
        .iter()
        .map(|&relation| Sink::new(program[relation].arity()))
        .collect();
    for &rule in &stratum.seeds {
        if store.may_fire(&program[rule]) {
            seed(
                store,
                context,
                rule,
                &mut sinks[stratum.position(program[rule].head)],
            )?;
        }
    }
    let mut rows: SmallVec<[Relation<R>; 1]> = SmallVec::new();
    for (&relation, sink) in stratum.relations.iter().zip(&mut sinks) {
        rows.push(sink.take().merge(given_rows(store, context, relation)?));
    }
    if !stratum.recursive.is_empty() && rows.iter().any(|rows| !rows.is_empty()) {
        rows = fixpoint::complete(store, context, stratum, rows.into_vec())?.into();
    }
    stratum
        .relations
        .iter()
        .zip(rows)
        .for_each(|(&relation, rows)| store.finish(context, relation, rows));
    Ok(())
}

/// The rows that a relation gets from the facts and from its operator.
fn given_rows<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    id: RelationId,
) -> Result<Relation<R>, Halt> {
    let (program, layout) = (&context.engine.program, store.layout);
    let table = context
        .engine
        .input(id)
        .filter(|&table| !context.facts.table(table).is_empty());
    if table.is_none() && program[id].operator.is_none() {
        return Ok(Relation {
            elements: Vec::new(),
        });
    }
    store.require_width(program[id].arity())?;
    let mut rows = match program[id].operator {
        None => Vec::new(),
        Some(Operator::Successor(of)) => {
            operators::successor(store.rows(context, of)?, program[of].arity(), layout)
        }
        Some(Operator::Chains { edges, starts }) => {
            let starts = starts
                .map(|starts| store.rows(context, starts).map(|rows| rows.to_vec()))
                .transpose()?;
            operators::chains(
                store.rows(context, edges)?,
                &starts.unwrap_or_default(),
                layout,
            )
        }
    };
    if let Some(table) = table.map(|table| context.facts.table(table)) {
        R::pack_all(table, 0..table.len(), layout, &mut rows);
    }
    Ok(super::sink::relation(rows))
}

/// Runs a rule from its first atom. If that takes far more work than the rule has rows to read and to
/// derive, its smallest atoms get the same allowance each, before the first is let run to the end.
fn seed<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    id: RuleId,
    sink: &mut Sink<R>,
) -> Result<(), Halt> {
    let (rule, written) = (&context.engine.program[id], &context.engine.plans(id)[0]);
    let atoms = rule.body.iter().enumerate().filter_map(|(at, literal)| {
        if let Literal::Atom(atom) = literal {
            Some((at, atom.relation))
        } else {
            None
        }
    });
    let sizes: SmallVec<[(usize, usize); 8]> = atoms
        .map(|(at, relation)| (store.size(context, relation), at))
        .collect();
    let allowance = (sizes.len() > 2).then(|| {
        context.tuning.work_per_row
            * sizes
                .iter()
                .map(|&(size, _)| size + context.tuning.chunk_rows)
                .sum::<usize>()
    });
    match run(store, context, id, written, allowance, sink) {
        Err(Halt::Wasteful) => {}
        outcome => return outcome,
    }
    for &(_, at) in sizes[1..].iter().sorted().take(OTHER_STARTS) {
        let other = planner::plan(
            &context.engine.program,
            rule,
            &rule.body,
            &rule.terms,
            Start::Atom(at),
        );
        match store
            .require_width(other.width)
            .map(|()| run(store, context, id, &other, allowance, sink))
        {
            Ok(Err(Halt::Wasteful)) => {}
            Ok(outcome) => return outcome,
            Err(narrow) if other.width <= crate::limits::ARITY => return Err(narrow),
            Err(_) => {}
        }
    }
    run(store, context, id, written, None, sink)
}

fn run<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    id: RuleId,
    plan: &Plan,
    allowance: Option<usize>,
    sink: &mut Sink<R>,
) -> Result<(), Halt> {
    store.prepare(context, plan)?;
    let (runner, unit) = (
        Runner::new(store, context),
        Relation {
            elements: Vec::from_iter(plan.source.is_none().then_some(R::EMPTY)),
        },
    );
    let of_relation = |source: RelationId| {
        let packed = store
            .packed(source, runner.engine.program[source].arity())
            .map(Source::Packed);
        packed.or_else(|| {
            Some(Source::Facts(
                &runner.tables[runner.engine.input(source)?.index()],
            ))
        })
    };
    runner.run_rule(
        id,
        plan,
        plan.source
            .and_then(of_relation)
            .unwrap_or(Source::Packed(&unit)),
        &[],
        allowance,
        sink,
    )
}
