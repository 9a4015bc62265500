//! `ownlog facts`.

use ownlog::{Loader, Result};

use crate::Status;
use crate::arguments::Export;
use crate::batch::Batch;
use crate::console::Console;
use crate::targets::Targets;

pub fn run(arguments: &Export, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let batch = Batch::new(&arguments.batch, Loader::new(&rules), console);
    let targets = Targets::new(&arguments.output, &arguments.batch.paths, &batch.inputs)?;
    let totals = batch.run(console, |job, body| body.facts.export(&targets.of(job)?), |_, _, _, _| Ok(()));
    console.print(totals.summary("exported", "") + "\n");
    Ok(totals.status(false))
}
