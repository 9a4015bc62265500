//! The rows that a rule set marks as errors: typed where the default rules give them a meaning, and
//! in the rules' own words for the rest.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use ownlog_datalog::data::{Kind, TypedRow, Value};
use ownlog_datalog::language::wording::{Piece, Template};
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::results::Results;
use super::typed::relation_of;
use crate::facts::schema::{Errors, MoveErrors, MoveOnlyErrors, Place, Point, Type};
use crate::rules::RuleSet;

type Row = SmallVec<[Value; 4]>;

/// One row that is an error.
#[derive(Debug)]
pub struct Fault {
    pub relation: RelationId,
    row: Row,
    /// The first point of the row.
    pub point: Option<Point>,
    /// The first place of the row.
    pub place: Option<Place>,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    MoveOnly(MoveOnlyErrors, MoveOnlyKind),
    NoValue(MoveErrors),
    LoanInvalidated(Errors),
    /// Only the rules know.
    Other,
}

/// The relations of one rule set whose rows are errors.
pub struct ErrorRelations {
    move_only: RelationId,
    no_value: RelationId,
    loans: RelationId,
    /// Those three, and then each other that is marked.
    all: Vec<RelationId>,
}

impl ErrorRelations {
    /// Fails unless `rules` have the errors of ownership as the default rules declare them.
    pub fn of(rules: &RuleSet) -> Result<Self> {
        let move_only = relation_of::<MoveOnlyErrors>(rules.datalog())?;
        let no_value = relation_of::<MoveErrors>(rules.datalog())?;
        let loans = relation_of::<Errors>(rules.datalog())?;
        let typed = [move_only, no_value, loans].into_iter();
        Ok(Self {
            move_only,
            no_value,
            loans,
            all: typed
                .chain(rules.marked(Severity::Error))
                .unique()
                .collect(),
        })
    }

    /// A fault for every row of every one of them.
    pub fn faults(&self, results: &mut Results<'_>) -> Result<Vec<Fault>> {
        let mut faults = Vec::new();
        for &relation in &self.all {
            let columns = &results.program()[relation].signature.columns;
            let column_of = |wanted| columns.iter().position(|it| Type::of(it) == Some(wanted));
            for row in results.table(relation)?.rows() {
                faults.push(Fault {
                    relation,
                    row: row.into(),
                    point: column_of(Type::Point).map(|column| Point(row[column])),
                    place: column_of(Type::Place).map(|column| Place(row[column])),
                    meaning: self.meaning(results, relation, row),
                });
            }
        }
        Ok(faults)
    }

    fn meaning(&self, results: &Results<'_>, relation: RelationId, row: &[Value]) -> Meaning {
        if relation == self.move_only {
            let row = MoveOnlyErrors::from_values(row);
            let kind = MoveOnlyKind::named(results.facts().symbols.name(row.kind));
            kind.map_or(Meaning::Other, |kind| Meaning::MoveOnly(row, kind))
        } else if relation == self.no_value {
            Meaning::NoValue(MoveErrors::from_values(row))
        } else if relation == self.loans {
            Meaning::LoanInvalidated(Errors::from_values(row))
        } else {
            Meaning::Other
        }
    }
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

/// For each row of a relation, the first heading that fits it, with the values of its slots.
type Headings<'r> = FxHashMap<Row, (&'r Template, Row)>;

/// Words the faults of one body. It derives the headings of a relation when it first needs them.
#[derive(Default)]
pub struct Wordings<'r> {
    headings: FxHashMap<RelationId, Headings<'r>>,
}

impl<'r> Wordings<'r> {
    /// `name` has the caller's word for each symbol that has no text.
    pub fn of(
        &mut self,
        results: &mut Results<'r>,
        fault: &Fault,
        name: impl Fn(Value) -> Option<String>,
    ) -> Result<Wording> {
        let headings = match self.headings.entry(fault.relation) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(headings(results, fault.relation)?),
        };
        let show = |kind: Kind, value: Value| {
            let own = if kind == Kind::Symbol {
                name(value)
            } else {
                None
            };
            own.unwrap_or_else(|| results.display(kind, value).into_owned())
        };
        let signature = &results.program()[fault.relation].signature;
        let relation = signature.name.clone();
        let Some((template, slots)) = headings.get(&fault.row) else {
            let cells = signature.columns.iter().zip(&fault.row);
            let cells = cells.map(|(column, &value)| show(column.kind, value));
            return Ok(Wording {
                message: format!("{relation}({})", cells.format(", ")),
                kind: relation.clone(),
                relation,
            });
        };
        let mut message = String::new();
        for piece in &template.message {
            match piece {
                Piece::Literal(text) => message += text,
                Piece::Slot(slot) => message += &show(template.slots[*slot].kind, slots[*slot]),
            }
        }
        Ok(Wording {
            relation,
            kind: template.kind.clone(),
            message,
        })
    }
}

fn headings<'r>(results: &mut Results<'r>, relation: RelationId) -> Result<Headings<'r>> {
    let program = results.program();
    let mut headings = Headings::default();
    for template in &program.templates {
        if template.subject != relation || template.severity != Severity::Error {
            continue;
        }
        for slots in results.table(template.rows)?.rows() {
            let row = &slots[..program[relation].arity()];
            headings
                .entry(row.into())
                .or_insert((template, slots.into()));
        }
    }
    Ok(headings)
}

/// Why a move-only place would need a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveOnlyKind {
    /// The next access, around a loop, is in the same statement.
    ConsumedInLoop,
    /// Another consume follows, or stands in the same statement.
    ConsumedTwice,
    /// A use or a borrow follows.
    UsedAfterConsume,
    /// The place is `inout`, and the body returns before it has a new value.
    InoutNotReinitialized,
    /// The same statement also uses or borrows it.
    ConsumedAndUsed,
    /// A reference to it is still needed.
    ConsumedWhileBorrowed,
    /// It is, or lies in, a borrowed parameter.
    BorrowedConsumed,
    /// It lies within a place that has a deinit.
    PartialConsumeOfDeinit,
    /// The program copies it.
    Copied,
}

impl MoveOnlyKind {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "consumed_in_loop" => Self::ConsumedInLoop,
            "consumed_twice" => Self::ConsumedTwice,
            "used_after_consume" => Self::UsedAfterConsume,
            "inout_not_reinitialized" => Self::InoutNotReinitialized,
            "consumed_and_used" => Self::ConsumedAndUsed,
            "consumed_while_borrowed" => Self::ConsumedWhileBorrowed,
            "borrowed_consumed" => Self::BorrowedConsumed,
            "partial_consume_of_deinit" => Self::PartialConsumeOfDeinit,
            "copied" => Self::Copied,
            _ => return None,
        })
    }
}
