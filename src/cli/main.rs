//! The `ownlog` command: arguments in, text and an exit status out. The library does the work.

#![forbid(unsafe_code)]

mod annotate;
mod arguments;
mod batch;
mod bless;
mod budget;
mod check;
mod claims;
mod console;
mod copies;
mod copy_table;
mod diff;
mod difference;
mod explain;
mod export;
mod graph;
mod job;
mod loading;
mod older;
mod reduce;
mod rules;
mod run;
mod search;
mod single;
mod status;
mod tally;
mod targets;
mod test;
mod words;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Console;
use ownlog::{Error, Result};
use status::Status;

/// Rules may nest up to their limit, and the planner recurses over them.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    if let Some(status) = ownlog::wrap_rustc() {
        return status;
    }
    let arguments = Arguments::parse();
    let mut console = Console::new();
    let status = dispatch(arguments, &mut console).unwrap_or_else(|error| {
        console.error(&error);
        Status::BadInput
    });
    console.finish(status)
}

fn dispatch(arguments: Arguments, console: &mut Console) -> Result<Status> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.jobs.map_or(0, usize::from))
        .stack_size(STACK_BYTES)
        .use_current_thread();
    pool.build_global()
        .map_err(|error| Error::new(format!("cannot start threads: {error}")))?;
    match arguments.command {
        Command::Check(arguments) => check::run(&arguments, console),
        Command::Copies(arguments) => copies::run(&arguments, console),
        Command::Annotate(arguments) => annotate::run(&arguments, console),
        Command::Test(arguments) => test::run(&arguments, console),
        Command::Facts(arguments) => export::run(&arguments, console),
        Command::Run(arguments) => run::run(&arguments, console),
        Command::Explain(arguments) => explain::run(&arguments, console),
        Command::Diff(arguments) => diff::run(&arguments, console),
        Command::Reduce(arguments) => reduce::run(&arguments, console),
        Command::Graph(arguments) => graph::run(&arguments, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ownlog", &mut script);
            console.print(script);
            Ok(Status::Clean)
        }
        Command::Rules { name } => rules::run(name.as_deref(), console),
    }
}
