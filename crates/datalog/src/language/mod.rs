//! Rule files, from text to a checked [`Program`].
//!
//! `include` parses a file and all that it includes, `declare` resolves the directives, `clause`
//! turns each rule into plain conjunctive ones, `wording` reads the `//@` lines, and `stratify`
//! orders the result.

mod ast;
mod clause;
mod declare;
mod include;
mod lexer;
mod normal_form;
mod portable;
mod program;
mod stratify;
mod types;
mod variables;
pub mod wording;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/datalog.rs"
);

pub use include::{Includes, Unit, flatten};
use ownlog_text::Result;
pub use program::*;

/// Parses and checks a rule file.
pub fn compile(unit: Unit, includes: &dyn Includes) -> Result<Program> {
    let units = typed_arena::Arena::new();
    let items = include::expand(&units, unit, includes)?.items;
    let mut program = declare::declare(&items)?;
    program
        .warnings
        .extend(items.iter().flat_map(portable::warnings));
    stratify::stratify(&mut program)?;
    Ok(program)
}
