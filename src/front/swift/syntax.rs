//! A parsed SIL function, as flat lists that borrow from the text.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Lexer, describe};
use super::operands::{Op, classify};
use super::split::Piece;
use crate::text::syntax::{Fault, word_error};
use crate::text::{Result, Source, Span};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/sil.rs"
);

/// An index into [`Function::values`].
pub type ValueId = usize;
/// An index into [`Function::instructions`].
pub type InstructionId = usize;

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
    fn named(name: &str) -> Option<Self> {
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
    is_defined: bool,
    first_seen: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Instruction<'s> {
    pub opcode: &'s str,
    pub op: Op,
    results: Range<u32>,
    operands: Range<u32>,
    attributes: u16,
    /// The first type that is not an operand's, or for a call the last, which is the callee's.
    pub ty: &'s str,
    /// The field, case, symbol, builtin or variable that it names, or the index of a tuple's element.
    pub subject: &'s str,
    pub loc: Option<Loc<'s>>,
    pub span: Span,
}

impl Instruction<'_> {
    pub fn has(&self, attribute: Attribute) -> bool {
        self.attributes & (1 << attribute as u16) != 0
    }

    /// Its part of [`Function::operands`].
    pub fn operand_range(&self) -> Range<usize> {
        self.operands.start as usize..self.operands.end as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block<'s> {
    pub label: &'s str,
    pub span: Span,
    pub arguments: SmallVec<[ValueId; 2]>,
    /// Never empty. The last is the terminator.
    pub instructions: Range<InstructionId>,
    /// Each with the number of the terminator's operands that stand before its name.
    pub successors: SmallVec<[(usize, usize); 2]>,
}

#[derive(Debug, Default)]
pub struct Function<'s> {
    pub name: &'s str,
    pub title: Option<&'s str>,
    pub signature: &'s str,
    pub attributes: SmallVec<[&'s str; 2]>,
    pub span: Span,
    pub blocks: Vec<Block<'s>>,
    pub instructions: Vec<Instruction<'s>>,
    pub values: Vec<Value<'s>>,
    pub operands: Vec<ValueId>,
    results: Vec<ValueId>,
}

impl<'s> Function<'s> {
    pub fn parse(source: &'s Arc<Source>, piece: &Piece<'s>) -> Result<Self> {
        let mut builder = Builder::default();
        grammar::FunctionParser::new()
            .parse(&mut builder, Lexer::new(source.text(), piece.range.clone()))
            .map_err(|error| word_error(source, error, describe))?;
        builder.function.title = piece.title;
        builder.finish().map_err(|fault| fault.into_error(source))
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
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let (mut order, mut seen, mut stack) =
            (Vec::new(), vec![false; self.blocks.len()], vec![(0, 0)]);
        seen[0] = true;
        while let Some((block, done)) = stack.pop() {
            let Some(&(next, _)) = self.blocks[block].successors.iter().rev().nth(done) else {
                order.push(block);
                continue;
            };
            stack.push((block, done + 1));
            if !std::mem::replace(&mut seen[next], true) {
                stack.push((next, 0));
            }
        }
        order.reverse();
        order
    }
}

/// What the item before the current one was, where that gives it its meaning.
#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Other,
    Operand(ValueId),
    OperandAndColon(ValueId),
    Name,
}

/// A function while the grammar fills it.
#[derive(Default)]
pub struct Builder<'s> {
    function: Function<'s>,
    ids: FxHashMap<&'s str, ValueId>,
    current: Instruction<'s>,
    previous: Previous,
    /// The words in terminators: the block, the word, and the operands before it.
    targets: Vec<(usize, &'s str, usize)>,
}

impl<'s> Builder<'s> {
    pub fn header(&mut self, name: &'s str, signature: &'s str, span: Span) {
        (
            self.function.name,
            self.function.signature,
            self.function.span,
        ) = (name, signature, span);
    }

    pub fn function_attribute(&mut self, attribute: &'s str) {
        self.function.attributes.push(attribute);
    }

    pub fn block(&mut self, label: &'s str, span: Span) {
        let start = self.function.instructions.len();
        self.function.blocks.push(Block {
            label,
            span,
            instructions: start..start,
            ..Block::default()
        });
    }

    fn value(&mut self, name: &'s str, first_seen: Span) -> ValueId {
        let values = &mut self.function.values;
        let id = if name == "undef" {
            values.len()
        } else {
            *self.ids.entry(name).or_insert(values.len())
        };
        if id == values.len() {
            values.push(Value {
                name,
                first_seen,
                is_defined: name == "undef",
                ..Value::default()
            });
        }
        id
    }

    pub fn define(&mut self, name: &'s str, span: Span) -> Result<u32, Fault> {
        let id = self.value(name, span);
        if std::mem::replace(&mut self.function.values[id].is_defined, true) {
            return Err(Fault::new(
                span,
                format!("the value `{name}` is defined twice"),
            ));
        }
        Ok(id as u32)
    }

    pub fn argument(&mut self, id: u32, annotations: &[&str], ty: &'s str) {
        let value = &mut self.function.values[id as usize];
        (value.ty, value.is_capture) = (ty, annotations.contains(&"closureCapture"));
        if annotations.contains(&"owned") {
            value.ownership = Ownership::Owned;
        } else if annotations.contains(&"guaranteed") || annotations.contains(&"reborrow") {
            value.ownership = Ownership::Guaranteed;
        }
        self.function
            .blocks
            .last_mut()
            .into_iter()
            .for_each(|block| block.arguments.push(id as usize));
    }

