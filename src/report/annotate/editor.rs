//! Changes to the text of a program that follow its layout.

use ownlog_text::Span;

use crate::front::own::lexer::tokens;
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

    fn insert(&mut self, at: u32, new: String) {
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

    /// Makes `new` the first statement of `block`.
    pub fn put_first(&mut self, block: &ir::Block, new: &str) {
        let inside = self.original(block.inside);
        let start = block.inside.start;
        match tokens(inside).next() {
            Some(Ok((offset, ..))) => self.put_before(start + offset as u32, new),
            _ if inside.is_empty() => self.insert(start, format!(" {new} ")),
            _ => self.insert(start, format!(" {new}")),
        }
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
