//! The instructions that reach into something: a value, an object, a box or a global variable.

use std::borrow::Cow;

use super::effect::Action;
use super::recorder::Recorder;
use crate::front::swift::names::{self, Member};
use crate::front::swift::opcodes::Op;
use crate::front::swift::places::{Keeper, REST};
use crate::front::swift::syntax::{Attribute, ValueId};
use crate::front::swift::types;
use crate::front::swift::visit::Visit;

impl<'s> Recorder<'_, 's> {
    /// Gives `part`, which is the output at `index`, a field of the first operand's place.
    pub fn project(&mut self, visit: &Visit<'_, 's>, part: ValueId, index: usize) {
        let whole = visit.source();
        let Some(parent) = self.place_of[whole] else {
            return;
        };
        if self.places[parent].is_rest() {
            self.alias(whole, part);
            return;
        }
        let mut member = Member::parse(visit.instruction.subject);
        if visit.instruction.opcode == "destructure_struct" {
            member.owner = types::nominal(self.values.origins[whole].ty).name;
        }
        let name = if self.is_trivial(part) {
            Cow::Borrowed(REST)
        } else if visit.op == Op::Destructure {
            self.field_at(member.owner, index)
        } else {
            Cow::Borrowed(member.field)
        };
        let place = self.places.field(parent, name);
        if visit.op != Op::PayloadAddress && !member.owner.is_empty() {
            self.places[parent].struct_name = member.owner;
        }
        if self.values.origins[part].is_noncopyable && !self.places[place].is_rest() {
            self.places[place].is_move_only = true;
        }
        self.place_of[part] = Some(place);
    }

    fn is_trivial(&self, value: ValueId) -> bool {
        let fate = self.values.fates[value];
        types::is_trivial(self.values.origins[value].ty)
            || (fate.is_trivial && !fate.is_substantial)
    }

    /// A field goes by its number if its struct is not declared.
    fn field_at(&self, owner: &str, index: usize) -> Cow<'s, str> {
        let declared = self.declarations.fields(owner).unwrap_or_default();
        match declared.get(index) {
            Some(field) => Cow::Borrowed(field.name),
            None => Cow::Owned(index.to_string()),
        }
    }

    /// A trivial field is read when it is extracted, and is then free of the value that held it.
    pub fn extract(&mut self, visit: &Visit<'_, 's>, part: ValueId, index: usize) {
        self.project(visit, part, index);
        let fates = &self.values.fates;
        let is_substantial =
            fates[part].is_substantial && self.values.origins[part].has_ownership();
        if !is_substantial && !self.is_taken_apart_next(visit, part) {
            self.act(Action::Use, part);
            self.place_of[part] = None;
        }
        // The whole may have kept its place only as a step on the way to this part.
        let whole = visit.source();
        if visit.op == Op::Extract && !fates[whole].is_substantial {
            self.place_of[whole] = None;
        }
    }

    fn is_taken_apart_next(&self, visit: &Visit<'_, 's>, part: ValueId) -> bool {
        let next = self.function.instructions.get(visit.id + 1);
        next.is_some_and(|next| next.op == Op::Extract && self.function.operands(next)[0] == part)
    }

    /// An address in an object, a box, a global variable or behind a pointer.
    pub fn foreign(&mut self, visit: &Visit<'_, 's>) {
        let instruction = visit.instruction;
        let global = self.global(visit);
        let keeper = match instruction.opcode {
            _ if global.is_some() => Keeper::Global,
            "ref_element_addr" | "ref_tail_addr" => Keeper::Object,
            "project_box" => Keeper::Closure,
            "open_existential_box" => Keeper::Value,
            _ => Keeper::Pointer,
        };
        let base = visit.operands.first().copied();
        if let Some(base) = base {
            self.act(Action::Use, base);
        }
        let place = self.view(visit.result(), keeper, base.as_slice());
        let place = &mut self.places[place];
        place.is_volatile |= !visit.has(Attribute::Immutable);
        if let Some(symbol) = global {
            place.name = self.declarations.property(symbol).unwrap_or(symbol).into();
        } else if instruction.opcode == "ref_element_addr" {
            let field = Member::parse(instruction.subject).field;
            place.name = match &*place.name {
                "" => field.into(),
                object => format!("{object}.{field}").into(),
            };
        }
    }

    /// If the address is that of a global variable, the symbol of its storage or of its addressor.
    fn global(&self, visit: &Visit<'_, 's>) -> Option<&'s str> {
        if visit.op == Op::Global {
            return Some(visit.instruction.subject);
        }
        let function = self.function;
        let call = function.definition(visit.source())?;
        if call.op != Op::Apply {
            return None;
        }
        let callee = function.definition(function.operands(call)[0])?.subject;
        names::is_global_addressor(callee).then_some(callee)
    }
}
