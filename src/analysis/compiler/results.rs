//! What a compiler must insert into a body, and what it must reject.

use super::{Block, Place, Statement};

/// The results for one body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ownership {
    /// The consumes that must pass a copy.
    pub copies: Vec<RequiredCopy>,
    /// Where values that nothing takes must be destroyed.
    pub destroys: Vec<Destroy>,
    /// If there is any, the program is wrong.
    pub errors: Vec<Fault>,
}

/// A consume that cannot give its value away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequiredCopy {
    /// The statement.
    pub at: Statement,
    /// The place as the consume names it.
    pub place: Place,
    /// Which of the statement's operands it is.
    pub operand: usize,
}

/// The end of a value's lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destroy {
    /// When.
    pub moment: Moment,
    /// The largest place all of whose leaves die then.
    pub place: Place,
}

/// Where a destroy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// Before the first block is entered for the first time.
    OnEntry,
    /// After the statement's operands, and before its definitions.
    AfterUse(Statement),
    /// After the statement's definitions.
    AfterDef(Statement),
    /// On the way from one block to another.
    OnEdge {
        /// The block that is left.
        from: Block,
        /// The block that is entered.
        to: Block,
    },
}

/// An error in the analysed body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A consume needs a copy, and may not have one.
    MoveOnly {
        /// The consume.
        at: Statement,
        /// The place as it names it.
        place: Place,
        /// Why it needs the copy. There is a fault for each kind that applies.
        kind: MoveOnlyKind,
    },
    /// On some path, a leaf holds no value when it is accessed.
    NoValue {
        /// The access.
        at: Statement,
        /// The leaf.
        leaf: Place,
    },
    /// A place is defined while a reference to it is still needed.
    AssignedWhileBorrowed {
        /// The definition.
        at: Statement,
        /// The statement that borrowed the place.
        borrow: Statement,
        /// The reference that it set.
        reference: Place,
    },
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
    pub(super) fn named(name: &str) -> Option<Self> {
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
