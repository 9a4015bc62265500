//! What a copying method is called on.

use syn::{Expr, ExprCall, ExprPath, Ident, Macro, MacroDelimiter, UnOp};

use super::parse::span_of;
use super::syntax::{Form, Operand, Root};
use crate::front::rust::written::COPYING_METHODS;

/// The methods by which a `String` or its like gives its view.
const VIEWING_METHODS: [&str; 4] = ["as_str", "as_slice", "as_path", "as_os_str"];

pub struct CopyCall<'e> {
    pub name: &'e Ident,
    pub subject: &'e Expr,
    /// Nothing for a call as a method.
    pub path: Option<&'e ExprPath>,
}

pub fn as_copy_call(expression: &Expr) -> Option<CopyCall<'_>> {
    let call = match expression {
        Expr::MethodCall(call) if call.args.is_empty() => CopyCall {
            name: &call.method,
            subject: &call.receiver,
            path: None,
        },
        Expr::Call(call) if call.args.len() == 1 => CopyCall {
            name: &path_of(call)?.path.segments.last()?.ident,
            subject: &call.args[0],
            path: path_of(call),
        },
        _ => return None,
    };
    let is_copying = COPYING_METHODS.iter().any(|name| call.name == name);
    is_copying.then_some(call)
}

pub fn path_of(call: &ExprCall) -> Option<&ExprPath> {
    match &*call.func {
        Expr::Path(path) => Some(path),
        _ => None,
    }
}

pub fn is_viewing(method: &Ident) -> bool {
    VIEWING_METHODS.iter().any(|name| method == name)
}

/// None for a written `deref` or a macro that may borrow, as the MIR does not tell those steps from
/// the compiler's.
pub fn operands(subject: &Expr) -> Vec<Operand> {
    let mut found = Vec::new();
    let mut next = Some(subject);
    while let Some(written) = next.take() {
        let (expression, is_parenthesized) = stripped(written);
        let called = match expression {
            Expr::MethodCall(call) => {
                next = is_viewing(&call.method).then_some(&*call.receiver);
                Some(&call.method)
            }
            Expr::Call(call) => path_of(call).and_then(|it| Some(&it.path.segments.last()?.ident)),
            _ => None,
        };
        let is_unknown = matches!(expression, Expr::Macro(it) if !gives_a_value(&it.mac));
        if is_unknown || called.is_some_and(|name| name == "deref") {
            return Vec::new();
        }
        found.push(Operand {
            span: span_of(expression),
            form: form_of(expression),
            is_parenthesized,
            root: root_of(written),
        });
    }
    found
}

/// One with braces would end a statement that it starts.
fn gives_a_value(call: &Macro) -> bool {
    let has_braces = matches!(call.delimiter, MacroDelimiter::Brace(_));
    !has_braces && (call.path.is_ident("format") || call.path.is_ident("vec"))
}

/// Without `&`, `*` and parentheses, and whether the last to go were parentheses.
pub fn stripped(mut expression: &Expr) -> (&Expr, bool) {
    let mut is_parenthesized = false;
    loop {
        let inner = match expression {
            Expr::Paren(it) => &it.expr,
            Expr::Reference(it) => &it.expr,
            Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => &it.expr,
            _ => return (expression, is_parenthesized),
        };
        is_parenthesized = matches!(expression, Expr::Paren(_));
        expression = inner;
    }
}

fn form_of(expression: &Expr) -> Form {
    match expression {
        Expr::Path(_) => Form::Name,
        Expr::Field(_) => Form::Field,
        Expr::Index(_) => Form::Index,
        Expr::Macro(_) => Form::Macro,
        Expr::Array(_)
        | Expr::Await(_)
        | Expr::Call(_)
        | Expr::Lit(_)
        | Expr::MethodCall(_)
        | Expr::Repeat(_)
        | Expr::Try(_)
        | Expr::Tuple(_) => Form::Tight,
        _ => Form::Loose,
    }
}

fn root_of(written: &Expr) -> Root {
    let mut expression = written;
    while let Expr::Paren(it) = expression {
        expression = &it.expr;
    }
    match expression {
        Expr::Reference(it) => root_of(&it.expr),
        Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => root_of(&it.expr),
        Expr::Field(it) => root_of(&it.base),
        Expr::Index(it) => root_of(&it.expr),
        Expr::Path(_) => Root::Name,
        Expr::Macro(_) => Root::Macro,
        _ => Root::Value(span_of(written)),
    }
}
