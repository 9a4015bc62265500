//! Derives the outputs, and writes them once all are known to be sound.

use ownlog_text::{Error, Problem, Result};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use super::text::Text;
use crate::analysis::Analysis;
use crate::files::write::write_file;
use crate::rules::RuleSet;

/// A message shows this many characters of a value.
const SHOWN_CHARACTERS: usize = 60;

/// Gives what goes to standard output.
pub fn write(
    plan: &Plan<'_>,
    rules: &RuleSet,
    analysis: &mut Analysis<'_>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<u8>> {
    let mut printed = Vec::new();
    let mut counts = FxHashMap::default();
    for (id, relation) in rules.datalog().relations() {
        if !relation.is_asked_for() {
            continue;
        }
        let count = analysis.results.count(id)?;
        counts.insert(id, count);
        if !relation.print_sizes.is_empty() {
            printed.extend(format!("{}\t{count}\n", relation.name()).bytes());
        }
    }
    let text_of = |output| Text {
        output,
        results: &analysis.results,
        count: counts[&output.id],
    };
    let written = plan.targets.iter().flat_map(|target| &target.outputs);
    for output in written.chain(&plan.printed) {
        check_reads_back(text_of(output), warnings)?;
    }
    // What is printed is held whole and may not fit, so it is made before any file is written.
    let mut work = analysis.start_work();
    for output in &plan.printed {
        for piece in text_of(output).pieces() {
            work.hold(piece.len())?;
            printed.extend(piece);
        }
    }
    for target in &plan.targets {
        let texts = target.outputs.iter().map(text_of);
        write_file(&target.path, texts.flat_map(Text::pieces))?;
    }
    Ok(printed)
}

fn check_reads_back(text: Text<'_>, warnings: &mut Vec<Problem>) -> Result<()> {
    let file = &text.output.file;
    if text.output.is_table || file.format.mentions_rfc4180() {
        return Ok(());
    }
    let Some(value) = text.ambiguous_value() else {
        return Ok(());
    };
    let shown: String = value.chars().take(SHOWN_CHARACTERS).collect();
    let message = format!(
        "the value {shown:?} of `{}` cannot be read back: it holds the delimiter or a line break",
        text.output.relation.name()
    );
    let error = Error::at(file.location.clone(), message).help(
        "add `rfc4180=true` to the `.output` to quote it, or `rfc4180=false` to write it as it is",
    );
    // Programs for Soufflé use the default format for free text too, and must run as they are.
    if !file.format.is_default() {
        return Err(error);
    }
    warnings.extend_from_slice(error.problems());
    Ok(())
}
