//! The `.own` language: from text to [`ir`](crate::ir), and from there to facts.

mod blocks;
mod headers;
mod keywords;
pub mod lexer;
mod lower;
mod lowerer;
mod parse;
mod polonius;
mod statements;
mod warnings;

pub use blocks::Blocks;
pub use keywords::EffectWord;
pub use lower::lower;
pub use parse::{bodies, parse};
pub use polonius::stands_for_origin;
