//! Gives each value its place, and each instruction its effects on places.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::declarations::{Declarations, split_member};
use super::operands::{Op, Role};
use super::places::{Keeper, PlaceId, Places, REST, Storage};
use super::syntax::{Attribute, Block, Function, Instruction, InstructionId, Ownership, ValueId};
use super::types::{self, Convention};
use super::values::{Values, outputs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Def,
    Use,
    /// A use that may change the value.
    Modify,
    /// The need for the old value of a field of a checked variable, when it is assigned.
    Replace,
    Consume,
    /// The `consume` operator on a copyable value.
    End,
    /// `discard self`.
    Discard,
}

/// When something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// On entry to a block.
    Enter(usize),
    At(InstructionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub moment: Moment,
    pub action: Action,
    pub place: PlaceId,
    /// The operand or the result through which it happens.
    pub value: ValueId,
}

pub struct Effects<'f, 's> {
    function: &'f Function<'s>,
    values: &'f Values<'s>,
    declarations: &'f Declarations<'s>,
    pub places: Places<'s>,
    pub list: Vec<Effect>,
    /// The copies that stand for their original, each with that.
    pub lent: Vec<(InstructionId, PlaceId)>,
    place_of: Vec<Option<PlaceId>>,
    /// What must have a value when the scope that a value opens is closed.
    due: FxHashMap<ValueId, SmallVec<[PlaceId; 2]>>,
    moment: Moment,
}

impl<'f, 's> Effects<'f, 's> {
    pub fn of(
        function: &'f Function<'s>,
        values: &'f Values<'s>,
        declarations: &'f Declarations<'s>,
    ) -> Self {
        let mut effects = Self {
            function,
            values,
            declarations,
            places: Places::default(),
            list: Vec::new(),
            lent: Vec::new(),
            place_of: vec![None; function.values.len()],
            due: FxHashMap::default(),
            moment: Moment::Enter(0),
        };
        effects.parameters();
        for &index in &values.order {
            let block = &function.blocks[index];
            effects.moment = Moment::Enter(index);
            block
                .arguments
                .iter()
                .filter(|_| index > 0)
                .for_each(|&argument| effects.block_argument(argument));
            for id in block.instructions.clone() {
                effects.moment = Moment::At(id);
                effects.instruction(block, id);
            }
        }
        effects
    }

    fn push(&mut self, action: Action, place: PlaceId, value: ValueId) {
        self.list.push(Effect {
            moment: self.moment,
            action,
            place,
            value,
        });
    }

    fn root(&mut self, value: ValueId, storage: Storage) -> PlaceId {
        let place = self.places.root(value, storage);
        self.places[place].is_checked = self.values.fates[value].is_ended;
        self.place_of[value] = Some(place);
        place
    }

    /// Gives `value` a place with a new value in it.
    fn define(&mut self, value: ValueId) -> PlaceId {
        let place = self.root(value, Storage::Local);
        self.push(Action::Def, place, value);
        place
    }

    fn define_if_owned(&mut self, value: ValueId) {
        if self.values.origins[value].ownership == Ownership::Owned
            && self.values.fates[value].is_substantial
        {
            self.define(value);
        }
    }

    /// Gives `value` a place that `keeper` owns, and that needs `sources` alive.
    fn view(&mut self, value: ValueId, keeper: Keeper, sources: &[ValueId]) -> PlaceId {
        let sources: SmallVec<[PlaceId; 2]> = sources
            .iter()
            .filter_map(|&source| self.place_of[source])
            .collect();
        let place = self.root(value, Storage::Kept(keeper));
        let mut holds: SmallVec<_> = sources
            .iter()
            .flat_map(|&source| self.places.needed(source))
            .collect();
        holds.sort_unstable();
        holds.dedup();
        self.places[place].holds = holds;
        self.places[place].is_volatile = sources
            .iter()
            .any(|&it| self.places[self.places[it].root].is_volatile);
        self.places[place].is_move_only = self.values.origins[value].is_noncopyable;
        if let [source] = sources[..] {
            self.places[place].name = self.places.path(source).into();
        }
        place
    }

    /// `consume` can end a borrowed binding that is not in memory. That then needs a value of its own.
    fn own_if_ended(&mut self, value: ValueId) {
        if self.values.fates[value].is_ended
            && !self.values.origins[value].is_in_memory
            && let Some(kept) = self.place_of[value].filter(|&place| self.places.is_kept(place))
        {
            self.act(Action::Consume, value);
            let place = self.define(value);
            self.places[place].name = self.places.path(kept).into();
        }
    }

