//! The table of the copies that are present against those that are required.

use ownlog::{CopyCounts, Input};
use ownlog_text::printable;

/// The copies of one function.
pub struct Copies {
    function: String,
    counts: CopyCounts,
}

impl Copies {
    /// Nothing if the function has no copy and needs none.
    pub fn new(function: &str, counts: CopyCounts) -> Option<Self> {
        if counts.present == 0 && counts.required == 0 {
            return None;
        }
        let function = printable(function).into_owned();
        Some(Self { function, counts })
    }
}

pub fn table(input: &Input, rows: &[Copies]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut out = format!("copies in {}:\n", printable(&input.path.to_string_lossy()));
    out += "  present  required  function\n";
    let mut total = CopyCounts::default();
    for Copies { function, counts } in rows {
        out += &line(function, *counts);
        total.present += counts.present;
        total.required += counts.required;
    }
    if rows.len() > 1 {
        out += &line("total", total);
    }
    out + "\n"
}

fn line(function: &str, CopyCounts { present, required }: CopyCounts) -> String {
    format!("  {present:>7}  {required:>8}  {function}\n")
}
