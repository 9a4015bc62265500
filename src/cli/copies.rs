//! The table of the copies that are present in SIL against those that are required.

use std::fmt::Write;

use ownlog::{Analysis, Input};
use ownlog_text::printable;

/// The copies of one function.
pub struct Copies {
    function: String,
    present: usize,
    required: usize,
}

impl Copies {
    /// Nothing if the function has no copy and needs none, or if the rules do not count copies.
    pub fn of(analysis: &mut Analysis<'_>) -> Option<Self> {
        let (present, required) = (
            analysis.count("copy_in_sil").ok()?,
            analysis.count("copy_required").ok()?,
        );
        let function = printable(analysis.title()?).into_owned();
        (present + required > 0).then_some(Self {
            function,
            present,
            required,
        })
    }
}

pub fn table(input: &Input, rows: &[Copies]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let total = Copies {
        function: "total".to_owned(),
        present: rows.iter().map(|row| row.present).sum(),
        required: rows.iter().map(|row| row.required).sum(),
    };
    let mut out = format!(
        "copies in {}:\n  present  required  function\n",
        printable(&input.path.to_string_lossy())
    );
    for Copies {
        function,
        present,
        required,
    } in rows.iter().chain((rows.len() > 1).then_some(&total))
    {
        let _ = writeln!(out, "  {present:>7}  {required:>8}  {function}");
    }
    out + "\n"
}
