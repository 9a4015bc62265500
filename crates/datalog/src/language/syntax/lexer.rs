//! The tokens that the grammar sees: a dot and a directive's name are one, a comment may turn out
//! to be wording, and the end of a line counts only there.

use std::sync::Arc;

use logos::Logos;
use ownlog_text::syntax::{Fault, line_comment, word_error};
use ownlog_text::{Problem, Result, Source, Span};

use super::ast::{Gather, Item, ItemKind};
use super::grammar::FileParser;
use super::mark::{self, Mark, first_word};
use super::token::{self, Token, unsupported};
use crate::limits;

const EXPECTED_KEYWORD: &str = "expected `error`, `warning`, `note`, `list`, `also`, `label`, \
    `help`, `per`, `summary`, `aside` or `gather` after `//@`";

/// The items of one file. What is doubtful in its comments goes to `warnings`.
pub fn parse<'s>(source: &'s Arc<Source>, warnings: &mut Vec<Problem>) -> Result<Vec<Item<'s>>> {
    let mut tokens = Tokens::new(source.text());
    let items = FileParser::new()
        .parse(&mut tokens)
        .map_err(|error| word_error(source, error, token::describe))?;
    for slip in tokens.slips {
        warnings.push(Problem::at(source.at(slip.span), slip.message));
    }
    Ok(items)
}

/// Whether the comment that `text` starts with would parse if its mark were exact.
fn parses_as_wording(text: &str) -> bool {
    let mut tokens = Tokens::new(mark::logical_line(text));
    tokens.is_trial = true;
    let Ok(items) = FileParser::new().parse(&mut tokens) else {
        return false;
    };
    // The grammar takes any words after `gather`, so that a later pass can say what is wrong.
    items.iter().all(|item| match &item.kind {
        ItemKind::Gather(words) => Gather::of(words).is_some(),
        _ => true,
    })
}

struct Tokens<'s> {
    lexer: logos::Lexer<'s, Token<'s>>,
    /// Whether the text is one comment, which is tried as wording whatever its mark.
    is_trial: bool,
    in_wording: bool,
    /// Whether a heading has been seen, so that there is a template to add to.
    has_heading: bool,
    after_also: bool,
    /// Whether the tokens so far are the start of a `.type`.
    in_type: bool,
    /// The operators and open brackets of this rule so far.
    nesting: usize,
    slips: Vec<Fault>,
}

impl<'s> Tokens<'s> {
    fn new(text: &'s str) -> Self {
        Self {
            lexer: Token::lexer(text),
            is_trial: false,
            in_wording: false,
            has_heading: false,
            after_also: false,
            in_type: false,
            nesting: 0,
            slips: Vec::new(),
        }
    }

    fn span(&self) -> Span {
        Span::new(self.lexer.span().start, self.lexer.span().end)
    }

    /// Makes the current token reach up to `rest`, which is an end of the text.
    fn extend_to(&mut self, rest: &str) {
        self.lexer.bump(self.lexer.remainder().len() - rest.len());
    }

