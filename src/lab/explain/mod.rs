//! Why a row was derived, or why not, in words.

mod spelling;
mod tree;
mod why_not;

use ownlog_text::{Result, counted, printable};

use super::goal::Goal;
use super::pattern::RowPattern;
use super::proof::Proof;
use crate::query::Results;
use spelling::Speller;

/// The matching rows that get a proof.
const EXPLAINED_ROWS: usize = 3;

/// A proof tree of smallest depth for the first few rows that match. If none does, the literal at
/// which each rule of the relation fails.
pub fn explain(results: &mut Results<'_>, pattern: &RowPattern) -> Result<String> {
    let _work = results.start_work();
    results.see_program()?;
    let goal = Goal::new(results, pattern)?;
    let rows = goal.select(&results.table(goal.relation)?);
    let mut speller = Speller::new(results);
    let mut lines = Vec::new();
    if rows.is_empty() {
        lines = why_not::lines(&mut speller, &goal)?;
    }
    for row in rows.rows().take(EXPLAINED_ROWS) {
        if !lines.is_empty() {
            lines.push(String::new());
        }
        let proof = Proof::find(speller.results, goal.relation, row)?;
        lines.extend(tree::lines(&mut speller, &proof)?);
    }
    if rows.len() > EXPLAINED_ROWS {
        let rest = counted(rows.len() - EXPLAINED_ROWS, "row");
        lines.push(format!("… and {rest} more that match"));
    }
    let mut text = String::new();
    for line in lines {
        text += &printable(&line);
        text.push('\n');
    }
    Ok(text)
}
