//! The `.own` language: from text to [`ir`](crate::ir), and from there to facts.

mod at;
mod blocks;
mod copies;
mod cures;
mod functions;
mod headers;
mod kept;
mod keywords;
pub mod lexer;
mod lower;
mod lowerer;
mod parse;
mod polonius;
mod program;
mod statements;
mod warnings;
mod written;

pub use blocks::Blocks;
pub use copies::WrittenCopy;
pub use keywords::EffectWord;
pub use parse::{bodies, parse};
pub use polonius::stands_for_origin;
pub use program::{Program, read};
