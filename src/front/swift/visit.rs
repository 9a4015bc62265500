//! One instruction, with all that a pass over its function asks about it.

use smallvec::SmallVec;

use super::opcodes::Op;
use super::syntax::{Attribute, Block, Function, Instruction, InstructionId, ValueId};

pub struct Visit<'f, 's> {
    pub id: InstructionId,
    pub block: &'f Block<'s>,
    pub instruction: &'f Instruction<'s>,
    pub op: Op,
    pub operands: &'f [ValueId],
    /// What it gives a value: its results, the memory that it copies into, or the arguments of the
    /// blocks that it switches to.
    pub outputs: SmallVec<[ValueId; 4]>,
}

impl<'f, 's> Visit<'f, 's> {
    pub fn new(function: &'f Function<'s>, block: &'f Block<'s>, id: InstructionId) -> Self {
        let instruction = &function.instructions[id];
        let operands = function.operands(instruction);
        let mut outputs = SmallVec::new();
        match instruction.op {
            Op::Switch => {
                for successor in &block.successors {
                    outputs.extend_from_slice(&function.blocks[successor.block].arguments);
                }
            }
            Op::CopyAddress | Op::StoreBorrow => {
                outputs.extend_from_slice(&operands[1..]);
                outputs.extend_from_slice(function.results(instruction));
            }
            _ => outputs.extend_from_slice(function.results(instruction)),
        }
        Self {
            id,
            block,
            instruction,
            op: instruction.op,
            operands,
            outputs,
        }
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        self.instruction.has(attribute)
    }

    /// The first operand. This and the next two are for an op whose [`Op::arity`] promises one.
    pub fn source(&self) -> ValueId {
        self.operands[0]
    }

    /// The address that a store or a copy writes to.
    pub fn destination(&self) -> ValueId {
        self.operands[1]
    }

    /// The first output.
    pub fn result(&self) -> ValueId {
        self.outputs[0]
    }
}
