//! The instructions whose result may stand for their operand: copies, moves, borrows and marks.

use super::effect::{Action, LentCopy};
use super::recorder::Recorder;
use crate::front::swift::names;
use crate::front::swift::opcodes::Op;
use crate::front::swift::places::{Keeper, PlaceId, Storage};
use crate::front::swift::syntax::{Attribute, ValueId};
use crate::front::swift::visit::Visit;

impl<'s> Recorder<'_, 's> {
    /// A copy of the first operand into `result`, which is a value of its own only if it has to be.
    pub fn copy(&mut self, visit: &Visit<'_, 's>, result: ValueId) {
        let source = visit.source();
        // A source with no place is unowned, or in memory that is not followed.
        if let Some(original) = self.place_of[source]
            && !self.values.owns[visit.id]
        {
            let is_always_lent = self.is_always_lent(visit, original, result);
            if is_always_lent || !self.needs_own_value(original, result) {
                self.alias(source, result);
                self.use_if_idle(source, result);
                if !is_always_lent {
                    self.lent.push(LentCopy {
                        copy: visit.id,
                        original,
                    });
                }
                return;
            }
        }
        if visit.op == Op::CopyAddress {
            self.act(Action::Consume, source);
            self.act(Action::Def, result);
        } else {
            self.transfer(Action::Consume, source, result);
        }
    }

    /// Whether the copy stands for `original` even if that changes while the copy lives.
    fn is_always_lent(&self, visit: &Visit<'_, 's>, original: PlaceId, result: ValueId) -> bool {
        let origin = self.values.origins[visit.source()];
        let fate = self.values.fates[result];
        let original = &self.places[original];
        let is_under_checker = origin.is_noncopyable || fate.is_marked || fate.is_ended;
        // Swift counts the `x` in `f(x, consume x)` as used by the call.
        let is_argument =
            original.is_checked && !original.is_move_only && !origin.is_in_memory && !fate.is_bound;
        is_under_checker || is_argument || visit.op == Op::Store
    }

    /// What can change at any time, or is a part of another's value, is copied where SIL copies it.
    fn needs_own_value(&self, original: PlaceId, copy: ValueId) -> bool {
        let fate = self.values.fates[copy];
        let is_part_of_another = match self.places[original].storage {
            Storage::Kept(keeper) => !matches!(keeper, Keeper::Caller | Keeper::Parent),
            _ => false,
        };
        let is_volatile = self.places.root_of(original).is_volatile;
        (is_volatile && fate.is_used) || (is_part_of_another && fate.is_consumed)
    }

    /// To name a checked variable is to use it, even if nothing is done with its value.
    fn use_if_idle(&mut self, source: ValueId, result: ValueId) {
        if let Some(place) = self.place_of[source]
            && self.places.root_of(place).is_checked
            && !self.values.fates[result].is_used
        {
            self.act(Action::Use, source);
        }
    }

    pub fn move_value(&mut self, visit: &Visit<'_, 's>) {
        let origin = self.values.origins[visit.source()];
        if !self.values.owns[visit.id] || !origin.is_owned() {
            self.alias(visit.source(), visit.result());
        } else if visit.has(Attribute::Diagnosed) && !origin.is_noncopyable {
            self.transfer(Action::End, visit.source(), visit.result());
        } else {
            self.transfer(Action::Consume, visit.source(), visit.result());
        }
    }

    pub fn move_address(&mut self, visit: &Visit<'_, 's>) {
        if self.values.origins[visit.source()].is_noncopyable {
            self.act(Action::Consume, visit.source());
        } else {
            self.act(Action::End, visit.source());
        }
        self.act(Action::Def, visit.destination());
    }

    /// Outside a deinit, this is `discard self`, and its operand is loaded from `self`.
    pub fn drop_deinit(&mut self, visit: &Visit<'_, 's>) {
        let function = self.function;
        let value = visit.source();
        let place = self.transfer(Action::Consume, value, visit.result());
        self.set_move_only(place);
        if !names::is_deinit(function.name)
            && let Some(load) = function.definition(value)
            && let Some(&address) = function.operands(load).first()
            && let Some(variable) = self.place_of[address]
        {
            self.push(Action::Discard, variable, value);
        }
    }

    pub fn borrow(&mut self, visit: &Visit<'_, 's>) {
        let source = visit.source();
        for &output in &visit.outputs {
            self.alias(source, output);
        }
        // A `store_borrow` is read through its result, which comes after its destination.
        if let Some(&borrowed) = visit.outputs.last() {
            self.use_if_idle(source, borrowed);
        }
        if visit.has(Attribute::Binding) {
            self.own_if_ended(visit.result());
        }
        if visit.has(Attribute::Fixed)
            && let Some(place) = self.place_of[source]
        {
            self.due.insert(visit.result(), self.places.needed(place));
        }
    }

    pub fn end_scope(&mut self, scope: ValueId) {
        for place in self.due.get(&scope).cloned().unwrap_or_default() {
            self.push(Action::Use, place, scope);
        }
    }

    /// A cast, an aggregate or a `switch` that does not take its operands.
    pub fn forward_borrowed(&mut self, visit: &Visit<'_, 's>) {
        let origins = &self.values.origins;
        if let Some(&source) = visit.operands.first() {
            let is_same = match visit.op {
                Op::Depend => !origins[source].has_ownership(),
                Op::Forward => origins[visit.result()].is_in_memory,
                _ => false,
            };
            if is_same {
                self.alias(source, visit.result());
                return;
            }
        }
        if visit.op == Op::Switch {
            self.act(Action::Use, visit.source());
        }
        for &output in &visit.outputs {
            if visit.op == Op::View && origins[output].is_owned() {
                self.act(Action::Use, visit.source());
                self.define(output);
            } else if origins[output].has_ownership() {
                self.view(output, Keeper::Value, visit.operands);
            }
        }
    }

    /// A mark says whether the function may consume what it marks. The result gets a new place if
    /// that of the operand says otherwise.
    pub fn mark(&mut self, visit: &Visit<'_, 's>) {
        let source = visit.source();
        let result = visit.result();
        let is_consumable = visit.has(Attribute::Consumable);
        let place = match self.place_of[source] {
            Some(place) if is_consumable && self.places.is_kept(place) => self.take_over(visit),
            Some(place) if is_consumable || self.places.is_kept(place) => place,
            _ if !is_consumable => self.view(result, Keeper::Value, &[source]),
            _ if self.values.origins[source].is_address() => self.root(result, Storage::Local),
            _ => self.define(result),
        };
        self.set_move_only(place);
        self.place_of[result] = Some(place);
    }

    /// Another's memory may be emptied, if it has a value again when the access to it ends.
    fn take_over(&mut self, mark: &Visit<'_, 's>) -> PlaceId {
        let source = mark.source();
        let place = self.transfer(Action::Use, source, mark.result());
        if !self.values.origins[source].has_ownership()
            && let Some(access) = self.function.definition(source)
        {
            for &scope in self.function.results(access) {
                self.due.entry(scope).or_default().push(place);
            }
        }
        place
    }
}
