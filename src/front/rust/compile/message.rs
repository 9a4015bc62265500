//! The errors that rustc reports.

use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel, DiagnosticSpan};
use rustc_hash::FxHashSet;

use crate::front::rust::mir::{Position, SourceSpan, without_origins};

/// The kind of fault that an error of the borrow checker is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// A use of what has no value.
    Move,
    /// An access that breaks a loan.
    Loan,
    /// A lifetime that is too short.
    Outlives,
    /// One that is not about flow, such as a write through a shared reference.
    Other,
}

impl Reason {
    /// As the rules name it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Loan => "loan",
            Self::Outlives => "outlives",
            Self::Other => "other",
        }
    }

    /// Nothing for an error that the borrow checker never gives. Most about lifetimes have no code.
    fn of(code: Option<&str>) -> Option<Self> {
        match code {
            Some("E0381" | "E0382" | "E0383") => Some(Self::Move),
            Some("E0373" | "E0499" | "E0500" | "E0501" | "E0502" | "E0503" | "E0505" | "E0506")
            | Some("E0510" | "E0515" | "E0524" | "E0597" | "E0713" | "E0716") => Some(Self::Loan),
            None | Some("E0521" | "E0621") => Some(Self::Outlives),
            Some("E0161" | "E0309" | "E0310" | "E0311" | "E0384" | "E0507" | "E0508" | "E0509")
            | Some("E0594" | "E0596" | "E0626" | "E0700" | "E0712" | "E0792") => Some(Self::Other),
            Some(_) => None,
        }
    }
}

/// One of rustc's errors.
#[derive(Clone, Debug)]
pub struct Rejection {
    diagnostic: Diagnostic,
    /// How many errors rustc had reported with this one.
    pub number: usize,
}

/// The errors for which a crate was not analysed, as rustc gave them. It is an error's detail.
#[derive(Debug)]
pub struct RustcErrors(pub Vec<Diagnostic>);

impl ownlog_text::Detail for RustcErrors {}

impl RustcErrors {
    pub fn of(rejections: &[&Rejection]) -> Self {
        Self(rejections.iter().map(|it| it.diagnostic.clone()).collect())
    }
}

/// A span of an error.
pub struct Mark<'r> {
    span: &'r DiagnosticSpan,
}

/// A clone that rustc suggests.
pub struct SuggestedClone<'r> {
    /// It ends where the expression to clone does.
    pub span: SourceSpan<'r>,
    /// If not, the type implements `Clone`, but its arguments may not meet the bounds of that.
    pub is_sure: bool,
}

impl Rejection {
    /// The errors among the lines of `--error-format=json`, each once.
    pub fn read_all(messages: &str) -> Vec<Self> {
        let diagnostics = messages
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok());
        let mut rejections = Vec::new();
        let mut seen = FxHashSet::default();
        for (index, diagnostic) in diagnostics.filter(is_error).enumerate() {
            if seen.insert(diagnostic.rendered.clone()) {
                let number = index + 1;
                rejections.push(Self { diagnostic, number });
            }
        }
        rejections
    }

    pub fn code(&self) -> Option<&str> {
        Some(&self.diagnostic.code.as_ref()?.code)
    }

    pub fn reason(&self) -> Option<Reason> {
        Reason::of(self.code())
    }

    pub fn message(&self) -> String {
        without_origins(&self.diagnostic.message)
    }

    /// As rustc would print it.
    pub fn rendered(&self) -> String {
        without_origins(self.diagnostic.rendered.as_deref().unwrap_or_default())
    }

    /// Its spans, the main one first.
    pub fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        let spans = self.diagnostic.spans.iter();
        let main = spans.clone().filter(|span| span.is_primary);
        let others = spans.filter(|span| !span.is_primary);
        main.chain(others).map(|span| Mark { span })
    }

    pub fn main_span(&self) -> Option<SourceSpan<'_>> {
        self.marks().next()?.spans().next()
    }

    pub fn suggested_clones(&self) -> Vec<SuggestedClone<'_>> {
        let calls_clone = |span: &DiagnosticSpan| {
            let replacement = span.suggested_replacement.as_deref();
            replacement.is_some_and(|code| code.contains(".clone()"))
        };
        let mut clones = Vec::new();
        for advice in &self.diagnostic.children {
            if advice.spans.iter().any(calls_clone)
                && let Some(last) = advice.spans.iter().max_by_key(|span| span.byte_end)
                && let Some(span) = (Mark { span: last }).spans().next()
            {
                let is_sure =
                    last.suggestion_applicability == Some(Applicability::MachineApplicable);
                clones.push(SuggestedClone { span, is_sure });
            }
        }
        clones
    }
}

/// The count of errors at the end is given as one, with no span.
pub fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == DiagnosticLevel::Error
        && !(diagnostic.spans.is_empty() && diagnostic.message.starts_with("aborting due to"))
}

impl<'r> Mark<'r> {
    pub fn text(&self) -> String {
        without_origins(self.span.label.as_deref().unwrap_or_default())
    }

    /// The span as the MIR has it, and then the call of each macro that it comes from.
    pub fn spans(&self) -> impl Iterator<Item = SourceSpan<'r>> + use<'r> {
        let call = |span: &&'r DiagnosticSpan| Some(&span.expansion.as_ref()?.span);
        std::iter::successors(Some(self.span), call).map(|span| SourceSpan {
            file: &span.file_name,
            start: Position {
                line: span.line_start,
                column: span.column_start,
            },
            end: Position {
                line: span.line_end,
                column: span.column_end,
            },
        })
    }
}
