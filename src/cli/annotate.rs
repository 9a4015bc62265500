//! `ownlog annotate`.

use ownlog::{Error, InputKind, Loader, Result, Severity, render_diagnostics};

use crate::Status;
use crate::arguments::Annotate;
use crate::console::Console;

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
    let annotate = match input.kind {
        InputKind::Program => ownlog::annotate,
        InputKind::Sil | InputKind::Swift => ownlog::annotate_swift,
        _ => return Err(not_a_program()),
    };
    let (mut analyses, mut errors) = (Vec::new(), Vec::new());
    for body in loader.bodies(&input)? {
        body.warnings
            .iter()
            .for_each(|warning| console.warn(warning));
        errors.extend(
            analyses
                .push_mut(rules.analyse(body)?)
                .diagnostics(Severity::Error)?,
        );
    }
    console.print(annotate(&mut analyses)?);
    if errors.is_empty() {
        return Ok(Status::Clean);
    }
    console.remark(
        render_diagnostics(
            &errors,
            &arguments.file.to_string_lossy(),
            console.colour_of_errors,
        )
        .trim_end(),
    );
    Ok(Status::Findings)
}
