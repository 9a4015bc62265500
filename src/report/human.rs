//! Diagnostics for a person.

use std::fmt::Write;

use annotate_snippets::Level;

use super::{Diagnostic, Label};
use crate::datalog::Severity;
use crate::text::{Marker, Style, counted, printable, render};

/// After this many in one body, a diagnostic takes one line instead of an excerpt of the source.
const EXCERPTS: usize = 100;

/// The diagnostics of one body in the style of rustc. `body` stands in where there is no source.
pub fn render_diagnostics(diagnostics: &[Diagnostic], body: &str, colour: bool) -> String {
    let mut out = String::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let level = match diagnostic.severity {
            Severity::Error => Some((Level::ERROR, "error")),
            Severity::Warning => Some((Level::WARNING, "warning")),
            Severity::Note => Some((Level::NOTE, "note")),
            Severity::Listing => None,
        };
        let start = out.len();
        let _ = match level {
            Some((level, _)) if index < EXCERPTS => {
                let _ = writeln!(out, "{}\n", excerpt(diagnostic, level, body, colour));
                continue;
            }
            Some((_, word)) => write!(
                out,
                "{}: {word}[{}]: {}",
                Spot(diagnostic.labels.first(), body),
                diagnostic.kind,
                diagnostic.message
            ),
            None => write!(
                out,
                "{}: {}",
                Spot(diagnostic.labels.first(), body),
                diagnostic.message
            ),
        };
        if out[start..].contains(char::is_control) {
            let line = out.split_off(start);
            out += &printable(&line);
        }
        out.push('\n');
    }
    out
}

/// Where a label is: in the source, or else in the body.
struct Spot<'a>(Option<&'a Label>, &'a str);

impl std::fmt::Display for Spot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            Some(Label {
                location: Some(location),
                ..
            }) => location.fmt(f),
            Some(Label {
                point: Some(point), ..
            }) => write!(f, "{}: {point}", self.1),
            _ => f.write_str(self.1),
        }
    }
}

fn excerpt(diagnostic: &Diagnostic, level: Level<'_>, body: &str, colour: bool) -> String {
    let labels = diagnostic.labels.iter().enumerate();
    let markers: Vec<Marker<'_>> = labels
        .filter_map(|(index, label)| {
            Some(Marker {
                location: label.location.as_ref()?,
                text: &label.text,
                primary: index == 0,
            })
        })
        .collect();
    let unplaced = diagnostic
        .labels
        .iter()
        .filter(|label| label.location.is_none());
    let mut notes: Vec<(Level<'_>, String)> = unplaced
        .map(|label| {
            (
                Level::NOTE.no_name(),
                [label.point.as_deref().unwrap_or_default(), &label.text]
                    .join(": ")
                    .trim_end_matches(": ")
                    .to_owned(),
            )
        })
        .collect();
    if !diagnostic.path.is_empty() {
        notes.push((
            Level::NOTE,
            format!("by the path {}", diagnostic.path.join(" -> ")),
        ));
    }
    if diagnostic.rows > 1 {
        notes.push((
            Level::NOTE,
            format!("this stands for {}", counted(diagnostic.rows, "row")),
        ));
    }
    notes.extend(
        diagnostic
            .help
            .iter()
            .map(|help| (Level::HELP, help.clone())),
    );
    let style = Style {
        level,
        kind: Some(&diagnostic.kind),
        origin: markers.is_empty().then_some(body),
        colour,
    };
    render(style, &diagnostic.message, &markers, notes)
}
