//! What a compiler must insert into a body, and what it must reject.

use super::body::{Block, Place, Statement};
use crate::diagnose::faults::{MoveOnlyKind, Wording};

/// The results for one body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ownership {
    /// The consumes that must pass a copy.
    pub copies: Vec<RequiredCopy>,
    /// Where values that nothing takes must be destroyed.
    pub destroys: Vec<Destroy>,
    /// One for each row that the rules mark as an error. If there is any, the program is wrong.
    pub errors: Vec<Fault>,
    wordings: Vec<Wording>,
}

/// What [`Ownership::wording`] takes. The words stay there, so that a [`Fault`] can be `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordingId(usize);

impl Ownership {
    /// The relation and the message of a [`Fault::Other`] among these [`errors`](Self::errors).
    ///
    /// # Panics
    ///
    /// It may, if `id` is from the results of another body.
    pub fn wording(&self, id: WordingId) -> &Wording {
        &self.wordings[id.0]
    }

    pub(super) fn add_wording(&mut self, wording: Wording) -> WordingId {
        self.wordings.push(wording);
        WordingId(self.wordings.len() - 1)
    }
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
#[non_exhaustive]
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
    /// Any other row that is an error, such as one of a relation that your own rules add.
    Other {
        /// The statement of the row's first point, if it has one.
        at: Option<Statement>,
        /// The row's first place, if it has one.
        place: Option<Place>,
        /// Its relation and its message: see [`Ownership::wording`].
        wording: WordingId,
    },
}
