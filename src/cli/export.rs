//! `ownlog facts`.

use std::path::Path;

use ownlog::{Body, Error, Facts, InputKind, Loader, Result};

use crate::arguments::Export;
use crate::batch::Batch;
use crate::console::Console;
use crate::job::Job;
use crate::older;
use crate::status::Status;
use crate::targets::{Targets, mark_as_program};

pub fn run(arguments: &Export, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let mut loader = Loader::new(&rules);
    loader.gathering.clear();
    loader.all_inputs = true;
    let batch = Batch::new(&arguments.batch, loader, console)?;
    let root = arguments.output.as_path();
    let targets = Targets::new(root, &batch, &rules)?;
    let mut directories = batch.inputs.iter().filter(|it| it.kind == InputKind::Facts);
    let holds_another_body = root.join(format!("{}.facts", Facts::EDGES)).exists()
        && !directories.any(|input| targets.of_input(input) == root);
    let export = |job: &Job<'_>, mut body: Body| {
        if holds_another_body && job.within(&targets.of_input(job.input)) != root {
            return Err(would_hide(root));
        }
        let is_gathered = body.is_gathered_by(&rules);
        targets.write(job, |directory| {
            if is_gathered || body.name.is_some() {
                body.keep_name_in(directory);
            }
            match job.input.kind {
                // A program needs no compiler to be read again, so its own text is no reason for a map.
                InputKind::Program if !body.has_several_sources() => body.facts.export(directory),
                _ => body.export_with_source(directory),
            }
        })?;
        Ok(is_gathered)
    };
    let totals = batch.run(console, export, |_, finished| {
        if finished.results.contains(&true) {
            mark_as_program(&targets.of_program(finished.input))?;
        }
        Ok(())
    });
    if totals.failures == 0 {
        older::warn_of_facts(&targets, &rules, console);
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
