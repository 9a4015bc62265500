//! The macros of the standard library whose arguments are plain expressions.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Expr, Lit, Macro, Pat, Token};

use super::parse;
use super::syntax::Slot;

pub struct Arguments {
    pub expressions: Vec<(Expr, Slot)>,
    /// That of `matches!`, and its guard.
    pub pattern: Option<(Pat, Option<Expr>)>,
}

enum Shape {
    Elements,
    Matched,
    /// A format string and its arguments, after these.
    Formatted(Vec<Slot>),
}

fn shape_of(name: &str) -> Option<Shape> {
    Some(match name {
        "vec" => Shape::Elements,
        "matches" => Shape::Matched,
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "todo" | "unimplemented" | "unreachable" => Shape::Formatted(Vec::new()),
        "write" | "writeln" => Shape::Formatted(vec![Slot::Fixed]),
        "assert" | "debug_assert" => Shape::Formatted(vec![Slot::Value]),
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => {
            Shape::Formatted(vec![Slot::Compared, Slot::Compared])
        }
        _ => return None,
    })
}

pub fn is_standard_macro(name: &str) -> bool {
    shape_of(name).is_some()
}

/// Nothing for a macro that may print or repeat the text of its arguments, or their addresses.
pub fn arguments(call: &Macro) -> Option<Arguments> {
    let mut names = call.path.segments.iter().map(|it| it.ident.to_string());
    let name = names.next_back()?;
    if !names.all(|it| it == "std" || it == "core" || it == "alloc") {
        return None;
    }
    let before_format = match shape_of(&name)? {
        Shape::Elements => return call.parse_body_with(elements).ok(),
        Shape::Matched => return call.parse_body_with(matched).ok(),
        Shape::Formatted(before) => before,
    };
    let mut written = parse::expressions(call.tokens.clone())?.into_iter();
    let leading = before_format.into_iter().zip(written.by_ref());
    let mut expressions: Vec<_> = leading.map(|(slot, it)| (it, slot)).collect();
    if written.next().is_some_and(|it| !is_plain_format(&it)) {
        return None;
    }
    for argument in written {
        expressions.push(match argument {
            Expr::Assign(named) => (*named.right, Slot::Formatted),
            other => (other, Slot::Formatted),
        });
    }
    Some(Arguments {
        expressions,
        pattern: None,
    })
}

/// Whether it is a literal that has no `{:p}`.
fn is_plain_format(format: &Expr) -> bool {
    let Expr::Lit(literal) = format else {
        return false;
    };
    let Lit::Str(text) = &literal.lit else {
        return false;
    };
    let text = text.value();
    let mut holes = text.split('{').filter_map(|it| it.split_once('}'));
    !holes.any(|(hole, _)| hole.contains(':') && hole.trim_end().ends_with('p'))
}

fn elements(input: ParseStream<'_>) -> syn::Result<Arguments> {
    let mut expressions = Vec::new();
    while !input.is_empty() {
        expressions.push((input.parse()?, Slot::Value));
        input.parse::<Option<Token![,]>>()?;
        input.parse::<Option<Token![;]>>()?;
    }
    Ok(Arguments {
        expressions,
        pattern: None,
    })
}

fn matched(input: ParseStream<'_>) -> syn::Result<Arguments> {
    let scrutinee = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = match input.parse::<Option<Token![if]>>()? {
        Some(_) => Some(input.parse()?),
        None => None,
    };
    input.parse::<Option<Token![,]>>()?;
    Ok(Arguments {
        expressions: vec![(scrutinee, Slot::Matched)],
        pattern: Some((pattern, guard)),
    })
}

/// Each word that may name a variable: among the tokens, or between braces in a string.
pub fn names_in(tokens: TokenStream, names: &mut Vec<String>) {
    for tree in tokens {
        match tree {
            TokenTree::Group(group) => names_in(group.stream(), names),
            TokenTree::Ident(name) => names.push(name.to_string()),
            TokenTree::Literal(literal) => {
                for hole in literal.to_string().split('{').skip(1) {
                    let mut words = hole.split(|c: char| !c.is_alphanumeric() && c != '_');
                    names.extend(words.next().map(str::to_owned));
                }
            }
            TokenTree::Punct(_) => {}
        }
    }
}
