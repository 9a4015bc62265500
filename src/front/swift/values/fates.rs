//! Finds what becomes of each value, going backwards.

use super::owning::must_own;
use super::table::{Fate, Values};
use crate::front::swift::opcodes::Op;
use crate::front::swift::operands::Role;
use crate::front::swift::syntax::{Attribute, Function, Ownership};
use crate::front::swift::visit::Visit;

pub fn trace<'s>(values: &mut Values<'s>, function: &Function<'s>) {
    for &block in values.order.iter().rev() {
        let block = &function.blocks[block];
        for id in block.ids().rev() {
            let visit = Visit::new(function, block, id);
            let step = Step::new(values, function, &visit);
            values.owns[id] = step.owns;
            let roles = &values.roles[visit.instruction.operand_range()];
            for (&operand, &role) in visit.operands.iter().zip(roles) {
                let is_owned = values.origins[operand].is_owned();
                step.add_to(&mut values.fates[operand], role, is_owned);
            }
        }
    }
}

/// One instruction, and what is known of its outputs.
struct Step<'a, 's> {
    visit: &'a Visit<'a, 's>,
    /// What becomes of any of its outputs.
    later: Fate,
    /// Whether it gives a value of its own.
    owns: bool,
    /// It is a `switch` with a payload that is not trivial, so neither is its operand.
    opens_payload: bool,
    /// Some output is borrowed.
    borrows: bool,
}

impl<'a, 's> Step<'a, 's> {
    fn new(values: &Values<'s>, function: &Function<'s>, visit: &'a Visit<'a, 's>) -> Self {
        let mut later = Fate::default();
        let mut opens_payload = false;
        let mut borrows = false;
        for &output in &visit.outputs {
            later.join(values.fates[output]);
            let origin = values.origins[output];
            opens_payload |= visit.op == Op::Switch && origin.has_ownership();
            borrows |= origin.ownership == Ownership::Guaranteed;
        }
        if visit.op == Op::Store {
            later.absorb(values.fates[visit.destination()]);
        }
        let owns = must_own(values, function, visit, later);
        Self {
            visit,
            later,
            owns,
            opens_payload,
            borrows,
        }
    }

    /// Adds what the instruction does with one operand to the `fate` of that.
    fn add_to(&self, fate: &mut Fate, role: Role, is_owned: bool) {
        let op = self.visit.op;
        let is_trivial = self.visit.has(Attribute::Trivial);
        fate.is_trivial |= is_trivial;
        fate.is_bound |= role == Role::Forward || op == Op::Store;
        match role {
            Role::Ignored => {}
            Role::Peek => fate.is_used = true,
            Role::Use => fate.use_substance(),
            Role::Destroy => fate.is_substantial = true,
            Role::Init | Role::InitOnEdge(_) | Role::Assign | Role::Modify => {
                let stores = matches!(op, Op::Store | Op::CopyAddress | Op::MoveAddress);
                fate.is_written = true;
                fate.is_used |= role == Role::Modify;
                fate.is_substantial |= stores && !is_trivial;
            }
            Role::Consume if op == Op::Store && !self.owns => {
                fate.absorb(self.later);
                fate.is_substantial = true;
            }
            Role::Consume if op == Op::MoveAddress => fate.end(),
            Role::Consume => fate.consume(),
            // Whatever is not owned among the parts of an owned value is trivial.
            Role::Forward if op == Op::Forward && !is_owned && !self.borrows => fate.is_used = true,
            Role::Forward if op == Op::Move && self.visit.has(Attribute::Diagnosed) => fate.end(),
            Role::Forward if self.owns => {
                fate.is_used = true;
                fate.is_consumed = true;
                fate.is_substantial |= self.later.is_substantial || self.opens_payload;
            }
            Role::Derive if self.owns => {
                fate.use_substance();
                fate.is_wanted = true;
            }
            Role::Forward | Role::Derive => self.look_through(fate, is_owned),
        }
    }

    /// The outputs stand for the operand, so most of what becomes of them becomes of it.
    fn look_through(&self, fate: &mut Fate, is_owned: bool) {
        let op = self.visit.op;
        let later = self.later;
        fate.absorb(later);
        fate.is_used |= regroups(op) || op == Op::Interior;
        fate.is_substantial |= !accepts_trivial(op) || self.opens_payload;
        fate.is_wanted |= later.is_consumed;

        // A variable that is bound to a borrowed value gets a value of its own to end.
        let binds_borrowed = op == Op::Borrow && self.visit.has(Attribute::Binding) && !is_owned;
        fate.is_ended |= later.is_ended && !regroups(op) && !binds_borrowed;

        // To consume the output is to consume the operand only if nothing was borrowed in between.
        let hands_on = match op {
            Op::Mark => self.visit.has(Attribute::Consumable),
            Op::Borrow => false,
            _ => is_owned || gives_address(op),
        };
        fate.is_consumed |= later.is_consumed && hands_on;

        fate.is_marked |= op == Op::Mark;
        if op == Op::SameAddress {
            fate.is_marked |= later.is_marked;
            fate.is_trivial |= later.is_trivial;
        }
        if gives_address(op) || op == Op::Mark {
            fate.is_written |= later.is_written;
        }
    }
}

/// Whether the result is the address of the operand's memory, or of a part of it.
fn gives_address(op: Op) -> bool {
    matches!(op, Op::SameAddress | Op::FieldAddress | Op::PayloadAddress)
}

/// Whether the operand becomes a part of the result, or is taken apart into the results.
fn regroups(op: Op) -> bool {
    matches!(
        op,
        Op::Forward | Op::Depend | Op::Extract | Op::Destructure | Op::Switch
    )
}

/// Whether SIL has such an instruction on a trivial value too, as it has no copy or borrow of one.
fn accepts_trivial(op: Op) -> bool {
    gives_address(op) || regroups(op) || op == Op::Move
}

impl Fate {
    /// Takes over what holds of a value because it holds of one that stands for it.
    fn absorb(&mut self, other: Self) {
        self.is_substantial |= other.is_substantial;
        self.is_used |= other.is_used;
        self.is_wanted |= other.is_wanted;
    }

    /// Adds the fate of one more output of the same instruction.
    fn join(&mut self, other: Self) {
        self.absorb(other);
        self.is_consumed |= other.is_consumed;
        self.is_ended |= other.is_ended;
        self.is_marked |= other.is_marked;
        self.is_trivial |= other.is_trivial;
        self.is_written |= other.is_written;
    }

    fn use_substance(&mut self) {
        self.is_used = true;
        self.is_substantial = true;
    }

    fn consume(&mut self) {
        self.use_substance();
        self.is_consumed = true;
    }

    fn end(&mut self) {
        self.use_substance();
        self.is_ended = true;
    }
}
