//! From points, paths, loans and origins back to Rust source. Only the wording of diagnostics
//! and the advice to clone depend on this.
//!
//! `describe` gives each body its sites and names. In a crate that rustc rejects, `details` adds
//! the facts that make a diagnostic exact, so a crate that compiles pays for none of those.

mod background;
mod captures;
mod cloneable;
mod clones;
mod describe;
mod details;
mod flow;
mod lifetimes;
mod names;
mod places;
mod sites;
mod spelling;
mod statements;
mod types;
mod variables;

pub use background::Background;
pub use describe::describe;
pub use places::name_places;
pub use sites::Sites;
