//! Diagnostics for a person.

use annotate_snippets::Level;
use ownlog_datalog::language::Severity;
use ownlog_text::{Marker, Style, counted, printable, render};

use crate::diagnose::{Diagnostic, Label, severity_word};

/// After this many in one body, a diagnostic takes one line instead of an excerpt of the source.
const EXCERPTS: usize = 100;

/// The diagnostics of one body in the style of rustc. `body` stands in where there is no source.
pub fn render_diagnostics(diagnostics: &[Diagnostic], body: &str, colour: bool) -> String {
    let mut out = String::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let Diagnostic { kind, message, .. } = diagnostic;
        let spot = || spot(diagnostic.labels.first(), body);
        let word = severity_word(diagnostic.severity);
        match level(diagnostic.severity) {
            Some(level) if index < EXCERPTS => {
                out += &excerpt(diagnostic, level, body, colour);
                out.push('\n');
            }
            Some(_) => out += &printable(&format!("{}: {word}[{kind}]: {message}", spot())),
            None => out += &printable(&format!("{}: {message}", spot())),
        }
        out.push('\n');
    }
    out
}

/// The level of an excerpt. A listing has none.
fn level(severity: Severity) -> Option<Level<'static>> {
    match severity {
        Severity::Error => Some(Level::ERROR),
        Severity::Warning => Some(Level::WARNING),
        Severity::Note => Some(Level::NOTE),
        Severity::Listing => None,
    }
}

/// Where a label is: in the source, or else in the body.
fn spot(label: Option<&Label>, body: &str) -> String {
    match label.map(|label| (&label.location, &label.point)) {
        Some((Some(location), _)) => location.to_string(),
        Some((None, Some(point))) => format!("{body}: {point}"),
        _ => body.to_owned(),
    }
}

fn excerpt(diagnostic: &Diagnostic, level: Level<'_>, body: &str, colour: bool) -> String {
    let mut markers = Vec::new();
    let mut notes = Vec::new();
    for (index, label) in diagnostic.labels.iter().enumerate() {
        match &label.location {
            Some(location) => markers.push(Marker {
                location,
                text: &label.text,
                primary: index == 0,
            }),
            None => notes.push((Level::NOTE.no_name(), without_source(label))),
        }
    }
    if !diagnostic.path.is_empty() {
        let path = diagnostic.path.join(" -> ");
        notes.push((Level::NOTE, format!("by the path {path}")));
    }
    if diagnostic.rows > 1 && !diagnostic.about.has_opaque_rows {
        let rows = counted(diagnostic.rows, "row");
        notes.push((Level::NOTE, format!("this stands for {rows}")));
    }
    for help in &diagnostic.help {
        notes.push((Level::HELP, help.clone()));
    }
    let style = Style {
        level,
        kind: Some(&diagnostic.kind),
        origin: markers.is_empty().then_some(body),
        colour,
    };
    render(style, &diagnostic.message, &markers, notes)
}

fn without_source(label: &Label) -> String {
    let point = label.point.as_deref().unwrap_or_default();
    match label.text.as_str() {
        "" => point.to_owned(),
        text => format!("{point}: {text}"),
    }
}
