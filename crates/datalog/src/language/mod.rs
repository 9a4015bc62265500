//! Rule files, from text to a checked [`Program`].
//!
//! `syntax` parses a file and all that it includes, `check` runs one pass after another over the
//! items, and `program` is what they build.

mod check;
mod program;
mod syntax;

use ownlog_text::Result;

pub use program::*;
pub use syntax::include::{Includes, Unit, flatten};

/// Parses and checks a rule file.
pub fn compile(unit: Unit, includes: &dyn Includes) -> Result<Program> {
    let units = typed_arena::Arena::new();
    let expanded = syntax::include::expand(&units, unit, includes)?;
    check::check(&expanded.items, expanded.warnings)
}
