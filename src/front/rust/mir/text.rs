//! Takes apart the paths and the lists in MIR's text, which the grammar leaves as tokens.

use std::ops::Range;

use logos::Logos;

use super::lexer::Token;

/// The tokens that are within no brackets, with the outermost brackets themselves.
pub fn outer_tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut depth = 0_usize;
    let tokens = Token::lexer(text).spanned();
    tokens.filter_map(move |(token, span)| {
        let token = token.unwrap_or(Token::Other);
        if closes(token) {
            depth = depth.saturating_sub(1);
        }
        let is_outer = depth == 0;
        depth += usize::from(opens(token));
        is_outer.then_some((token, span))
    })
}

fn opens(token: Token<'_>) -> bool {
    use Token::{Less, Open, OpenBrace, OpenBracket};
    matches!(token, Open | OpenBracket | OpenBrace | Less)
}

fn closes(token: Token<'_>) -> bool {
    use Token::{Close, CloseBrace, CloseBracket, Greater};
    matches!(token, Close | CloseBracket | CloseBrace | Greater)
}

/// The parts between the separators that are within no brackets, without their blanks.
pub fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (_, span) in outer_tokens(text) {
        if text[span.clone()] == *separator {
            parts.push(text[start..span.start].trim());
            start = span.end;
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// A name with its modules, and nothing else.
pub fn is_plain_path(text: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':' | '#');
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_part)
}

/// The `c` of `a::b::c`.
pub fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// Whether `end` is the path, or what is left of it without some of its modules.
pub fn ends_with_path(path: &str, end: &str) -> bool {
    let start = path.strip_suffix(end);
    start.is_some_and(|start| start.is_empty() || start.ends_with("::"))
}

/// A type or a path with none of its lifetimes, nor the punctuation that was there for them.
pub fn without_lifetimes(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut rest = 0;
    for (token, span) in Token::lexer(text).spanned() {
        if token != Ok(Token::Lifetime) {
            continue;
        }
        kept += &text[rest..span.start];
        let after = &text[span.end..];
        let follower = [", ", " + ", " "]
            .into_iter()
            .find(|it| after.starts_with(it));
        let mut skipped = follower.map_or(0, str::len);
        if remove_end(&mut kept, " + ") || (follower.is_none() && remove_end(&mut kept, ", ")) {
            skipped = 0;
        } else if after.starts_with("> ") && remove_end(&mut kept, "for<") {
            skipped = 2;
        } else if after.starts_with('>') && remove_end(&mut kept, "<") {
            remove_end(&mut kept, "::");
            skipped = 1;
        }
        rest = span.end + skipped;
    }
    kept + &text[rest..]
}

fn remove_end(text: &mut String, end: &str) -> bool {
    let has_it = text.ends_with(end);
    if has_it {
        text.truncate(text.len() - end.len());
    }
    has_it
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lifetimes_go_with_their_punctuation() {
        let cases = [
            ("&'?1 mut Tok<'?2, '?3, u8>", "&mut Tok<u8>"),
            ("Tok::<'?9>::eat", "Tok::eat"),
            ("for<'a, 'b> fn(&'a S<'b>) -> C<'a'>", "fn(&S) -> C<'a'>"),
            ("(Box<dyn Send + '?4, A>, u8)", "(Box<dyn Send, A>, u8)"),
        ];
        for (written, expected) in cases {
            assert_eq!(without_lifetimes(written), expected);
        }
    }

    #[test]
    fn only_outer_separators_split() {
        let parts = split("const \"a, (\", f::<fn() -> A, B>, move _2", ",");
        assert_eq!(parts, ["const \"a, (\"", "f::<fn() -> A, B>", "move _2"]);
    }
}
