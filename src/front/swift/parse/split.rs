//! Cuts a file into its functions and the text between them, without parsing either.

use std::ops::Range;

use ownlog_text::Span;
use ownlog_text::syntax::Fault;

/// What the compiler prints above each function or module that it dumps.
pub const DUMP_HEADING: &str = "*** SIL ";

/// One function with a body.
pub struct Piece<'s> {
    pub range: Range<usize>,
    /// The demangled name, from the comment above it.
    pub title: Option<&'s str>,
}

#[derive(Default)]
pub struct Outline<'s> {
    pub functions: Vec<Piece<'s>>,
    /// The lines outside functions that may belong to declarations.
    pub declarations: Vec<&'s str>,
    /// Whether the text is a dump from between two passes.
    pub is_dump: bool,
    /// Whether it says `sil_stage raw`.
    pub is_raw_stage: bool,
    /// Each function that the text breaks off in.
    pub unfinished: Vec<Fault>,
}

pub fn outline(text: &str) -> Outline<'_> {
    let mut splitter = Splitter::default();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
        let line = text[start..end].trim_start_matches([' ', '\t', '\u{feff}']);
        splitter.line(line, end - line.len());
        start = end + 1;
    }
    splitter.break_off();
    splitter.outline
}

/// A function whose closing brace is still to come.
struct Open<'s> {
    start: usize,
    header: &'s str,
    title: Option<&'s str>,
    /// A declaration can have braces too, with only its effects between them.
    has_code: bool,
}

#[derive(Default)]
struct Splitter<'s> {
    outline: Outline<'s>,
    open: Option<Open<'s>>,
    /// From the first of the comments just above.
    title: Option<&'s str>,
}

impl<'s> Splitter<'s> {
    /// `line` has no indentation, and starts at the offset `at`.
    fn line(&mut self, line: &'s str, at: usize) {
        if line.starts_with("sil ") {
            self.header(line, at);
        } else if let Some(open) = &mut self.open {
            if line.starts_with('}') {
                self.close(at + 1);
            } else if !line.is_empty() && !line.starts_with(['[', '/', '\r']) {
                open.has_code = true;
            }
        } else if let Some(comment) = line.strip_prefix("// ") {
            self.title.get_or_insert_with(|| title_in(comment));
        } else {
            self.between_functions(line);
        }
    }

    fn header(&mut self, header: &'s str, start: usize) {
        self.break_off();
        let title = self.title.take();
        if without_comment(header).ends_with('{') {
            self.open = Some(Open {
                start,
                header,
                title,
                has_code: false,
            });
        }
    }

    fn close(&mut self, end: usize) {
        if let Some(open) = self.open.take()
            && open.has_code
        {
            self.outline.functions.push(Piece {
                range: open.start..end,
                title: open.title,
            });
        }
    }

    /// Reports the open function, if there is one, as unfinished.
    fn break_off(&mut self) {
        let Some(open) = self.open.take() else {
            return;
        };
        let mut words = open.header.split_whitespace();
        let symbol = words.find(|word| word.starts_with('@')).unwrap_or_default();
        let name = symbol.trim_start_matches('@');
        let span = Span::new(open.start, open.start + "sil".len());
        let message = format!("the function `{name}` has no closing `}}`");
        self.outline.unfinished.push(Fault::new(span, message));
    }

    fn between_functions(&mut self, line: &'s str) {
        self.title = None;
        self.outline.is_dump |= line.starts_with(DUMP_HEADING);
        self.outline.is_raw_stage |= line.starts_with("sil_stage raw");
        if !line.is_empty() && !line.starts_with("sil_scope") {
            self.outline.declarations.push(line.trim_end());
        }
    }
}

/// The name in a comment, without the debug information that may follow it.
fn title_in(comment: &str) -> &str {
    let name = comment
        .split_once(", loc ")
        .map_or(comment, |(name, _)| name);
    name.split_once(", scope ").map_or(name, |(name, _)| name)
}

fn without_comment(line: &str) -> &str {
    line.rfind("{ //")
        .map_or(line, |at| &line[..=at])
        .trim_end()
}
