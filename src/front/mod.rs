//! Front ends. Each turns one kind of input into facts and a map back to the source, and knows
//! nothing of the engine.

pub mod body;
pub mod delimited;
pub mod directory;
pub mod discover;
mod function;
mod input;
pub mod own;
pub mod positions;
pub mod presentation;
pub mod rust;
pub mod rustc_names;
pub mod source_map;
pub mod swift;
pub mod tree;
pub mod unsupplied;
pub mod walk;

pub use function::{Body, link};
