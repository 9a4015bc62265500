//! The comment `// ownlog: keep`.

use std::sync::LazyLock;

use ownlog_text::Span;
use regex_lite::Regex;

use crate::front::rust::tokens::SourceFile;

/// The line of each such comment, or the next one if the comment has its line to itself.
pub fn kept_lines(file: &SourceFile) -> Vec<Span> {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"//[ \t]*ownlog: keep\b").expect("the pattern is valid"));
    let text = file.source.text();
    if !text.contains("ownlog: keep") {
        return Vec::new();
    }
    let has_tokens = |start, end| file.passage(Span::new(start, end)).span().is_some();
    let end_of_line = |from: usize| {
        text[from..]
            .find('\n')
            .map_or(text.len(), |at| from + at + 1)
    };
    let mut lines = Vec::new();
    for comment in COMMENT.find_iter(text) {
        // It is then part of a string.
        if has_tokens(comment.start(), comment.end()) {
            continue;
        }
        let start = text[..comment.start()].rfind('\n').map_or(0, |at| at + 1);
        let end = end_of_line(comment.end());
        lines.push(if has_tokens(start, end) {
            Span::new(start, end)
        } else {
            Span::new(end, end_of_line(end))
        });
    }
    lines
}
