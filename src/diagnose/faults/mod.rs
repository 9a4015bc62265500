//! The mistakes in a body, for a compiler: typed where the default rules give them a meaning, and
//! with what their diagnostics point to.
//!
//! A mistake can make many rows. Those that share a diagnostic are one fault, and so are those that
//! object to one access.

mod access;
mod definitions;
mod meaning;
mod rows;
#[cfg(test)]
mod tests;

use access::one_for_each_access;
pub use definitions::Definition;
use definitions::Definitions;
use itertools::Itertools;
use meaning::TypedRelations;
pub use meaning::{LoanKind, Meaning, MoveOnlyKind};
use ownlog_datalog::data::Value;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rows::{ErrorRow, error_rows};
use rustc_hash::FxHashMap;

use super::apply::Applier;
use super::diagnostic::Diagnostic;
use super::search::{Direction, Searches};
use crate::facts::Nesting;
use crate::facts::schema::{Loan, LoanOf, Place, Point, Type};
use crate::front::source_map::Role;
use crate::query::Results;
use crate::rules::RuleSet;

/// The faults of one body.
#[derive(Default)]
pub struct Faults {
    /// In the order of their points.
    pub list: Vec<Fault>,
    /// Every row that is an error, relation by relation.
    pub rows: Vec<Violation>,
    searches: Searches,
}

/// One row that is an error.
#[derive(Clone, Debug)]
pub struct Violation {
    pub meaning: Meaning,
    /// The first point of the row.
    pub point: Option<Point>,
    /// The first place of the row, or else what its loan borrows.
    pub place: Option<Place>,
    pub wording: Wording,
}

/// One mistake.
#[derive(Debug)]
pub struct Fault {
    /// The first of its rows.
    pub row: Violation,
    /// Where that is in [`Faults::rows`].
    pub index: usize,
    /// Where the place got its value.
    pub definition: Option<Definition>,
    /// What needs the value or the loan, and so makes this a mistake.
    pub later_use: Option<Point>,
    pub diagnostic: Diagnostic,
}

/// What the rules say of a row that is an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wording {
    /// The relation that has the row.
    pub relation: String,
    /// Such as `not_consumed`. Unless the rules say otherwise, it is the name of the relation.
    pub kind: String,
    /// The message of the first `//@ error` line that fits, or else the row itself.
    pub message: String,
}

impl Faults {
    /// The ends of the way that explains `fault`, and its turns between them, in the order in which
    /// the program runs through them. It is empty if no search found one.
    pub fn path(&self, results: &Results<'_>, fault: &Fault) -> Vec<Point> {
        let (Some(route), Some(point)) = (fault.diagnostic.about.route, fault.row.point) else {
            return Vec::new();
        };
        let mut path = vec![point];
        path.extend(self.searches.turns(results.facts(), route));
        path.push(route.found);
        if route.direction == Direction::Backwards {
            path.reverse();
        }
        path
    }
}

/// The relations of one rule set whose rows are errors.
pub struct ErrorRelations {
    typed: TypedRelations,
    /// Those, and then each other that is marked.
    all: Vec<RelationId>,
}

impl ErrorRelations {
    /// Fails unless `rules` have the errors of ownership as the default rules declare them.
    pub fn of(rules: &RuleSet) -> Result<Self> {
        let typed = TypedRelations::of(rules.datalog())?;
        let marked = rules.marked(Severity::Error);
        let all = typed.all().chain(marked).unique().collect();
        Ok(Self { typed, all })
    }

    /// `name` has the caller's word for each symbol that has no text.
    pub fn faults(
        &self,
        results: &mut Results<'_>,
        name: impl Fn(Value) -> Option<String>,
    ) -> Result<Faults> {
        let mut violated = Vec::new();
        for &relation in &self.all {
            if results.reports(relation) && results.count(relation)? > 0 {
                violated.push(relation);
            }
        }
        if violated.is_empty() {
            return Ok(Faults::default());
        }
        results.name_symbols(name);
        let _work = results.start_work();
        let mut applier = Applier::default();
        let rows = error_rows(results, &mut applier, &self.typed, &violated)?;
        self.sort_out(results, rows, applier.into_searches())
    }

    fn sort_out(
        &self,
        results: &Results<'_>,
        rows: Vec<ErrorRow>,
        mut searches: Searches,
    ) -> Result<Faults> {
        let mut borrowed = FxHashMap::default();
        for LoanOf { loan, place } in results.facts().rows() {
            borrowed.entry(loan).or_insert(place);
        }
        let nesting = Nesting::of(results.facts());
        let mut definitions = Definitions::new(results.facts(), &nesting);
        let mut violations = Vec::new();
        let mut faults = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            results.check_time()?;
            let violation = self.violation(results, &borrowed, &row);
            if row.is_a_fault {
                faults.push(Fault {
                    index,
                    row: violation.clone(),
                    definition: definitions.of(&violation, &row.diagnostic, &mut searches),
                    later_use: later_use(&row.diagnostic),
                    diagnostic: row.diagnostic,
                });
            }
            violations.push(violation);
        }
        let mut list = one_for_each_access(faults, &nesting);
        list.sort_by_key(|fault| fault.row.point);
        Ok(Faults {
            list,
            rows: violations,
            searches,
        })
    }

    fn violation(
        &self,
        results: &Results<'_>,
        borrowed: &FxHashMap<Loan, Place>,
        row: &ErrorRow,
    ) -> Violation {
        let ErrorRow {
            relation,
            ref values,
            ref diagnostic,
            ..
        } = *row;
        let signature = &results.program()[relation].signature;
        let first = |wanted| {
            let mut columns = signature.columns.iter();
            Some(values[columns.position(|it| Type::of(it) == Some(wanted))?])
        };
        let lent = || borrowed.get(&Loan(first(Type::Loan)?)).copied();
        let symbols = &results.facts().symbols;
        Violation {
            meaning: (self.typed).meaning(symbols, relation, values, &diagnostic.kind),
            point: first(Type::Point).map(Point),
            place: first(Type::Place).map(Place).or_else(lent),
            wording: Wording {
                relation: signature.name.clone(),
                kind: diagnostic.kind.clone(),
                message: diagnostic.message.clone(),
            },
        }
    }
}

fn later_use(diagnostic: &Diagnostic) -> Option<Point> {
    if let Some(route) = diagnostic.about.route
        && route.direction == Direction::Forwards
    {
        return Some(route.found);
    }
    let mut labels = diagnostic.labels.iter();
    labels.find(|it| Role::named(&it.role) == Role::Use)?.at
}
