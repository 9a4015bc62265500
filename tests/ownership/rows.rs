//! Results as the tests compare them.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::Place;

/// The name of a relation, then its columns.
pub type Row = Vec<String>;
pub type Rows = BTreeSet<Row>;
/// The rows of each function that has a body.
pub type ModuleRows = BTreeMap<String, Rows>;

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

/// The errors that need an enum or a call.
pub const FUNCTION_ERRORS: [&str; 2] = ["variant_errors", "exclusivity_errors"];
/// The destroys that need a flag, and those of them that come after the definitions.
pub const FLAGS: [&str; 2] = ["destroy_if_held", "late_destroy_if_held"];

/// All that a compiler needs to know of a function.
pub fn function_results() -> Vec<&'static str> {
    [
        &results()[..],
        &FUNCTION_ERRORS,
        &FLAGS,
        &["parameter_mode"],
    ]
    .concat()
}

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
    rows.iter().any(is_error)
}

pub fn is_error(row: &Row) -> bool {
    ERRORS.contains(&row[0].as_str()) || FUNCTION_ERRORS.contains(&row[0].as_str())
}

/// When values can die. It has the names of points.
#[derive(Clone, Copy)]
pub enum Moment<'a> {
    AfterUse(&'a str),
    AfterDef(&'a str),
    OnEdge(&'a str, &'a str),
}

pub struct Destroyed {
    pub place: Place,
    pub has_flag: bool,
}

pub fn destroyed_at(rows: &Rows, moment: Moment) -> Vec<Destroyed> {
    let is_late =
        |row: &Row| rows.contains(&vec![FLAGS[1].to_owned(), row[1].clone(), row[2].clone()]);
    let mut destroyed = Vec::new();
    for row in rows {
        let is_now = match (row[0].as_str(), moment) {
            ("destroy_after_use", Moment::AfterUse(mid)) => row[1] == mid,
            ("destroy_after_def", Moment::AfterDef(mid)) => row[1] == mid,
            ("destroy_if_held", Moment::AfterUse(mid)) => row[1] == mid && !is_late(row),
            ("destroy_if_held", Moment::AfterDef(mid)) => row[1] == mid && is_late(row),
            ("destroy_on_edge", Moment::OnEdge(from, to)) => row[1] == from && row[2] == to,
            _ => false,
        };
        if is_now {
            destroyed.push(Destroyed {
                place: row[row.len() - 1].as_str().into(),
                has_flag: row[0] == "destroy_if_held",
            });
        }
    }
    destroyed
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
