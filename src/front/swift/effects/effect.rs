//! What happens to the places of a function.

use crate::front::swift::places::{PlaceId, Places};
use crate::front::swift::syntax::{BlockId, InstructionId, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Def,
    Use,
    /// A use that may change the value.
    Modify,
    /// The need for the old value of a field of a checked variable, when it is assigned.
    Replace,
    Consume,
    /// The `consume` operator on a copyable value.
    End,
    /// `discard self`.
    Discard,
}

/// When something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// On entry to a block.
    Enter(BlockId),
    At(InstructionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub moment: Moment,
    pub action: Action,
    pub place: PlaceId,
    /// The operand or the result through which it happens.
    pub value: ValueId,
}

/// A copy that stands for its original.
#[derive(Clone, Copy)]
pub struct LentCopy {
    pub copy: InstructionId,
    pub original: PlaceId,
}

pub struct Effects<'s> {
    pub places: Places<'s>,
    pub list: Vec<Effect>,
    /// Those that could have been given a value of their own instead.
    pub lent: Vec<LentCopy>,
}
