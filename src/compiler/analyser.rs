//! One body after another, from the caller's ids to typed results.

use ownlog_datalog::data::Database;
use ownlog_text::Result;

use super::body::Body;
use super::ids::Ids;
use super::lower::lower;
use super::raise::raise;
use super::results::Ownership;
use crate::diagnose::faults::ErrorRelations;
use crate::facts::Facts;
use crate::query::Results;
use crate::query::ownership::Placements;
use crate::rules::RuleSet;

/// Analyses one body after another, and keeps its plans and buffers in between.
pub struct Analyser {
    rules: RuleSet,
    errors: ErrorRelations,
    /// The facts of the last body, for their memory.
    spare: Option<Database>,
    ids: Ids,
}

impl Default for Analyser {
    fn default() -> Self {
        Self::new()
    }
}

impl Analyser {
    /// An analyser with the default rules.
    pub fn new() -> Self {
        RuleSet::builtin("default")
            .and_then(Self::with_rules)
            .expect("the default rules are valid")
    }

    /// An analyser with rules that derive the ownership outputs of the default ones. Each row of
    /// any other relation that they mark as an error is a [`Fault::Other`](super::Fault::Other).
    pub fn with_rules(rules: RuleSet) -> Result<Self> {
        Placements::require(rules.datalog())?;
        Ok(Self {
            errors: ErrorRelations::of(&rules)?,
            rules,
            spare: None,
            ids: Ids::default(),
        })
    }

    /// The copies, destroys and errors of `body`. It fails if the body is malformed, or over the
    /// budget.
    pub fn analyse(&mut self, body: &Body) -> Result<Ownership> {
        let spare = self.spare.take();
        let mut empty = spare.unwrap_or_else(|| Database::new(&self.rules.schema));
        empty.clear();
        let database = lower(body, empty, &mut self.ids)?;
        let mut results = Results::new(&self.rules, Facts { database }.into())?;
        let ownership = raise(&mut results, &self.errors, &self.ids);
        self.spare = Some(results.into_body().facts.database);
        ownership
    }
}
