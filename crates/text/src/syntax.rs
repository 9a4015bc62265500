//! What the grammars share: comments, strings, and the wording of LALRPOP's errors.

use std::sync::Arc;

use itertools::Itertools;
use lalrpop_util::ParseError;
use logos::{FilterResult, Lexer, Logos};

use crate::error::Error;
use crate::source::{Source, Span};

/// A fault that a lexer or a grammar action found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fault {
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}

impl Fault {
    /// A fault at `span`.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }

    /// The fault of text that is no token.
    pub fn stray(span: Span, text: &str) -> Self {
        let message = match text.chars().next().unwrap_or_default() {
            '"' => "this string has no closing quote on its line".to_owned(),
            '/' if text.starts_with("/*") => "this comment has no closing `*/`".to_owned(),
            c if c.is_ascii_graphic() => format!("unexpected character `{c}`"),
            c => format!(
                "unexpected character `{}` (U+{:04X})",
                c.escape_debug(),
                c as u32
            ),
        };
        Self::new(span, message)
    }

    /// The fault as an error in the text that was being parsed.
    pub fn into_error(self, source: &Arc<Source>) -> Error {
        Error::at(source.at(self.span), self.message)
    }
}

/// Skips the rest of a comment whose `//` the lexer has just read.
pub fn line_comment<'s, T: Logos<'s, Source = str>>(
    lexer: &mut Lexer<'s, T>,
) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
    FilterResult::Skip
}

/// Skips the rest of a comment whose `/*` the lexer has just read.
pub fn block_comment<'s, T: Logos<'s, Source = str>>(
    lexer: &mut Lexer<'s, T>,
) -> FilterResult<(), ()> {
    let Some(end) = lexer.remainder().find("*/") else {
        return FilterResult::Error(());
    };
    lexer.bump(end + 2);
    FilterResult::Skip
}

/// The text of a value in double quotes. A backslash that starts no known escape is kept.
pub fn unquote(token: &str) -> String {
    let mut text = String::new();
    let mut chars = token[1..token.len() - 1].chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }
        match chars.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some(quoted @ ('"' | '\'' | '\\')) => text.push(quoted),
            Some(other) => text.extend(['\\', other]),
            None => text.push('\\'),
        }
    }
    text
}

/// Words a syntax error. `describe` gives the words for a terminal of the grammar, or nothing for
/// one that another stands for.
pub fn word_error<T>(
    source: &Arc<Source>,
    error: ParseError<usize, T, Fault>,
    describe: fn(&str) -> Option<String>,
) -> Error {
    let (span, expected) = match error {
        ParseError::User { error } => return error.into_error(source),
        ParseError::InvalidToken { location } => (Span::new(location, location), Vec::new()),
        ParseError::UnrecognizedEof { location, expected } => {
            (Span::new(location, location), expected)
        }
        ParseError::UnrecognizedToken { token, expected } => (span_of(token), expected),
        ParseError::ExtraToken { token } => (span_of(token), Vec::new()),
    };
    let found = match source.text().get(span.range()).unwrap_or_default() {
        "" if span.end as usize >= source.text().trim_end().len() => {
            "the end of the file".to_owned()
        }
        "" | "\n" | "\r\n" | "\r" => "the end of the line".to_owned(),
        text => format!("`{text}`"),
    };
    let expected: Vec<String> = expected
        .iter()
        .filter_map(|terminal| describe(terminal))
        .unique()
        .collect();
    let message = match expected.as_slice() {
        [] => format!("unexpected {found}"),
        [only] => format!("expected {only}, found {found}"),
        [others @ .., last] => format!("expected {} or {last}, found {found}", others.join(", ")),
    };
    Error::at(source.at(span), message)
}

fn span_of<T>((start, _, end): (usize, T, usize)) -> Span {
    Span::new(start, end)
}
