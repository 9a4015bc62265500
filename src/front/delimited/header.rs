//! Compares a line with the names of the columns. Values are read by position, whatever it says.

use ownlog_datalog::data::{Column, Kind, Signature};

/// Whether `cell` is the name of `column`, as a person or a spreadsheet may have written it.
fn names(cell: &str, column: &Column) -> bool {
    let title = cell.trim_matches([' ', '"']);
    title.eq_ignore_ascii_case(&column.name)
}

/// Whether the cells are the names of the columns, in their order.
pub fn are_names(cells: &[&str], signature: &Signature) -> bool {
    let mut pairs = cells.iter().zip(&signature.columns);
    cells.len() >= signature.columns.len() && pairs.all(|(cell, column)| names(cell, column))
}

/// Whether each column is named by some cell.
pub fn has_all_names(cells: &[&str], signature: &Signature) -> bool {
    let is_named = |column| cells.iter().any(|cell| names(cell, column));
    signature.columns.iter().all(is_named)
}

/// Says which column the header has in another place than the relation, if any.
pub fn misplaced(cells: &[&str], signature: &Signature) -> Option<String> {
    for (declared, column) in signature.columns.iter().enumerate() {
        if cells.get(declared).is_some_and(|cell| names(cell, column)) {
            continue;
        }
        if let Some(found) = cells.iter().position(|cell| names(cell, column)) {
            return Some(format!(
                "the header has `{}` in column {}, but it is column {} of `{signature}`",
                column.name,
                found + 1,
                declared + 1
            ));
        }
    }
    None
}

/// Whether there are numbers where the relation has numbers, and it has some.
pub fn are_data(cells: &[&str], signature: &Signature) -> bool {
    let mut has_number = false;
    for (cell, column) in cells.iter().zip(&signature.columns) {
        if column.kind == Kind::Number {
            if cell.trim_ascii().parse::<i32>().is_err() {
                return false;
            }
            has_number = true;
        }
    }
    has_number
}
