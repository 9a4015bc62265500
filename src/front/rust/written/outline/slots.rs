//! What each operand of an expression is to it.

use syn::{BinOp, Expr, ExprCall, UnOp};

use super::operands::{is_viewing, path_of};
use super::parse::{bytes, span_of};
use super::syntax::{Around, Setting, Slot};

/// What a call such as `String::len(&s)` can start with, and then takes no view.
const OWNERS: [&str; 6] = ["String", "Vec", "PathBuf", "OsString", "CString", "Deref"];

/// In the order of the text. Nothing for an expression that has more than operands: a block, a
/// pattern or a macro.
pub fn operands_of<'e>(expression: &'e Expr, setting: &Setting) -> Option<Vec<(&'e Expr, Slot)>> {
    let around = |tokens| {
        Box::new(Around {
            tokens,
            setting: setting.clone(),
        })
    };
    let value = |it| (it, Slot::Value);
    Some(match expression {
        Expr::Array(it) => it.elems.iter().map(value).collect(),
        Expr::Tuple(it) => it.elems.iter().map(value).collect(),
        Expr::Repeat(it) => vec![value(&it.expr), value(&it.len)],
        Expr::Return(it) => it.expr.as_deref().map(value).into_iter().collect(),
        Expr::Break(it) => it.expr.as_deref().map(value).into_iter().collect(),
        Expr::Assign(it) => vec![
            (&it.left, Slot::Fixed),
            (&it.right, Slot::Assigned(span_of(&it.left))),
        ],
        Expr::Await(it) => vec![(&it.base, Slot::Postfix)],
        Expr::Try(it) => vec![(&it.expr, Slot::Postfix)],
        Expr::Cast(it) => vec![(&it.expr, Slot::Operand)],
        Expr::Field(it) => vec![(&it.base, Slot::Projected)],
        Expr::Index(it) => vec![(&it.expr, Slot::Projected), value(&it.index)],
        Expr::Range(it) => {
            let ends = [it.start.as_deref(), it.end.as_deref()].into_iter();
            ends.flatten().map(|end| (end, Slot::Operand)).collect()
        }
        Expr::Binary(it) => {
            let slot = slot_beside(it.op);
            vec![(&it.left, slot.clone()), (&it.right, slot)]
        }
        Expr::Reference(it) if it.mutability.is_none() => {
            vec![(&it.expr, Slot::Borrowed(around(bytes(it.and_token.span))))]
        }
        Expr::Unary(it) => match it.op {
            UnOp::Deref(star) => vec![(&it.expr, Slot::Dereferenced(around(bytes(star.span))))],
            _ => vec![(&it.expr, Slot::Operand)],
        },
        Expr::MethodCall(it) => {
            let close = bytes(it.paren_token.span.close());
            let slot = if is_viewing(&it.method) {
                Slot::Viewed(around(close))
            } else {
                Slot::Receiver {
                    method: it.method.to_string(),
                    end: close.end,
                }
            };
            let arguments = it.args.iter().map(|it| (it, Slot::Argument));
            [(&*it.receiver, slot)]
                .into_iter()
                .chain(arguments)
                .collect()
        }
        Expr::Call(it) => {
            let mut operands = vec![(&*it.func, Slot::Called)];
            operands.extend(it.args.iter().map(|it| (it, Slot::Argument)));
            if let Some((_, first)) = operands.get_mut(1).filter(|_| is_of_owner(it)) {
                *first = Slot::Owner;
            }
            operands
        }
        Expr::Struct(it) => {
            let mut operands = Vec::new();
            for field in &it.fields {
                operands.push(match field.colon_token {
                    Some(_) => (&field.expr, Slot::Field(span_of(&field.member))),
                    None => (&field.expr, Slot::Fixed),
                });
            }
            operands.extend(it.rest.as_deref().map(|base| (base, Slot::Matched)));
            operands
        }
        _ => return None,
    })
}

fn slot_beside(operator: BinOp) -> Slot {
    match operator {
        BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
            Slot::Compared
        }
        _ => Slot::Operand,
    }
}

fn is_of_owner(call: &ExprCall) -> bool {
    path_of(call).is_some_and(|it| {
        let owner = it.path.segments.iter().nth_back(1);
        it.qself.is_some() || owner.is_some_and(|owner| OWNERS.iter().any(|it| owner.ident == it))
    })
}
