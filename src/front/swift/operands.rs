//! Operand ownership: the one table of what each class of instructions does to its operands.

use ownlog_text::syntax::Fault;

use super::opcodes::Op;
use super::signature::{Convention, Signature};
use super::syntax::{Attribute, Block, Function, Instruction, Ownership};

/// What an instruction does to one operand: to the value, or to what is at the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ignored,
    /// It reads something that may be trivial.
    Peek,
    /// It reads something that is not trivial.
    Use,
    /// The result stands for it, or for a part or a copy of it.
    Derive,
    /// It is consumed into the result if it is owned, and borrowed by the result if not.
    Forward,
    Consume,
    /// The end of its lifetime, which the analysis places afresh.
    Destroy,
    /// The memory has no value before, and has one after.
    Init,
    /// The same, but only on the edge to this successor.
    InitOnEdge(u8),
    /// The memory gets a new value in place of the old.
    Assign,
    /// The memory has a value before and after, which may differ.
    Modify,
}

impl Role {
    fn passing(convention: Convention) -> Self {
        match convention {
            Convention::Plain => Self::Peek,
            Convention::Owned | Convention::In => Self::Consume,
            Convention::Guaranteed | Convention::InGuaranteed => Self::Use,
            Convention::Inout => Self::Modify,
            Convention::Out | Convention::ErrorOut => Self::Init,
        }
    }
}

/// Whether a builtin takes its operand at `index` at +1.
fn builtin_consumes(name: &str, index: usize) -> bool {
    match name {
        "createAsyncTask" | "createAsyncTaskInGroup" | "createAsyncDiscardingTaskInGroup" => true,
        "resumeThrowingContinuationThrowing"
        | "resumeNonThrowingContinuationReturning"
        | "resumeThrowingContinuationReturning" => index == 1,
        "unexpectedError" | "errorInMain" | "unsafeGuaranteed" | "COWBufferForReading" => {
            index == 0
        }
        _ => false,
    }
}

/// The edges of a terminator that can fail, such as `try_apply`.
const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;

/// An instruction, and what else the roles of its operands depend on.
pub struct Operands<'a, 's> {
    pub function: &'a Function<'s>,
    pub block: &'a Block<'s>,
    pub instruction: &'a Instruction<'s>,
    /// The signature of the function.
    pub own: &'a Signature<'s>,
    /// That of what the instruction calls. It is empty for any other instruction.
    pub callee: &'a Signature<'s>,
}

impl Operands<'_, '_> {
    /// Appends the role of each operand. Later passes rely on the counts that this checks.
    pub fn append_roles(&self, roles: &mut Vec<Role>) -> Result<(), Fault> {
        if let Some(what) = self.miscount() {
            let message = format!("this `{}` {what}", self.instruction.opcode);
            return Err(Fault::new(self.instruction.span, message));
        }
        for index in 0..self.count() {
            roles.push(self.role(index));
        }
        Ok(())
    }

    fn count(&self) -> usize {
        self.instruction.operands.len()
    }

    fn has(&self, attribute: Attribute) -> bool {
        self.instruction.has(attribute)
    }

    /// What is wrong with the number of operands or results.
    fn miscount(&self) -> Option<String> {
        let op = self.instruction.op;
        let least = op.arity();
        if self.count() < least.operands || self.instruction.results.len() < least.results {
            return Some("lacks an operand or a result".to_owned());
        }
        if op.is_call() {
            // The first operand is the callee.
            let passed = self.count() - 1;
            let expected = self.callee.arguments.len();
            if passed > expected || (passed < expected && op != Op::PartialApply) {
                return Some(format!(
                    "passes {passed} of the {expected} arguments in its type"
                ));
            }
        }
        if op == Op::Yield && self.count() != self.own.yields.len() {
            return Some("does not match the type of its function".to_owned());
        }
        None
    }

