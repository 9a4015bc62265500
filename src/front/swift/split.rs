//! Cuts a file into its functions and the text between them, without parsing either.

use std::ops::Range;

use crate::text::Span;
use crate::text::syntax::Fault;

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
    pub is_raw_stage: bool,
    /// A function that the text breaks off in.
    pub unfinished: Vec<Fault>,
}

pub fn outline(text: &str) -> Outline<'_> {
    let mut outline = Outline::default();
    let (mut start, mut title, mut has_code) = (0, None, false);
    let mut open: Option<(Piece<'_>, &str)> = None;
    let unfinished = |(piece, header): (Piece<'_>, &str)| {
        let name = header
            .split_whitespace()
            .find(|word| word.starts_with("@"))
            .unwrap_or_default();
        let message = format!(
            "the function `{}` has no closing `}}`",
            name.trim_start_matches('@')
        );
        Fault::new(
            Span::new(piece.range.start, piece.range.start + "sil".len()),
            message,
        )
    };
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
        let line = text[start..end].trim_start_matches([' ', '\t', '\u{feff}']);
        let at = end - line.len();
        start = end + 1;
        if line.starts_with("sil ") {
            outline.unfinished.extend(open.take().map(unfinished));
            if without_comment(line).ends_with('{') {
                (open, has_code) = (
                    Some((
                        Piece {
                            range: at..end,
                            title,
                        },
                        line,
                    )),
                    false,
                );
            }
            title = None;
        } else if open.is_some() {
            if line.starts_with('}') {
                let closed = open.take().map(|(piece, _)| Piece {
                    range: piece.range.start..at + 1,
                    ..piece
                });
                // A declaration can have braces too, with only its effects between them.
                outline.functions.extend(closed.filter(|_| has_code));
            }
            has_code |= !line.is_empty() && !line.starts_with(['[', '/', '\r']);
        } else if let Some(comment) = line.strip_prefix("// ") {
            title = title.or(comment
                .split(", loc ")
                .next()
                .and_then(|name| name.split(", scope ").next()));
        } else {
            title = None;
            outline.is_dump |= line.starts_with(DUMP_HEADING);
            outline.is_raw_stage |= line.starts_with("sil_stage raw");
            if !line.is_empty() && !line.starts_with("sil_scope") {
                outline.declarations.push(line.trim_end());
            }
        }
    }
    outline.unfinished.extend(open.map(unfinished));
    outline
}

fn without_comment(line: &str) -> &str {
    line.rfind("{ //")
        .map_or(line, |at| &line[..=at])
        .trim_end()
}
