//! Reads rustc's dump of a body's MIR.
//!
//! The dump is meant for people and has no grammar, so this picks out the lines that matter by their
//! shape. The caller checks the result against the facts.

use super::place::{Mention, Place, mentions};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourceSpan<'t> {
    pub file: &'t str,
    /// Lines and columns, from 1.
    pub start: (usize, usize),
    pub end: (usize, usize),
}

pub struct Statement<'t> {
    pub text: &'t str,
    pub span: Option<SourceSpan<'t>>,
    pub mentions: Vec<Mention<'t>>,
}

/// A user's name for a local, or for what a closure captures.
pub struct Variable<'t> {
    pub name: &'t str,
    pub place: Place<'t>,
    pub span: Option<SourceSpan<'t>>,
}

#[derive(Default)]
pub struct Mir<'t> {
    pub blocks: Vec<Vec<Statement<'t>>>,
    pub variables: Vec<Variable<'t>>,
    /// The subsets that a closure asks its parent to ensure.
    pub requirements: Vec<(&'t str, &'t str)>,
    /// Subsets that tie an origin to one in the type of a parameter or of the result, with where that
    /// is declared.
    pub declared_origins: Vec<(&'t str, &'t str, SourceSpan<'t>)>,
}

impl Statement<'_> {
    /// The blocks that a terminator can go on to.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        let targets = self
            .text
            .rsplit_once(" -> ")
            .map_or("", |(_, targets)| targets);
        targets.split("bb").skip(1).filter_map(|rest| {
            rest.split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse()
                .ok()
        })
    }

    /// The block that a terminator goes on to when all is well.
    pub fn next_block(&self) -> Option<usize> {
        self.successors().next()
    }
}

/// From `src/lib.rs:3:16: 3:17`.
fn span(text: &str) -> Option<SourceSpan<'_>> {
    let position = |line: &str, column: &str| Some((line.parse().ok()?, column.parse().ok()?));
    let (start, end) = text.rsplit_once(": ")?;
    let ((rest, column), (end_line, end_column)) = (start.rsplit_once(':')?, end.split_once(':')?);
    let (file, line) = rest.rsplit_once(':')?;
    Some(SourceSpan {
        file,
        start: position(line, column)?,
        end: position(end_line, end_column)?,
    })
}

/// A line's code without its `;`, and the span in its comment.
fn split<'t>(line: &'t str, comment: &str) -> (&'t str, Option<SourceSpan<'t>>) {
    let (code, rest) = line.rsplit_once(comment).unwrap_or((line, ""));
    (
        code.trim().trim_end_matches(';'),
        rest.split_once(" at ").and_then(|(_, at)| span(at)),
    )
}

/// The template of an `asm!` is printed with its line breaks, and still counts as one line.
fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let comment = text
            .starts_with("        asm!(")
            .then(|| text.find(" // scope "))
            .flatten()
            .unwrap_or(0);
        let (line, rest) = text.split_at(comment + text[comment..].find('\n')?);
        text = &rest[1..];
        Some(line.trim_end_matches('\r'))
    })
}

pub fn parse(text: &str) -> Mir<'_> {
    let mut mir = Mir::default();
    let mut in_block = false;
    for line in lines(text) {
        let code = line.trim_start();
        if let Some(note) = line.strip_prefix("| ") {
            if let Some(pair) = note
                .strip_prefix("where ")
                .and_then(|bound| bound.split_once(": "))
            {
                mir.requirements.push(pair);
            } else if let Some((subset, rest)) = note.split_once(" due to BoringNoLocation at All(")
                && let Some((origin, inner)) = subset.split_once(": ")
                && let Some(at) = rest.split_once(") (").and_then(|(at, _)| span(at))
            {
                mir.declared_origins.push((origin, inner, at));
            }
        } else if line == "}" {
            break;
        } else if line.starts_with("    bb") && line.ends_with('{') {
            mir.blocks.push(Vec::new());
            in_block = true;
        } else if line == "    }" {
            in_block = false;
        } else if let Some(block) = mir
            .blocks
            .last_mut()
            .filter(|_| in_block && !code.is_empty() && !code.starts_with("//"))
        {
            let (text, span) = split(line, " // scope ");
            // An exit has the span of the whole body, or an empty one. Its closing brace says more.
            let is_exit = matches!(text, "return" | "resume" | "coroutine_drop");
            let span = span.map(|span| {
                if is_exit {
                    SourceSpan {
                        start: (span.end.0, span.end.1.saturating_sub(1)),
                        ..span
                    }
                } else {
                    span
                }
            });
            block.push(Statement {
                text,
                span,
                mentions: mentions(text),
            });
        } else if let Some((name, rest)) = code
            .strip_prefix("debug ")
            .and_then(|rest| rest.split_once(" => "))
        {
            let (place, span) = split(rest, " // in scope ");
            mir.variables
                .extend(mentions(place).pop().map(|mention| Variable {
                    name,
                    place: mention.place,
                    span,
                }));
        }
    }
    mir
}
