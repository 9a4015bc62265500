//! The one interface through which reports and tools read what the rules derive for a body.

pub mod faults;
pub mod ownership;
mod results;
mod typed;

pub use results::Results;
