//! The `ownlog` command, run as a user runs it. One module for each topic.

mod annotate;
mod assume_copyable;
mod batches;
mod browser;
mod check;
mod diagnostics;
#[cfg(unix)]
mod docs;
mod expected;
mod export;
mod fact_files;
mod graph;
mod language;
mod limits;
#[cfg(unix)]
mod signals;
mod support;
mod usage;
