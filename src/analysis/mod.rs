//! Joins the front ends to the engine: a rule set, the bodies that it loads, and their rows.

mod batch;
pub mod compiler;
mod loader;

pub use batch::run_batch;
pub use loader::Loader;

pub use crate::facts::Rows;
pub use crate::rules::RuleSet;

use crate::datalog::{Program, RelationId, Severity};
use crate::engine::Evaluation;
use crate::facts::{Facts, TypedRow};
use crate::front::Body;
use crate::front::source_map::SourceMap;
use crate::text::{Error, Result, Source};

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

    /// The typed rows of one of the results of the default rules.
    pub(crate) fn read<R: TypedRow>(&mut self) -> Result<Vec<R>> {
        let id = self.program().require(R::NAME)?;
        let relation = &self.program()[id];
        let kinds = relation.signature.columns.iter().map(|column| &column.kind);
        if !kinds.eq(R::KINDS) {
            let message = format!(
                "`{}` must have the columns that the default rules give it",
                R::NAME
            );
            return Err(Error::at(relation.location.clone(), message));
        }
        Ok(self
            .evaluation
            .table(id)?
            .rows()
            .map(R::from_values)
            .collect())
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
            ..Body::unnamed(self.evaluation.into_facts())
        }
    }

    /// Gives the input facts back, so that other rules can run on them.
    pub fn into_facts(self) -> Facts {
        Facts {
            database: self.evaluation.into_facts(),
        }
    }
}

impl RuleSet {
    /// The bodies of a program in the `.own` language. `file` names it in messages.
    pub fn program(&self, file: &str, text: &str) -> Result<Vec<Body>> {
        let source = Source::new(file, text);
        crate::front::own::bodies(&source)?
            .iter()
            .map(|body| crate::front::own::lower(&source, body, &self.schema))
            .collect()
    }

    /// Starts the analysis of a [`Body`], or of bare [`Facts`].
    pub fn analyse(&self, body: impl Into<Body>) -> Result<Analysis<'_>> {
        let Body { facts, map, .. } = body.into();
        let mut facts = facts.database;
        facts.conform(&self.schema)?;
        Ok(Analysis {
            rules: self,
            evaluation: Evaluation::new(&self.engine, facts, self.budget),
            map,
        })
    }
}
