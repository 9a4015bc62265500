//! The instructions in which nothing is looked through, so that the roles of operands say it all.

use smallvec::SmallVec;

use super::effect::{Action, Moment};
use super::recorder::Recorder;
use crate::front::swift::names::Member;
use crate::front::swift::opcodes::Op;
use crate::front::swift::operands::Role;
use crate::front::swift::places::Keeper;
use crate::front::swift::syntax::{Attribute, ValueId};
use crate::front::swift::types;
use crate::front::swift::visit::Visit;

impl<'s> Recorder<'_, 's> {
    pub fn by_roles(&mut self, visit: &Visit<'_, 's>) {
        let values = self.values;
        for (&operand, &role) in visit.operands.iter().zip(values.roles(visit.instruction)) {
            self.operand(visit, operand, role);
        }
        match visit.op {
            // Their outputs are defined as the arguments of blocks, or as operands.
            Op::Switch | Op::CopyAddress => {}
            Op::PartialApply if visit.has(Attribute::OnStack) => {
                self.view(visit.result(), Keeper::Value, visit.operands);
            }
            Op::BeginApply => {
                for &output in &visit.outputs {
                    self.yielded(visit, output);
                }
            }
            _ => {
                for &output in &visit.outputs {
                    if values.has_own_lifetime(output) {
                        self.define(output);
                    }
                }
            }
        }
        if visit.instruction.opcode == "alloc_box" {
            self.name(visit.result(), visit.id);
        }
    }

    fn operand(&mut self, visit: &Visit<'_, 's>, operand: ValueId, role: Role) {
        match role {
            Role::Ignored | Role::Destroy => {}
            Role::Consume | Role::Forward | Role::Derive if self.can_be_taken(operand) => {
                self.act(Action::Consume, operand);
            }
            Role::Peek | Role::Use | Role::Consume | Role::Forward | Role::Derive => {
                self.act(Action::Use, operand);
            }
            Role::Modify => self.act(Action::Modify, operand),
            Role::Init => self.act(Action::Def, operand),
            Role::Assign => {
                if self.is_field_of_checked_variable(operand) {
                    self.act(Action::Replace, operand);
                }
                self.act(Action::Def, operand);
            }
            Role::InitOnEdge(edge) => {
                if let Some(successor) = visit.block.successors.get(usize::from(edge)) {
                    self.moment = Moment::Enter(successor.block);
                    self.act(Action::Def, operand);
                    self.moment = Moment::At(visit.id);
                }
            }
        }
    }

    /// A borrowed or trivial value is only read, whatever its role.
    fn can_be_taken(&self, value: ValueId) -> bool {
        let origin = self.values.origins[value];
        let holds_a_value = origin.is_owned() || origin.is_address();
        holds_a_value && (origin.is_noncopyable || !types::is_trivial(origin.ty))
    }

    fn is_field_of_checked_variable(&self, address: ValueId) -> bool {
        let Some(place) = self.place_of[address] else {
            return false;
        };
        self.places[place].parent.is_some() && self.places.root_of(place).is_checked
    }

    /// What an accessor lends needs the accessor's own borrowed arguments, until the access ends.
    fn yielded(&mut self, call: &Visit<'_, 's>, output: ValueId) {
        if self.values.origins[output].is_owned() {
            self.define(output);
            return;
        }
        let mut borrowed = SmallVec::<[ValueId; 4]>::new();
        let roles = self.values.roles(call.instruction);
        for (&operand, role) in call.operands.iter().zip(roles) {
            if matches!(role, Role::Use | Role::Modify) {
                borrowed.push(operand);
            }
        }
        let place = self.view(output, Keeper::Accessor, &borrowed);
        self.places[place].is_volatile = true;
        self.places[place].name = self.accessed_property(call).into();
        self.due.insert(output, self.places.needed(place));
    }

    /// What the program calls the property that `call` accesses, or as much of that as is known.
    fn accessed_property(&self, call: &Visit<'_, 's>) -> String {
        let Some(callee) = self.function.definition(call.source()) else {
            return String::new();
        };
        let property = match callee.opcode {
            "function_ref" => self.declarations.property(callee.subject).unwrap_or(""),
            _ => Member::parse(callee.subject).field,
        };
        // `self` is the last argument.
        let mut path = match call.operands {
            [_, .., base] => self.path_of(*base),
            _ => String::new(),
        };
        if !path.is_empty() && !property.is_empty() {
            path.push('.');
        }
        path + property
    }
}