    fn act(&mut self, action: Action, value: ValueId) {
        let Some(place) = self.place_of[value] else {
            return;
        };
        if self.places.is_kept(place) {
            if matches!(action, Action::Consume | Action::End) {
                self.push(action, place, value);
            }
            self.places
                .needed(place)
                .into_iter()
                .for_each(|held| self.push(Action::Use, held, value));
        } else if self.places[place].name == REST {
            self.push(
                if action == Action::Use {
                    action
                } else {
                    Action::Modify
                },
                place,
                value,
            );
        } else {
            self.push(action, place, value);
        }
    }

    /// Makes `result` own what `source` stands for, under the same name.
    fn transfer(&mut self, action: Action, source: ValueId, result: ValueId) {
        self.act(action, source);
        let name = self.place_of[source]
            .map(|place| self.places.path(place))
            .unwrap_or_default();
        let place = self.define(result);
        self.places[place].name = name.into();
    }

    fn parameters(&mut self) {
        let values = self.values;
        for (&argument, &(convention, ty)) in self.function.blocks[0]
            .arguments
            .iter()
            .zip(&values.signature.arguments)
        {
            let storage = match convention {
                Convention::Plain | Convention::Out | Convention::ErrorOut => continue,
                _ if types::is_trivial(ty) && !values.fates[argument].is_marked => continue,
                Convention::Owned | Convention::In => Storage::OwnedParameter,
                Convention::Inout => Storage::Inout,
                _ if self.function.values[argument].is_capture => Storage::Kept(Keeper::Parent),
                Convention::Guaranteed | Convention::InGuaranteed => Storage::Kept(Keeper::Caller),
            };
            self.root(argument, storage);
            self.own_if_ended(argument);
        }
    }

    fn block_argument(&mut self, argument: ValueId) {
        match self.values.origins[argument].ownership {
            // A `switch_enum` has made it a view of its operand.
            _ if self.place_of[argument].is_some() => {}
            Ownership::Owned => drop(self.define(argument)),
            Ownership::Guaranteed => drop(self.view(argument, Keeper::Value, &[])),
            Ownership::None => {}
        }
        self.own_if_ended(argument);
    }

    fn name(&mut self, value: ValueId, id: InstructionId) {
        let name = self.function.instructions[id].subject;
        let Some(place) = self.place_of[value].filter(|_| !name.is_empty()) else {
            return;
        };
        // A parameter under `consume` has two places.
        let first = self
            .places
            .0
            .get(place.wrapping_sub(1))
            .filter(|other| other.value == value);
        for place in first.map(|other| other.root).into_iter().chain([place]) {
            let place = &mut self.places[place];
            if place.parent.is_none() && place.declaration.is_none() {
                (place.name, place.declaration) = (name.into(), Some(id));
            }
        }
    }

