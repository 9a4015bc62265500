//! Checks that each block ends in one terminator, and finds the blocks that it names.

use ownlog_text::Span;
use ownlog_text::syntax::Fault;
use rustc_hash::FxHashMap;

use crate::front::swift::opcodes::Op;
use crate::front::swift::syntax::{Block, BlockId, Function, Successor};

/// A word in a terminator. Only when all labels are known is it clear whether it is one.
pub struct Target<'s> {
    pub from: BlockId,
    pub word: &'s str,
    pub operands_before: usize,
}

/// Gives each block its successors.
pub fn connect(function: &mut Function<'_>, targets: &[Target<'_>]) -> Result<(), Fault> {
    let mut labels = FxHashMap::default();
    for (id, block) in function.blocks.iter_enumerated() {
        if labels.insert(block.label, id).is_some() {
            return Err(block_fault(block.span, block.label, "is defined twice"));
        }
        require_terminator(function, block)?;
    }
    for target in targets {
        let from = &mut function.blocks[target.from];
        if let Some(&block) = labels.get(target.word) {
            from.successors.push(Successor {
                block,
                operands_before: target.operands_before,
            });
        } else if has_form_of_label(target.word) {
            let span = function.instructions[from.terminator()].span;
            return Err(block_fault(span, target.word, "is not defined"));
        }
    }
    for block in &function.blocks {
        let last = &function.instructions[block.terminator()];
        let may_leave = matches!(last.op, Op::Return | Op::Unreachable | Op::Unknown);
        if block.successors.is_empty() && !may_leave {
            let message = format!("this `{}` names no block of the function", last.opcode);
            return Err(Fault::new(last.span, message));
        }
    }
    Ok(())
}

fn require_terminator(function: &Function<'_>, block: &Block<'_>) -> Result<(), Fault> {
    let fault = |span, what| Err(block_fault(span, block.label, what));
    let Some((last, others)) = function.instructions_of(block).split_last() else {
        return fault(block.span, "is empty");
    };
    if let Some(early) = others.iter().find(|it| it.op.is_terminator()) {
        return fault(early.span, "goes on after its terminator");
    }
    // An unknown instruction may be a terminator, and is reported by its name later.
    if !last.op.is_terminator() && last.op != Op::Unknown {
        return fault(last.span, "does not end with a terminator");
    }
    Ok(())
}

fn has_form_of_label(word: &str) -> bool {
    word.strip_prefix("bb")
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

fn block_fault(span: Span, label: &str, what: &str) -> Fault {
    Fault::new(span, format!("the block `{label}` {what}"))
}
