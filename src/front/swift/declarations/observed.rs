//! Infers what it can from the bodies of functions. The compiler marks each noncopyable variable,
//! and no other.

use super::known::{Argument, Declarations};
use crate::front::swift::names::{self, Member};
use crate::front::swift::opcodes::Op;
use crate::front::swift::signature::Signature;
use crate::front::swift::syntax::{Attribute, ENTRY, Function, ValueId};
use crate::front::swift::types::{self, Nominal};

/// How many values, each made from the next, are asked for their type.
const TYPE_SEARCH: usize = 32;

impl<'s> Declarations<'s> {
    /// Adds what the body of a function shows.
    pub fn observe(&mut self, function: &Function<'s>) {
        self.observe_types(function);
        self.observe_accessor(function);
        if function.signature.contains("@inout_aliasable") {
            for (index, &parameter) in function.parameters().iter().enumerate() {
                if is_overwritten_first(function, parameter) {
                    self.overwritten.insert(Argument {
                        function: function.name,
                        index,
                    });
                }
            }
        }
    }

    /// Joins two sets of observations.
    pub fn merge(mut self, other: Self) -> Self {
        self.noncopyable.extend(other.noncopyable);
        self.unmarked.extend(other.unmarked);
        self.with_deinit.extend(other.with_deinit);
        self.copied_fields.extend(other.copied_fields);
        self.overwritten.extend(other.overwritten);
        self.properties.extend(other.properties);
        self
    }

    fn observe_types(&mut self, function: &Function<'s>) {
        let generics = Signature::parse(function.signature).map_or("", |it| it.generics);
        let is_synthesised_getter = names::is_getter(function.name) && function.has("transparent");
        for instruction in &function.instructions {
            let Some(&operand) = function.operands(instruction).first() else {
                continue;
            };
            match instruction.op {
                Op::Mark => self.observe_mark(object_type(function, operand), generics),
                Op::Debug => self.observe_variable(function, operand),
                Op::DropDeinit => {
                    let ty = object_type(function, operand);
                    self.with_deinit.insert(types::nominal(ty).name);
                }
                Op::Extract if is_synthesised_getter => {
                    self.copied_fields.insert(instruction.subject);
                }
                _ => {}
            }
        }
    }

    /// A mark on a generic parameter, a wrapped type, a tuple or an optional blames no one name.
    fn observe_mark(&mut self, ty: &'s str, generics: &str) {
        let is_nominal = !ty.is_empty()
            && !ty.starts_with(['τ', '@'])
            && !types::is_suppressed(ty, generics)
            && types::components(ty).is_none();
        if is_nominal {
            self.noncopyable.insert(types::nominal(ty).name);
        }
    }

    /// A variable that is bound straight to an argument or a move has no mark.
    fn observe_variable(&mut self, function: &Function<'s>, value: ValueId) {
        let definition = function.definition(value);
        if definition.is_some_and(|it| it.op != Op::Move) {
            return;
        }
        let ty = function.type_of(value);
        let Nominal { name, arguments } = types::nominal(ty);
        if !ty.starts_with('*') && arguments.is_empty() {
            self.unmarked.insert(name);
        }
    }

    /// The title of an accessor has the name of its variable.
    fn observe_accessor(&mut self, function: &Function<'s>) {
        let Some((name, accessor)) = function.title.and_then(|it| it.rsplit_once('.')) else {
            return;
        };
        match accessor {
            "unsafeMutableAddressor" => {
                let mut instructions = function.instructions.iter();
                if let Some(storage) = instructions.rfind(|it| it.op == Op::Global) {
                    self.properties.insert(storage.subject, name);
                }
                self.properties.insert(function.name, name);
            }
            "read" | "modify" => {
                self.properties
                    .insert(function.name, Member::parse(name).field);
            }
            _ => {}
        }
    }
}

/// The type of `value`, or of what is at that address. It is empty if the text gives none, for the
/// value or for one that it is made from.
fn object_type<'s>(function: &Function<'s>, mut value: ValueId) -> &'s str {
    for _ in 0..TYPE_SEARCH {
        let ty = function.type_of(value);
        if !ty.is_empty() {
            return types::object(ty);
        }
        let Some(definition) = function.definition(value) else {
            break;
        };
        let keeps_type = matches!(
            definition.op,
            Op::Mark | Op::Copy | Op::SameAddress | Op::Load
        );
        match function.operands(definition).first() {
            Some(&source) if keeps_type => value = source,
            _ => break,
        }
    }
    ""
}

/// Whether the first thing that the entry block does at `address` is to put a new value there, as a
/// `defer` may with a variable that it captures.
fn is_overwritten_first(function: &Function<'_>, mut address: ValueId) -> bool {
    for instruction in function.instructions_of(&function.blocks[ENTRY]) {
        let operands = function.operands(instruction);
        let Some(index) = operands.iter().position(|&it| it == address) else {
            continue;
        };
        match (instruction.op, function.results(instruction)) {
            (Op::Debug, _) => {}
            (Op::SameAddress, &[access]) => address = access,
            (Op::Store | Op::CopyAddress, _) => {
                let is_destination = index == 1;
                return is_destination && !instruction.has(Attribute::Trivial);
            }
            _ => return false,
        }
    }
    false
}
