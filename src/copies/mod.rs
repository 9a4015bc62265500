//! The copies that people wrote: which are needless, and how to remove them.
//!
//! `finder` judges one body, by the rows that `verdicts` reads. `report` makes one finding of each
//! site in the source, and `parameters` one of all the copies for a parameter. `formats` and
//! `cargo_json` write the findings. `fixer` applies their edits, a `patch` at a time, to the files
//! that `vcs` finds safe, and keeps those that pass a `trial`.

mod cargo_json;
mod disk;
mod finder;
mod finding;
mod fixer;
mod formats;
mod parameters;
mod patch;
mod relations;
mod report;
mod site;
mod trial;
mod vcs;
mod verdicts;

pub use finder::{CopyFinder, JudgedBody, JudgedInput};
pub use finding::{CopyFinding, Edit};
pub use fixer::Fixed;
pub use report::{CopyReport, CopyTotals};
pub use vcs::FixOptions;
