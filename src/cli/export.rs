//! `ownlog facts`.

use ownlog::{Body, InputKind, Loader, Result};

use crate::Status;
use crate::arguments::Export;
use crate::batch::{Batch, Job};
use crate::console::Console;
use crate::targets::Targets;

pub fn run(arguments: &Export, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let mut loader = Loader::new(&rules);
    loader.packages = true;
    let batch = Batch::new(&arguments.batch, loader, console);
    let targets = Targets::new(&arguments.output, &arguments.batch.paths, &batch.inputs)?;
    // A program needs no compiler to be read again, so its export is the facts alone.
    let export = |job: &Job<'_>, body: Body| match job.input.kind {
        InputKind::Program => body.facts.export(&targets.of(job)?),
        _ => body.export_with_source(&targets.of(job)?),
    };
    let totals = batch.run(console, export, |_, _, _, _| Ok(()));
    console.print(totals.summary("exported", "") + "\n");
    Ok(totals.status(false))
}
