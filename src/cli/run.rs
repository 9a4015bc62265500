//! `ownlog run`.

use ownlog::{Datalog, Result};

use crate::Status;
use crate::arguments::Run;
use crate::console::{Console, finish_writes_on_signals};

pub fn run(arguments: &Run, console: &mut Console) -> Result<Status> {
    let mut program = Datalog::load(&arguments.file)?;
    program.rules.budget = arguments.limits.for_a_program();
    program
        .rules
        .warnings()
        .iter()
        .filter(|_| !arguments.no_warn)
        .for_each(|warning| console.warn(warning));
    let mut analysis = program.rules.analyse(program.read(&arguments.fact_dir)?)?;
    if arguments.profile {
        analysis.start_profile();
    }
    finish_writes_on_signals()?;
    let printed = program.write(&mut analysis, &arguments.fact_dir, &arguments.output_dir);
    if arguments.profile {
        console.remark(analysis.profile().render(&program.rules).trim_end());
    }
    console.print(printed?);
    Ok(Status::Clean)
}
