//! Classifies the values of a function by where they come from and by what becomes of them.
//!
//! The copies and destroys in SIL are the compiler's first guess, so the analysis looks through them:
//! a copy stands for its original, unless something that it flows into must own it.

use smallvec::SmallVec;

use super::declarations::{Declarations, split_member};
use super::operands::{Op, Role, roles};
use super::syntax::{Attribute, Block, Function, Instruction, InstructionId, Ownership, ValueId};
use super::types::{self, Convention, Signature};
use crate::text::syntax::Fault;

/// Where a value comes from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'s> {
    pub ownership: Ownership,
    /// Empty if unknown.
    pub ty: &'s str,
    /// It is, or is a noncopyable part of, something that the compiler marked as noncopyable.
    pub is_noncopyable: bool,
    is_wrapped: bool,
    /// It is a copy that SIL makes, or is built from one.
    pub is_copy: bool,
    /// It is an address, or stands for what is at one.
    pub is_in_memory: bool,
}

/// What becomes of a value, directly or through the values that stand for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fate {
    /// Something treats it in a way that would be invalid for a trivial value.
    pub is_substantial: bool,
    /// Something treats it in a way that is valid only for a trivial value.
    pub is_trivial: bool,
    pub is_used: bool,
    pub is_consumed: bool,
    /// A copy of it, or of a part, is consumed.
    pub is_wanted: bool,
    /// It is the operand of the `consume` operator.
    pub is_ended: bool,
    pub is_marked: bool,
    /// It goes straight into a variable or into another value.
    pub is_bound: bool,
    /// How often the memory is written, up to a limit.
    writes: u8,
}

pub struct Values<'s> {
    pub signature: Signature<'s>,
    /// The blocks that the entry reaches, each after those that dominate it.
    pub order: Vec<usize>,
    /// One for each of [`Function::operands`].
    pub roles: Vec<Role>,
    pub origins: Vec<Origin<'s>>,
    pub fates: Vec<Fate>,
    /// For each instruction that copies, forwards or stores: whether its result owns a value of its own.
    pub owns: Vec<bool>,
}

/// The values that an instruction defines, in its own block or as the arguments of the next ones.
pub fn outputs(
    function: &Function<'_>,
    block: &Block<'_>,
    instruction: &Instruction<'_>,
) -> SmallVec<[ValueId; 2]> {
    match instruction.op {
        Op::Switch => block
            .successors
            .iter()
            .flat_map(|&(to, _)| &function.blocks[to].arguments)
            .copied()
            .collect(),
        Op::CopyAddress | Op::StoreBorrow => function.operands(instruction)[1..]
            .iter()
            .chain(function.results(instruction))
            .copied()
            .collect(),
        _ => function.results(instruction).into(),
    }
}

impl<'s> Values<'s> {
    pub fn of(function: &Function<'s>, declarations: &Declarations<'s>) -> Result<Self, Fault> {
        let no_function = |span| Fault::new(span, "expected the type of a function here");
        let origin = |value: ValueId| Origin {
            ownership: function.values[value].ownership,
            ty: function.type_of(value),
            ..Origin::default()
        };
        let mut values = Self {
            signature: Signature::parse(function.signature)
                .ok_or_else(|| no_function(function.span))?,
            order: function.reverse_postorder(),
            roles: Vec::with_capacity(function.operands.len()),
            origins: (0..function.values.len()).map(origin).collect(),
            fates: vec![Fate::default(); function.values.len()],
            owns: vec![false; function.instructions.len()],
        };
        if values.signature.arguments.len() != function.blocks[0].arguments.len() {
            let message = "the arguments of the first block do not match the type of the function";
            return Err(Fault::new(function.blocks[0].span, message));
        }
        for block in &function.blocks {
            for instruction in &function.instructions[block.instructions.clone()] {
                let callee = match instruction.op.is_call() {
                    true => Signature::parse(instruction.ty)
                        .ok_or_else(|| no_function(instruction.span))?,
                    false => Signature::default(),
                };
                roles(
                    function,
                    block,
                    instruction,
                    [&values.signature, &callee],
                    &mut values.roles,
                )?;
                if instruction.op.is_call() {
                    values.note_call(function, declarations, instruction, &callee);
                }
            }
        }
        for (&argument, &(convention, _)) in function.blocks[0]
            .arguments
            .iter()
            .zip(&values.signature.arguments)
        {
            let origin = &mut values.origins[argument];
            origin.is_in_memory = origin.ty.starts_with('*') && convention != Convention::Plain;
        }
        let order = values.order.clone();
        let each = || {
            let blocks = order.iter().map(|&block| &function.blocks[block]);
            blocks.flat_map(|block| block.instructions.clone().map(move |id| (block, id)))
        };
        each()
            .rev()
            .for_each(|(_, id)| values.infer_type(function, &function.instructions[id]));
        each().for_each(|(block, id)| values.trace_origin(function, declarations, block, id));
        each()
            .rev()
            .for_each(|(block, id)| values.trace_fate(function, block, id));
        Ok(values)
    }

