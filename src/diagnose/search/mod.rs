//! The one search for a path: to the nearest point of some set, along the control-flow graph.
//!
//! A body can have as many diagnostics as points, so a search must not cost the length of its path.
//! It jumps within a chain, and searches with the same goal share one Dijkstra over chains.

mod flow;
mod goal;
mod searches;

pub use flow::{Direction, Flow};
pub use searches::{GoalId, Route, Searches};
