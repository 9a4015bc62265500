//! Finds where each value comes from, going forwards.

use super::table::{Origin, Values};
use crate::front::swift::declarations::Declarations;
use crate::front::swift::names::Member;
use crate::front::swift::opcodes::Op;
use crate::front::swift::syntax::{Attribute, Function, Instruction, Ownership, ValueId};
use crate::front::swift::types;
use crate::front::swift::visit::Visit;

/// The newer syntax gives few types, so a value gets that of whatever it flows into.
pub fn infer_types<'s>(values: &mut Values<'s>, function: &Function<'s>) {
    for block in values.order.clone().into_iter().rev() {
        let instructions = function.instructions_of(&function.blocks[block]);
        for instruction in instructions.iter().rev() {
            if let Some(receiver) = receiver_of_same_type(function, instruction) {
                let source = function.operands(instruction)[0];
                values.suggest_type(source, values.origins[receiver].ty);
            }
        }
    }
}

/// The result or the memory that gets the first operand, if the type stays the same.
fn receiver_of_same_type(
    function: &Function<'_>,
    instruction: &Instruction<'_>,
) -> Option<ValueId> {
    let result = || function.results(instruction)[0];
    match instruction.op {
        Op::Copy | Op::Move | Op::Mark | Op::Borrow | Op::Load | Op::LoadBorrow => Some(result()),
        Op::SameAddress if instruction.opcode == "begin_access" => Some(result()),
        Op::Store | Op::StoreBorrow | Op::CopyAddress => {
            let destination = function.operands(instruction)[1];
            // A mark comes before the store, so it has no type yet.
            match function.definition(destination) {
                Some(mark) if mark.op == Op::Mark => Some(function.operands(mark)[0]),
                _ => Some(destination),
            }
        }
        _ => None,
    }
}

pub fn trace<'s>(
    values: &mut Values<'s>,
    function: &Function<'s>,
    declarations: &Declarations<'s>,
) {
    for &block in &values.order {
        let block = &function.blocks[block];
        for id in block.ids() {
            if matches!(function.instructions[id].op, Op::Inert | Op::CopyAddress) {
                continue;
            }
            let visit = Visit::new(function, block, id);
            let step = Step::new(values, declarations, &visit);
            for &output in &visit.outputs {
                values.origins[output] = step.origin(output, values.origins[output]);
            }
        }
    }
}

/// One instruction, and the origins of its operands. In the methods, `own` is what was known of an
/// output before.
struct Step<'a, 's> {
    visit: &'a Visit<'a, 's>,
    declarations: &'a Declarations<'s>,
    generics: &'s str,
    /// The origin of the first operand.
    from: Origin<'s>,
    /// The strongest ownership among the operands that the result is made of.
    joint: Ownership,
    /// Whether one of those is a copy.
    has_copy: bool,
}

impl<'a, 's> Step<'a, 's> {
    fn new(
        values: &Values<'s>,
        declarations: &'a Declarations<'s>,
        visit: &'a Visit<'a, 's>,
    ) -> Self {
        let mut step = Self {
            visit,
            declarations,
            generics: values.signature.generics,
            from: Origin::default(),
            joint: Ownership::None,
            has_copy: false,
        };
        let Some(&first) = visit.operands.first() else {
            return step;
        };
        step.from = values.origins[first];
        let parts = match visit.op {
            Op::Forward => visit.operands,
            _ => &visit.operands[..1],
        };
        for &part in parts {
            let origin = values.origins[part];
            step.has_copy |= origin.is_copy;
            if origin.has_ownership() && step.joint != Ownership::Owned {
                step.joint = origin.ownership;
            }
        }
        step
    }