    pub fn result(&mut self, id: u32) {
        self.function.values[id as usize].definition = Some(self.function.instructions.len());
        self.function.results.push(id as usize);
    }

    pub fn opcode(&mut self, opcode: &'s str) {
        (self.current.opcode, self.current.op) = (opcode, classify(opcode));
    }

    pub fn operand(&mut self, name: &'s str, span: Span) {
        let id = self.value(name, span);
        self.function.operands.push(id);
        self.previous = Previous::Operand(id);
    }

    pub fn colon(&mut self) {
        self.previous = match self.previous {
            Previous::Operand(id) => Previous::OperandAndColon(id),
            _ => Previous::Other,
        };
    }

    pub fn ty(&mut self, ty: &'s str) {
        match std::mem::take(&mut self.previous) {
            // The type in `copy_addr %0 to %1 : $*T` and the like is that of the last operand too.
            Previous::OperandAndColon(id) => self.function.values[id].ty = ty,
            _ if self.current.ty.is_empty() || self.current.op.is_call() => self.current.ty = ty,
            _ => {}
        }
    }

    pub fn word(&mut self, word: &'s str) {
        self.previous = if word == "name" {
            Previous::Name
        } else {
            Previous::Other
        };
        if self.current.op.is_terminator() {
            let before = self.function.operands.len() - self.current.operands.start as usize;
            self.targets
                .push((self.function.blocks.len() - 1, word, before));
        }
        if word.starts_with("take_") {
            self.attribute(word);
        }
    }

    pub fn attribute(&mut self, name: &str) {
        self.current.attributes |=
            Attribute::named(name).map_or(0, |attribute| 1 << attribute as u16);
        self.punctuation();
    }

    pub fn member(&mut self, member: &'s str) {
        if self.current.subject.is_empty() {
            self.current.subject = member;
        }
        self.punctuation();
    }

    pub fn symbol(&mut self, symbol: &'s str) {
        if self.current.opcode.ends_with("function_ref") || self.current.op == Op::Global {
            self.member(symbol);
        }
    }

    pub fn string(&mut self, text: &'s str) {
        if self.previous == Previous::Name || self.current.op == Op::Builtin {
            self.member(text);
        }
        self.punctuation();
    }

    pub fn number(&mut self, digits: &'s str) {
        if self.current.opcode.starts_with("tuple_e") {
            self.member(digits);
        }
        self.punctuation();
    }

    /// Line 0 stands for code that the compiler made up.
    pub fn loc(&mut self, loc: Loc<'s>) {
        self.current.loc = Some(loc).filter(|loc| loc.line > 0);
    }

    pub fn punctuation(&mut self) {
        self.previous = Previous::Other;
    }

    pub fn end_instruction(&mut self, span: Span) {
        let function = &mut self.function;
        let (results, operands) = (
            function.results.len() as u32,
            function.operands.len() as u32,
        );
        let next = Instruction {
            results: results..results,
            operands: operands..operands,
            ..Default::default()
        };
        let mut done = std::mem::replace(&mut self.current, next);
        (done.results.end, done.operands.end, done.span) = (results, operands, span);
        function.instructions.push(done);
        function
            .blocks
            .last_mut()
            .into_iter()
            .for_each(|block| block.instructions.end += 1);
        self.punctuation();
    }

    fn finish(self) -> Result<Function<'s>, Fault> {
        let mut function = self.function;
        if let Some(value) = function.values.iter().find(|value| !value.is_defined) {
            return Err(Fault::new(
                value.first_seen,
                format!("the value `{}` is not defined", value.name),
            ));
        }
        let mut labels = FxHashMap::default();
        for (index, block) in function.blocks.iter().enumerate() {
            let fault = |span, what| {
                Err(Fault::new(
                    span,
                    format!("the block `{}` {what}", block.label),
                ))
            };
            if labels.insert(block.label, index).is_some() {
                return fault(block.span, "is defined twice");
            }
            let Some((last, others)) =
                function.instructions[block.instructions.clone()].split_last()
            else {
                return fault(block.span, "is empty");
            };
            if let Some(early) = others
                .iter()
                .find(|instruction| instruction.op.is_terminator())
            {
                return fault(early.span, "goes on after its terminator");
            } else if !last.op.is_terminator() && last.op != Op::Unknown {
                return fault(last.span, "does not end with a terminator");
            }
        }
        for (block, word, before) in self.targets {
            let block = &mut function.blocks[block];
            let is_label = || {
                word.strip_prefix("bb")
                    .is_some_and(|rest| rest.parse::<u32>().is_ok())
            };
            match labels.get(word) {
                Some(&target) => block.successors.push((target, before)),
                None if is_label() => {
                    let span = function.instructions[block.instructions.end - 1].span;
                    return Err(Fault::new(
                        span,
                        format!("the block `{word}` is not defined"),
                    ));
                }
                None => {}
            }
        }
        for block in function
            .blocks
            .iter()
            .filter(|block| block.successors.is_empty())
        {
            let last = &function.instructions[block.instructions.end - 1];
            if !matches!(last.op, Op::Return | Op::Unreachable | Op::Unknown) {
                return Err(Fault::new(
                    last.span,
                    format!("this `{}` names no block of the function", last.opcode),
                ));
            }
        }
        function.instructions.shrink_to_fit();
        function.values.shrink_to_fit();
        Ok(function)
    }
}