    fn note_call(
        &mut self,
        function: &Function<'s>,
        declarations: &Declarations<'s>,
        call: &Instruction<'s>,
        callee: &Signature<'s>,
    ) {
        let (operands, results) = (function.operands(call), function.results(call));
        for (&argument, &(_, ty)) in operands[1..]
            .iter()
            .rev()
            .zip(callee.arguments.iter().rev())
        {
            if self.origins[argument].ty.is_empty() && !ty.contains('τ') {
                self.origins[argument].ty = ty;
            }
        }
        for (&result, &(convention, ty)) in results.iter().zip(&callee.yields) {
            let origin = &mut self.origins[result];
            match convention {
                Convention::Owned => origin.ownership = Ownership::Owned,
                Convention::Guaranteed => origin.ownership = Ownership::Guaranteed,
                Convention::Plain => {}
                _ => origin.is_in_memory = true,
            }
            if origin.ty.is_empty() {
                origin.ty = ty;
            }
        }
        if call.op == Op::Apply {
            if callee.returns_owned {
                results
                    .iter()
                    .for_each(|&result| self.origins[result].ownership = Ownership::Owned);
            }
            let name = function
                .definition(operands[0])
                .map_or("", |callee| callee.subject);
            for (index, role) in self.roles[call.operand_range()][1..].iter_mut().enumerate() {
                if *role == Role::Modify
                    && name.contains("$defer")
                    && declarations.overwrites(name, index)
                {
                    *role = Role::Assign;
                }
            }
        }
    }

    /// The newer syntax gives few types, so a value gets that of whatever it flows into.
    fn infer_type(&mut self, function: &Function<'s>, instruction: &Instruction<'s>) {
        let same = match instruction.op {
            Op::Copy | Op::Move | Op::Mark | Op::Borrow | Op::Load | Op::LoadBorrow => {
                function.results(instruction)[0]
            }
            Op::SameAddress if instruction.opcode == "begin_access" => {
                function.results(instruction)[0]
            }
            Op::Store | Op::StoreBorrow | Op::CopyAddress => {
                let destination = function.operands(instruction)[1];
                let mark = function
                    .definition(destination)
                    .filter(|it| it.op == Op::Mark);
                mark.map_or(destination, |mark| function.operands(mark)[0])
            }
            _ => return,
        };
        let operand = function.operands(instruction)[0];
        if self.origins[operand].ty.is_empty() {
            self.origins[operand].ty = self.origins[same].ty;
        }
    }

