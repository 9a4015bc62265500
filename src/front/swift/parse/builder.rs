//! The actions of `grammar/sil.lalrpop`, which fill a function as its text goes by.

use ownlog_text::Span;
use ownlog_text::syntax::Fault;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::edges::{Target, connect};
use crate::front::swift::opcodes::{Op, classify};
use crate::front::swift::syntax::{
    Attribute, Block, Function, Instruction, Loc, Ownership, Value, ValueId,
};

/// What the item before the current one was, where that gives it its meaning.
#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    #[default]
    Other,
    Operand(ValueId),
    OperandAndColon(ValueId),
    /// The word `name`, before the name of a variable.
    Name,
}

#[derive(Default)]
pub struct Builder<'s> {
    function: Function<'s>,
    ids: FxHashMap<&'s str, ValueId>,
    /// The instruction that is being read.
    current: Instruction<'s>,
    previous: Previous,
    targets: Vec<Target<'s>>,
}

impl<'s> Builder<'s> {
    pub fn header(&mut self, name: &'s str, signature: &'s str, span: Span) {
        self.function.name = name;
        self.function.signature = signature;
        self.function.span = span;
    }

    pub fn function_attribute(&mut self, attribute: &'s str) {
        self.function.attributes.push(attribute);
    }

    pub fn block(&mut self, label: &'s str, span: Span) {
        let start = self.function.instructions.next_idx();
        self.function.blocks.push(Block {
            label,
            span,
            arguments: SmallVec::new(),
            instructions: start..start,
            successors: SmallVec::new(),
        });
    }

    fn current_block(&mut self) -> &mut Block<'s> {
        let last = self.function.blocks.last_mut();
        last.expect("the grammar puts a label before arguments and instructions")
    }

    /// A value can be used above its definition. Each `undef` is a value of its own.
    fn value(&mut self, name: &'s str, first_seen: Span) -> ValueId {
        let values = &mut self.function.values;
        let new = |is_defined| Value {
            name,
            first_seen,
            is_defined,
            ..Value::default()
        };
        if name == "undef" {
            return values.push(new(true));
        }
        *self
            .ids
            .entry(name)
            .or_insert_with(|| values.push(new(false)))
    }

    pub fn define(&mut self, name: &'s str, span: Span) -> Result<ValueId, Fault> {
        let id = self.value(name, span);
        let value = &mut self.function.values[id];
        if value.is_defined {
            return Err(Fault::new(
                span,
                format!("the value `{name}` is defined twice"),
            ));
        }
        value.is_defined = true;
        Ok(id)
    }

    pub fn argument(&mut self, id: ValueId, annotations: &[&str], ty: &'s str) {
        let value = &mut self.function.values[id];
        value.ty = ty;
        value.is_capture = annotations.contains(&"closureCapture");
        if annotations.contains(&"owned") {
            value.ownership = Ownership::Owned;
        } else if annotations.contains(&"guaranteed") || annotations.contains(&"reborrow") {
            value.ownership = Ownership::Guaranteed;
        }
        self.current_block().arguments.push(id);
    }

    pub fn result(&mut self, id: ValueId) {
        self.function.values[id].definition = Some(self.function.instructions.next_idx());
        self.function.results.push(id);
        self.current.results.end += 1;
    }

    pub fn opcode(&mut self, opcode: &'s str) {
        self.current.opcode = opcode;
        self.current.op = classify(opcode);
    }

    pub fn operand(&mut self, name: &'s str, span: Span) {
        let id = self.value(name, span);
        self.function.operands.push(id);
        self.current.operands.end += 1;
        self.previous = Previous::Operand(id);
    }

    pub fn colon(&mut self) {
        self.previous = match self.previous {
            Previous::Operand(id) => Previous::OperandAndColon(id),
            _ => Previous::Other,
        };
    }

    pub fn ty(&mut self, ty: &'s str) {
        if let Previous::OperandAndColon(id) = self.previous {
            self.function.values[id].ty = ty;
        } else if self.current.ty.is_empty() || self.current.op.is_call() {
            self.current.ty = ty;
        }
        self.previous = Previous::Other;
    }

    pub fn word(&mut self, word: &'s str) {
        self.previous = match word {
            "name" => Previous::Name,
            _ => Previous::Other,
        };
        if self.current.op.is_terminator() {
            self.targets.push(Target {
                from: self.function.blocks.last_idx(),
                word,
                operands_before: self.current.operands.len(),
            });
        }
        // A cast says without brackets whether it takes its operand.
        if word.starts_with("take_") {
            self.attribute(word);
        }
    }

    pub fn attribute(&mut self, name: &str) {
        if let Some(attribute) = Attribute::named(name) {
            self.current.add(attribute);
        }
        self.previous = Previous::Other;
    }

    pub fn member(&mut self, member: &'s str) {
        if self.current.subject.is_empty() {
            self.current.subject = member;
        }
        self.previous = Previous::Other;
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
        self.previous = Previous::Other;
    }

    pub fn number(&mut self, digits: &'s str) {
        if matches!(self.current.opcode, "tuple_extract" | "tuple_element_addr") {
            self.member(digits);
        }
        self.previous = Previous::Other;
    }

    /// Line 0 stands for code that the compiler made up.
    pub fn loc(&mut self, loc: Loc<'s>) {
        self.current.loc = if loc.line == 0 { None } else { Some(loc) };
    }

    pub fn punctuation(&mut self) {
        self.previous = Previous::Other;
    }

    pub fn end_instruction(&mut self, span: Span) {
        let mut done = std::mem::take(&mut self.current);
        done.span = span;
        // The parts of the next instruction start where these end.
        self.current.results = done.results.end..done.results.end;
        self.current.operands = done.operands.end..done.operands.end;
        self.function.instructions.push(done);
        self.current_block().instructions.end += 1;
        self.previous = Previous::Other;
    }

    pub fn finish(self) -> Result<Function<'s>, Fault> {
        let mut function = self.function;
        if let Some(value) = function.values.iter().find(|value| !value.is_defined) {
            let message = format!("the value `{}` is not defined", value.name);
            return Err(Fault::new(value.first_seen, message));
        }
        connect(&mut function, &self.targets)?;
        // All the functions of a file are in memory at once.
        function.instructions.shrink_to_fit();
        function.values.shrink_to_fit();
        Ok(function)
    }
}
