//! Timing whole processes and printing the results, for any benchmark.

pub mod process;
pub mod table;
