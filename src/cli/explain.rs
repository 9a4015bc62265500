//! `ownlog explain`.

use ownlog::{Loader, Result, RowPattern};

use crate::Status;
use crate::arguments::Explain;
use crate::console::Console;
use crate::single::find_body;

pub fn run(arguments: &Explain, console: &mut Console) -> Result<Status> {
    let rules = arguments.rules.load(console)?;
    let pattern: RowPattern = arguments.row.parse()?;
    rules.require(pattern.relation())?;
    let (label, body) = find_body(&arguments.single, Loader::new(&rules), console, |body| {
        rules.analyse(body.clone())?.has_row(&pattern)
    })?;
    let explanation = rules
        .analyse(body)?
        .explain(&pattern)
        .map_err(|error| error.in_body(&label))?;
    console.print(format!("in {}:\n{explanation}", ownlog::printable(&label)));
    Ok(Status::Clean)
}
