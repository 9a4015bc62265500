//! A Datalog in Soufflé's syntax, evaluated on datafrog.
//!
//! [`language`] turns text into a checked program, and [`engine`] derives its relations from
//! [`data`]. The crate opens no file: its caller finds what a program includes, and fills its inputs.

#![forbid(unsafe_code)]

pub mod data;
pub mod engine;
pub mod language;
pub mod limits;
