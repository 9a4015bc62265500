//! The rows in which two sides differ, for a person.

use ownlog::{Difference, Group, Location, WordedDifference};
use ownlog_text::{counted, printable};

/// The lines shown for each side of a difference.
const SHOWN_LINES: usize = 50;

/// The rows of a difference, each after the word for its side.
pub fn describe(difference: &Difference, missing: &str, unexpected: &str) -> String {
    let mut text = format!("  {}", difference.relation);
    if !difference.has_file {
        text += " (has rows, but no expected file)";
    }
    text.push('\n');
    let width = missing.len().max(unexpected.len());
    let line = |(row, location): &(String, Option<Location>)| located(row, location.as_ref());
    text += &side(missing, width, &difference.missing, line);
    text + &side(unexpected, width, &difference.unexpected, line)
}

/// A line for each diagnostic in which the rule sets with these names differ.
pub fn describe_worded(difference: &WordedDifference, [first, second]: &[String; 2]) -> String {
    let only_first = format!("only {first}");
    let only_second = format!("only {second}");
    let width = only_first.len().max(only_second.len());
    let [of_first, of_second] = &difference.sides;
    let mut text = format!("  {}\n", difference.relation);
    text += &side(&only_first, width, of_first, |it| worded(it, second));
    text + &side(&only_second, width, of_second, |it| worded(it, first))
}

fn side<T>(word: &str, width: usize, entries: &[T], line: impl Fn(&T) -> String) -> String {
    let label = format!("{word}:");
    let width = width + ":".len();
    let mut text = String::new();
    for entry in entries.iter().take(SHOWN_LINES) {
        text += &format!("    {label:width$} {}\n", printable(&line(entry)));
    }
    if entries.len() > SHOWN_LINES {
        text += &format!("    … and {} more {word}\n", entries.len() - SHOWN_LINES);
    }
    text
}

fn located(row: &str, location: Option<&Location>) -> String {
    let Some(at) = location else {
        return row.to_owned();
    };
    let source = at.quotation().lines().next().unwrap_or_default();
    format!("{row}  at {at}: {source}")
}

/// `other` is the name of the rule set that lacks the rows.
fn worded(group: &Group, other: &str) -> String {
    let row = located(&group.first_row, group.location.as_ref());
    let Some(message) = &group.message else {
        return row;
    };
    let rows = counted(group.rows, "row");
    if group.is_shared {
        format!("{row}  -- {message} ({rows}; {other} reports this too, in other rows)")
    } else {
        format!("{row}  -- {message} ({rows})")
    }
}
