//! Picks names out of the tokens of Rust source, without parsing them.

use std::ops::Range;

use itertools::Itertools;

use crate::front::rust::tokens::Passage;

/// A longer expression does not serve as a name.
const NAME_BYTES: usize = 40;

/// Where `variable` stands, other than as a field. It may have fields of its own, as `x.a` has.
pub fn occurrences(words: &[&str], variable: &str) -> Vec<Range<usize>> {
    let sought = Itertools::intersperse(variable.split('.'), ".").collect_vec();
    let mut found = Vec::new();
    for start in 0..words.len() {
        let before = &words[..start];
        let is_field = before.ends_with(&["."]) && !before.ends_with(&[".", "."]);
        if !is_field && words[start..].starts_with(&sought) {
            found.push(start..start + sought.len());
        }
    }
    found
}

/// An expression without its borrow, if it is short and has no closure or block in it.
pub fn short_expression<'f>(passage: &Passage<'f>) -> Option<&'f str> {
    let is_borrow = |word: &&str| matches!(*word, "&" | "mut");
    let borrow = passage.words().take_while(is_borrow).count();
    let text = passage.part(borrow..passage.words().count()).text();
    let is_short = (1..=NAME_BYTES).contains(&text.len()) && !text.contains('\n');
    (is_short && !passage.words().any(|word| matches!(word, "|" | "{"))).then_some(text)
}

/// The `move |x|` or the `async move` that a closure or an `async` block starts with.
pub fn closure_header<'f>(closure: &Passage<'f>) -> Option<Passage<'f>> {
    let is_keyword = |word: &&str| matches!(*word, "async" | "move" | "static");
    let keywords = closure.words().take_while(is_keyword).count();
    let mut rest = closure.words().skip(keywords);
    let parameters = match rest.next()? {
        "|" => rest.position(|word| word == "|")? + 2,
        _ => 0,
    };
    Some(closure.part(0..keywords + parameters))
}

/// Whether the words are `variable` with nothing but fields, stars and parentheses.
pub fn is_place_in(words: &[&str], variable: &str) -> bool {
    let is_prefix = |word: &&&str| matches!(**word, "(" | "*");
    let prefix = words.iter().take_while(is_prefix).count();
    let Some(mut rest) = words[prefix..].strip_prefix(&[variable]) else {
        return false;
    };
    loop {
        rest = match rest {
            [] => return true,
            [")", rest @ ..] | [".", _, rest @ ..] => rest,
            _ => return false,
        };
    }
}

/// The first `count` fields that follow `variable`, if all its uses in `words` agree on them.
pub fn field_chain<'f>(words: &[&'f str], variable: &str, count: usize) -> Option<Vec<&'f str>> {
    let chains = occurrences(words, variable).into_iter();
    let mut chains = chains.map(|found| first_fields(&words[found.end..], count));
    chains.all_equal_value().ok()?
}

fn first_fields<'f>(mut words: &[&'f str], count: usize) -> Option<Vec<&'f str>> {
    let mut fields = Vec::new();
    while fields.len() < count {
        words = match words {
            [")", rest @ ..] => rest,
            ["[", rest @ ..] => &rest[rest.iter().position(|&word| word == "]")? + 1..],
            [".", _, "(" | ":", ..] | [".", "." | "await", ..] => return None,
            [".", field, rest @ ..] => {
                // The `0.1` in `x.0.1` is one token.
                fields.extend(field.split('.'));
                rest
            }
            _ => return None,
        };
    }
    Some(fields)
}

/// The field that a binding of a struct pattern stands for: `a` in `P { a }` and in `P { a: b }`.
pub fn field_of_binding<'f>(binding: &Passage<'f>) -> Option<&'f str> {
    binding.bracket().filter(|&open| open == "{")?;
    let mut before = binding.before();
    match before.next()? {
        ":" => before.next(),
        "{" | "," => binding.words().next_back(),
        _ => None,
    }
}

/// The type in the `: T` that follows a parameter.
pub fn annotated_type<'f>(parameter: &Passage<'f>) -> Option<Vec<&'f str>> {
    let mut after = parameter.after();
    after.next().filter(|&word| word == ":")?;
    let mut words = Vec::new();
    let mut depth = 0;
    for word in after {
        match word {
            ">" if words.last() == Some(&"-") => {}
            ">" | ")" | "]" | "," | "|" if depth == 0 => break,
            "<" | "(" | "[" => depth += 1,
            ">" | ")" | "]" => depth -= 1,
            _ => {}
        }
        words.push(word);
    }
    Some(words)
}

/// The lifetimes in a type from left to right, each with its name unless it is elided.
pub fn lifetimes<'f>(words: &[&'f str]) -> Vec<Option<&'f str>> {
    let is_lifetime = |word: &&str| word.starts_with('\'') && !word.ends_with('\'');
    let mut found = Vec::new();
    for (index, word) in words.iter().enumerate() {
        if is_lifetime(word) {
            found.push(Some(*word).filter(|&name| name != "'_"));
        } else if *word == "&" && !words.get(index + 1).is_some_and(is_lifetime) {
            found.push(None);
        }
    }
    found
}
