//! The copies of copyable values that the SIL makes without being asked to.

use ownlog_datalog::data::Database;

use crate::facts::schema::CopyInSil;
use crate::front::swift::opcodes::Op;
use crate::front::swift::operands::Role;
use crate::front::swift::syntax::{Function, Instruction};
use crate::front::swift::types;
use crate::front::swift::values::Values;

pub fn add_existing(function: &Function<'_>, values: &Values<'_>, facts: &mut Database) {
    for block in values.order.iter().map(|&block| &function.blocks[block]) {
        let instructions = function.instructions_of(block);
        for (index, instruction) in instructions.iter().enumerate() {
            if is_implicit_copy(function, values, instruction) {
                let instruction = facts.symbols.intern(&format!("{}[{index}]", block.label));
                facts.add(CopyInSil { instruction });
            }
        }
    }
}

fn is_implicit_copy(
    function: &Function<'_>,
    values: &Values<'_>,
    instruction: &Instruction<'_>,
) -> bool {
    let may_copy = matches!(instruction.op, Op::Copy | Op::Load | Op::CopyAddress);
    if !may_copy || values.roles(instruction)[0] != Role::Derive {
        return false;
    }
    let mut results = function.results(instruction).iter();
    let is_marked = results.any(|&result| values.fates[result].is_marked);
    let origin = values.origins[function.operands(instruction)[0]];
    !origin.is_noncopyable && !is_marked && !types::is_trivial(origin.ty)
}
