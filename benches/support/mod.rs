//! Timing whole processes and printing the results, for any benchmark.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod corpus;
pub mod process;
pub mod table;
