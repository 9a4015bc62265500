//! `ownlog copies`.

use std::time::SystemTime;

use ownlog::{CopyFinder, CopyReport, Error, FixOptions, JudgedInput, Result};
use ownlog_text::counted;

use crate::arguments::{Copies, CopiesFormat};
use crate::batch::Batch;
use crate::console::{Console, finish_writes_on_signals};
use crate::job::Job;
use crate::status::Status;
use crate::words::shown;

pub fn run(arguments: &Copies, console: &mut Console) -> Result<Status> {
    let finder = finder(arguments, console)?;
    let mut batch = Batch::new(&arguments.batch, finder.loader(), console)?;
    batch.is_human = false;
    batch.refuse(CopyFinder::accept, console);

    let start = SystemTime::now();
    let mut inputs = Vec::new();
    let judge = |job: &Job<'_>, body| finder.judge(job.input, &job.label, body);
    let totals = batch.run(console, judge, |_, finished| {
        inputs.push(JudgedInput {
            input: finished.input.clone(),
            bodies: finished.results,
            failures: finished.failures,
        });
        Ok(())
    });
    let mut report = finder.report(inputs, start);
    let failures = totals.failures + show_errors(&report, console);

    let mut faults = Vec::new();
    if arguments.fix && failures > 0 {
        faults.push(Error::new("nothing is fixed, as an input has failed"));
    } else if arguments.fix {
        finish_writes_on_signals()?;
        let options = FixOptions {
            allow_dirty: arguments.allow_dirty,
            allow_no_vcs: arguments.allow_no_vcs,
        };
        let fixed = finder.fix(batch.loader(), report, options);
        for (file, &copies) in &fixed.files {
            let copies = counted(copies, "copy");
            console.remark(&format!("removed {copies} from {}", shown(file)));
        }
        (report, faults) = (fixed.report, fixed.faults);
    }

    console.print(match arguments.format {
        CopiesFormat::Human => report.render(console.colour).into_bytes(),
        CopiesFormat::Tsv => report.to_tsv(),
        CopiesFormat::Json => report.to_json()?,
        CopiesFormat::CargoJson => report.to_cargo_json(failures == 0)?,
    });
    for fault in &faults {
        console.error(fault);
    }
    summarise(&report, failures, arguments.format, console);
    Ok(if failures > 0 || !faults.is_empty() {
        Status::BadInput
    } else if report.totals().needless > 0 {
        Status::Findings
    } else if report.is_complete() {
        Status::Clean
    } else {
        Status::BadInput
    })
}

fn finder(arguments: &Copies, console: &mut Console) -> Result<CopyFinder> {
    let finder = CopyFinder::new(arguments.limits.load(&arguments.rules, console)?)?;
    if arguments.required {
        return finder.with_required();
    }
    Ok(finder)
}

/// Gives the number of inputs that have errors.
fn show_errors(report: &CopyReport, console: &mut Console) -> usize {
    let rejected = report.rejected_inputs();
    if !rejected.is_empty() {
        console.remark(report.render_errors(console.colour_of_errors).trim_end());
    }
    for error in &rejected {
        console.error(error);
    }
    rejected.len()
}

fn summarise(report: &CopyReport, failures: usize, format: CopiesFormat, console: &mut Console) {
    let totals = report.totals();
    let mut line = totals.to_string();
    if failures > 0 {
        // To say that there are no copies would claim what nobody has seen.
        if totals.copies == 0 {
            return;
        }
        line += &format!("; {} failed", counted(failures, "input"));
    } else if !report.is_complete() {
        line += "; some code could not be judged";
    }
    if format == CopiesFormat::Human {
        console.print(line + "\n");
    } else {
        console.remark(&line);
    }
}
