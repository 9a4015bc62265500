//! Turns rows into diagnostics, by the `//@` lines of the rule set.
//!
//! `apply` gives each row to a template, `word` fills that in, and `clauses` finds what its labels
//! mark. `outline` puts the path between them into a few words. `collect` does all this for the
//! rows of a body, `group` for those in which two rule sets differ, and `faults` for a compiler.

mod apply;
mod clauses;
mod collect;
mod diagnostic;
pub mod faults;
mod group;
mod lookup;
mod outline;
mod rows;
pub mod search;
mod slots;
mod turns;
mod word;

pub use collect::{Diagnosis, diagnose};
pub use diagnostic::{Diagnostic, Label, severity_word};
pub use group::{Group, group_rows};
pub use rows::word_each_row;
