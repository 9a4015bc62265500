//! The words and signs of a source text, with a cursor.

use std::sync::Arc;

use logos::Logos;
use ownlog::compiler::{Source, Span};
use ownlog::{Error, Result};

use super::syntax::Name;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"\s+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub enum Kind {
    #[regex("[A-Za-z_][A-Za-z_0-9]*")]
    Word,
    #[regex("[0-9]+")]
    Number,
    #[regex(r#""[^"\n]*""#)]
    Text,
    #[regex(r"[(){},;:.&=<+\-]|==|=>|->")]
    Sign,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub span: Span,
}

pub struct Tokens<'s> {
    source: &'s Arc<Source>,
    /// The last is the `End`, which is never passed.
    tokens: Vec<Token<'s>>,
    position: usize,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s Arc<Source>) -> Result<Self> {
        let mut tokens = Vec::new();
        for (kind, range) in Kind::lexer(source.text()).spanned() {
            let span = Span::new(range.start, range.end);
            let kind = kind.map_err(|()| Error::at(source.at(span), "this is no token"))?;
            let text = &source.text()[range];
            tokens.push(Token { kind, text, span });
        }
        let end = source.text().trim_end().len();
        tokens.push(Token {
            kind: Kind::End,
            text: "",
            span: Span::new(end, end),
        });
        Ok(Self {
            source,
            tokens,
            position: 0,
        })
    }

    pub fn peek(&self) -> Token<'s> {
        self.tokens[self.position]
    }

    /// The span of the last token that was passed.
    pub fn previous(&self) -> Span {
        self.tokens[self.position - 1].span
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.position += usize::from(is_next);
        is_next
    }

    pub fn eat_kind(&mut self, kind: Kind) -> Option<Token<'s>> {
        let token = Some(self.peek()).filter(|token| token.kind == kind)?;
        self.position += 1;
        Some(token)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.error(format!("expected `{text}`")))
    }

    pub fn name(&mut self) -> Result<Name<'s>> {
        match self.eat_kind(Kind::Word) {
            Some(Token { text, span, .. }) => Ok(Name { text, span }),
            None => Err(self.error("expected a name")),
        }
    }

    /// Items with commas between them, up to and with `close`.
    pub fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.source.at(self.peek().span), message)
    }
}
