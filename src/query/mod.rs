//! The one interface through which reports and tools read what the rules derive for a body.

mod order;
pub mod ownership;
mod program;
mod results;
pub mod typed;

pub use results::Results;
