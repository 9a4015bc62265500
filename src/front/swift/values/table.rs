//! What is known of each value, operand and instruction of one function.

use index_vec::{IndexVec, index_vec};

use crate::front::swift::operands::Role;
use crate::front::swift::signature::Signature;
use crate::front::swift::syntax::{
    BlockId, Function, Instruction, InstructionId, Ownership, ValueId,
};

/// Where a value comes from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'s> {
    pub ownership: Ownership,
    /// Empty if unknown.
    pub ty: &'s str,
    /// It is, or is a noncopyable part of, something that the compiler marked as noncopyable.
    pub is_noncopyable: bool,
    /// It is copyable, but under `borrowing` or `consuming`, and so are all its parts.
    pub is_wrapped: bool,
    /// It is a copy that SIL makes, or is built from one.
    pub is_copy: bool,
    /// It is an address, or stands for what is at one.
    pub is_in_memory: bool,
}

impl Origin<'_> {
    pub fn is_owned(self) -> bool {
        self.ownership == Ownership::Owned
    }

    /// Whether it is owned or borrowed, as no trivial value and no address is.
    pub fn has_ownership(self) -> bool {
        self.ownership != Ownership::None
    }

    pub fn is_address(self) -> bool {
        self.is_in_memory && !self.has_ownership()
    }
}

/// What becomes of a value, directly or through the values that stand for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fate {
    /// Something treats it in a way that would be invalid for a trivial value.
    pub is_substantial: bool,
    /// Something treats it in a way that is valid only for a trivial value.
    pub is_trivial: bool,
    pub is_used: bool,
    pub is_consumed: bool,
    /// A copy of it, or of a part, is consumed.
    pub is_wanted: bool,
    /// It is the operand of the `consume` operator.
    pub is_ended: bool,
    /// It comes under the checker for noncopyable types.
    pub is_marked: bool,
    /// It goes straight into a variable or into another value.
    pub is_bound: bool,
    /// It is memory, and something writes to it.
    pub is_written: bool,
}

pub struct Values<'s> {
    pub signature: Signature<'s>,
    /// The blocks that the entry reaches, each after those that dominate it.
    pub order: Vec<BlockId>,
    /// One for each of [`Function::operands`].
    pub roles: Vec<Role>,
    pub origins: IndexVec<ValueId, Origin<'s>>,
    pub fates: IndexVec<ValueId, Fate>,
    /// For each instruction that copies, forwards or stores: whether it gives a value of its own.
    pub owns: IndexVec<InstructionId, bool>,
}

impl<'s> Values<'s> {
    /// Only what the text says of each value.
    pub(super) fn as_written(function: &Function<'s>, signature: Signature<'s>) -> Self {
        let mut origins = IndexVec::with_capacity(function.values.len());
        for (id, value) in function.values.iter_enumerated() {
            origins.push(Origin {
                ownership: value.ownership,
                ty: function.type_of(id),
                ..Origin::default()
            });
        }
        Self {
            signature,
            order: function.reverse_postorder(),
            roles: Vec::with_capacity(function.operands.len()),
            origins,
            fates: index_vec![Fate::default(); function.values.len()],
            owns: index_vec![false; function.instructions.len()],
        }
    }

    /// The role of each operand of `instruction`.
    pub fn roles(&self, instruction: &Instruction<'_>) -> &[Role] {
        &self.roles[instruction.operand_range()]
    }

    /// Whether the function must end the lifetime of `value`.
    pub fn has_own_lifetime(&self, value: ValueId) -> bool {
        self.origins[value].is_owned() && self.fates[value].is_substantial
    }

    /// Gives `value` a type, unless it has one.
    pub(super) fn suggest_type(&mut self, value: ValueId, ty: &'s str) {
        if self.origins[value].ty.is_empty() {
            self.origins[value].ty = ty;
        }
    }
}
