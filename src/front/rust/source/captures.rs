//! The moves and borrows by which closures capture, each with the use within that causes it.

use itertools::Itertools;
use ownlog_text::Span;

use super::background::{Background, Captured};
use super::sites::Sites;
use super::spelling;
use crate::front::rust::facts::Matched;
use crate::front::rust::mir::{Mention, SourceSpan};
use crate::front::rust::points::Step;
use crate::front::source_map::Site;

pub struct Capture<'b, 'm, 't> {
    /// The statement that moves or borrows.
    pub step: Step<'m, 't>,
    pub mention: &'m Mention<'t>,
    /// Such as `user.name`.
    pub name: &'b str,
    /// Where the closure uses it.
    pub site: Site,
}

pub fn find_captures<'b, 'm, 't>(
    body: &Matched<'m, 't>,
    background: &'b Background,
    sites: &mut Sites<'_>,
) -> Vec<Capture<'b, 'm, 't>> {
    let mut captures = Vec::new();
    for steps in &body.points.blocks {
        for (index, &step) in steps.iter().enumerate() {
            let statement = step.statement;
            let Some(closure) = statement.span.filter(|_| statement.builds_closure()) else {
                continue;
            };
            let operands = statement.mentions.iter().skip(1);
            for (operand, captured) in operands.zip(background.captured_by(closure)) {
                let (step, mention) =
                    borrow_into(operand, closure, &steps[..index]).unwrap_or((step, operand));
                if let Some(site) = site_of_use(captured, closure, sites) {
                    captures.push(Capture {
                        step,
                        mention,
                        name: &captured.name,
                        site,
                    });
                }
            }
        }
    }
    captures
}

/// What is captured by reference is borrowed into a temporary, with the span of the closure.
fn borrow_into<'m, 't>(
    operand: &Mention<'t>,
    closure: SourceSpan<'_>,
    before: &[Step<'m, 't>],
) -> Option<(Step<'m, 't>, &'m Mention<'t>)> {
    let nearest_first = before.iter().rev();
    let mut of_closure = nearest_first.take_while(|it| it.statement.span == Some(closure));
    let step = *of_closure.find(|it| it.statement.target() == Some(&operand.place))?;
    Some((step, step.statement.borrowed()?))
}

/// A use that another crate's macro wrote has no span here, so the whole closure is searched.
fn site_of_use(
    captured: &Captured,
    closure: SourceSpan<'_>,
    sites: &mut Sites<'_>,
) -> Option<Site> {
    let (start, end) = captured.usage.unwrap_or((closure.start, closure.end));
    let site = sites.site(SourceSpan {
        start,
        end,
        ..closure
    })?;
    let passage = sites.passage(site);
    let found = spelling::occurrences(&passage.words().collect_vec(), &captured.name);
    match found.into_iter().next() {
        Some(range) => Some(Site {
            span: passage.part(range).span()?,
            ..site
        }),
        None => captured.usage.and(Some(site)),
    }
}

/// Narrows the statements that make a closure to its header, as rustc shows them.
pub fn narrow_closures(body: &Matched<'_, '_>, sites: &mut Sites<'_>) {
    for steps in &body.points.blocks {
        let mut closure = None;
        for step in steps.iter().rev() {
            if step.statement.builds_closure() {
                closure = step.statement.span;
            }
            if closure.is_some()
                && closure == step.statement.span
                && let Some(site) = closure.and_then(|span| sites.site(span))
                && let Some(span) = header(site, sites)
            {
                sites.map.set_point(step.start, Site { span, ..site });
                sites.map.set_point(step.mid, Site { span, ..site });
            }
        }
    }
}

fn header(closure: Site, sites: &Sites<'_>) -> Option<Span> {
    spelling::closure_header(&sites.passage(closure))?.span()
}
