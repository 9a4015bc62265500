//! Goes through the blocks of a function, so that each value has its place before it is used.

use super::effect::{Action, Effects, Moment};
use super::recorder::Recorder;
use crate::front::swift::declarations::Declarations;
use crate::front::swift::opcodes::Op;
use crate::front::swift::operands::Role;
use crate::front::swift::places::{Keeper, Storage};
use crate::front::swift::signature::Convention;
use crate::front::swift::syntax::{ENTRY, Function, Ownership, ValueId};
use crate::front::swift::types;
use crate::front::swift::values::Values;
use crate::front::swift::visit::Visit;

impl<'s> Effects<'s> {
    pub fn of(
        function: &Function<'s>,
        values: &Values<'s>,
        declarations: &Declarations<'s>,
    ) -> Self {
        let mut recorder = Recorder::new(function, values, declarations);
        for &block_id in &values.order {
            let block = &function.blocks[block_id];
            recorder.moment = Moment::Enter(block_id);
            if block_id == ENTRY {
                recorder.parameters();
            } else {
                for &argument in &block.arguments {
                    recorder.block_argument(argument);
                }
            }
            for id in block.ids() {
                recorder.moment = Moment::At(id);
                recorder.instruction(&Visit::new(function, block, id));
            }
        }
        Self {
            places: recorder.places,
            list: recorder.list,
            lent: recorder.lent,
        }
    }
}

impl<'s> Recorder<'_, 's> {
    fn parameters(&mut self) {
        let values = self.values;
        let parameters = self.function.parameters();
        for (&parameter, passed) in parameters.iter().zip(&values.signature.arguments) {
            if types::is_trivial(passed.ty) && !values.fates[parameter].is_marked {
                continue;
            }
            let storage = match passed.convention {
                Convention::Plain | Convention::Out | Convention::ErrorOut => continue,
                Convention::Owned | Convention::In => Storage::OwnedParameter,
                Convention::Inout => Storage::Inout,
                _ if self.function.values[parameter].is_capture => Storage::Kept(Keeper::Parent),
                Convention::Guaranteed | Convention::InGuaranteed => Storage::Kept(Keeper::Caller),
            };
            self.root(parameter, storage);
            self.own_if_ended(parameter);
        }
    }

    fn block_argument(&mut self, argument: ValueId) {
        // A `switch_enum` may have made it a view of its operand.
        if self.place_of[argument].is_none() {
            match self.values.origins[argument].ownership {
                Ownership::Owned => {
                    self.define(argument);
                }
                Ownership::Guaranteed => {
                    self.view(argument, Keeper::Value, &[]);
                }
                Ownership::None => {}
            }
        }
        self.own_if_ended(argument);
    }

    fn instruction(&mut self, visit: &Visit<'_, 's>) {
        let owns = self.values.owns[visit.id];
        let first_role = self.values.roles(visit.instruction).first().copied();
        match visit.op {
            Op::Inert => {}
            Op::Debug => self.name(visit.source(), visit.id),
            Op::Stack => self.allocate(visit),
            Op::Global | Op::Interior => self.foreign(visit),
            Op::Mark => self.mark(visit),
            Op::Borrow | Op::LoadBorrow | Op::StoreBorrow => self.borrow(visit),
            Op::EndScope => self.end_scope(visit.source()),
            Op::Copy | Op::Load if first_role == Some(Role::Derive) => {
                self.copy(visit, visit.result());
            }
            Op::CopyAddress | Op::Store if !owns && first_role != Some(Role::Ignored) => {
                self.copy(visit, visit.destination());
            }
            Op::Unwrap if first_role == Some(Role::Derive) => {
                self.view(visit.result(), Keeper::Value, &[visit.source()]);
            }
            Op::Load | Op::Unwrap if first_role == Some(Role::Consume) => {
                self.transfer(Action::Consume, visit.source(), visit.result());
            }
            Op::Move => self.move_value(visit),
            Op::MoveAddress => self.move_address(visit),
            Op::DropDeinit => self.drop_deinit(visit),
            Op::Wrap | Op::SameAddress => self.alias(visit.source(), visit.result()),
            Op::FieldAddress | Op::PayloadAddress => self.project(visit, visit.result(), 0),
            Op::Extract | Op::Destructure if !owns => {
                for (index, &part) in visit.outputs.iter().enumerate() {
                    self.extract(visit, part, index);
                }
            }
            Op::Forward | Op::Depend | Op::Switch | Op::View if !owns => {
                self.forward_borrowed(visit)
            }
            _ => self.by_roles(visit),
        }
    }

    /// Memory on the stack gets a place, unless all that it holds is trivial.
    fn allocate(&mut self, visit: &Visit<'_, 's>) {
        let address = visit.result();
        let fate = self.values.fates[address];
        if fate.is_marked || (fate.is_substantial && !types::is_trivial(visit.instruction.ty)) {
            self.root(address, Storage::Local);
            self.name(address, visit.id);
        }
    }
}
