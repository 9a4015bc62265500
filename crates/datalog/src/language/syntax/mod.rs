//! Rule files as they are written: from text to items, with each included file in its place.

pub mod ast;
pub mod include;
mod lexer;
pub mod mark;
mod token;
pub mod walk;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/datalog.rs"
);
