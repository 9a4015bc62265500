//! Changes to the text of a program that follow its layout.

use ownlog_text::Span;

use crate::front::own::lexer::{Token, tokens};
use crate::ir;

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\r', '\n'];

pub struct Editor<'t> {
    text: &'t str,
    newline: &'static str,
    /// They do not overlap. Those at one position apply in the order in which they were made.
    edits: Vec<Edit>,
}

struct Edit {
    old: Span,
    new: String,
}

impl<'t> Editor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            edits: Vec::new(),
        }
    }

    /// The text as it was before any edit.
    pub fn original(&self, span: Span) -> &'t str {
        &self.text[span.range()]
    }

    pub fn replace(&mut self, old: Span, new: String) {
        self.edits.push(Edit { old, new });
    }

    pub fn insert(&mut self, at: u32, new: String) {
        self.replace(Span { start: at, end: at }, new);
    }

    /// Puts `new` before what starts at `at`: on a line of its own if that has one.
    pub fn put_before(&mut self, at: u32, new: &str) {
        match self.indentation(at) {
            Some(blanks) => self.insert(at, format!("{new}{}{blanks}", self.newline)),
            None => self.insert(at, format!("{new} ")),
        }
    }

    /// Puts `new` after `span`: on a line of its own if that has one, so that a comment stays.
    pub fn put_after(&mut self, span: Span, new: &str) {
        let after = &self.text[span.end as usize..];
        let next = after.trim_start_matches(BLANKS);
        let ends_its_line =
            next.is_empty() || next.starts_with(LINE_ENDS) || next.starts_with("//");
        match self.indentation(span.start) {
            Some(blanks) if ends_its_line => {
                let line_end = span.end + after.find(LINE_ENDS).unwrap_or(after.len()) as u32;
                self.insert(line_end, format!("{}{blanks}{new}", self.newline));
            }
            _ => self.insert(span.end, format!(" {new}")),
        }
    }

    /// Makes `new` the first statements of `block`, after any that have been put there.
    pub fn put_first(&mut self, block: &ir::Block, new: &[String]) {
        let inside = self.original(block.inside);
        let start = block.inside.start;
        let first_token = tokens(inside).next();
        for statement in new {
            match first_token {
                Some(Ok((offset, ..))) => self.put_before(start + offset as u32, statement),
                _ => self.insert(start, format!(" {statement}")),
            }
        }
        if inside.is_empty() && !new.is_empty() {
            self.insert(start, " ".to_owned());
        }
    }

    /// The comma that separates two effects or arguments. A comment between them may have others.
    pub fn comma_between(&self, before: Span, after: Span) -> Span {
        let gap = Span {
            start: before.end,
            end: after.start,
        };
        let mut tokens = tokens(self.original(gap)).flatten();
        let comma = tokens.find(|(_, token, _)| *token == Token::Comma);
        let start = gap.start as usize + comma.map_or(0, |(offset, ..)| offset);
        Span::new(start, start + 1)
    }

    pub fn with_blanks_after(&self, span: Span) -> Span {
        let rest = self.text[span.end as usize..].trim_start_matches(BLANKS);
        Span::new(span.start as usize, self.text.len() - rest.len())
    }

    /// The blanks before `at`, if nothing else precedes it on its line.
    fn indentation(&self, at: u32) -> Option<&'t str> {
        let before = &self.text[..at as usize];
        let rest = before.trim_end_matches(BLANKS);
        let starts_its_line = rest.is_empty() || rest.ends_with(['\n', '\u{feff}']);
        starts_its_line.then(|| &before[rest.len()..])
    }

    pub fn finish(mut self) -> String {
        self.edits.sort_by_key(|edit| edit.old);
        let mut result = String::with_capacity(2 * self.text.len());
        let mut copied = 0;
        for Edit { old, new } in self.edits {
            result += &self.text[copied..old.start as usize];
            result += &new;
            copied = old.end as usize;
        }
        result + &self.text[copied..]
    }
}
