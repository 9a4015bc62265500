//! Rust source: rustc writes each body's facts and MIR, and the MIR adds what the facts leave out.

mod compile;
mod extra;
mod mir;
mod names;
mod outcome;
mod package;
mod paths;
mod place;
mod sources;
mod spelling;

pub use compile::{Compiled, Dump, compile_file};
pub use package::compile_package;

use super::Body;
use crate::facts::Database;
use crate::text::{Error, Result};

impl Compiled {
    /// Adds the facts and the source map that come from the MIR of `dump` to those that rustc wrote.
    pub fn body(&self, dump: &Dump, mut facts: Database) -> Result<Body> {
        let failed = |cause: String| {
            Error::new(format!(
                "cannot read the MIR that rustc wrote for `{}`: {cause}",
                dump.name
            ))
            .help("ownlog is tested with the MIR of Rust 1.95")
        };
        let text = std::fs::read_to_string(&dump.mir).map_err(|error| failed(error.to_string()))?;
        let mir = mir::parse(&text);
        let points = extra::points(&mir, &facts)
            .ok_or_else(|| failed("its statements are not the points of the facts".to_owned()))?;
        let paths = paths::MovePaths::new(&mir, &points, &facts);
        extra::add_facts(&mir, &points, &paths, &mut facts);
        let map = sources::source_map(&self.files, &mir, &points, &paths, &facts);
        let warnings = self
            .warnings
            .iter()
            .filter(|_| self.dumps[0].name == dump.name);
        let warnings = warnings.flat_map(Error::problems).cloned().collect();
        Ok(Body {
            name: Some(dump.name.clone()),
            facts: crate::facts::Facts { database: facts },
            map,
            warnings,
        })
    }
}
