//! Picks names out of Rust source without parsing it. Only the wording of diagnostics depends on this.

use itertools::Itertools;

/// A longer expression does not serve as a name.
const NAME_BYTES: usize = 40;
/// How far a search goes from where it starts.
const SEARCH_BYTES: usize = 2000;

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_word(text: &str) -> &str {
    text.split(|c| !is_word(c)).next().unwrap_or_default()
}

/// Where `name` stands as a whole word, and not as a field.
fn occurrences(text: &str, name: &str) -> impl Iterator<Item = usize> {
    let near = &text[..text.floor_char_boundary(SEARCH_BYTES)];
    near.match_indices(name)
        .map(|(at, _)| at)
        .filter(move |&at| {
            let is_field = text[..at].ends_with('.') && !text[..at].ends_with("..");
            !is_field
                && !text[..at].ends_with(is_word)
                && !text[at + name.len()..].starts_with(is_word)
        })
}

/// The offsets of the brackets that are still open at the end of `text`, the innermost first.
fn open_brackets(text: &str) -> impl Iterator<Item = usize> {
    let mut closed = 0;
    text.bytes()
        .enumerate()
        .rev()
        .take(SEARCH_BYTES)
        .filter_map(move |(at, byte)| {
            match byte {
                b')' | b']' | b'}' => closed += 1,
                b'(' | b'[' | b'{' if closed == 0 => return Some(at),
                b'(' | b'[' | b'{' => closed -= 1,
                _ => {}
            }
            None
        })
}

/// The first offset, from `start` on, at which `name` stands in the arguments of a macro.
pub fn in_macro_call(text: &str, start: usize, name: &str) -> Option<usize> {
    let is_call = |open: usize| {
        text[..open]
            .strip_suffix('!')
            .is_some_and(|before| before.ends_with(is_word))
    };
    occurrences(&text[start..], name)
        .map(|at| start + at)
        .find(|&at| open_brackets(&text[..at]).any(is_call))
}

/// An expression without its borrow, if it is short.
pub fn short_expression(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('&');
    Some(text.strip_prefix("mut ").unwrap_or(text))
        .filter(|text| text.len() <= NAME_BYTES && !text.contains('\n'))
}

/// The first `count` fields that follow `variable` in `text`, if all its uses there agree on them.
pub fn field_chain<'s>(text: &'s str, variable: &str, count: usize) -> Option<Vec<&'s str>> {
    let chain = |at: usize| {
        let (mut rest, mut fields) = (&text[at + variable.len()..], Vec::new());
        while fields.len() < count {
            rest = rest.trim_start_matches(')').trim_start();
            if rest.starts_with('[') {
                rest = rest.split_once(']')?.1;
            }
            rest = rest.strip_prefix('.')?;
            let field = first_word(rest);
            rest = &rest[field.len()..];
            fields.push(Some(field).filter(|field| !field.is_empty() && !rest.starts_with('('))?);
        }
        Some(fields)
    };
    occurrences(text, variable)
        .map(chain)
        .all_equal_value()
        .ok()?
}

/// The field that a binding of a struct pattern stands for: `a` in `P { a, .. }` and in `P { a: b }`.
pub fn field_of_binding<'s>(before: &'s str, binding: &'s str) -> Option<&'s str> {
    open_brackets(before)
        .next()
        .filter(|&open| before[open..].starts_with('{'))?;
    let named = match before.trim_end().strip_suffix(':') {
        Some(field) => field.trim_end(),
        None => before.trim_end().ends_with(['{', ',']).then_some(binding)?,
    };
    named.rsplit(|c| !is_word(c)).next()
}

/// The type in the `: T` that `text` begins with.
pub fn annotated_type(text: &str) -> Option<&str> {
    let mut depth = 0;
    let ends_type = |c: char| {
        depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c));
        depth < 0 || (depth == 0 && ",|{".contains(c))
    };
    text.trim_start().strip_prefix(':')?.split(ends_type).next()
}

/// The lifetimes in a type from left to right, each with its name unless it is elided.
pub fn lifetimes(written: &str) -> Vec<Option<&str>> {
    let starts = written
        .match_indices(['\'', '&'])
        .filter(|&(at, _)| !written[at..].starts_with("&'"));
    let name = |(at, _): (usize, &str)| {
        let name = &written[at..at + 1 + first_word(&written[at + 1..]).len()];
        Some(name).filter(|name| name.starts_with('\'') && *name != "'_")
    };
    starts.map(name).collect()
}
