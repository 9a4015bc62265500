//! What every command does with the inputs that a search has found.

use std::path::{Path, PathBuf};

use ownlog::{Input, Loader, Protected, Result, RuleSet};
use ownlog_text::counted;

use crate::console::{Console, finish_writes_on_signals};
use crate::words::brief_paths;

/// Warns of the `.input`s that `inputs` cannot supply, and makes sure that no compiler and no
/// scratch directory outlives a signal.
pub fn prepare_to_read(loader: &Loader<'_>, inputs: &[Input], console: &mut Console) -> Result<()> {
    console.warn_of_all(&loader.unsupplied(inputs));
    if inputs.iter().any(|input| input.kind.needs_compiler()) {
        finish_writes_on_signals()?;
    }
    Ok(())
}

/// Names what a walk passed over, but for what is among the `inputs` all the same.
pub fn note_passed_over(mut paths: Vec<PathBuf>, inputs: &[Input], console: &mut Console) {
    if paths.is_empty() {
        return;
    }
    let taken: rustc_hash::FxHashSet<&Path> = inputs.iter().map(|it| plain(&it.path)).collect();
    paths.retain(|path| !taken.contains(plain(path)));
    if !paths.is_empty() {
        console.remark(&format!(
            "note: passed over {}, which a search takes only when named: {}",
            counted(paths.len(), "path"),
            brief_paths(&paths)
        ));
    }
}

fn plain(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

/// All that a command reads, and so must not write.
pub fn protect(inputs: &[Input], rule_sets: &[&RuleSet]) -> Protected {
    let mut paths: Vec<PathBuf> = inputs.iter().map(|input| input.path.clone()).collect();
    for rules in rule_sets {
        paths.extend_from_slice(rules.files());
        for name in rules.input_filenames() {
            paths.extend(inputs.iter().map(|input| input.path.join(name)));
        }
    }
    Protected::new(paths)
}
