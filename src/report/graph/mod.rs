//! The control-flow graph with the results on it.
//!
//! `build` makes a `picture` of a body's `shape`: `selection` chooses what to show, and
//! `statements`, `liveness` and `findings` put that on a `drawing`. `dot`, `svg` and `html` only
//! write a picture out.

mod build;
mod dot;
mod drawing;
mod findings;
mod html;
mod layout;
mod liveness;
mod picture;
mod selection;
mod shape;
mod statements;
mod svg;
mod text;

pub use build::{GraphOptions, graph};
pub use picture::Graph;
