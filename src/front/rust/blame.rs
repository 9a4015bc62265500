//! Which body each of rustc's errors is in. The error does not say, so its spans must.

use std::cmp::Reverse;

use itertools::Itertools;

use super::compile::{Reason, Rejection};
use super::mir::{Local, Mir, Position, SourceSpan, StatementKind};

/// Where a body is in the source.
pub struct Outline<'t> {
    /// From its parameters to its end.
    extent: SourceSpan<'t>,
    /// Where its code starts, after the parameters.
    code_start: Position,
    is_closure: bool,
    /// Whether it is the future of an `async` function or closure, which leaves its lifetimes to that.
    is_async_body: bool,
    statements: Vec<SourceSpan<'t>>,
}

impl<'t> Outline<'t> {
    pub fn of(mir: &Mir<'t>) -> Option<Self> {
        let result = mir.result()?.span?;
        // The future of an `async` closure is named after all of its code, as it has no header.
        let is_closure_future = is_of_type(mir, "{async closure body");
        let header = mir.closure_header().filter(|_| !is_closure_future);
        let mut extent = result;
        let mut end_of_exit = None;
        let mut statements = Vec::new();
        for statement in mir.statements() {
            let Some(span) = statement.span else { continue };
            if statement.kind != StatementKind::Exit {
                statements.push(span);
            } else if span.file == result.file && span.end >= result.end {
                end_of_exit = end_of_exit.max(Some(span.end));
            }
        }
        let in_file = statements.iter().filter(|span| span.file == result.file);
        extent.end = end_of_exit
            .or(in_file.map(|span| span.end).max())?
            .max(result.end);
        let parameters = (1..=mir.parameter_count).map(Local::new);
        let parameters = parameters.filter_map(|local| mir.locals[&local].span);
        for span in parameters.chain(header) {
            if span.file == result.file {
                extent.start = extent.start.min(span.start);
            }
        }
        Some(Self {
            extent,
            code_start: header.map_or(extent.start, |header| header.end),
            is_closure: is_closure_future || header.is_some(),
            is_async_body: is_closure_future || is_of_type(mir, "{async fn body"),
            statements,
        })
    }

    pub fn has_same_extent(&self, other: &Outline<'_>) -> bool {
        self.extent == other.extent
    }

    /// Whether one of its statements has the error's main span.
    pub fn has_statement_of(&self, error: &Rejection) -> bool {
        let main = error.main_span();
        main.is_some_and(|main| self.statements.contains(&main))
    }

    fn code_holds(&self, span: &SourceSpan<'_>) -> bool {
        self.extent.contains(span) && span.start >= self.code_start
    }

    fn has_header_marked_by(&self, error: &Rejection) -> bool {
        let mut spans = error.marks().flat_map(|mark| mark.spans());
        spans.any(|span| self.extent.contains(&span) && span.start < self.code_start)
    }

    /// Whether an error whose main span is in this body's code is its own, and not that of the body
    /// around it. rustc marks the capture within a closure when the closure's parent is at fault.
    fn owns(&self, error: &Rejection, reason: Reason) -> bool {
        match reason {
            Reason::Outlives if self.is_async_body => false,
            _ if !self.is_closure => true,
            Reason::Loan => self.holds_more_than_a_capture(error),
            Reason::Outlives => self.has_header_marked_by(error),
            Reason::Move | Reason::Other => true,
        }
    }

    /// A fault of the closure's own may also mark where a lifetime is declared, outside its code.
    /// One of its parent's that is about a capture marks the header and the parent's code.
    fn holds_more_than_a_capture(&self, error: &Rejection) -> bool {
        let held: Vec<Option<SourceSpan<'_>>> = error
            .marks()
            .map(|mark| mark.spans().find(|it| self.code_holds(it)))
            .collect();
        let marks_header = self.has_header_marked_by(error);
        let marks_parent = error
            .marks()
            .any(|mark| mark.spans().all(|it| !self.extent.contains(&it)));
        let is_one_spot = held.iter().flatten().all_equal();
        let is_about_capture = is_one_spot || (marks_header && marks_parent);
        held.iter().all(Option::is_some) || !is_about_capture
    }

    /// A macro gives many bodies the same extent, and only its arguments tell them apart.
    fn statements_marked_by(&self, error: &Rejection) -> usize {
        let spans = error.marks().flat_map(|mark| mark.spans());
        spans
            .filter(|span| self.statements.iter().any(|it| span.contains(it)))
            .count()
    }
}

/// A closure or a future is its own first parameter.
fn is_of_type(mir: &Mir<'_>, start: &str) -> bool {
    let first = mir.first_parameter();
    first.is_some_and(|it| it.written_type.starts_with(start))
}

/// The index of the body that has the error. For one in a macro, the call counts before the macro.
pub fn blame(error: &Rejection, outlines: &[Option<Outline<'_>>]) -> Option<usize> {
    let reason = error.reason()?;
    let spans: Vec<SourceSpan<'_>> = error.marks().next()?.spans().collect();
    for span in spans.iter().rev() {
        let mut candidates = Vec::new();
        for (index, outline) in outlines.iter().enumerate() {
            if let Some(outline) = outline.as_ref().filter(|it| it.code_holds(span)) {
                candidates.push((index, outline));
            }
        }
        let best = candidates.into_iter().max_by_key(|&(index, outline)| {
            let innermost = (outline.extent.start, Reverse(outline.extent.end));
            let marked = outline.statements_marked_by(error);
            let owns = outline.owns(error, reason);
            (owns, innermost, marked, Reverse(index))
        });
        if let Some((index, _)) = best {
            return Some(index);
        }
    }
    None
}
