//! Soufflé's files: values between delimiters, where quotes are literal unless `rfc4180=true`.

mod doubts;
mod header;
mod plain;
mod rfc4180;
mod rows;

pub use plain::reads_back;
pub use rows::each_row;
