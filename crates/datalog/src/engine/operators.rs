//! The two operators that let a flow analysis skip the points where nothing happens.

use itertools::Itertools;

use super::budget::Overrun;
use super::chains::Graph;
use super::context::Context;
use super::frog::Sorted;
use super::halt::Halt;
use super::held::Held;
use super::meter::Meter;
use super::row::{Layout, Row};
use super::store::Store;
use crate::data::Value;
use crate::language::{Operator, RelationId};

/// The rows that `operator` gives. Its operands must be finished.
pub fn apply<R: Row>(
    operator: Operator,
    store: &mut Store<R>,
    context: &Context<'_>,
) -> Result<Held<R>, Halt> {
    for operand in operator.operands() {
        store.pack(context, operand)?;
    }
    let arity = |id: RelationId| context.program()[id].arity();
    let rows = |id| store.rows(id, arity(id));
    let result = match operator {
        Operator::Successor(of) => successor(rows(of), arity(of), store.layout, context.meter),
        Operator::Chains { edges, starts } => {
            let starts = starts.map(rows).unwrap_or_default();
            chains(rows(edges), starts, store.layout, context.meter)
        }
    };
    Ok(result?)
}

/// Each row with the next greater last column among the rows that agree on the others.
fn successor<R: Row>(
    rows: &[R],
    arity: usize,
    layout: Layout,
    meter: &Meter,
) -> Result<Held<R>, Overrun> {
    let last = arity - 1;
    let charge = meter.charge(size_of_val(rows))?;
    let mut result = Vec::with_capacity(rows.len());
    for group in rows.chunk_by(|row, next| *next <= row.ceiling(last, layout)) {
        // Rows sort as unsigned, which puts negative numbers last.
        let first_negative = group.partition_point(|row| row.get(last, layout) as i32 >= 0);
        let (from_zero, negative) = group.split_at(first_negative);
        for (row, next) in negative.iter().chain(from_zero).tuple_windows() {
            result.push(row.with(arity, next.get(last, layout), layout));
        }
    }
    Ok(Held::new(Sorted::sort(result), charge))
}

/// Rows of a node, its chain and its position.
fn chains<R: Row>(
    edges: &[R],
    starts: &[R],
    layout: Layout,
    meter: &Meter,
) -> Result<Held<R>, Overrun> {
    let pair = |edge: &R| [edge.get(0, layout), edge.get(1, layout)];
    let _room = meter.charge(Graph::working_bytes(edges.iter().map(pair)))?;
    let graph = Graph::new(edges.iter().map(pair).collect());
    let starts: Vec<Value> = starts.iter().map(|row| row.get(0, layout)).collect();
    let numbered = graph.chains(&starts);
    Held::collect(numbered.into_iter().map(|row| R::pack(row, layout)), meter)
}
