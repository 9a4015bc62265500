//! Puts diagnostics on a picture.

use ownlog_datalog::data::Kind;

use super::drawing::Drawing;
use super::liveness::Ranges;
use super::picture::{Finding, FindingId, Mark};
use super::text::shortened;
use crate::diagnose::search::Searches;
use crate::diagnose::{Diagnostic, Label, severity_word};
use crate::facts::schema::{CfgEdge, Point};
use crate::query::Results;

/// Lists an error, a warning or a note, marks its labels, and lets it light up its path.
pub fn draw_finding(
    results: &Results<'_>,
    searches: &Searches,
    ranges: &Ranges,
    drawing: &mut Drawing,
    diagnostic: &Diagnostic,
) {
    let severity = diagnostic.severity;
    let main = diagnostic.labels.first();
    let id = drawing.graph.findings.push(Finding {
        severity,
        message: diagnostic.message.clone(),
        point: main.and_then(|it| it.point.clone()).unwrap_or_default(),
        ranges: ranges.of(results, &diagnostic.about.subjects),
    });
    for (index, label) in diagnostic.labels.iter().enumerate() {
        let Some(point) = label.at else { continue };
        let sentence = sentence(results, diagnostic, label);
        let text = match index {
            0 => shortened(&format!("{}: {sentence}", severity_word(severity))),
            _ => shortened(&sentence),
        };
        drawing.mark(point, Mark { severity, text });
    }
    for point in [main.and_then(|label| label.at), diagnostic.about.anchor] {
        light_path(drawing, point.as_slice(), id);
    }
    if let Some(route) = diagnostic.about.route {
        light_path(drawing, &searches.whole_path(results.facts(), route), id);
    }
}

/// The text of a label, made to be read far from its message.
fn sentence(results: &Results<'_>, diagnostic: &Diagnostic, label: &Label) -> String {
    if label.text.is_empty() {
        return diagnostic.message.clone();
    }
    match diagnostic.about.subjects.first() {
        Some(&subject) if !label.stands_alone => {
            let subject = results.display(Kind::Symbol, subject);
            format!("`{subject}` {}", label.text)
        }
        _ => label.text.clone(),
    }
}

fn light_path(drawing: &mut Drawing, path: &[Point], finding: FindingId) {
    for &point in path {
        if let Some(row) = drawing.row(point) {
            row.lights.on_path.insert(finding);
        }
    }
    for &[from, to] in path.array_windows() {
        if let Some(arrow) = drawing.arrow(CfgEdge { from, to }) {
            arrow.lights.on_path.insert(finding);
        }
    }
}

/// Writes a one-line result on its edge, or else below its statement.
pub fn draw_listing(results: &Results<'_>, drawing: &mut Drawing, diagnostic: &Diagnostic) {
    let Some(label) = diagnostic.labels.first() else {
        return;
    };
    let edge = diagnostic.about.edge;
    let text = match (edge, diagnostic.about.subjects.first()) {
        // The message has to say which edge it is about, and the picture shows that.
        (Some(_), Some(&subject)) => {
            let subject = results.display(Kind::Symbol, subject);
            shortened(&format!("{} `{subject}`", label.role))
        }
        _ => shortened(&diagnostic.message),
    };
    if let Some(arrow) = edge.and_then(|edge| drawing.arrow(edge)) {
        arrow.label(text);
    } else if let Some(point) = label.at {
        let severity = diagnostic.severity;
        drawing.mark(point, Mark { severity, text });
    }
}