    fn instruction(&mut self, block: &Block<'s>, id: InstructionId) {
        let (function, values) = (self.function, self.values);
        let instruction = &function.instructions[id];
        let (operands, outputs) = (
            function.operands(instruction),
            outputs(function, block, instruction),
        );
        // The table has checked that an instruction has the operands and results that its arm reads.
        let [first, result] =
            [operands.first(), outputs.first()].map(|it| it.copied().unwrap_or_default());
        let (owns, role) = (
            values.owns[id],
            values.roles.get(instruction.operand_range().start).copied(),
        );
        match instruction.op {
            Op::Inert => {}
            Op::Debug => self.name(first, id),
            Op::Stack => {
                let fate = values.fates[result];
                if fate.is_marked || (fate.is_substantial && !types::is_trivial(instruction.ty)) {
                    self.root(result, Storage::Local);
                    self.name(result, id);
                }
            }
            Op::Global | Op::Interior => self.foreign(instruction, result),
            Op::Mark => self.mark(instruction, first, result),
            Op::EndScope => {
                let due = self.due.get(&first).cloned().unwrap_or_default();
                due.into_iter()
                    .for_each(|place| self.push(Action::Use, place, first));
            }
            Op::Copy | Op::Load if role == Some(Role::Derive) => self.copy(id, first, result),
            Op::Load if role == Some(Role::Consume) => {
                self.transfer(Action::Consume, first, result)
            }
            Op::CopyAddress | Op::Store if !owns && role != Some(Role::Ignored) => {
                self.copy(id, first, operands[1]);
            }
            Op::Move if owns && values.origins[first].ownership == Ownership::Owned => {
                let is_operator =
                    instruction.has(Attribute::Diagnosed) && !values.origins[first].is_noncopyable;
                self.transfer(
                    if is_operator {
                        Action::End
                    } else {
                        Action::Consume
                    },
                    first,
                    result,
                );
            }
            Op::MoveAddress => {
                self.act(
                    if values.origins[first].is_noncopyable {
                        Action::Consume
                    } else {
                        Action::End
                    },
                    first,
                );
                self.act(Action::Def, operands[1]);
            }
            Op::DropDeinit => {
                let is_deinit = function.name.ends_with("fD");
                self.transfer(Action::Consume, first, result);
                self.place_of[result]
                    .into_iter()
                    .for_each(|place| self.set_move_only(place));
                let source = function
                    .definition(first)
                    .and_then(|load| function.operands(load).first());
                if let Some(place) = source
                    .and_then(|&source| self.place_of[source])
                    .filter(|_| !is_deinit)
                {
                    self.push(Action::Discard, place, first);
                }
            }
            Op::Unwrap if role == Some(Role::Derive) => {
                drop(self.view(result, Keeper::Value, &[first]))
            }
            Op::Unwrap => self.transfer(Action::Consume, first, result),
            Op::Move | Op::Wrap | Op::SameAddress => self.place_of[result] = self.place_of[first],
            Op::Borrow | Op::LoadBorrow | Op::StoreBorrow => {
                outputs
                    .iter()
                    .for_each(|&output| self.place_of[output] = self.place_of[first]);
                self.use_if_idle(first, *outputs.last().unwrap_or(&result));
                if instruction.has(Attribute::Binding) {
                    self.own_if_ended(result);
                }
                if instruction.has(Attribute::Fixed) {
                    self.due.extend(
                        self.place_of[first].map(|place| (result, self.places.needed(place))),
                    );
                }
            }
            Op::FieldAddress | Op::PayloadAddress => self.project(instruction, first, result, 0),
            Op::Extract | Op::Destructure if !owns => {
                outputs
                    .iter()
                    .enumerate()
                    .for_each(|(index, &output)| self.extract(id, output, index));
            }
            Op::Depend if !owns && values.origins[first].ownership == Ownership::None => {
                self.place_of[result] = self.place_of[first];
            }
            Op::Forward if !owns && values.origins[result].is_in_memory => {
                self.place_of[result] = self.place_of[first]
            }
            Op::Forward | Op::Depend | Op::Switch | Op::View if !owns => {
                let is_owned = |value: ValueId| values.origins[value].ownership == Ownership::Owned;
                if instruction.op == Op::Switch {
                    self.act(Action::Use, first);
                }
                for &output in outputs
                    .iter()
                    .filter(|&&it| values.origins[it].ownership != Ownership::None)
                {
                    if instruction.op == Op::View && is_owned(output) {
                        self.act(Action::Use, first);
                        self.define(output);
                    } else {
                        self.view(output, Keeper::Value, operands);
                    }
                }
            }
            _ => self.by_roles(block, id, &outputs),
        }
    }

    /// The effects of an instruction that nothing is looked through in.
    fn by_roles(&mut self, block: &Block<'s>, id: InstructionId, outputs: &[ValueId]) {
        let (function, values) = (self.function, self.values);
        let instruction = &function.instructions[id];
        let operands = function.operands(instruction);
        for (&operand, &role) in operands
            .iter()
            .zip(&values.roles[instruction.operand_range()])
        {
            let origin = values.origins[operand];
            let is_address = origin.is_in_memory && origin.ownership == Ownership::None;
            match role {
                Role::Ignored | Role::Destroy => {}
                Role::Consume | Role::Forward | Role::Derive
                    if origin.ownership == Ownership::Owned || is_address =>
                {
                    let is_trivial = types::is_trivial(origin.ty) && !origin.is_noncopyable;
                    self.act(
                        if is_trivial {
                            Action::Use
                        } else {
                            Action::Consume
                        },
                        operand,
                    );
                }
                Role::Peek | Role::Use | Role::Consume | Role::Forward | Role::Derive => {
                    self.act(Action::Use, operand)
                }
                Role::Modify => self.act(Action::Modify, operand),
                Role::Init => self.act(Action::Def, operand),
                Role::Assign => {
                    let place = self.place_of[operand].map(|place| &self.places[place]);
                    if place.is_some_and(|place| {
                        place.parent.is_some() && self.places[place.root].is_checked
                    }) {
                        self.act(Action::Replace, operand);
                    }
                    self.act(Action::Def, operand);
                }
                Role::InitOnEdge(edge) => {
                    if let Some(&(to, _)) = block.successors.get(usize::from(edge)) {
                        self.moment = Moment::Enter(to);
                        self.act(Action::Def, operand);
                        self.moment = Moment::At(id);
                    }
                }
            }
        }
        match instruction.op {
            Op::Switch | Op::CopyAddress => {}
            Op::PartialApply if instruction.has(Attribute::OnStack) => {
                self.view(outputs[0], Keeper::Value, operands);
            }
            Op::BeginApply => {
                for &output in outputs {
                    if values.origins[output].ownership == Ownership::Owned {
                        self.define(output);
                    } else {
                        let lent: SmallVec<[ValueId; 4]> = (operands
                            .iter()
                            .zip(&values.roles[instruction.operand_range()]))
                        .filter_map(|(&operand, role)| {
                            matches!(role, Role::Use | Role::Modify).then_some(operand)
                        })
                        .collect();
                        let place = self.view(output, Keeper::Accessor, &lent);
                        self.places[place].is_volatile = true;
                        self.places[place].name = self.property(operands).into();
                        self.due.insert(output, self.places.needed(place));
                    }
                }
            }
            _ => outputs
                .iter()
                .for_each(|&output| self.define_if_owned(output)),
        }
        if instruction.opcode == "alloc_box" {
            self.name(outputs[0], id);
        }
    }

