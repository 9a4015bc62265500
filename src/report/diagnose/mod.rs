//! Turns rows into diagnostics, by the `//@` lines of the rule set.
//!
//! `apply` gives each row to a template, `word` fills that in, and `clauses` finds what its labels
//! mark. `outline` puts the path between them into a few words. `collect` does all this for the
//! rows of a body, and `group` for those in which two rule sets differ.

mod apply;
mod clauses;
mod collect;
mod group;
mod lookup;
mod outline;
mod slots;
mod word;

pub use collect::{Diagnosis, diagnose};
pub use group::{Group, group_rows};
