//! What is made of a body's rows: diagnostics, comparisons with expected files, annotated programs.

mod annotate;
mod annotate_swift;
mod diagnose;
mod diagnostic;
mod expected;
mod export;
mod graph;
mod human;
mod patterns;
mod search;

pub use annotate::annotate;
pub use annotate_swift::annotate_swift;
pub use diagnose::diagnostics;
pub use diagnostic::{Diagnostic, Label};
pub(crate) use expected::difference;
pub use expected::{Comparison, Difference, bless, compare, stale_expected, write};
pub use graph::{Graph, GraphOptions, graph};
pub use human::render_diagnostics;
