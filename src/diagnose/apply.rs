//! Gives each row to the first template that fits it.

use ownlog_datalog::data::Value;
use ownlog_datalog::language::RelationId;
use ownlog_datalog::language::wording::Template;
use ownlog_text::Result;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::diagnostic::Diagnostic;
use super::search::Searches;
use super::slots::Slots;
use super::word::Wording;
use crate::query::Results;

/// The values of a template's `per` variables. The rows that agree in them are one fault.
pub type FaultKey = Vec<Option<Value>>;

/// A row in the words of its template.
pub struct Worded<'a> {
    pub row: &'a [Value],
    pub diagnostic: Diagnostic,
    /// With no `per`, each row is a fault of its own.
    pub key: Option<FaultKey>,
}

#[derive(Default)]
pub struct Applier {
    wording: Wording,
    worded: FxHashSet<(RelationId, SmallVec<[Value; 4]>)>,
}

impl Applier {
    /// Calls `visit` with each row that `template` fits, and that no earlier one did.
    pub fn apply(
        &mut self,
        results: &mut Results<'_>,
        template: &Template,
        mut visit: impl FnMut(Worded<'_>) -> Result<()>,
    ) -> Result<()> {
        let arity = results.program()[template.subject].arity();
        for hidden_row in results.table(template.rows)?.rows() {
            let row = &hidden_row[..arity];
            if !self.worded.insert((template.subject, row.into())) {
                continue;
            }
            results.check_time()?;
            let mut slots = Slots::new(template, hidden_row);
            let diagnostic = self.wording.word(results, template, row, &mut slots)?;
            let per = template.per.as_ref();
            let key = per.map(|per| per.iter().map(|&slot| slots.get(slot)).collect());
            visit(Worded {
                row,
                diagnostic,
                key,
            })?;
        }
        Ok(())
    }

    pub fn has_worded(&self, relation: RelationId, row: &[Value]) -> bool {
        self.worded.contains(&(relation, row.into()))
    }

    pub fn into_searches(self) -> Searches {
        self.wording.into_searches()
    }
}
