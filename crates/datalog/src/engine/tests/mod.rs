//! Tests of the engine's parts, and the programs that they share.

mod budgets;
mod rows;

use ownlog_text::{Error, Location, Result, Source};

use crate::language::{self, Includes, Program, Unit};

struct NoIncludes;

impl Includes for NoIncludes {
    fn find(&self, _: &Unit, name: &str, at: Location) -> Result<Unit> {
        Err(Error::at(at, format!("there is no `{name}`")))
    }
}

pub fn compile(text: &str) -> Program {
    let unit = Unit {
        source: Source::new("test.dl", text),
        identity: "test.dl".to_owned(),
        is_library: false,
    };
    language::compile(unit, &NoIncludes).unwrap_or_else(|error| panic!("{error}"))
}