    fn origin(&self, output: ValueId, own: Origin<'s>) -> Origin<'s> {
        use Op::*;
        let visit = self.visit;
        match visit.op {
            Stack => Origin {
                is_in_memory: true,
                is_wrapped: types::is_wrapped(own.ty),
                ..own
            },
            Global | Interior => Origin {
                is_in_memory: true,
                ..own
            },
            Load if !visit.has(Attribute::Copy) && !visit.has(Attribute::Take) => own,
            Copy | Load | Borrow | LoadBorrow | StoreBorrow | Move | DropDeinit | Mark | Wrap
            | SameAddress => self.of_same_value(own),
            Extract | Destructure if types::is_trivial(own.ty) => own,
            Extract | Destructure | FieldAddress | PayloadAddress => self.of_part(own),
            Forward | Depend if self.from.is_address() => self.of_same_value(own),
            Forward | Depend => self.of_forwarded(own, self.joint),
            Switch => self.of_forwarded(own, own.ownership),
            _ => match self.ownership_of_new_value(output) {
                Some(ownership) => Origin { ownership, ..own },
                None => own,
            },
        }
    }

    fn ownership_of_new_value(&self, output: ValueId) -> Option<Ownership> {
        let visit = self.visit;
        let Instruction { opcode, ty, .. } = *visit.instruction;
        Some(match visit.op {
            Op::PartialApply if visit.has(Attribute::OnStack) => Ownership::Guaranteed,
            Op::Unwrap if visit.has(Attribute::Guaranteed) => Ownership::Guaranteed,
            Op::View if opcode != "unchecked_ownership_conversion" => Ownership::Guaranteed,
            Op::PartialApply | Op::Unwrap | Op::View => Ownership::Owned,
            Op::Make | Op::Consume | Op::LoadWeak => Ownership::Owned,
            Op::Replace if visit.outputs.last() == Some(&output) => Ownership::Owned,
            Op::Builtin if !types::is_trivial(ty) => Ownership::Owned,
            _ => return None,
        })
    }

    /// The output is the first operand once more: copied, moved, borrowed or marked.
    fn of_same_value(&self, own: Origin<'s>) -> Origin<'s> {
        let visit = self.visit;
        let mut origin = self.from;
        if !own.ty.is_empty() {
            origin.ty = own.ty;
        }
        match visit.op {
            Op::Load if !visit.has(Attribute::Copy) => {
                origin.ownership = Ownership::Owned;
                origin.is_copy = false;
                origin.is_in_memory = false;
            }
            Op::Copy | Op::Load => {
                origin.ownership = Ownership::Owned;
                origin.is_copy = true;
            }
            Op::Borrow | Op::LoadBorrow => {
                origin.ownership = Ownership::Guaranteed;
                origin.is_copy = false;
            }
            Op::StoreBorrow => {
                origin.ownership = Ownership::None;
                origin.is_in_memory = true;
            }
            Op::Move if visit.has(Attribute::Diagnosed) || origin.is_noncopyable => {
                origin.is_copy = false;
                origin.is_in_memory = false;
            }
            Op::Mark => origin.is_noncopyable = true,
            Op::Wrap => origin.is_wrapped = true,
            // The others of this class change the type.
            Op::SameAddress if visit.instruction.opcode != "begin_access" => {
                origin.ty = own.ty;
                origin.is_wrapped = visit.instruction.opcode == "copyable_to_moveonlywrapper_addr";
            }
            _ => {}
        }
        origin
    }

    fn of_part(&self, own: Origin<'s>) -> Origin<'s> {
        let member = self.visit.instruction.subject;
        let ty = match own.ty {
            "" => self.declarations.field_type(member).unwrap_or_default(),
            written => written,
        };
        let is_noncopyable = if self.from.is_noncopyable {
            self.from.is_wrapped
                || self
                    .declarations
                    .is_noncopyable_field(member, ty, self.generics)
        } else {
            // The result of a call has no mark, so only the types can tell.
            self.visit.op == Op::Extract
                && self.is_known_noncopyable(Member::parse(member).owner)
                && self.is_known_noncopyable(ty)
        };
        Origin {
            ty,
            is_noncopyable,
            ..self.from
        }
    }

    /// The output is a cast of the operands, is built from them, or is a payload of one.
    fn of_forwarded(&self, own: Origin<'s>, ownership: Ownership) -> Origin<'s> {
        let borrows_noncopyable = self.from.is_noncopyable && self.joint == Ownership::Guaranteed;
        Origin {
            ownership,
            is_copy: self.has_copy && !self.from.is_noncopyable,
            is_noncopyable: borrows_noncopyable && self.is_known_noncopyable(own.ty),
            ..own
        }
    }

    fn is_known_noncopyable(&self, ty: &str) -> bool {
        self.declarations.is_noncopyable(ty, self.generics) == Some(true)
    }
}
