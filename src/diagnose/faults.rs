//! The mistakes in a body, for a compiler: typed where the default rules give them a meaning, and
//! with what their diagnostics point to.
//!
//! A mistake can make many rows. Those that share a diagnostic are one fault, and so are those that
//! object to one access.

use itertools::Itertools;
use ownlog_datalog::data::Value;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::Applier;
use super::diagnostic::Diagnostic;
use super::meaning::TypedRelations;
pub use super::meaning::{LoanKind, Meaning, MoveOnlyKind};
use super::search::{Direction, Searches};
use super::word::plain;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    At(Point),
    Parameter,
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
            if results.count(relation)? > 0 {
                violated.push(relation);
            }
        }
        if violated.is_empty() {
            return Ok(Faults::default());
        }
        results.name_symbols(name);
        let _work = results.start_work();
        let mut applier = Applier::default();
        let mut rows = worded_rows(results, &mut applier, &violated)?;
        self.add_unworded_rows(results, &applier, &violated, &mut rows)?;

        let mut borrowed = FxHashMap::default();
        for LoanOf { loan, place } in results.facts().rows() {
            borrowed.entry(loan).or_insert(place);
        }
        let rank = |row: &ErrorRow| violated.iter().position(|&it| it == row.relation);
        rows.sort_by(|one, other| (rank(one), &one.values).cmp(&(rank(other), &other.values)));
        let mut violations = Vec::new();
        let mut faults = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            violations.push(self.violation(results, &borrowed, &row));
            if row.is_a_fault {
                faults.push(Fault {
                    index,
                    row: violations[index].clone(),
                    definition: definition(&row.diagnostic),
                    later_use: later_use(&row.diagnostic),
                    diagnostic: row.diagnostic,
                });
            }
        }
        let mut list = one_for_each_access(faults, &Nesting::of(results.facts()));
        list.sort_by_key(|fault| fault.row.point);
        Ok(Faults {
            list,
            rows: violations,
            searches: applier.into_searches(),
        })
    }

    /// The default rules leave a row unworded only where the diagnostic of another shows it.
    fn add_unworded_rows(
        &self,
        results: &mut Results<'_>,
        applier: &Applier,
        violated: &[RelationId],
        rows: &mut Vec<ErrorRow>,
    ) -> Result<()> {
        let is_typed = |relation| self.typed.all().contains(&relation);
        let has_a_diagnostic = rows.iter().any(|row| is_typed(row.relation));
        for &relation in violated {
            let is_marked = results.rules().marked(Severity::Error).contains(&relation);
            let is_shown = has_a_diagnostic && is_typed(relation) && is_marked;
            for row in results.table(relation)?.rows() {
                if !applier.has_worded(relation, row) {
                    let mut diagnostic = plain(results, relation, row, Severity::Error);
                    diagnostic.message = in_the_callers_words(results, relation, row);
                    rows.push(ErrorRow {
                        relation,
                        values: row.to_vec(),
                        is_a_fault: !is_shown,
                        diagnostic,
                    });
                }
            }
        }
        Ok(())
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

struct ErrorRow {
    relation: RelationId,
    values: Vec<Value>,
    /// Whether it is the first row of its diagnostic.
    is_a_fault: bool,
    diagnostic: Diagnostic,
}

fn worded_rows(
    results: &mut Results<'_>,
    applier: &mut Applier,
    violated: &[RelationId],
) -> Result<Vec<ErrorRow>> {
    let mut rows = Vec::new();
    for template in &results.program().templates {
        if template.severity != Severity::Error || !violated.contains(&template.subject) {
            continue;
        }
        let mut keys = FxHashSet::default();
        applier.apply(results, template, |worded| {
            rows.push(ErrorRow {
                relation: template.subject,
                values: worded.row.to_vec(),
                is_a_fault: worded.key.is_none_or(|key| keys.insert(key)),
                diagnostic: worded.diagnostic,
            });
            Ok(())
        })?;
    }
    Ok(rows)
}

fn in_the_callers_words(results: &Results<'_>, relation: RelationId, row: &[Value]) -> String {
    let signature = &results.program()[relation].signature;
    let cells = signature.columns.iter().zip(row);
    let cells = cells.map(|(column, &value)| results.display(column.kind, value));
    format!("{}({})", signature.name, cells.format(", "))
}

/// The main label is the mistake itself, also where that is a definition.
fn definition(diagnostic: &Diagnostic) -> Option<Definition> {
    let mut others = diagnostic.labels.iter().skip(1);
    let label = others.find(|label| Role::named(&label.role) == Role::Definition)?;
    Some(label.at.map_or(Definition::Parameter, Definition::At))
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

/// Of the faults that object to one statement's access to overlapping places, keeps the one that
/// says most: no copy would cure a broken loan.
fn one_for_each_access(mut faults: Vec<Fault>, nesting: &Nesting) -> Vec<Fault> {
    faults.sort_by_key(|fault| match fault.row.meaning {
        Meaning::OverlappingInout(_) => 0,
        Meaning::Loan(..) => 1,
        _ => 2,
    });
    // The accesses that have a fault, and those with all the places around them.
    let mut blamed = FxHashSet::default();
    let mut enclosing = FxHashSet::default();
    faults.retain(|fault| {
        let (Some(point), Some(place)) = (fault.row.point, fault.row.place) else {
            return true;
        };
        if !objects_to_an_access(fault.row.meaning) {
            return true;
        }
        let mut outwards = nesting.outwards(place).map(|outer| (point, outer));
        if enclosing.contains(&(point, place)) || outwards.clone().any(|it| blamed.contains(&it)) {
            return false;
        }
        blamed.insert((point, place));
        enclosing.extend(&mut outwards);
        true
    });
    faults
}

fn objects_to_an_access(meaning: Meaning) -> bool {
    matches!(
        meaning,
        Meaning::MoveOnly(..) | Meaning::Loan(..) | Meaning::OverlappingInout(_)
    )
}
