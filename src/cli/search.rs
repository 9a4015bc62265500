//! Finds the inputs of a command, and says what it left out.

use std::path::{Path, PathBuf};

use ownlog::{Input, Loader, Protected, Result, RuleSet};
use ownlog_text::counted;

use crate::arguments::Reading;
use crate::console::{Console, finish_writes_on_signals};
use crate::words::brief_paths;

impl Reading {
    pub fn apply<'r>(&self, mut loader: Loader<'r>) -> Loader<'r> {
        loader.assume_copyable = self.assume_copyable;
        loader.edition.clone_from(&self.edition);
        loader.packages = true;
        loader.cargo = self.cargo.clone();
        loader.wrapper = std::env::current_exe().ok();
        loader
    }
}

/// Makes sure that no compiler and no scratch directory outlives a signal.
pub fn prepare_compilers(inputs: &[Input]) -> Result<()> {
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