    fn trace_origin(
        &mut self,
        function: &Function<'s>,
        declarations: &Declarations<'s>,
        block: &Block<'s>,
        id: InstructionId,
    ) {
        let instruction = &function.instructions[id];
        let (op, operands) = (instruction.op, function.operands(instruction));
        if matches!(op, Op::Inert | Op::CopyAddress) {
            return;
        }
        let from = operands
            .first()
            .map(|&operand| self.origins[operand])
            .unwrap_or_default();
        let forwarded = || {
            operands
                .iter()
                .take(if op == Op::Forward { usize::MAX } else { 1 })
        };
        let any =
            |ownership| forwarded().any(|&operand| self.origins[operand].ownership == ownership);
        let joint = [Ownership::Owned, Ownership::Guaranteed]
            .into_iter()
            .find(|&it| any(it))
            .unwrap_or_default();
        let has_copy = forwarded().any(|&operand| self.origins[operand].is_copy);
        let generics = self.signature.generics;
        let outputs = outputs(function, block, instruction);
        for &output in &outputs {
            let own = self.origins[output];
            let same = Origin {
                ty: if own.ty.is_empty() { from.ty } else { own.ty },
                ..from
            };
            let part = || {
                let declared = || {
                    declarations
                        .field_type(instruction.subject)
                        .unwrap_or_default()
                };
                let ty = if own.ty.is_empty() {
                    declared()
                } else {
                    own.ty
                };
                let is_known = |ty| declarations.is_noncopyable(ty, generics) == Some(true);
                let is_noncopyable = if from.is_noncopyable {
                    from.is_wrapped
                        || declarations.is_noncopyable_field(instruction.subject, ty, generics)
                } else {
                    // The result of a call has no mark.
                    op == Op::Extract
                        && is_known(split_member(instruction.subject).0)
                        && is_known(ty)
                };
                Origin {
                    ty,
                    is_noncopyable,
                    ..from
                }
            };
            let with = |ownership| Origin { ownership, ..own };
            self.origins[output] = match op {
                Op::Stack => Origin {
                    is_in_memory: true,
                    is_wrapped: types::is_wrapped(own.ty),
                    ..own
                },
                Op::Global | Op::Interior => Origin {
                    is_in_memory: true,
                    ..own
                },
                Op::Make | Op::Consume | Op::LoadWeak => with(Ownership::Owned),
                Op::Replace if Some(&output) == outputs.last() => with(Ownership::Owned),
                Op::PartialApply if instruction.has(Attribute::OnStack) => {
                    with(Ownership::Guaranteed)
                }
                Op::PartialApply => with(Ownership::Owned),
                Op::Builtin if !types::is_trivial(instruction.ty) => with(Ownership::Owned),
                Op::View if instruction.opcode == "unchecked_ownership_conversion" => {
                    with(Ownership::Owned)
                }
                Op::View => with(Ownership::Guaranteed),
                Op::Copy => Origin {
                    ownership: Ownership::Owned,
                    is_copy: true,
                    ..same
                },
                Op::Load if instruction.has(Attribute::Copy) => Origin {
                    ownership: Ownership::Owned,
                    is_copy: true,
                    ..same
                },
                Op::Load if instruction.has(Attribute::Take) => Origin {
                    ownership: Ownership::Owned,
                    is_copy: false,
                    is_in_memory: false,
                    ..same
                },
                Op::Borrow | Op::LoadBorrow => Origin {
                    ownership: Ownership::Guaranteed,
                    is_copy: false,
                    ..same
                },
                Op::StoreBorrow => Origin {
                    ownership: Ownership::None,
                    is_in_memory: true,
                    ..same
                },
                Op::Move if instruction.has(Attribute::Diagnosed) || from.is_noncopyable => {
                    Origin {
                        is_copy: false,
                        is_in_memory: false,
                        ..same
                    }
                }
                Op::Move | Op::DropDeinit => same,
                Op::Mark => Origin {
                    is_noncopyable: true,
                    ..same
                },
                Op::Wrap => Origin {
                    is_wrapped: true,
                    ..same
                },
                Op::Unwrap if instruction.has(Attribute::Guaranteed) => with(Ownership::Guaranteed),
                Op::Unwrap => with(Ownership::Owned),
                Op::SameAddress => match instruction.opcode {
                    "begin_access" => same,
                    opcode => Origin {
                        is_wrapped: opcode.starts_with("copyable_to"),
                        ty: own.ty,
                        ..from
                    },
                },
                Op::Extract | Op::Destructure if types::is_trivial(own.ty) => own,
                Op::Extract | Op::Destructure | Op::FieldAddress | Op::PayloadAddress => part(),
                Op::Forward | Op::Depend
                    if from.is_in_memory && from.ownership == Ownership::None =>
                {
                    same
                }
                Op::Forward | Op::Depend | Op::Switch => Origin {
                    ownership: if op == Op::Switch {
                        own.ownership
                    } else {
                        joint
                    },
                    is_copy: has_copy && !from.is_noncopyable,
                    is_noncopyable: from.is_noncopyable
                        && joint == Ownership::Guaranteed
                        && declarations.is_noncopyable(own.ty, generics) == Some(true),
                    ..own
                },
                _ => own,
            };
        }
    }

