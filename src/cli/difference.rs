//! The rows in which two sides differ, for a person.

use ownlog::{Difference, Location};
use ownlog_text::printable;

/// The rows shown for each side of a difference.
const SHOWN_ROWS: usize = 50;

/// The rows of a difference, each after the word for its side.
pub fn describe(difference: &Difference, missing: &str, unexpected: &str) -> String {
    let mut text = format!("  {}", difference.relation);
    if !difference.has_file {
        text += " (has rows, but no expected file)";
    }
    text.push('\n');
    let width = missing.len().max(unexpected.len()) + ":".len();
    text += &side(missing, width, &difference.missing);
    text + &side(unexpected, width, &difference.unexpected)
}

fn side(word: &str, width: usize, rows: &[(String, Option<Location>)]) -> String {
    let label = format!("{word}:");
    let mut text = String::new();
    for (row, location) in rows.iter().take(SHOWN_ROWS) {
        let mut line = row.clone();
        if let Some(at) = location {
            let source = at.text().lines().next().unwrap_or_default();
            line += &format!("  at {at}: {source}");
        }
        text += &format!("    {label:width$} {}\n", printable(&line));
    }
    if rows.len() > SHOWN_ROWS {
        text += &format!("    … and {} more {word}\n", rows.len() - SHOWN_ROWS);
    }
    text
}
