//! Rust source. rustc writes each body's facts and MIR, and the MIR adds what the facts leave out.
//!
//! `compile` runs the compiler and `dumps` lists what it wrote. For each body, `mir` reads the dump,
//! `facts` and `verdict` add to rustc's facts, and `source` maps them back to the user's text.

mod beside;
mod blame;
mod body;
mod compile;
mod dumps;
mod facts;
pub mod mir;
mod paths;
mod points;
mod second_look;
mod source;
mod verdict;

pub use beside::Beside;
pub use body::each_body;
pub use compile::{Build, CargoOptions, compile_file, compile_package, wrap_rustc};