    /// Whether the memory at `address` may stand for what is put there, as it never has another value.
    fn is_lent(&self, function: &Function<'s>, id: InstructionId, source: Origin<'_>) -> bool {
        const NEARBY: usize = 64;
        let address = function.operands(&function.instructions[id])[1];
        let fate = self.fates[address];
        let is_kept = fate.is_consumed || fate.is_ended || fate.is_marked;
        // `fate` has the later writes. There is no earlier one if the memory is fresh.
        let is_local = function.instructions[..id]
            .iter()
            .rev()
            .take(NEARBY)
            .take_while(|it| {
                !it.op.is_terminator()
                    && (it.op == Op::Debug || !function.operands(it).contains(&address))
            })
            .any(|it| it.op == Op::Stack && function.results(it)[0] == address);
        // A noncopyable value is moved into anything but a temporary that is made in order to be read.
        let is_read = || {
            let access = function.definition(function.operands(&function.instructions[id])[0]);
            let access = access
                .filter(|it| it.opcode.ends_with("copyable_addr"))
                .map_or(access, |it| function.definition(function.operands(it)[0]));
            fate.is_used
                && function
                    .definition(address)
                    .is_some_and(|it| it.subject.is_empty())
                && !access.is_some_and(|it| it.has(Attribute::Modify))
        };
        is_local
            && fate.writes == 0
            && !is_kept
            && if source.is_noncopyable {
                is_read()
            } else {
                !fate.is_wanted
            }
    }

    /// Decides whether the result of an instruction must own a value, given what becomes of it.
    fn must_own(
        &self,
        function: &Function<'s>,
        id: InstructionId,
        outputs: &[ValueId],
        later: Fate,
    ) -> bool {
        let instruction = &function.instructions[id];
        let operands = function.operands(instruction);
        let Some(from) = operands.first().map(|&operand| self.origins[operand]) else {
            return false;
        };
        let owned = || {
            operands
                .iter()
                .map(|&it| self.origins[it])
                .filter(|it| it.ownership == Ownership::Owned)
        };
        match instruction.op {
            // Memory can change, so it is read where SIL reads it. A value can be copied where it is needed.
            Op::Copy | Op::Load => {
                later.is_consumed && from.is_in_memory && from.ownership != Ownership::Owned
            }
            Op::CopyAddress => {
                instruction.has(Attribute::Take) || !self.is_lent(function, id, from)
            }
            Op::Store => !from.is_copy || from.is_noncopyable || !self.is_lent(function, id, from),
            Op::Move => {
                instruction.has(Attribute::Diagnosed) || from.is_noncopyable || later.is_ended
            }
            Op::Destructure if from.ownership == Ownership::Owned => {
                from.is_noncopyable
                    || outputs
                        .iter()
                        .filter(|&&it| self.fates[it].is_consumed)
                        .count()
                        > 1
            }
            Op::Depend if from.ownership != Ownership::Owned => false,
            Op::Forward | Op::Depend | Op::Switch => {
                owned().next().is_some()
                    && (later.is_consumed
                        || later.is_wanted
                        || later.is_ended
                        || later.is_marked
                        || owned().any(|it| it.is_noncopyable)
                        || !owned().any(|it| it.is_copy))
            }
            _ => false,
        }
    }

