//! What every command does with the inputs that a search has found.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ownlog::{Body, Input, InputKind, Loader, Protected, Result, RuleSet};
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

/// As [`Loader::each_body`]. With `with_program`, the program of a file that has several bodies
/// follows them.
pub fn each_part<T: Send>(
    loader: &Loader<'_>,
    input: &Input,
    with_program: bool,
    work: impl Fn(Body, usize) -> T + Sync,
) -> Result<Vec<Result<T>>> {
    let program = OnceLock::new();
    let mut results = loader.each_body(input, |body, bodies| {
        if with_program && input.kind != InputKind::Facts {
            program.get_or_init(|| body.program().map(|program| (program, bodies)));
        }
        work(body, bodies)
    })?;
    if let Some(Some((program, bodies))) = program.into_inner() {
        results.push(Ok(work(program, bodies)));
    }
    Ok(results)
}

/// Puts the program of each tree of fact directories after the last of them.
pub fn with_programs(inputs: Vec<Input>) -> Vec<Input> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut backwards = Vec::new();
    for input in inputs.into_iter().rev() {
        if let Some(program) = input.program()
            && seen.insert(program.path.clone())
        {
            backwards.push(program);
        }
        backwards.push(input);
    }
    backwards.reverse();
    backwards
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
