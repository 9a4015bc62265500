//! Recognises a header row, which a fact file must not have.

use ownlog_datalog::data::{Database, Kind, Signature, TableId};
use ownlog_text::Error;

use super::cells::Cells;
use crate::front::rustc_names::may_be_origin;

/// What people call columns, beside the names that the relation gives them.
#[rustfmt::skip]
const TITLES: &[&str] = &[
    "from", "to", "src", "dst", "dest", "source", "target", "pred", "succ", "predecessor",
    "successor", "node", "point", "location", "origin", "region", "loan", "var", "variable",
    "path", "place", "field", "parent", "child", "col", "column",
];

pub fn header_row() -> Error {
    Error::new("this looks like a header row").help("a fact file has no header: remove the line")
}

/// Whether the cells of `line` read like the titles of columns.
pub fn are_titles(line: &str, cells: &Cells<'_>, signature: &Signature) -> bool {
    // A lone word is too often a real name, such as that of a parameter which is never used.
    let may_be_titles = cells.len() > 1 || is_column(line, signature);
    may_be_titles && cells.iter().all(|cell| is_title(cell, signature))
}

fn is_column(word: &str, signature: &Signature) -> bool {
    let mut columns = signature.columns.iter();
    columns.any(|column| column.name.eq_ignore_ascii_case(word))
}

/// Whether it has words, and each is a title.
fn is_title(cell: &str, signature: &Signature) -> bool {
    if may_be_origin(cell.as_bytes()) {
        return false;
    }
    let mut has_words = false;
    for word in cell.split(|character: char| !character.is_alphabetic()) {
        if word.is_empty() {
            continue;
        }
        let is_usual = TITLES.iter().any(|title| title.eq_ignore_ascii_case(word));
        let is_declared = word.len() > 1 && is_column(word, signature);
        if !is_usual && !is_declared {
            return false;
        }
        has_words = true;
    }
    has_words
}

/// Whether there are other rows than this one, and they do not mention its values. Only then are
/// names such as `from` and `to` titles.
pub fn stands_apart(facts: &Database, table: TableId, row: usize) -> bool {
    let titles = facts.table(table).row(row);
    let mut mentions = 0;
    for (other, signature) in facts.schema.iter() {
        for row in facts.table(other).rows() {
            for (value, column) in row.iter().zip(&signature.columns) {
                if column.kind == Kind::Symbol && titles.contains(value) {
                    mentions += 1;
                }
            }
        }
    }
    facts.len() > 1 && mentions <= titles.len()
}
