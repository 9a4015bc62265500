//! Rules that pass over scopes, enums, exclusive loans, holders or calls in a body that has them.

use std::sync::OnceLock;

use ownlog_datalog::data::{Database, InputRow, TableId, TypedRow};

use super::finding::{Finding, RowId};
use crate::facts::schema::{
    ArgumentAt, CaseAt, CopyRequired, DeclaredMode, DestroyIfHeldAt, EndAt, ExclusiveLoan, Holder,
    IsEnum, ParameterIndex, PassesLoans, Reference,
};
use crate::rules::RuleSet;

/// The inputs without which the other rows of a body mean something else, and the words for them.
const FEATURES: [(TableId, &str); 8] = [
    (EndAt::TABLE, "end"),
    (DestroyIfHeldAt::TABLE, "destroy_if_held"),
    (CaseAt::TABLE, "case"),
    (IsEnum::TABLE, "enum"),
    (ExclusiveLoan::TABLE, "borrow_mut"),
    (Holder::TABLE, "holds"),
    (ArgumentAt::TABLE, "call"),
    (ParameterIndex::TABLE, "params"),
];

/// An input that these features need and that has rows, but whose name, and so whose file, the rules
/// have taken for a relation of their own.
pub fn hidden_input(facts: &Database) -> Option<&str> {
    let others = [Reference::TABLE, PassesLoans::TABLE, DeclaredMode::TABLE];
    for table in FEATURES.map(|(table, _)| table).into_iter().chain(others) {
        let name = &facts.schema[table].name;
        if !facts.table(table).is_empty() && facts.schema.find(name) != Some(table) {
            return Some(name);
        }
    }
    None
}

/// Judges bodies for one rule set.
pub struct Unread<'r> {
    rules: &'r RuleSet,
    /// For each table. Most bodies never come to need it.
    is_read: OnceLock<Vec<bool>>,
}

impl<'r> Unread<'r> {
    pub fn of(rules: &'r RuleSet) -> Self {
        Self {
            rules,
            is_read: OnceLock::new(),
        }
    }

    /// Rules that place copies and do not even declare such an input would give wrong results.
    pub fn refuse_misjudged(&self, facts: &Database) -> Result<(), Finding> {
        for (table, word) in FEATURES {
            if facts.table(table).is_empty() || self.rules.declares(table) {
                continue;
            }
            if self.rules.datalog().find(CopyRequired::NAME).is_some() {
                let relation = &facts.schema[table].name;
                let cause =
                    format!("these rules would misjudge `{word}`: they have no input `{relation}`");
                return Err(Finding::new(RowId { table, index: 0 }, cause).help(
                    "start them with `.include \"default.dl\"`, or from what `ownlog rules default` prints now",
                ));
            }
        }
        Ok(())
    }

    /// As [`Self::refuse_misjudged`]. Any other rules may be about something else, and get a warning.
    pub fn check(&self, facts: &Database) -> Result<Option<Finding>, Finding> {
        self.refuse_misjudged(facts)?;
        let is_read = || self.is_read.get_or_init(|| self.rules.tables_read());
        for (table, word) in FEATURES {
            if facts.table(table).is_empty() || is_read()[table.index()] {
                continue;
            }
            let relation = &facts.schema[table].name;
            let cause = format!("these rules do not read `{relation}`, so `{word}` is not checked");
            let warning = Finding::new(RowId { table, index: 0 }, cause);
            return Ok(Some(warning.help("the rules `default` check it")));
        }
        Ok(None)
    }
}