    fn role(&self, index: usize) -> Role {
        use Op::*;
        let Instruction {
            op,
            opcode,
            subject,
            ..
        } = *self.instruction;
        let is_first = index == 0;
        match op {
            Unknown | Raw | Inert | Debug | EndScope | Stack | Global | Unreachable => {
                Role::Ignored
            }
            Make | LoadWeak => Role::Use,
            Consume => Role::Consume,
            Destroy => Role::Destroy,
            Modify => Role::Modify,
            Forward | Destructure => Role::Forward,
            Wrap | Unwrap if self.has(Attribute::Guaranteed) => Role::Derive,
            Wrap => Role::Forward,
            Unwrap => Role::Consume,
            Load if self.has(Attribute::Take) => Role::Consume,
            Load if is_first && self.has(Attribute::Copy) => Role::Derive,
            Replace | DropDeinit if is_first => Role::Consume,
            Move | Mark | Depend | Switch if is_first => Role::Forward,
            Copy | Borrow | LoadBorrow | View | Extract if is_first => Role::Derive,
            Interior | SameAddress | FieldAddress | PayloadAddress if is_first => Role::Derive,
            InitAddress if is_first => Role::Init,
            BuildAddress if is_first => self.overwritten(),
            BuildAddress => Role::Consume,
            Store | StoreWeak | StoreBorrow | CopyAddress | ExplicitCopyAddress | MoveAddress
            | CastAddressBranch
                if is_first =>
            {
                self.stored()
            }
            Store | StoreWeak | CopyAddress | ExplicitCopyAddress => self.overwritten(),
            StoreBorrow | MoveAddress => Role::Init,
            CastAddressBranch => Role::InitOnEdge(SUCCESS),
            Builtin if builtin_consumes(subject, index) => Role::Consume,
            Builtin if is_first && subject == "zeroInitializer" => Role::Init,
            PartialApply => self.captured(index),
            Apply | TryApply | BeginApply => self.passed(index),
            Yield => Role::passing(self.own.yields[index].convention),
            Return if opcode == "throw" || self.own.returns_owned => Role::Consume,
            Branch => self.passed_to_block(index),
            _ => Role::Peek,
        }
    }

    /// A cast from memory to memory always takes its source, and fills fresh memory.
    fn is_cast(&self) -> bool {
        self.instruction.op == Op::CopyAddress && self.instruction.opcode != "copy_addr"
    }

    /// The role of what an instruction puts into memory.
    fn stored(&self) -> Role {
        let takes = self.has(Attribute::Take) || self.is_cast();
        match self.instruction.op {
            Op::Store if self.has(Attribute::Trivial) => Role::Ignored,
            Op::Store | Op::MoveAddress => Role::Consume,
            Op::CopyAddress | Op::CastAddressBranch if takes => Role::Consume,
            Op::CopyAddress | Op::StoreBorrow => Role::Derive,
            _ => Role::Use,
        }
    }

    /// The role of that memory.
    fn overwritten(&self) -> Role {
        if self.has(Attribute::Init) || self.has(Attribute::Trivial) || self.is_cast() {
            Role::Init
        } else {
            Role::Assign
        }
    }

    /// A closure on the stack borrows its callee and its captures, and any other owns them.
    fn captured(&self, index: usize) -> Role {
        let held = if self.has(Attribute::OnStack) {
            Role::Use
        } else {
            Role::Consume
        };
        if index == 0 {
            return held;
        }
        // The captures are the last of the callee's arguments.
        let arguments = &self.callee.arguments;
        let from_end = self.count() - index;
        match arguments[arguments.len() - from_end].convention {
            Convention::Inout => Role::Modify,
            Convention::Plain => Role::Peek,
            _ => held,
        }
    }

    fn passed(&self, index: usize) -> Role {
        if index == 0 {
            return if self.callee.consumes_callee {
                Role::Consume
            } else {
                Role::Use
            };
        }
        let may_throw = self.instruction.op == Op::TryApply;
        match self.callee.arguments[index - 1].convention {
            Convention::Out if may_throw => Role::InitOnEdge(SUCCESS),
            Convention::ErrorOut if may_throw => Role::InitOnEdge(FAILURE),
            Convention::ErrorOut => Role::Ignored,
            convention => Role::passing(convention),
        }
    }

    /// An operand of a branch has the role that the block's argument asks for.
    fn passed_to_block(&self, index: usize) -> Role {
        let mut successors = self.block.successors.iter();
        let Some(successor) = successors.rfind(|it| it.operands_before <= index) else {
            return Role::Peek;
        };
        let arguments = &self.function.blocks[successor.block].arguments;
        let Some(&argument) = arguments.get(index - successor.operands_before) else {
            return Role::Peek;
        };
        match self.function.values[argument].ownership {
            Ownership::Owned => Role::Consume,
            Ownership::Guaranteed => Role::Use,
            Ownership::None => Role::Peek,
        }
    }
}
