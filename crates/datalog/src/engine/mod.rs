//! Evaluates a checked Datalog program on datafrog. It knows nothing of ownership or files.
//!
//! Evaluation is lazy: a relation is derived when it is first asked for, and a rule stops asking
//! for the relations of its body at the first positive atom that is empty. So a body that has
//! nothing suspect in it never pays for the rules that would look closer.
//!
//! To read it from the top: `evaluation` hands a request to `demand`, which finds the strata that
//! it needs. `stratum` derives one, by `seed` and then `split` and `recursion`. `runner` runs the
//! `plan` of one rule, and `join` its stages. Only `frog` touches datafrog.

mod budget;
mod chains;
mod context;
mod demand;
mod endless;
mod evaluation;
mod execution;
mod frog;
mod functors;
mod halt;
mod held;
mod index;
mod join;
mod known;
mod leapers;
mod meter;
mod operators;
mod pivot;
mod plan;
mod planned;
mod planner;
mod profile;
mod query;
mod recursion;
mod row;
mod runner;
mod seed;
mod sink;
mod split;
mod store;
mod stratum;
mod strings;
#[cfg(test)]
mod tests;
mod tuning;
mod width;

pub use budget::{Budget, Culprit, Limit, Overrun};
pub use chains::chains;
pub use evaluation::{Evaluation, Supplied};
pub use meter::{Work, share_memory};
pub use planned::Engine;
pub use profile::RuleCost;
pub use query::Query;
pub use tuning::Tuning;
