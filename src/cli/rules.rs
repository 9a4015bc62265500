//! `ownlog rules`.

use ownlog::{Result, RuleSet};

use crate::console::Console;
use crate::status::Status;

pub fn run(name: Option<&str>, console: &mut Console) -> Result<Status> {
    match name {
        Some(name) => console.print(RuleSet::builtin_text(name)?),
        None => {
            for (name, summary) in RuleSet::BUILTIN {
                console.print(format!("{name:22}{summary}\n"));
            }
        }
    }
    Ok(Status::Clean)
}
