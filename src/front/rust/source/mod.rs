//! From points, paths, loans and origins back to Rust source. Only the wording of diagnostics
//! depends on this.

mod describe;
mod files;
mod lifetimes;
mod names;
mod sites;
mod spelling;
mod statements;
mod variables;

pub use describe::describe;
pub use files::Files;
pub use sites::Sites;