    /// What the program calls the property that a call with these operands accesses.
    fn property(&self, operands: &[ValueId]) -> String {
        let Some(callee) = self.function.definition(operands[0]) else {
            return String::new();
        };
        let property = match callee.opcode {
            "function_ref" => self.declarations.property(callee.subject),
            _ => Some(split_member(callee.subject).1),
        };
        let base = operands[1..]
            .last()
            .and_then(|&base| self.place_of[base])
            .map(|base| self.places.path(base));
        [base.as_deref(), property]
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty())
            .join(".")
    }

    /// A copy of `source`, which is a value of its own only if it has to be.
    fn copy(&mut self, id: InstructionId, source: ValueId, result: ValueId) {
        let (origin, fate) = (self.values.origins[source], self.values.fates[result]);
        let Some(place) = self.place_of[source] else {
            // It is unowned, or in memory that is not followed.
            if self.function.instructions[id].op == Op::CopyAddress {
                self.act(Action::Def, result);
            } else {
                self.define(result);
            }
            return;
        };
        let is_store = self.function.instructions[id].op == Op::Store;
        // Swift counts the `x` in `f(x, consume x)` as used by the call.
        let is_argument = self.places[place].is_checked
            && !origin.is_in_memory
            && !fate.is_bound
            && !self.places[place].is_move_only;
        let is_only_lent =
            origin.is_noncopyable || fate.is_marked || fate.is_ended || is_store || is_argument;
        let is_volatile = self.places[self.places[place].root].is_volatile;
        let is_part_of_another = self.places.is_kept(place)
            && !matches!(
                self.places[place].storage,
                Storage::Kept(Keeper::Caller | Keeper::Parent)
            );
        let is_needed = (is_volatile && fate.is_used) || (is_part_of_another && fate.is_consumed);
        if !self.values.owns[id] && (is_only_lent || !is_needed) {
            self.place_of[result] = Some(place);
            self.use_if_idle(source, result);
            self.lent.extend((!is_only_lent).then_some((id, place)));
        } else if self.function.instructions[id].op == Op::CopyAddress {
            self.act(Action::Consume, source);
            self.act(Action::Def, result);
        } else {
            self.transfer(Action::Consume, source, result);
        }
    }

    /// To name a checked variable is to use it, even if nothing is done with its value.
    fn use_if_idle(&mut self, source: ValueId, result: ValueId) {
        let is_checked = self.place_of[source]
            .is_some_and(|place| self.places[self.places[place].root].is_checked);
        if is_checked && !self.values.fates[result].is_used {
            self.act(Action::Use, source);
        }
    }

    fn project(
        &mut self,
        instruction: &Instruction<'s>,
        whole: ValueId,
        part: ValueId,
        index: usize,
    ) {
        let Some(parent) = self.place_of[whole] else {
            return;
        };
        let (origin, fate) = (self.values.origins[part], self.values.fates[part]);
        if self.places[parent].name == REST {
            self.place_of[part] = Some(parent);
            return;
        }
        let (mut owner, field) = split_member(instruction.subject);
        if instruction.opcode == "destructure_struct" {
            owner = types::nominal(self.values.origins[whole].ty).0;
        }
        let name = match self
            .declarations
            .fields(owner)
            .and_then(|fields| fields.get(index))
        {
            _ if types::is_trivial(origin.ty) || (fate.is_trivial && !fate.is_substantial) => {
                Cow::Borrowed(REST)
            }
            _ if instruction.op != Op::Destructure => Cow::Borrowed(field),
            Some(&(name, _)) => Cow::Borrowed(name),
            None => Cow::Owned(index.to_string()),
        };
        let place = self.places.field(parent, name);
        if instruction.op != Op::PayloadAddress && !owner.is_empty() {
            self.places[parent].struct_name = owner;
        }
        self.places[place].is_move_only |= origin.is_noncopyable && self.places[place].name != REST;
        self.place_of[part] = Some(place);
    }

    /// A trivial field is read when it is extracted, and is then free of the value that it came from.
    fn extract(&mut self, id: InstructionId, part: ValueId, index: usize) {
        let function = self.function;
        let instruction = &function.instructions[id];
        let whole = function.operands(instruction)[0];
        self.project(instruction, whole, part, index);
        let (origin, fate) = (self.values.origins[part], self.values.fates[part]);
        if !fate.is_substantial || origin.ownership == Ownership::None {
            let next = function
                .instructions
                .get(id + 1)
                .filter(|next| next.op == Op::Extract);
            if next.is_none_or(|next| function.operands(next)[0] != part) {
                self.act(Action::Use, part);
                self.place_of[part] = None;
            }
        }
        if !self.values.fates[whole].is_substantial && instruction.op == Op::Extract {
            self.place_of[whole] = None;
        }
    }

    /// An address in an object, a box, a global variable or behind a pointer.
    fn foreign(&mut self, instruction: &Instruction<'s>, address: ValueId) {
        let function = self.function;
        let base = function.operands(instruction).first().copied();
        let accessor = || {
            let call = function
                .definition(base?)
                .filter(|call| call.op == Op::Apply)?;
            let symbol = function.definition(function.operands(call)[0])?.subject;
            symbol.ends_with("vau").then_some(symbol)
        };
        let global = if instruction.op == Op::Global {
            Some(instruction.subject)
        } else {
            accessor()
        };
        let keeper = match instruction.opcode {
            _ if global.is_some() => Keeper::Global,
            "ref_element_addr" | "ref_tail_addr" => Keeper::Object,
            "project_box" => Keeper::Closure,
            "open_existential_box" => Keeper::Value,
            _ => Keeper::Pointer,
        };
        base.into_iter()
            .for_each(|base| self.act(Action::Use, base));
        let place = self.view(address, keeper, base.as_slice());
        let place = &mut self.places[place];
        place.is_volatile |= !instruction.has(Attribute::Immutable);
        if let Some(symbol) = global {
            place.name = self.declarations.property(symbol).unwrap_or(symbol).into();
        } else if instruction.opcode == "ref_element_addr" {
            let field = split_member(instruction.subject).1;
            place.name = if place.name.is_empty() {
                field.into()
            } else {
                format!("{}.{field}", place.name).into()
            };
        }
    }

    fn set_move_only(&mut self, place: PlaceId) {
        let root = self.places[place].root;
        (
            self.places[place].is_move_only,
            self.places[root].is_checked,
        ) = (true, true);
    }

    fn mark(&mut self, instruction: &Instruction<'s>, operand: ValueId, result: ValueId) {
        let function = self.function;
        let is_address = self.values.origins[operand].ownership == Ownership::None;
        let place = match (
            self.place_of[operand],
            instruction.has(Attribute::Consumable),
        ) {
            (Some(place), true) if !self.places.is_kept(place) => place,
            (Some(place), false) if self.places.is_kept(place) => place,
            (_, false) => self.view(result, Keeper::Value, &[operand]),
            (None, true) if is_address && self.values.origins[operand].is_in_memory => {
                self.root(result, Storage::Local)
            }
            (None, true) => self.define(result),
            // Another's memory may be emptied, if it has a value again when the access ends.
            (Some(_), true) => {
                self.transfer(Action::Use, operand, result);
                let place = self.place_of[result].unwrap_or_default();
                let scope = function.definition(operand).filter(|_| is_address);
                let tokens = scope
                    .map(|scope| function.results(scope))
                    .unwrap_or_default();
                tokens
                    .iter()
                    .for_each(|&token| self.due.entry(token).or_default().push(place));
                place
            }
        };
        self.set_move_only(place);
        self.place_of[result] = Some(place);
    }
}
