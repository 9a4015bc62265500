//! What is made of a body's rows: text and pictures for a person, expected files, annotated programs.

mod annotate;
mod bless;
mod comments;
mod destroys;
mod expected;
mod export;
mod fact_files;
mod graph;
mod human;
mod leftovers;
mod summary;

pub use annotate::annotate;
pub use bless::{Blessing, bless};
pub use comments::Comments;
pub use destroys::{ListedDestroy, list_destroys};
pub(crate) use expected::difference;
pub use expected::{Comparison, Difference, compare};
pub use export::write;
pub use graph::{Graph, GraphOptions, graph};
pub use human::render_diagnostics;
pub use leftovers::{Leftovers, stale_expected};
pub use summary::{CopyCounts, Summary, summary};
