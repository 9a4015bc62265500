//! The tokens of a statement or a type of MIR.

use logos::{Lexer, Logos};

use super::place::Local;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
pub enum Token<'t> {
    #[regex(r"_[0-9]+", |lexer| lexer.slice()[1..].parse().ok().map(Local::from_raw), priority = 9)]
    Local(Local),
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Word(&'t str),
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    Number,
    /// `'a`, or an origin such as `'?3`.
    #[regex(r"'(\?[0-9]+|[\p{XID_Start}_]\p{XID_Continue}*)")]
    Lifetime,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("->")]
    Arrow,
    #[token("&")]
    Ampersand,
    #[token("*")]
    Star,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token("=")]
    Equal,
    #[token(".")]
    Dot,
    #[token("..")]
    Dots,
    #[token("-")]
    Minus,
    /// A string, a character, the type of a closure, or punctuation that has no meaning here.
    #[token("::")]
    #[regex(r#""([^"\\]|\\.)*""#)]
    #[regex(r"'([^'\\]|\\.|\\x..|\\u\{[0-9a-fA-F]+\})'")]
    #[regex(r"\{[a-z][a-z -]*@", closure_type)]
    Other,
    /// The `(` that starts a place.
    PlaceOpen,
    /// A `[` straight after a place.
    IndexOpen,
}

/// Skips to the end of `{closure@src/lib.rs:4:13: 4:15}`, as the name of a file can hold anything.
fn closure_type<'t>(lexer: &mut Lexer<'t, Token<'t>>) {
    let rest = lexer.remainder();
    let follows_column = |&at: &usize| {
        let before = rest[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        before.len() < at && before.ends_with(':')
    };
    let mut braces = rest.match_indices('}').map(|(at, _)| at);
    if let Some(end) = braces.clone().find(follows_column).or(braces.next()) {
        lexer.bump(end + 1);
    }
}

/// The tokens that the grammar sees. What a token is next to tells a place from the rest.
pub struct Tokens<'t> {
    lexer: Lexer<'t, Token<'t>>,
    /// Where the last token ended, if a place can end with it.
    end_of_place: Option<usize>,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            lexer: Token::lexer(text),
            end_of_place: None,
        }
    }

    fn refine(&self, token: Token<'t>) -> Token<'t> {
        let start = self.lexer.span().start;
        let before = &self.lexer.source()[..start];
        let after = self.lexer.remainder();
        match token {
            // A user's field, type or module can be called `_1` too.
            Token::Local(_) if before.ends_with("::") || after.starts_with(':') => {
                Token::Word(self.lexer.slice())
            }
            Token::Open if !before.ends_with(char::is_alphanumeric) && continues_place(after) => {
                Token::PlaceOpen
            }
            Token::OpenBracket if self.end_of_place == Some(start) => Token::IndexOpen,
            _ => token,
        }
    }
}

/// Whether a `(` with this text after it wraps a local in a projection.
fn continues_place(text: &str) -> bool {
    let inner = text.trim_start_matches(['(', '*']);
    let Some(digits) = inner.strip_prefix('_') else {
        return false;
    };
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_dereferenced = text[..text.len() - inner.len()].ends_with('*');
    after.len() < digits.len()
        && (is_dereferenced || after.starts_with(['.', '[']) || after.starts_with(" as "))
}

impl<'t> Iterator for Tokens<'t> {
    type Item = (usize, Token<'t>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        let token = self.lexer.next()?.unwrap_or(Token::Other);
        let token = self.refine(token);
        let span = self.lexer.span();
        self.end_of_place = match token {
            Token::Local(_) | Token::Close | Token::CloseBracket => Some(span.end),
            _ => None,
        };
        Some((span.start, token, span.end))
    }
}
