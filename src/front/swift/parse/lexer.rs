//! The tokens of one SIL function.
//!
//! Types make up most of the text and little of the meaning, so each is one token, which
//! [`types`](crate::front::swift::types) looks into on demand.

use ownlog_text::Span;
use ownlog_text::syntax::Fault;

use crate::front::swift::syntax::Loc;
use crate::front::swift::types::{closing, string_end};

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

/// Whether `rest`, which comes after a space, is no part of the type before that.
fn follows_type(rest: &str) -> bool {
    if let Some(after_brace) = rest.strip_prefix('{') {
        // The brace of a function's body ends its line, and that of a box type does not.
        let after_brace = after_brace.trim_start_matches([' ', '\r']);
        return after_brace.starts_with('\n') || after_brace.starts_with("//");
    }
    rest.starts_with([' ', '\n']) || AFTER_TYPE.iter().any(|word| rest.starts_with(word))
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str, range: std::ops::Range<usize>) -> Self {
        Self {
            text: &text[..range.end],
            at: range.start,
            starts_line: true,
        }
    }

    /// Past the end of the text, every byte is a line end.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    /// The end of the bytes from `at` on of which `holds` is true.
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
                b' ' if follows_type(&self.text[at + 1..]) => return Ok(at),
                _ => at += 1,
            }
        }
    }

    /// The end of the symbol or the member that starts at `at`. It may have parts in quotes.
    fn name_end(&self, mut at: usize) -> Result<usize, Fault> {
        loop {
            match self.byte(at) {
                b' ' | b',' | b':' | b'(' | b')' | b';' | b'\r' | b'\n' => return Ok(at),
                b'"' => at = self.group(at)?,
                _ => at += 1,
            }
        }
    }

    /// Reads ` loc "file":line:column` from `at` on, and gives its end too.
    fn loc(&self, at: usize) -> Option<(Loc<'s>, usize)> {
        const KEYWORD: &str = " loc ";
        if !self.text[at..].starts_with(KEYWORD) {
            return None;
        }
        let open = self.run(at + KEYWORD.len(), |byte| matches!(byte, b' ' | b'*'));
        if self.byte(open) != b'"' {
            return None;
        }
        let file_end = string_end(self.text, open)?;
        let file = &self.text[open + 1..file_end - 1];
        let (line, line_end) = self.colon_and_number(file_end)?;
        let (column, end) = self.colon_and_number(line_end)?;
        Some((Loc { file, line, column }, end))
    }

    fn colon_and_number(&self, at: usize) -> Option<(u32, usize)> {
        if self.byte(at) != b':' {
            return None;
        }
        let end = self.run(at + 1, |byte| byte.is_ascii_digit());
        Some((self.text[at + 1..end].parse().ok()?, end))
    }

    /// A token that starts with a letter, a digit or `%`, and its end.
    fn word(&self, start: usize) -> (Token<'s>, usize) {
        let end = self.run(start + 1, is_word);
        let word = &self.text[start..end];
        let token = match word.as_bytes() {
            [b'%'] | [b'%', b'$', ..] => Token::Other,
            [b'%', ..] => Token::Value(word),
            [b'0'..=b'9', ..] => Token::Number(word),
            _ if self.starts_line && matches!(self.byte(end), b'(' | b':') => Token::Label(word),
            b"undef" => Token::Value(word),
            _ => Token::Word(word),
        };
        (token, end)
    }

    /// The token at `start`, and its end.
    fn token(&self, start: usize) -> Result<(Token<'s>, usize), Fault> {
        let text = self.text;
        let next = start + 1;
        Ok(match self.byte(start) {
            b'\n' => (Token::Newline, next),
            b'$' => {
                let end = self.type_end(next)?;
                (Token::Type(&text[next..end]), end)
            }
            b'@' => {
                let end = self.name_end(next)?;
                (Token::Symbol(&text[next..end]), end)
            }
            b'#' => {
                let end = self.name_end(next)?;
                (Token::Member(&text[next..end]), end)
            }
            b'[' => {
                let end = self.group(start)?;
                (Token::Attribute(&text[next..end - 1]), end)
            }
            b'"' => {
                let end = self.group(start)?;
                (Token::String(&text[next..end - 1]), end)
            }
            b'<' => (Token::Other, self.group(start)?),
            b',' => match self.loc(next) {
                Some((loc, end)) => (Token::Loc(loc), end),
                None => (Token::Comma, next),
            },
            b'(' => (Token::Open, next),
            b')' => (Token::Close, next),
            b'{' => (Token::OpenBrace, next),
            b'}' => (Token::CloseBrace, next),
            b':' => (Token::Colon, next),
            b'=' => (Token::Equals, next),
            byte if byte == b'%' || is_word(byte) => self.word(start),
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
            let states_effects = self.starts_line && rest.starts_with('[');
            if rest.starts_with("//") || rest.starts_with(", scope ") || states_effects {
                self.at = self.line_end(start);
                continue;
            }
            if self.starts_line && rest.starts_with('\n') {
                self.at = start + 1;
                continue;
            }
            let (token, end) = match self.token(start) {
                Ok(found) => found,
                Err(fault) => return Some(Err(fault)),
            };
            self.at = end;
            self.starts_line = token == Token::Newline;
            return Some(Ok((start, token, end)));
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
