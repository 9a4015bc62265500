//! `ownlog facts`.

use ownlog::{Body, Error, InputKind, Loader, Result, counted, printable};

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
    let holds_a_body = arguments.output.join("cfg_edge.facts").exists();
    let export = |job: &Job<'_>, body: Body| {
        let target = targets.of(job)?;
        if holds_a_body && target != arguments.output {
            let error =
                Error::new("this holds the facts of one body, which would hide any below it");
            return Err(error
                .in_file(&arguments.output)
                .help("empty it, or choose another directory"));
        }
        // A program needs no compiler to be read again, so its export is the facts alone.
        match job.input.kind {
            InputKind::Program => body.facts.export(&target),
            _ => body.export_with_source(&target),
        }
    };
    let is_used = arguments
        .output
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some());
    let totals = batch.run(console, export, |_, _, _, _| Ok(()));
    if is_used && totals.failures == 0 {
        let present = Loader::new(&rules)
            .discover(&arguments.output)
            .into_iter()
            .flatten();
        let older = present
            .filter(|input| input.kind == InputKind::Facts)
            .count()
            .saturating_sub(totals.bodies);
        if older > 0 {
            let place = printable(&arguments.output.to_string_lossy()).into_owned();
            console.remark(&format!(
                "warning: {place} also holds {} from before",
                counted(older, "other body")
            ));
        }
    }
    console.print(totals.summary("exported", "") + "\n");
    Ok(totals.status(false))
}
