//! The Rust front end, through the command line, with rustc as the judge.

mod beside;
mod clones;
mod copies;
mod diagnostics;
mod drops;
#[path = "../../benches/source/elaboration/mod.rs"]
mod elaboration;
mod failures;
mod generate;
mod generated;
mod lowering;
mod packages;
mod programs;
#[allow(dead_code, unused_imports, reason = "only the seeds are needed")]
#[path = "../random/mod.rs"]
mod random;
mod rustc;
#[allow(dead_code, reason = "the tests of the command line use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod tools;
mod verdicts;
mod wording;