    fn trace_fate(&mut self, function: &Function<'s>, block: &Block<'s>, id: InstructionId) {
        let instruction = &function.instructions[id];
        let (op, outputs) = (instruction.op, outputs(function, block, instruction));
        let mut later = Fate::default();
        for fate in outputs.iter().map(|&output| self.fates[output]) {
            later.absorb(fate);
            later.is_consumed |= fate.is_consumed;
            later.is_ended |= fate.is_ended;
            later.is_marked |= fate.is_marked;
            later.is_trivial |= fate.is_trivial;
            later.writes = later.writes.saturating_add(fate.writes);
        }
        if op == Op::Store {
            later.absorb(self.fates[function.operands(instruction)[1]]);
        }
        let owns = self.must_own(function, id, &outputs, later);
        self.owns[id] = owns;
        let is_guaranteed =
            |&output: &ValueId| self.origins[output].ownership == Ownership::Guaranteed;
        let has_payload = outputs
            .iter()
            .any(|&output| self.origins[output].ownership != Ownership::None);
        let borrows = outputs.iter().any(is_guaranteed);
        for (&operand, &role) in function
            .operands(instruction)
            .iter()
            .zip(&self.roles[instruction.operand_range()])
        {
            let (fate, is_owned) = (
                &mut self.fates[operand],
                self.origins[operand].ownership == Ownership::Owned,
            );
            let is_plain = instruction.has(Attribute::Trivial);
            fate.is_trivial |= is_plain;
            fate.is_bound |= role == Role::Forward || op == Op::Store;
            match role {
                Role::Ignored => {}
                Role::Peek => fate.is_used = true,
                Role::Use => (fate.is_used, fate.is_substantial) = (true, true),
                Role::Destroy => fate.is_substantial = true,
                Role::Init | Role::InitOnEdge(_) | Role::Assign | Role::Modify => {
                    fate.writes = fate.writes.saturating_add(1);
                    fate.is_used |= role == Role::Modify;
                    fate.is_substantial |=
                        !is_plain && matches!(op, Op::Store | Op::CopyAddress | Op::MoveAddress);
                }
                Role::Consume if op == Op::Store && !owns => fate.absorb(Fate {
                    is_substantial: true,
                    ..later
                }),
                Role::Consume if op == Op::MoveAddress => fate.end(),
                Role::Consume => fate.consume(),
                // Whatever is not owned among the parts of an owned value is trivial.
                Role::Forward if op == Op::Forward && !is_owned && !borrows => fate.is_used = true,
                Role::Forward if op == Op::Move && instruction.has(Attribute::Diagnosed) => {
                    fate.end()
                }
                Role::Forward if owns => {
                    (fate.is_used, fate.is_consumed) = (true, true);
                    fate.is_substantial |= later.is_substantial || has_payload && op == Op::Switch;
                }
                Role::Derive if owns => {
                    (fate.is_used, fate.is_substantial, fate.is_wanted) = (true, true, true);
                }
                Role::Forward | Role::Derive => {
                    fate.absorb(later);
                    let is_address =
                        matches!(op, Op::SameAddress | Op::FieldAddress | Op::PayloadAddress);
                    let is_part = matches!(
                        op,
                        Op::Forward | Op::Depend | Op::Extract | Op::Destructure | Op::Switch
                    );
                    fate.is_used |= is_part || op == Op::Interior;
                    fate.is_substantial |= !is_address && !is_part && op != Op::Move
                        || has_payload && op == Op::Switch;
                    if op == Op::Mark {
                        fate.is_marked = true;
                        fate.is_consumed |=
                            later.is_consumed && instruction.has(Attribute::Consumable);
                    } else if is_owned && op != Op::Borrow || is_address {
                        fate.is_consumed |= later.is_consumed;
                        fate.is_marked |= later.is_marked && op == Op::SameAddress;
                    }
                    fate.is_wanted |= later.is_consumed;
                    let is_binding =
                        op == Op::Borrow && instruction.has(Attribute::Binding) && !is_owned;
                    fate.is_ended |= later.is_ended && !is_part && !is_binding;
                    fate.is_trivial |= later.is_trivial && op == Op::SameAddress;
                    if is_address || op == Op::Mark {
                        fate.writes = fate.writes.saturating_add(later.writes);
                    }
                }
            }
        }
    }
}

impl Fate {
    /// Takes over what holds of a value because it holds of one that stands for it.
    fn absorb(&mut self, other: Self) {
        self.is_substantial |= other.is_substantial;
        self.is_used |= other.is_used;
        self.is_wanted |= other.is_wanted;
    }

    fn consume(&mut self) {
        (self.is_used, self.is_substantial, self.is_consumed) = (true, true, true);
    }

    fn end(&mut self) {
        (self.is_used, self.is_substantial, self.is_ended) = (true, true, true);
    }
}
