//! `ownlog facts`.

use std::path::Path;

use ownlog::{Body, Error, InputKind, Loader, Result, RuleSet};
use ownlog_text::counted;

use crate::arguments::Export;
use crate::batch::Batch;
use crate::console::Console;
use crate::job::Job;
use crate::status::Status;
use crate::targets::Targets;
use crate::words::{brief_paths, shown};

pub fn run(arguments: &Export, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let loader = Loader::new(&rules);
    let batch = Batch::new(&arguments.batch, loader, console)?;
    let root = arguments.output.as_path();
    let targets = Targets::new(root, &batch, &rules)?;
    let mut directories = batch.inputs.iter().filter(|it| it.kind == InputKind::Facts);
    let holds_another_body = root.join("cfg_edge.facts").exists()
        && !directories.any(|input| targets.of_input(input) == root);
    let export = |job: &Job<'_>, body: Body| {
        if holds_another_body && job.within(&targets.of_input(job.input)) != root {
            return Err(would_hide(root));
        }
        targets.write(job, |directory| match job.input.kind {
            // A program needs no compiler to be read again, so its export is the facts alone.
            InputKind::Program => body.facts.export(directory),
            _ => body.export_with_source(directory),
        })
    };
    let totals = batch.run(console, export, |_, _| Ok(()));
    if totals.failures == 0 {
        warn_of_older_files(root, &targets, &rules, console);
    }
    console.print(totals.summary("exported", "") + "\n");
    Ok(totals.status(false))
}

fn would_hide(root: &Path) -> Error {
    let cause = "this holds the facts of one body, \
                 which would hide any below it from `explain`, `graph` and `reduce`";
    Error::new(cause)
        .in_file(root)
        .help("empty it, or choose another directory")
}

/// Names what a later `check` of the export would meet, and this run did not write.
fn warn_of_older_files(root: &Path, targets: &Targets<'_>, rules: &RuleSet, console: &mut Console) {
    let no_facts = rules.facts();
    let inputs: Vec<_> = no_facts.relations().map(|it| it.signature()).collect();
    let mut other_bodies = Vec::new();
    let mut strangers = Vec::new();
    for file in targets.fact_files() {
        let is_input = inputs.iter().any(|input| input.name == file.relation);
        if !file.is_in_target && file.relation == "cfg_edge" {
            other_bodies.push(file.directory);
        } else if file.is_in_target && !is_input {
            strangers.push(file.path());
        }
    }
    if !other_bodies.is_empty() {
        console.remark(&format!(
            "warning: {} also holds {} from before: {}",
            shown(root),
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
