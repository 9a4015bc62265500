//! The tokens of one SIL function.
//!
//! Types make up most of the text and little of the meaning, so each is one token, which
//! [`types`](super::types) looks into on demand.

use super::syntax::Loc;
use super::types::{closing, string_end};
use crate::text::Span;
use crate::text::syntax::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'s> {
    /// `%1`, or `undef`.
    Value(&'s str),
    Word(&'s str),
    /// The word that starts a block.
    Label(&'s str),
    /// `@name`, without the `@`.
    Symbol(&'s str),
    /// `$T`, without the `$`.
    Type(&'s str),
    /// `#Type.field`, without the `#`.
    Member(&'s str),
    /// What stands between `[` and `]`.
    Attribute(&'s str),
    /// What stands between quotes.
    String(&'s str),
    Number(&'s str),
    Loc(Loc<'s>),
    /// A list of substitutions, or punctuation that has no bearing on ownership.
    Other,
    Open,
    Close,
    OpenBrace,
    CloseBrace,
    Comma,
    Colon,
    Equals,
    Newline,
}

pub struct Lexer<'s> {
    /// The file, up to the end of the function.
    text: &'s str,
    at: usize,
    starts_line: bool,
}

/// The words that can follow a type within an instruction.
const AFTER_TYPE: [&str; 9] = [
    "to ",
    "in ",
    "on ",
    ": ",
    "as ",
    "of ",
    "with ",
    "//",
    "withoutActually",
];

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str, range: std::ops::Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
            starts_line: true,
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    fn run(&self, mut at: usize, holds: impl Fn(u8) -> bool) -> usize {
        while holds(self.byte(at)) {
            at += 1;
        }
        at
    }

    fn line_end(&self, at: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[at..])
            .map_or(self.text.len(), |length| at + length)
    }

    fn unclosed(&self, at: usize) -> Fault {
        Fault::new(
            Span::new(at, at + 1),
            format!("this `{}` is not closed on its line", self.byte(at) as char),
        )
    }

    /// The end of the bracket or the string that opens at `at`.
    fn group(&self, at: usize) -> Result<usize, Fault> {
        let end = if self.byte(at) == b'"' {
            string_end(self.text, at)
        } else {
            closing(self.text, at)
        };
        end.ok_or_else(|| self.unclosed(at))
    }

    fn type_end(&self, mut at: usize) -> Result<usize, Fault> {
        loop {
            match self.byte(at) {
                b'\n' | b'\r' | b',' | b')' | b';' => return Ok(at),
                b'(' | b'<' | b'[' | b'{' | b'"' => at = self.group(at)?,
                b' ' => {
                    let rest = &self.text[at + 1..];
                    let opens_body = |rest: &str| {
                        let rest = rest.trim_start_matches([' ', '\r']);
                        rest.starts_with('\n') || rest.starts_with("//")
                    };
                    if rest.starts_with([' ', '\n'])
                        || AFTER_TYPE.iter().any(|word| rest.starts_with(word))
                        || rest.strip_prefix('{').is_some_and(opens_body)
                    {
                        return Ok(at);
                    }
                    at += 1;
                }
                _ => at += 1,
            }
        }
    }

    /// Reads `"file":line:column` from `at` on.
    fn loc(&self, at: usize) -> Option<(Loc<'s>, usize)> {
        let open = self.run(at, |byte| matches!(byte, b' ' | b'*'));
        let mut end = string_end(self.text, open).filter(|_| self.byte(open) == b'"')?;
        let file = &self.text[open + 1..end - 1];
        let mut number = || {
            let start = (self.byte(end) == b':').then_some(end + 1)?;
            end = self.run(start, |byte| byte.is_ascii_digit());
            self.text[start..end].parse().ok()
        };
        let (line, column) = (number()?, number()?);
        Some((Loc { file, line, column }, end))
    }

    fn token(&self, start: usize) -> Result<(Token<'s>, usize), Fault> {
        let (text, next) = (self.text, start + 1);
        Ok(match self.byte(start) {
            b'\n' => (Token::Newline, next),
            b'%' if is_word(self.byte(next)) && self.byte(next) != b'$' => {
                let end = self.run(next, is_word);
                (Token::Value(&text[start..end]), end)
            }
            b'%' => (Token::Other, self.run(next, is_word)),
            b'$' => {
                let end = self.type_end(next)?;
                (Token::Type(&text[next..end]), end)
            }
            b'@' | b'#' => {
                let mut end = next;
                while !matches!(
                    self.byte(end),
                    b' ' | b',' | b':' | b'(' | b')' | b';' | b'\r' | b'\n'
                ) {
                    end = if self.byte(end) == b'"' {
                        self.group(end)?
                    } else {
                        end + 1
                    };
                }
                let name = &text[next..end];
                (
                    if self.byte(start) == b'@' {
                        Token::Symbol(name)
                    } else {
                        Token::Member(name)
                    },
                    end,
                )
            }
            b'[' => self
                .group(start)
                .map(|end| (Token::Attribute(&text[next..end - 1]), end))?,
            b'"' => self
                .group(start)
                .map(|end| (Token::String(&text[next..end - 1]), end))?,
            b'<' => (Token::Other, self.group(start)?),
            b',' => match text[next..]
                .strip_prefix(" loc ")
                .and_then(|_| self.loc(next + " loc ".len()))
            {
                Some((loc, end)) => (Token::Loc(loc), end),
                None => (Token::Comma, next),
            },
            b'(' => (Token::Open, next),
            b')' => (Token::Close, next),
            b'{' => (Token::OpenBrace, next),
            b'}' => (Token::CloseBrace, next),
            b':' => (Token::Colon, next),
            b'=' => (Token::Equals, next),
            b'0'..=b'9' => {
                let end = self.run(next, is_word);
                (Token::Number(&text[start..end]), end)
            }
            byte if is_word(byte) => {
                let end = self.run(next, is_word);
                match &text[start..end] {
                    word if self.starts_line && matches!(self.byte(end), b'(' | b':') => {
                        (Token::Label(word), end)
                    }
                    "undef" => (Token::Value("undef"), end),
                    word => (Token::Word(word), end),
                }
            }
            byte if byte.is_ascii_graphic() => (Token::Other, next),
            _ => return Err(Fault::stray(Span::new(start, next), &text[start..next])),
        })
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Result<(usize, Token<'s>, usize), Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.run(self.at, |byte| matches!(byte, b' ' | b'\t' | b'\r'));
            let rest = self.text.get(start..).filter(|rest| !rest.is_empty())?;
            // A line that starts with `[` states the function's effects.
            if rest.starts_with("//")
                || rest.starts_with(", scope ")
                || (self.starts_line && rest.starts_with('['))
            {
                self.at = self.line_end(start);
            } else if self.starts_line && rest.starts_with('\n') {
                self.at = start + 1;
            } else {
                return Some(self.token(start).map(|(token, end)| {
                    (self.at, self.starts_line) = (end, token == Token::Newline);
                    (start, token, end)
                }));
            }
        }
    }
}

/// The words for a terminal of `grammar/sil.lalrpop`.
pub fn describe(terminal: &str) -> Option<String> {
    match terminal.trim_matches('"') {
        "value" => Some("a value".to_owned()),
        "word" => Some("a name".to_owned()),
        "label" => Some("a block".to_owned()),
        "type" => Some("a type".to_owned()),
        "symbol" => Some("`@`".to_owned()),
        "newline" => Some("the end of the line".to_owned()),
        "member" | "attribute" | "string" | "number" | "loc" | "other" => None,
        punctuation => Some(format!("`{punctuation}`")),
    }
}
