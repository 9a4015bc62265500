//! Ownership analysis in Datalog: the copies that a program needs, where its values are destroyed,
//! and its move-only errors, beside Polonius' loan analysis.
//!
//! - A compiler builds a body in memory and gets typed results: see [`compiler`].
//! - A tool picks a [`RuleSet`], gets each [`Body`] from text, from [`Facts`] or from a [`Loader`],
//!   and asks the [`Analysis`] for [`Rows`] and [`Diagnostic`]s.
//! - A [`CopyFinder`] finds the copies that people wrote and need not have, and removes them.
//! - [`parse_input`] only parses a program, into [`ir`].

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod analysis;
pub mod compiler;
mod copies;
mod diagnose;
mod facts;
mod files;
mod front;
pub mod ir;
mod lab;
mod limits;
mod query;
mod report;
mod rules;
mod run;
mod whole;

pub use analysis::{Analysis, Annotator, Loader, annotate, annotate_swift, annotator, run_batch};
pub use copies::{
    CopyFinder, CopyFinding, CopyReport, CopyTotals, Edit, FixOptions, Fixed, JudgedBody,
    JudgedInput,
};
pub use diagnose::{Diagnostic, Group, Label};
pub use facts::{Facts, Rows};
pub use files::{paths::real_path, protected::Protected, shutdown::Shutdown, write::write_file};
pub use front::Body;
pub use front::discover::{Input, InputKind};
pub use front::rust::{CargoOptions, wrap_rustc};
#[doc(hidden)]
pub use front::swift::sil_operand_ownership;
pub use front::walk::{Survey, is_skipped};
pub use lab::{
    Disagreement, Profile, RowPattern, RulePair, WordedDifference, reduce, reduce_program,
};
pub use ownlog_datalog::data::{Column, Kind, Signature};
pub use ownlog_datalog::engine::{Budget, Culprit, Limit, Overrun, Work, share_memory};
pub use ownlog_datalog::language::Severity;
pub use ownlog_text::{Error, Location, Problem, Result};
pub use report::{
    Blessing, Comparison, CopyCounts, Difference, Graph, GraphOptions, Leftovers, ListedDestroy,
    Summary, render_diagnostics, stale_expected,
};
pub use rules::RuleSet;
pub use run::Datalog;

/// The syntax errors of a program. Each of its [`problems`](Error::problems) has a location.
pub type ParseError = Error;

/// Parses a program in the `.own` language.
///
/// ```
/// let error = ownlog::parse_input("block B0 {\n    def(x) use(x);\n}").unwrap_err();
/// let problem = &error.problems()[0];
/// assert_eq!(problem.location().map(|at| (at.line(), at.column())), Some((2, 12)));
/// assert_eq!(problem.message(), "expected `,`, `;` or `/`, found `use`");
/// ```
pub fn parse_input(text: &str) -> Result<ir::Input, ParseError> {
    front::own::parse(&ownlog_text::Source::new("<input>", text))
}

/// The Rust blocks of the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
