//! A parsed SIL function, as flat lists that borrow from the text.

use std::ops::Range;

use index_vec::{IndexVec, define_index_type};
use ownlog_text::Span;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use smallvec::SmallVec;

use super::opcodes::Op;

define_index_type! {
    /// An index into [`Function::values`].
    pub struct ValueId = u32;
}

define_index_type! {
    /// An index into [`Function::instructions`], which are in the order of the text.
    pub struct InstructionId = u32;
}

define_index_type! {
    /// An index into [`Function::blocks`].
    pub struct BlockId = u32;
}

/// The block in which a function starts. The grammar gives every function one.
pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

/// A position in a Swift file. The column counts bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loc<'s> {
    pub file: &'s str,
    pub line: u32,
    pub column: u32,
}

/// Who ends the lifetime of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ownership {
    /// Nobody: it is trivial, unowned or an address.
    #[default]
    None,
    Owned,
    Guaranteed,
}

/// The attributes of an instruction that bear on ownership.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Take,
    Copy,
    Init,
    Trivial,
    OnStack,
    Guaranteed,
    Immutable,
    /// An access that may write.
    Modify,
    /// It starts a variable of the program.
    Binding,
    /// It is the `consume` operator.
    Diagnosed,
    /// The borrow of a `switch`, which lasts to its end.
    Fixed,
    /// A mark under which the value may be consumed.
    Consumable,
}

impl Attribute {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "take" | "take_always" | "take_on_success" => Self::Take,
            "copy" => Self::Copy,
            "init" | "initialization" => Self::Init,
            "trivial" => Self::Trivial,
            "on_stack" => Self::OnStack,
            "guaranteed" => Self::Guaranteed,
            "immutable" => Self::Immutable,
            "modify" => Self::Modify,
            "lexical" | "var_decl" => Self::Binding,
            "allows_diagnostics" => Self::Diagnosed,
            "fixed" => Self::Fixed,
            "consumable_and_assignable" => Self::Consumable,
            _ => return None,
        })
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

#[derive(Clone, Debug, Default)]
pub struct Value<'s> {
    pub name: &'s str,
    /// Its type wherever the text gives it, or else empty.
    pub ty: &'s str,
    /// As written on a block argument.
    pub ownership: Ownership,
    /// Whether it is an argument that a closure captures.
    pub is_capture: bool,
    /// None for a block argument.
    pub definition: Option<InstructionId>,
    pub is_defined: bool,
    pub first_seen: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Instruction<'s> {
    pub opcode: &'s str,
    pub op: Op,
    /// Its part of [`Function::results`].
    pub results: Range<u32>,
    /// Its part of [`Function::operands`].
    pub operands: Range<u32>,
    attributes: u16,
    /// The first type that is not an operand's, or for a call the last, which is the callee's.
    pub ty: &'s str,
    /// The field, case, symbol, builtin or variable that it names, or the index of an element.
    pub subject: &'s str,
    pub loc: Option<Loc<'s>>,
    pub span: Span,
}

impl Instruction<'_> {
    pub fn has(&self, attribute: Attribute) -> bool {
        self.attributes & attribute.bit() != 0
    }

    pub fn add(&mut self, attribute: Attribute) {
        self.attributes |= attribute.bit();
    }

    /// Its part of any list that has an item for each of [`Function::operands`].
    pub fn operand_range(&self) -> Range<usize> {
        self.operands.start as usize..self.operands.end as usize
    }
}

/// A block that a terminator names.
#[derive(Clone, Copy, Debug)]
pub struct Successor {
    pub block: BlockId,
    /// How many of the terminator's operands stand before the name. Its arguments come next.
    pub operands_before: usize,
}

#[derive(Clone, Debug)]
pub struct Block<'s> {
    pub label: &'s str,
    pub span: Span,
    pub arguments: SmallVec<[ValueId; 4]>,
    /// Never empty once the function is parsed.
    pub instructions: Range<InstructionId>,
    pub successors: SmallVec<[Successor; 2]>,
}

impl Block<'_> {
    pub fn first(&self) -> InstructionId {
        self.instructions.start
    }

    pub fn terminator(&self) -> InstructionId {
        self.instructions.end - 1
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = InstructionId> + use<> {
        let Range { start, end } = self.instructions;
        (start.raw()..end.raw()).map(InstructionId::from_raw)
    }
}

#[derive(Debug, Default)]
pub struct Function<'s> {
    /// Its symbol.
    pub name: &'s str,
    /// Its name in Swift, if a comment gives that.
    pub title: Option<&'s str>,
    pub signature: &'s str,
    pub attributes: SmallVec<[&'s str; 2]>,
    pub span: Span,
    pub blocks: IndexVec<BlockId, Block<'s>>,
    pub instructions: IndexVec<InstructionId, Instruction<'s>>,
    pub values: IndexVec<ValueId, Value<'s>>,
    /// Those of all instructions in one list, so that none needs an allocation of its own.
    pub operands: Vec<ValueId>,
    /// The same for results.
    pub results: Vec<ValueId>,
}

impl<'s> Function<'s> {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.contains(&attribute)
    }

    pub fn has_ownership(&self) -> bool {
        self.has("ossa")
    }

    pub fn parameters(&self) -> &[ValueId] {
        &self.blocks[ENTRY].arguments
    }

    pub fn instructions_of(&self, block: &Block<'_>) -> &[Instruction<'s>] {
        &self.instructions[block.instructions.clone()].raw
    }

    pub fn operands(&self, instruction: &Instruction<'_>) -> &[ValueId] {
        &self.operands[instruction.operand_range()]
    }

    pub fn results(&self, instruction: &Instruction<'_>) -> &[ValueId] {
        &self.results[instruction.results.start as usize..instruction.results.end as usize]
    }

    /// The instruction whose result `value` is.
    pub fn definition(&self, value: ValueId) -> Option<&Instruction<'s>> {
        Some(&self.instructions[self.values[value].definition?])
    }

    /// The type of `value`, or nothing if the text does not give it.
    pub fn type_of(&self, value: ValueId) -> &'s str {
        match self.definition(value) {
            Some(instruction) if instruction.op == Op::Stack => instruction.ty,
            _ => self.values[value].ty,
        }
    }

    /// The blocks that the entry reaches, each after those that dominate it.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let node = |block: BlockId| NodeIndex::from(block.raw());
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        for _ in &self.blocks {
            graph.add_node(());
        }
        for (id, block) in self.blocks.iter_enumerated() {
            // The search takes the edge that was added first. So the first successor is finished
            // last, and comes before the others in the order.
            for successor in block.successors.iter().rev() {
                graph.add_edge(node(id), node(successor.block), ());
            }
        }
        let mut search = DfsPostOrder::new(&graph, node(ENTRY));
        let mut order = Vec::with_capacity(self.blocks.len());
        while let Some(finished) = search.next(&graph) {
            order.push(BlockId::new(finished.index()));
        }
        order.reverse();
        order
    }
}
