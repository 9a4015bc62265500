//! The tokens of a program.

use logos::Logos;
use ownlog_text::Span;
use ownlog_text::syntax::{Fault, block_comment, line_comment};

pub const KEYWORDS: [&str; 5] = ["block", "fn", "goto", "unreachable", "copy"];

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
pub enum Token<'s> {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Name(&'s str),
    // `?` and `#` are in the names that rustc gives.
    #[regex(r"'[\p{XID_Continue}?#]+")]
    Origin(&'s str),
    #[regex(r"-?[0-9]+")]
    Number(&'s str),
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    String(&'s str),
    #[token("block")]
    Block,
    #[token("fn")]
    Fn,
    #[token("goto")]
    Goto,
    #[token("unreachable")]
    Unreachable,
    #[token("copy")]
    Copy,
    #[token(".")]
    Dot,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token("/")]
    Slash,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Result<(usize, Token<'_>, usize), Fault>> {
    Token::lexer(text)
        .spanned()
        .map(|(token, range)| match token {
            Ok(token) => Ok((range.start, token, range.end)),
            Err(()) => Err(Fault::stray(
                Span::new(range.start, range.end),
                &text[range],
            )),
        })
}

/// The words for a terminal of `grammar/own.lalrpop`.
pub fn describe(terminal: &str) -> Option<String> {
    match terminal.trim_matches('"') {
        "name" => Some("a name".to_owned()),
        "origin" => Some("an origin".to_owned()),
        "number" | "string" => None,
        punctuation => Some(format!("`{punctuation}`")),
    }
}
