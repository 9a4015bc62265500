//! What a person is shown of one body.

use ownlog_datalog::data::TypedRow;
use ownlog_datalog::language::Severity;
use ownlog_text::Result;

use crate::diagnose::Diagnostic;
use crate::diagnose::diagnose;
use crate::facts::schema::{CopyInSil, CopyRequired};
use crate::front::source_map::Overview;
use crate::query::Results;

/// What is worth showing of one body, given its language.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Its errors, warnings and notes, and its listings if it has no count of copies instead.
    pub diagnostics: Vec<Diagnostic>,
    /// For a body that comes with its copies made, if the rules count them.
    pub copies: Option<CopyCounts>,
}

/// The copies of one body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CopyCounts {
    /// Those that its compiler made.
    pub present: usize,
    /// Those that it needs.
    pub required: usize,
}

pub fn summary(results: &mut Results<'_>) -> Result<Summary> {
    Ok(match results.map().overview {
        Overview::EachResult => Summary {
            diagnostics: diagnose(results, Severity::Listing)?.diagnostics,
            copies: None,
        },
        Overview::CopyCounts => Summary {
            diagnostics: diagnose(results, Severity::Note)?.diagnostics,
            copies: count_copies(results)?,
        },
    })
}

fn count_copies(results: &mut Results<'_>) -> Result<Option<CopyCounts>> {
    let program = results.program();
    let relations = [CopyInSil::NAME, CopyRequired::NAME].map(|name| program.find(name));
    let [Some(present), Some(required)] = relations else {
        return Ok(None);
    };
    Ok(Some(CopyCounts {
        present: results.count(present)?,
        required: results.count(required)?,
    }))
}
