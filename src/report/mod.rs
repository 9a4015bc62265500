//! What is made of a body's rows: diagnostics, comparisons with expected files, annotated programs.

mod annotate;
mod bless;
mod comments;
mod diagnose;
mod diagnostic;
mod expected;
mod export;
mod fact_files;
mod graph;
mod human;
mod leftovers;
mod search;
mod summary;

pub use annotate::annotate;
pub use bless::{Blessing, bless};
pub use comments::Comments;
pub use diagnose::{Group, diagnose, group_rows};
pub use diagnostic::{Diagnostic, Label};
pub(crate) use expected::difference;
pub use expected::{Comparison, Difference, compare};
pub use export::write;
pub use graph::{Graph, GraphOptions, graph};
pub use human::render_diagnostics;
pub use leftovers::{Leftovers, stale_expected};
pub use summary::{CopyCounts, Summary, summary};
