//! Reads the MIR that rustc dumps for one body.
//!
//! `dump` cuts the file into declarations and statements, which `grammar/mir.lalrpop` parses.

mod dump;
mod heading;
pub mod lexer;
mod parse;
pub mod place;
mod shown;
mod span;
mod statement;
pub mod syntax;
pub mod text;

pub use dump::{Mir, Regions, Variable};
pub use heading::Heading;
pub use parse::type_of;
pub use place::{Local, Place, Projection};
pub use shown::{short_type, without_origins};
pub use span::{Position, SourceSpan};
pub use statement::{Access, BlockId, Mention, Statement, StatementKind};
