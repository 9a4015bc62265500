//! `ownlog annotate`.

use ownlog::{Body, Error, Loader, Result, Severity, render_diagnostics};

use crate::arguments::Annotate;
use crate::console::Console;
use crate::search::prepare_to_read;
use crate::status::Status;

pub fn run(arguments: &Annotate, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let loader = arguments.reading.apply(Loader::new(&rules));
    let not_a_program = || {
        Error::new("`annotate` takes one `.own`, `.swift` or `.sil` file").in_file(&arguments.file)
    };
    if arguments.file.is_dir() {
        return Err(not_a_program());
    }
    let input = loader.discover(&arguments.file).remove(0)?;
    let annotate = ownlog::annotator(input.kind).ok_or_else(not_a_program)?;
    prepare_to_read(&loader, std::slice::from_ref(&input), console)?;
    let mut analyses = Vec::new();
    let mut errors = Vec::new();
    let bodies = loader.bodies(&input)?;
    let program = bodies.first().and_then(Body::program);
    for body in bodies {
        console.warn_of_all(&body.warnings);
        let mut analysis = rules.analyse(body)?;
        errors.extend(analysis.diagnostics(Severity::Error)?);
        analyses.push(analysis);
    }
    if let Some(program) = program.filter(|_| rules.reports_on_program()) {
        errors.extend(rules.analyse(program)?.diagnostics(Severity::Error)?);
    }
    console.print(annotate(&mut analyses)?);
    if errors.is_empty() {
        return Ok(Status::Clean);
    }
    let file = arguments.file.to_string_lossy();
    console.remark(render_diagnostics(&errors, &file, console.colour_of_errors).trim_end());
    Ok(Status::Findings)
}
