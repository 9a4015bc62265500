//! The `ownlog` command, run as a user runs it. One module for each topic.

mod annotate;
mod assume_copyable;
mod batches;
mod check;
mod diagnostics;
mod expected;
mod export;
mod fact_files;
mod language;
mod limits;
#[cfg(unix)]
mod signals;
mod support;
