//! What the errors of the default rules mean, as types.

use ownlog_datalog::data::{Symbols, TypedRow, Value};
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::Result;

use crate::facts::schema::{
    Errors, ExclusivityErrors, MoveErrors, MoveOnlyErrors, UnknownCallees, VariantErrors,
};
use crate::query::typed::{optional_relation_of, relation_of};

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    MoveOnly(MoveOnlyErrors, MoveOnlyKind),
    NoValue(MoveErrors),
    Loan(Errors, LoanKind),
    UnknownVariant(VariantErrors),
    OverlappingInout(ExclusivityErrors),
    /// Only the rules know.
    Other,
}

/// The relations of one rule set whose rows have a [`Meaning`].
pub struct TypedRelations {
    move_only: RelationId,
    no_value: RelationId,
    loans: RelationId,
    variants: Option<RelationId>,
    exclusivity: Option<RelationId>,
    callees: Option<RelationId>,
}

impl TypedRelations {
    pub fn of(program: &Program) -> Result<Self> {
        Ok(Self {
            move_only: relation_of::<MoveOnlyErrors>(program)?,
            no_value: relation_of::<MoveErrors>(program)?,
            loans: relation_of::<Errors>(program)?,
            variants: optional_relation_of::<VariantErrors>(program),
            exclusivity: optional_relation_of::<ExclusivityErrors>(program),
            callees: optional_relation_of::<UnknownCallees>(program),
        })
    }

    pub fn all(&self) -> impl Iterator<Item = RelationId> {
        let optional = [self.variants, self.exclusivity, self.callees];
        let required = [self.move_only, self.no_value, self.loans];
        required.into_iter().chain(optional.into_iter().flatten())
    }

    /// `kind` is that of the row's diagnostic.
    pub fn meaning(
        &self,
        symbols: &Symbols,
        relation: RelationId,
        row: &[Value],
        kind: &str,
    ) -> Meaning {
        if relation == self.move_only {
            let row = MoveOnlyErrors::from_values(row);
            let kind = MoveOnlyKind::named(symbols.name(row.kind));
            kind.map_or(Meaning::Other, |kind| Meaning::MoveOnly(row, kind))
        } else if relation == self.no_value {
            Meaning::NoValue(MoveErrors::from_values(row))
        } else if relation == self.loans {
            Meaning::Loan(Errors::from_values(row), LoanKind::named(kind))
        } else if Some(relation) == self.variants {
            Meaning::UnknownVariant(VariantErrors::from_values(row))
        } else if Some(relation) == self.exclusivity {
            Meaning::OverlappingInout(ExclusivityErrors::from_values(row))
        } else {
            Meaning::Other
        }
    }
}

/// How the terms of a loan are broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoanKind {
    /// What it borrows is defined.
    Assigned,
    /// What it borrows is accessed, and either the loan or the access is exclusive.
    ExclusiveConflict,
    /// The scope of what it borrows ends.
    EndedWhileBorrowed,
    /// An `inout` parameter holds it at a return.
    Escapes,
    /// Values die at one moment, and no order suits all their loans.
    NoDestroyOrder,
}

impl LoanKind {
    fn named(name: &str) -> Self {
        match name {
            "exclusive_conflict" => Self::ExclusiveConflict,
            "ended_while_borrowed" => Self::EndedWhileBorrowed,
            "escapes" => Self::Escapes,
            "no_destroy_order" => Self::NoDestroyOrder,
            _ => Self::Assigned,
        }
    }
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
