//! The `ownlog` command, run as a user runs it. One module for each topic.

mod annotate;
mod assume_copyable;
mod batches;
mod blessing;
mod browser;
mod budgets;
mod check;
mod copies;
mod destroy_order;
mod diagnostics;
#[cfg(unix)]
mod docs;
mod expected;
mod export;
mod fact_files;
mod function_facts;
mod function_faults;
mod functions;
mod graph;
mod language;
mod limits;
mod odd_rules;
mod positions;
#[cfg(unix)]
#[allow(dead_code, unused_imports)]
#[path = "../random/mod.rs"]
mod random;
#[cfg(unix)]
mod signals;
mod slips;
#[cfg(unix)]
mod special_files;
mod support;
#[cfg(unix)]
mod untouched;
mod usage;
#[cfg(unix)]
mod users_files;
mod users_words;
mod walks;
