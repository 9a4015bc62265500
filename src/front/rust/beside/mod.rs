//! The MIR that a user's own run of rustc has dumped beside the facts.
//!
//! Nothing says that the two are of one compilation. So `search` only offers dumps by their names,
//! `agreement` compares each with the facts, and `sources` compares it with the source.

mod agreement;
mod attach;
mod origins;
mod packages;
mod search;
mod sources;

pub use attach::Beside;
