//! Names what is below `-o` from before this run. Another run may have written it, for other
//! inputs, so it is never removed.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use itertools::Itertools;
use ownlog::{Facts, RuleSet, is_skipped};
use ownlog_text::counted;
use walkdir::{DirEntry, WalkDir};

use crate::console::Console;
use crate::targets::Targets;
use crate::words::{brief_paths, shown};

/// For `check`, which has written the `wanted` relations.
pub fn warn_of_results(
    targets: &Targets<'_>,
    rules: &RuleSet,
    wanted: &[&str],
    console: &mut Console,
) {
    let files = fact_files(targets);
    let edges = files.iter().filter(|file| file.relation == Facts::EDGES);
    let bodies: HashSet<_> = edges.map(|file| &file.directory).collect();
    let mut older = BTreeSet::new();
    for file in &files {
        let relation = file.relation.as_str();
        let is_result = rules.outputs().contains(&relation)
            || (!bodies.contains(&file.directory) && rules.require(relation).is_ok());
        if is_result && !file.is_in_target {
            older.insert(file.directory.clone());
        } else if is_result && !wanted.contains(&relation) {
            older.insert(file.path());
        }
    }
    if !older.is_empty() {
        console.remark(&format!(
            "warning: results that this run did not write are left in {}",
            brief_paths(&older)
        ));
    }
}

/// For `facts`: what a later `check` of the export would meet.
pub fn warn_of_facts(targets: &Targets<'_>, rules: &RuleSet, console: &mut Console) {
    let no_facts = rules.facts();
    let inputs: Vec<_> = no_facts.relations().map(|it| it.signature()).collect();
    let mut other_bodies = Vec::new();
    let mut strangers = Vec::new();
    for file in fact_files(targets) {
        let is_input = inputs.iter().any(|input| input.name == file.relation);
        if !file.is_in_target && file.relation == Facts::EDGES {
            other_bodies.push(file.directory);
        } else if file.is_in_target && !is_input {
            strangers.push(file.path());
        }
    }
    if !other_bodies.is_empty() {
        console.remark(&format!(
            "warning: {} also holds {} from before: {}",
            shown(targets.root),
            counted(other_bodies.len(), "other body"),
            brief_paths(&other_bodies)
        ));
    }
    if !strangers.is_empty() {
        console.remark(&format!(
            "warning: left as they were, and no part of the export: {}",
            brief_paths(&strangers)
        ));
    }
}

/// A file `RELATION.facts` below the root.
struct FoundFile {
    directory: PathBuf,
    relation: String,
    /// Whether its directory is that of a body of this run.
    is_in_target: bool,
}

impl FoundFile {
    fn path(&self) -> PathBuf {
        self.directory.join(format!("{}.facts", self.relation))
    }
}

/// The `.facts` files below the root, if it was in use before this run.
fn fact_files(targets: &Targets<'_>) -> Vec<FoundFile> {
    let mut files: Vec<FoundFile> = Vec::new();
    if !targets.was_used {
        return files;
    }
    let is_searched = |entry: &DirEntry| entry.depth() == 0 || !is_skipped(entry.file_name());
    let walk = WalkDir::new(targets.root).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(is_searched).flatten() {
        let name = entry.file_name().to_string_lossy();
        let (Some(relation), Some(directory)) =
            (name.strip_suffix(".facts"), entry.path().parent())
        else {
            continue;
        };
        let is_in_target = match files.last() {
            Some(last) if last.directory == directory => last.is_in_target,
            _ => targets.has(directory),
        };
        files.push(FoundFile {
            directory: directory.to_owned(),
            relation: relation.to_owned(),
            is_in_target,
        });
    }
    files
}
