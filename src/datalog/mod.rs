//! Rule files, from text to a checked [`Program`].
//!
//! `include` parses a file and all that it includes, `declare` resolves the directives, `clause`
//! turns each rule into plain conjunctive ones, `wording` reads the `//@` lines, and `stratify`
//! orders the result.

mod ast;
mod builtin;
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

use std::sync::Arc;

pub use builtin::{RULE_SETS, builtin};
pub use include::flatten;
pub use program::*;

use crate::text::{Result, Source};

/// Parses and checks a rule file.
pub fn compile(source: Arc<Source>) -> Result<Program> {
    let sources = typed_arena::Arena::new();
    let items = include::parse_all(&sources, source)?;
    let mut program = declare::declare(&items)?;
    program
        .warnings
        .extend(items.iter().flat_map(portable::warnings));
    stratify::stratify(&mut program)?;
    Ok(program)
}
