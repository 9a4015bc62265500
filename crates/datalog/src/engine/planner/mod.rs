//! Turns a rule into a [plan](super::plan).
//!
//! `agenda` chooses the literal that comes next, `placing` turns it into lookups and tests,
//! `stages` collects those into stages, and `scope` tracks where each variable's value is.

mod agenda;
mod placing;
mod scope;
mod stages;
#[cfg(test)]
mod tests;

pub use placing::{Start, plan, plan_rule};
