//! `ownlog run`.

use ownlog::{Datalog, Problem, Result};

use crate::arguments::Run;
use crate::console::{Console, finish_writes_on_signals};
use crate::status::Status;

pub fn run(arguments: &Run, console: &mut Console) -> Result<Status> {
    let mut program = Datalog::load(&arguments.file)?;
    program.rules.budget = arguments.limits.for_a_program();
    warn(arguments, program.rules.warnings(), console);

    let inputs = &arguments.fact_dir;
    let mut warnings = Vec::new();
    let facts = program.read_and_warn(inputs, &mut warnings);
    warn(arguments, &warnings, console);
    let mut analysis = program.rules.analyse(facts?)?;
    if arguments.profile {
        analysis.start_profile();
    }

    finish_writes_on_signals()?;
    let outputs = &arguments.output_dir;
    let mut warnings = Vec::new();
    let printed = program.write_and_warn(&mut analysis, inputs, outputs, &mut warnings);
    warn(arguments, &warnings, console);
    if arguments.profile {
        console.remark(analysis.profile().render(&program.rules).trim_end());
    }
    console.print(printed?);
    Ok(Status::Clean)
}

fn warn(arguments: &Run, warnings: &[Problem], console: &mut Console) {
    if !arguments.no_warn {
        console.warn_of_all(warnings);
    }
}
