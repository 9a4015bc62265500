//! `.chains` and `.successor`: checks that their relations have the right columns.

use ownlog_text::{Error, Result};

use super::builder::Builder;
use super::types::TypeId;
use crate::language::program::{Operator, RelationId};
use crate::language::syntax::ast::{self, ItemKind, OperatorKind};
use crate::language::syntax::include::Placed;

pub fn add_operators(builder: &mut Builder<'_>, items: &[Placed<'_>]) -> Result<()> {
    for placed in items {
        if let ItemKind::Operator(written) = &placed.item.kind {
            add_operator(builder, placed, written)?;
        }
    }
    Ok(())
}

fn add_operator(
    builder: &mut Builder<'_>,
    placed: &Placed<'_>,
    written: &ast::Operator<'_>,
) -> Result<()> {
    let result = builder.relation(placed, written.result)?;
    let mut operands = Vec::new();
    for &name in &written.operands {
        operands.push(builder.relation(placed, name)?);
    }
    let operator = match written.kind {
        OperatorKind::Chains => chains(builder, result, &operands),
        OperatorKind::Successor => successor(builder, result, &operands),
    };
    let operator = operator.ok_or_else(|| wrong_columns(placed, written.kind))?;
    if builder.is_overridden(result, placed) {
        return Ok(());
    }
    let relation = &mut builder.program.relations[result];
    if relation.operator.is_some() {
        let message = format!("two operators define `{}`", relation.name());
        return Err(placed.error(written.result.span, message));
    }
    relation.operator = Some(operator);
    Ok(())
}

fn chains(builder: &Builder<'_>, result: RelationId, operands: &[RelationId]) -> Option<Operator> {
    let (edges, starts) = match *operands {
        [edges] => (edges, None),
        [edges, starts] => (edges, Some(starts)),
        _ => return None,
    };
    let &node = builder.column_types(edges).first()?;
    let all_fit = fits(builder, edges, &[node, node])
        && fits(builder, result, &[node, TypeId::NUMBER, TypeId::NUMBER])
        && starts.is_none_or(|starts| fits(builder, starts, &[node]));
    all_fit.then_some(Operator::Chains { edges, starts })
}

fn successor(
    builder: &Builder<'_>,
    result: RelationId,
    operands: &[RelationId],
) -> Option<Operator> {
    let &[rows] = operands else {
        return None;
    };
    let columns = builder.column_types(rows);
    let &last = columns.last()?;
    let all_fit = builder.types.overlap(last, TypeId::NUMBER)
        && fits(builder, result, &[columns, &[last]].concat());
    all_fit.then_some(Operator::Successor(rows))
}

/// Whether the columns of `relation` can hold values of the `expected` types.
pub fn fits(builder: &Builder<'_>, relation: RelationId, expected: &[TypeId]) -> bool {
    let found = builder.column_types(relation);
    let mut pairs = found.iter().zip(expected);
    found.len() == expected.len() && pairs.all(|(&a, &b)| builder.types.overlap(a, b))
}

fn wrong_columns(placed: &Placed<'_>, kind: OperatorKind) -> Error {
    let help = match kind {
        OperatorKind::Chains => {
            "`.chains out(edges, starts)` needs out(T, number, number), edges(T, T) and, \
             if given, starts(T)"
        }
        OperatorKind::Successor => {
            "`.successor out(rows)` needs rows(…, number) and out(…, number, number)"
        }
    };
    let message = "these relations do not have the columns that the operator needs";
    placed.error(placed.item.span, message).help(help)
}
