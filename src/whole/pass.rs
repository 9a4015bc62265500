//! One stage of gathering, for one body.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use ownlog_datalog::data::{Database, Kind, Signature, Symbols, Table, Value};
use ownlog_datalog::engine::{Evaluation, Limit, Overrun};
use ownlog_datalog::language::RelationId;
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::link::Link;
use crate::facts::schema::{BodyName, has_calls};
use crate::rules::RuleSet;
use crate::rules::stages::Stage;

/// One stage, which threads share.
pub struct Pass<'a> {
    rules: &'a RuleSet,
    stage: &'a Stage,
    earlier: &'a Link,
    /// In all that is gathered so far.
    bytes: AtomicUsize,
}

/// The rows that one body gives in one stage. It keeps nothing else of the body.
pub struct Contribution {
    pub(super) name: String,
    /// Where the body is, if its name may not say.
    pub(super) path: Option<Box<Path>>,
    /// One for each gathering of the stage, unless there are no rows. A symbol is an index into
    /// `symbols`.
    pub(super) tables: Vec<Table>,
    pub(super) symbols: Vec<Symbol>,
}

pub(super) enum Symbol {
    Named(Box<str>),
    /// It has a meaning only in its body, where it has this value.
    Anonymous(Value),
}

/// The name that the facts give their body.
pub fn name_in(facts: &Database) -> Option<&str> {
    let BodyName { function } = facts.rows().next()?;
    Some(facts.symbols.name(function.0))
}

/// A row of a relation, with each symbol replaced.
pub(super) fn translate(
    signature: &Signature,
    row: &[Value],
    mut replace: impl FnMut(Value) -> Value,
) -> impl Iterator<Item = Value> {
    let cells = signature.columns.iter().zip(row);
    cells.map(move |(column, &value)| match column.kind {
        Kind::Symbol => replace(value),
        Kind::Number => value,
    })
}

impl<'a> Pass<'a> {
    pub(super) fn new(rules: &'a RuleSet, stage: &'a Stage, earlier: &'a Link) -> Self {
        Self {
            rules,
            stage,
            earlier,
            bytes: AtomicUsize::new(earlier.bytes()),
        }
    }

    /// The rules that gather.
    pub fn rules(&self) -> &RuleSet {
        self.rules
    }

    /// The relations that it takes from each body.
    pub(crate) fn sources(&self) -> impl Iterator<Item = RelationId> {
        self.stage.gathers.iter().map(|gather| gather.source)
    }

    /// What the body with these facts and this name gives.
    pub fn gather(&self, facts: Database, name: String) -> Result<Contribution> {
        let mut contribution = Contribution::nothing(name);
        if !self.rules.gathering.can_give(has_calls(&facts)) {
            return Ok(contribution);
        }
        self.check_memory()?;
        if let Err(error) = self.derive(facts, &mut contribution) {
            return Err(error.in_body(&contribution.label()));
        }
        self.bytes
            .fetch_add(contribution.bytes(), Ordering::Relaxed);
        Ok(contribution)
    }

    fn derive(&self, mut facts: Database, contribution: &mut Contribution) -> Result<()> {
        let rules = self.rules;
        facts.conform(&rules.schema)?;
        let mut evaluation = Evaluation::new(&rules.engine, facts, rules.budget);
        self.earlier.hand_to(&mut evaluation, &contribution.name)?;
        let mut indexes = FxHashMap::default();
        for gather in &self.stage.gathers {
            let signature = &rules.datalog()[gather.source].signature;
            let rows = evaluation.table(gather.source)?;
            let symbols = &evaluation.facts().symbols;
            let mut table = Table::new(rows.arity());
            for row in rows.rows() {
                table.push_from(translate(signature, row, |value| {
                    let add = || contribution.add_symbol(symbols, value);
                    *indexes.entry(value).or_insert_with(add)
                }));
            }
            contribution.tables.push(table);
        }
        if contribution.tables.iter().all(Table::is_empty) {
            contribution.tables = Vec::new();
        }
        Ok(())
    }

    /// Fails if what is gathered has outgrown the budget.
    pub(super) fn check_memory(&self) -> Result<()> {
        let allowed = self.rules.budget.memory;
        if self.bytes.load(Ordering::Relaxed) <= allowed {
            return Ok(());
        }
        let overrun = Overrun {
            limit: Limit::Memory(allowed),
            culprit: None,
        };
        Err(overrun.into_error().in_body("what the rules gather"))
    }
}

impl Contribution {
    /// That of a body which gives no row.
    pub fn nothing(name: String) -> Self {
        Self {
            name,
            path: None,
            tables: Vec::new(),
            symbols: Vec::new(),
        }
    }

    /// Says where its body is, for messages.
    pub fn found_at(mut self, path: &Path) -> Self {
        self.path = Some(path.into());
        self
    }

    pub(super) fn label(&self) -> String {
        match &self.path {
            Some(path) => path.display().to_string(),
            None => self.name.clone(),
        }
    }

    fn add_symbol(&mut self, symbols: &Symbols, value: Value) -> Value {
        self.symbols.push(if symbols.is_anonymous(value) {
            Symbol::Anonymous(value)
        } else {
            Symbol::Named(symbols.name(value).into())
        });
        self.symbols.len() as Value - 1
    }

    fn bytes(&self) -> usize {
        let mut bytes = size_of_val(self.symbols.as_slice());
        for symbol in &self.symbols {
            if let Symbol::Named(name) = symbol {
                bytes += name.len();
            }
        }
        let tables = self.tables.iter();
        bytes + tables.map(|it| size_of_val(it.cells())).sum::<usize>()
    }
}