    fn next_token(&mut self) -> Result<Option<Token<'s>>, Fault> {
        while let Some(token) = self.lexer.next() {
            match token {
                Err(()) => return Err(Fault::stray(self.span(), self.lexer.slice())),
                Ok(Token::Comment) => {
                    if let Some(keyword) = self.comment()? {
                        self.in_wording = true;
                        return Ok(Some(keyword));
                    }
                }
                Ok(Token::LineEnd) => {
                    if self.in_wording && !self.enter_continuation() {
                        break;
                    }
                }
                Ok(token) => return Ok(Some(self.in_context(token))),
            }
        }
        if !self.in_wording {
            return Ok(None);
        }
        self.in_wording = false;
        Ok(Some(Token::LineEnd))
    }

    /// Skips the comment whose `//` has just been read, or gives the keyword that makes it wording.
    fn comment(&mut self) -> Result<Option<Token<'s>>, Fault> {
        if let Some(mark) = Mark::of(self.lexer.remainder())
            && let Some(keyword) = self.keyword_after(&mark)?
        {
            self.extend_to(mark.after_word);
            return Ok(Some(keyword));
        }
        line_comment(&mut self.lexer);
        Ok(None)
    }

    fn keyword_after(&mut self, mark: &Mark<'s>) -> Result<Option<Token<'s>>, Fault> {
        if mark.is_exact
            && let Some(keyword) = keyword(mark.word, mark.after_word, token::wording)
        {
            return Ok(Some(keyword));
        }
        let word = mark.word.to_ascii_lowercase();
        let start = self.lexer.span().start;
        let span = Span::new(start, self.lexer.source().len() - mark.after_word.len());
        let message = match keyword(&word, mark.after_word, token::wording) {
            Some(keyword) if mark.is_exact || self.is_meant_as_wording(keyword) => {
                let message = format!(
                    "this is read as `//@ {word}`; write that, or `// //@ {word}` for a comment"
                );
                self.slips.push(Fault::new(span, message));
                return Ok(Some(keyword));
            }
            _ if mark.is_exact => {
                let span = Span::new(start, start + "//@".len());
                return Err(Fault::new(span, EXPECTED_KEYWORD));
            }
            _ if mark.resembles_error() => {
                "this is only a comment, and marks no error; write `//@ error r(x) \"text\"`"
            }
            _ => return Ok(None),
        };
        self.slips.push(Fault::new(span, message));
        Ok(None)
    }

    /// Whether a comment with an inexact mark and this keyword is plainly wording.
    fn is_meant_as_wording(&self, keyword: Token<'s>) -> bool {
        if self.in_wording {
            return false;
        }
        if self.is_trial {
            return true;
        }
        // Prose such as `// @per item` parses too, so such a line needs a template to add to.
        let stands_alone = matches!(keyword, Token::Severity(_) | Token::Also | Token::Gather);
        let text = &self.lexer.source()[self.lexer.span().start..];
        (stands_alone || self.has_heading) && parses_as_wording(text)
    }

    /// Steps over the `//@` of the next line if that goes on with this one: it is indented after
    /// the mark, and starts with no keyword.
    fn enter_continuation(&mut self) -> bool {
        let Some(text) = mark::indented(self.lexer.remainder()) else {
            return false;
        };
        let word = first_word(text);
        if keyword(word, &text[word.len()..], token::wording).is_some() {
            return false;
        }
        self.extend_to(text);
        true
    }

    /// What `token` means where it stands.
    fn in_context(&mut self, token: Token<'s>) -> Token<'s> {
        let rest = self.lexer.remainder();
        match token {
            Token::Dot => {
                let (word, after_word) = rest.split_at(first_word(rest).len());
                let Some(directive) = keyword(word, after_word, token::directive) else {
                    return token;
                };
                self.extend_to(after_word);
                directive
            }
            Token::Name(word) if self.after_also => token::wording(word).unwrap_or(token),
            Token::Name("range") if rest.trim_start().starts_with('(') => {
                Token::Unsupported("`range` generators")
            }
            Token::OpenBracket if !self.in_wording => Token::Unsupported("records"),
            Token::OpenBrace if self.in_type => Token::Unsupported("algebraic data types (ADTs)"),
            _ => token,
        }
    }

    /// Notes what `token` means for those after it, and refuses one that may not stand here.
    fn accept(&mut self, token: Token<'s>) -> Result<(), Fault> {
        use Token::*;
        self.after_also = token == Also;
        self.in_type = token == Type || (self.in_type && matches!(token, Name(_) | Equal | Bar));
        match token {
            Unsupported(feature) => return Err(unsupported(self.span(), feature)),
            Severity(_) => self.has_heading = true,
            Dot | LineEnd => self.nesting = 0,
            Close | CloseBrace => self.nesting = self.nesting.saturating_sub(1),
            Open | OpenBrace | Not | Minus | Infix(_) | Power | Prefix(_) | Extreme(_) | Sum
            | Count => self.nesting += 1,
            _ => {}
        }
        if self.nesting > limits::RULE_NESTING {
            let message = format!(
                "this rule is over the limit of {} operators and nested brackets",
                limits::RULE_NESTING
            );
            return Err(Fault::new(self.span(), message));
        }
        Ok(())
    }
}

/// The token that `table` has for `word`, unless it names a relation, as in `a(1).input(2).`
fn keyword(
    word: &str,
    after_word: &str,
    table: fn(&str) -> Option<Token<'static>>,
) -> Option<Token<'static>> {
    if after_word.starts_with('(') {
        return None;
    }
    table(word)
}

impl<'s> Iterator for Tokens<'s> {
    /// A token between its offsets, as LALRPOP takes it.
    type Item = Result<(usize, Token<'s>, usize), Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let token = match self.next_token() {
            Ok(token) => token?,
            Err(fault) => return Some(Err(fault)),
        };
        let span = self.lexer.span();
        Some(self.accept(token).map(|()| (span.start, token, span.end)))
    }
}
