//! The results of a body as a part of its program.

use std::sync::Arc;

use ownlog_datalog::data::{Kind, Value};
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;

use super::results::Results;
use crate::whole::{Link, Standing};

impl<'r> Results<'r> {
    /// Whether the rows of a relation are reported here. Those of the program are reported once.
    pub fn reports(&self, relation: RelationId) -> bool {
        let is_programs = self.rules().gathering.belongs_to_program(relation);
        match self.standing {
            Standing::Alone => true,
            Standing::Member(_) => !is_programs,
            Standing::Program(_) => is_programs,
        }
    }

    /// The relations that are reported here, and that a `//@` line marks with this severity.
    pub fn marked(&self, severity: Severity) -> Vec<RelationId> {
        let marked = self.rules().marked(severity);
        marked.filter(|&id| self.reports(id)).collect()
    }

    /// The names of the outputs that are reported here.
    pub fn outputs(&self) -> Vec<&'r str> {
        let relations = self.program().relations();
        let outputs = relations.filter(|&(id, it)| !it.outputs.is_empty() && self.reports(id));
        outputs.map(|(_, relation)| relation.name()).collect()
    }

    /// Takes all that is gathered, and from now on derives the relations of the program here.
    /// That costs as much as the program, and changes no row of the body.
    pub fn see_program(&mut self) -> Result<()> {
        if !self.sees_program
            && let Some(link) = &self.link
        {
            link.show_all_to(&mut self.evaluation, &self.function_name)?;
        }
        self.sees_program = true;
        Ok(())
    }

    /// The names of the bodies that gave this row of a gathered relation.
    pub fn givers(&self, relation: RelationId, row: &[Value]) -> Vec<&str> {
        let Some(link) = &self.link else {
            return Vec::new();
        };
        let columns = &self.program()[relation].signature.columns;
        let in_program = columns
            .iter()
            .zip(row)
            .map(|(column, &value)| match column.kind {
                Kind::Symbol => link.value_of(self.facts().symbols.bytes(value)),
                Kind::Number => Some(value),
            });
        match in_program.collect::<Option<Vec<Value>>>() {
            Some(row) => link.givers_of(relation, &row),
            None => Vec::new(),
        }
    }

    /// A body is handed only some rows of the program, and a question may be about all.
    pub(super) fn prepare_for(&mut self, relation: RelationId) -> Result<()> {
        let is_partial = |link: &Arc<Link>| !link.hands_over(relation);
        if self.rules().gathering.belongs_to_program(relation)
            && self.link.as_ref().is_some_and(is_partial)
        {
            self.see_program()?;
        }
        Ok(())
    }
}
