//! Joins the front ends to the engine: a rule set, the bodies that it loads, and their rows.

mod batch;
pub mod compiler;
mod loader;
mod rows;
mod rule_set;

pub use batch::run_batch;
pub use loader::Loader;
pub use rows::Rows;
pub use rule_set::RuleSet;

use crate::datalog::{Program, RelationId, Severity};
use crate::engine::Evaluation;
use crate::facts::Facts;
use crate::front::Body;
use crate::front::source_map::SourceMap;
use crate::text::Result;

/// The results for one body. A relation is derived when it is first asked for, so any method may
/// meet the [`Budget`](crate::Budget) or a division by zero.
pub struct Analysis<'r> {
    pub(crate) rules: &'r RuleSet,
    pub(crate) evaluation: Evaluation<'r>,
    pub(crate) map: SourceMap,
}

impl<'r> Analysis<'r> {
    pub(crate) fn program(&self) -> &'r Program {
        &self.rules.engine.program
    }

    /// What the source calls the body, if its name is a mangled one.
    pub fn title(&self) -> Option<&str> {
        self.map.title.as_deref()
    }

    /// The rows of any relation that the rules declare.
    pub fn rows(&mut self, relation: &str) -> Result<Rows<'_>> {
        self.rows_of(self.program().require(relation)?)
    }

    pub(crate) fn rows_of(&mut self, relation: RelationId) -> Result<Rows<'_>> {
        let table = self.evaluation.table(relation)?;
        Ok(Rows::new(
            &self.program()[relation].signature,
            table,
            &self.evaluation.facts().symbols,
        ))
    }

    /// The number of rows in a relation.
    pub fn count(&mut self, relation: &str) -> Result<usize> {
        self.evaluation.count(self.program().require(relation)?)
    }

    /// The number of rows in the relations that the rules mark with this severity.
    pub fn count_marked(&mut self, severity: Severity) -> Result<usize> {
        self.rules
            .marked(severity)
            .map(|relation| self.evaluation.count(relation))
            .sum()
    }

    pub(crate) fn into_body(self) -> Body {
        Body {
            map: self.map,
            ..self.evaluation.into_facts().into()
        }
    }

    /// Gives the input facts back, so that other rules can run on them.
    pub fn into_facts(self) -> Facts {
        self.evaluation.into_facts()
    }
}
