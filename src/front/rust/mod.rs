//! Rust source. rustc writes each body's facts and MIR, and the MIR adds what the facts leave out.
//!
//! `compile` runs the compiler, `dumps` lists what it wrote, and `second_look` asks it for more
//! about the bodies that it rejects. For each body, `mir` reads the dump, `facts` and `verdict` add
//! to rustc's facts, and `source` maps them back to the user's `files`. For rules that ask, `lower`
//! and `written` add each statement and its text, and `sketch` says which bodies they can do
//! without. `beside` does the same with the dumps of a user's own run of rustc.

mod beside;
mod blame;
mod body;
mod breach;
mod compile;
mod dumps;
mod facts;
mod files;
mod lower;
pub mod mir;
mod paths;
mod points;
mod second_look;
mod sketch;
mod source;
mod tokens;
mod verdict;
mod written;

pub use beside::Beside;
pub use body::Bodies;
pub use compile::{
    CargoOptions, RustcErrors, compile_file, compile_package, errors_in_file, errors_in_package,
    metadata_of, wrap_rustc,
};
pub use sketch::Needs;
