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
pub use diagnostic::{Diagnostic, Label};
pub use expected::{Comparison, Difference, stale_expected};
pub use graph::{Graph, GraphOptions};
pub use human::render_diagnostics;
