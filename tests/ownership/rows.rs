//! Results as the tests compare them.

use std::collections::BTreeSet;

/// The name of a relation, then its columns.
pub type Row = Vec<String>;
pub type Rows = BTreeSet<Row>;

/// The relations that say where copies and destroys go.
pub const PLACEMENTS: [&str; 4] = [
    "copy_required",
    "destroy_after_use",
    "destroy_after_def",
    "destroy_on_edge",
];
pub const ERRORS: [&str; 3] = ["move_only_errors", "move_errors", "errors"];
/// The relations that are derived only on request.
pub const REACHES: [&str; 2] = ["consume_reaches_consume", "consume_reaches_use"];

/// The placements and the errors.
pub fn results() -> Vec<&'static str> {
    [&PLACEMENTS[..], &ERRORS].concat()
}

pub fn every_relation() -> Vec<&'static str> {
    [&results()[..], &REACHES].concat()
}

/// Reads a row whose columns are separated by spaces.
pub fn row(line: &str) -> Row {
    line.split_whitespace().map(str::to_owned).collect()
}

pub fn select(rows: &Rows, relations: &[&str]) -> Rows {
    let wanted = |row: &&Row| relations.contains(&row[0].as_str());
    rows.iter().filter(wanted).cloned().collect()
}

pub fn has_errors(rows: &Rows) -> bool {
    rows.iter().any(|row| ERRORS.contains(&row[0].as_str()))
}

/// One line for each row, after `label`.
pub fn show<'a>(label: &str, rows: impl IntoIterator<Item = &'a Row>) -> String {
    let line = |row: &Row| format!("{label}{}\n", row.join(" "));
    rows.into_iter().map(line).collect()
}

/// Lists the differences, if there are any.
pub fn compare(expected: &Rows, actual: &Rows) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    let missing = show("missing:    ", expected.difference(actual));
    Err(missing + &show("unexpected: ", actual.difference(expected)))
}
