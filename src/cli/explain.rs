//! `ownlog explain`.

use ownlog::{Body, Loader, Result, RowPattern};
use ownlog_text::printable;

use crate::arguments::Explain;
use crate::console::Console;
use crate::single::{Candidates, Found};
use crate::status::Status;

pub fn run(arguments: &Explain, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let pattern: RowPattern = arguments.row.parse()?;
    rules.require(pattern.relation())?;
    let mut candidates = Candidates::new(&arguments.single, Loader::new(&rules), console)?;
    if rules.belongs_to_program(pattern.relation()) {
        candidates.add_programs();
    }
    let is_one_program = candidates.are_one_program();
    let has_row = |body: &Body| {
        if body.is_program() && is_one_program {
            return Ok(true);
        }
        let mut analysis = rules.analyse(body.clone())?;
        Ok(analysis.reports(pattern.relation()) && analysis.has_row(&pattern)?)
    };
    let Found { label, body, .. } = candidates.find_body(console, has_row)?;
    let explanation = rules
        .analyse(body)?
        .explain(&pattern)
        .map_err(|error| error.in_body(&label))?;
    console.print(format!("in {}:\n{explanation}", printable(&label)));
    Ok(Status::Clean)
}
