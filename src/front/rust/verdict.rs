//! rustc's own errors in a body, as facts. The rules decide what becomes of them.

use ownlog_datalog::data::Database;

use super::compile::Rejection;
use super::mir::{SourceSpan, StatementKind};
use super::points::Step;
use super::source::Sites;
use crate::facts::schema::{Place, Point, RustcError, RustcLabel, RustcMarks, RustcReason};

/// `entry` stands in for the point of an error that marks no statement.
pub fn add_rejections(
    rejections: &[Rejection],
    steps: &[Step<'_, '_>],
    entry: Point,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    for rejection in rejections {
        let error = facts.symbols.intern(&format!("error{}", rejection.number));
        let point = main_point(rejection, steps).unwrap_or(entry);
        let code = facts.symbols.intern(rejection.code().unwrap_or_default());
        let message = facts.symbols.intern(&rejection.message());
        facts.add(RustcError {
            error,
            point,
            code,
            message,
        });
        if let Some(reason) = rejection.reason() {
            let reason = facts.symbols.intern(reason.word());
            facts.add(RustcReason { error, reason });
        }
        for step in steps.iter().filter(|step| is_marked(step, rejection)) {
            for point in [step.start, step.mid] {
                facts.add(RustcMarks { error, point });
            }
        }
        for (index, mark) in (0..).zip(rejection.marks()) {
            let name = format!("error{}.{index}", rejection.number);
            let spot = Place(facts.symbols.intern(&name));
            let text = facts.symbols.intern(&mark.text());
            if let Some(site) = mark.spans().find_map(|span| sites.site(span)) {
                sites.add_spot(Some(point), spot, site);
                facts.add(RustcLabel {
                    error,
                    index,
                    spot,
                    text,
                });
            }
        }
    }
}

/// An exit has the span of the whole body, which says nothing.
fn span_of<'t>(step: &Step<'_, 't>) -> Option<SourceSpan<'t>> {
    step.statement
        .span
        .filter(|_| step.statement.kind != StatementKind::Exit)
}

fn is_marked(step: &Step<'_, '_>, rejection: &Rejection) -> bool {
    let mut marked = rejection.marks().flat_map(|mark| mark.spans());
    span_of(step).is_some_and(|span| marked.any(|mark| mark.overlaps(&span)))
}

/// The first statement that has the error's main span, or else the first that overlaps it.
fn main_point(rejection: &Rejection, steps: &[Step<'_, '_>]) -> Option<Point> {
    let main = rejection.main_span()?;
    let doing = || {
        steps
            .iter()
            .filter(|step| step.statement.kind != StatementKind::Storage)
    };
    let exact = doing().find(|step| span_of(step) == Some(main));
    let overlapping =
        || doing().find(|step| span_of(step).is_some_and(|span| span.overlaps(&main)));
    Some(exact.or_else(overlapping)?.mid)
}
