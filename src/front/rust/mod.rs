//! Rust source. rustc writes each body's facts and MIR, and the MIR adds what the facts leave out.
//!
//! `compile` runs the compiler, `dumps` lists what it wrote, and `second_look` asks it for more
//! about the bodies that it rejects. For each body, `mir` reads the dump, `facts` and `verdict` add
//! to rustc's facts, and `source` maps them back to the user's `files`. `beside` does the same with
//! the dumps of a user's own run of rustc.

mod beside;
mod blame;
mod body;
mod breach;
mod compile;
mod dumps;
mod facts;
mod files;
pub mod mir;
mod paths;
mod points;
mod second_look;
mod source;
mod tokens;
mod verdict;
#[allow(dead_code, unused_imports)]
mod written;

pub use beside::Beside;
pub use body::Bodies;
pub use compile::{CargoOptions, compile_file, compile_package, metadata_of, wrap_rustc};
