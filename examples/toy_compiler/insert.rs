//! Writes ownlog's modes, copies and destroys into a program.

use std::collections::HashMap;

use ownlog::compiler::{self as own, Mode, ModuleOwnership, Moment, Ownership};

use super::flags::Flags;
use super::ir::{Block, Exit, Function, Instruction, Operand, Operation, Passing, Place, Program};
use super::types::{Type, Types};

/// `places` are those of the [`Description`](super::describe::Description).
pub fn insert(program: &mut Program, results: &ModuleOwnership, places: &[Vec<Place>]) {
    for (id, ownership) in results.iter() {
        let function = &mut program.functions[id.0 as usize];
        function.modes = ownership.modes.iter().copied().map(Some).collect();
    }
    let modes: Vec<_> = program
        .functions
        .iter()
        .map(|it| it.modes.clone())
        .collect();
    for (id, ownership) in results.iter() {
        let function = &mut program.functions[id.0 as usize];
        pass_arguments(function, &modes);
        for copy in &ownership.copies {
            let instructions = &mut function.blocks[copy.at.block.0 as usize].instructions;
            instructions[copy.at.index].operands[copy.operand].passing = Passing::Copy;
        }
        let mut flags = Flags::default();
        let places = &places[id.0 as usize];
        let mut destroys = destroys(function, ownership, places, &program.types, &mut flags);
        destroy_in_blocks(function, &mut destroys, &program.types);
        destroy_on_edges(function, destroys);
        flags.keep_up_to_date(function);
    }
}

fn pass_arguments(function: &mut Function, modes: &[Vec<Option<Mode>>]) {
    for instruction in function
        .blocks
        .iter_mut()
        .flat_map(|it| &mut it.instructions)
    {
        let Operation::Call(callee) = instruction.operation else {
            continue;
        };
        for (operand, &mode) in instruction.operands.iter_mut().zip(&modes[callee]) {
            if mode == Some(Mode::Owned) {
                operand.passing = Passing::Move;
            }
        }
    }
}

/// The instructions for each moment, in ownlog's order.
type Destroys = HashMap<Moment, Vec<Instruction>>;

fn destroys(
    function: &mut Function,
    ownership: &Ownership,
    places: &[Place],
    types: &Types,
    flags: &mut Flags,
) -> Destroys {
    let mut destroys = Destroys::new();
    for &destroy in &ownership.destroys {
        let condition = ownership.condition(destroy);
        let place = places[destroy.place.0 as usize].clone();
        if function.type_of(&place, types) == Type::INT {
            continue;
        }
        let span = function.variables[place.variable].span;
        let operation = Operation::Destroy {
            flag: condition.if_held.then(|| flags.of(&place, function, types)),
            if_variant_holds: condition.if_variant_holds,
            place,
        };
        let instructions = destroys.entry(destroy.moment).or_default();
        instructions.push(Instruction {
            operation,
            operands: Vec::new(),
            target: None,
            span,
        });
    }
    destroys
}

fn destroy_in_blocks(function: &mut Function, destroys: &mut Destroys, types: &Types) {
    for number in 0..function.blocks.len() {
        let block = own::Block(number as u32);
        let mut written = std::mem::take(&mut function.blocks[number].instructions).into_iter();
        let mut code = Vec::new();
        // An empty block has one statement too.
        for index in 0..written.len().max(1) {
            let statement = own::Statement { block, index };
            let between = destroys
                .remove(&Moment::AfterUse(statement))
                .unwrap_or_default();
            let mut store = None;
            if let Some(mut instruction) = written.next() {
                store = put_off_store(&mut instruction, &between, function, types);
                code.push(instruction);
            }
            code.extend(between);
            code.extend(store);
            code.extend(
                destroys
                    .remove(&Moment::AfterDef(statement))
                    .unwrap_or_default(),
            );
        }
        function.blocks[number].instructions = code;
    }
}

/// In `x = f(x)` the old value may die between the call and the store. Then the call gets a
/// temporary for its target, and this is the store.
fn put_off_store(
    instruction: &mut Instruction,
    between: &[Instruction],
    function: &mut Function,
    types: &Types,
) -> Option<Instruction> {
    let target = instruction.target.as_ref()?;
    if !between.iter().any(|destroy| destroy.takes(target)) {
        return None;
    }
    let span = instruction.span;
    let place = function.temporary(function.type_of(target, types), span);
    Some(Instruction {
        target: instruction.target.replace(place.clone()),
        operation: Operation::Pass,
        operands: vec![Operand {
            place,
            passing: Passing::Move,
            span,
        }],
        span,
    })
}

/// Each edge that has destroys gets a block for them. No edge leads back to the entry.
fn destroy_on_edges(function: &mut Function, mut destroys: Destroys) {
    let on_entry = destroys.remove(&Moment::OnEntry).unwrap_or_default();
    function.blocks[0].instructions.splice(0..0, on_entry);
    for number in 0..function.blocks.len() {
        let mut exit = function.blocks[number].exit.clone();
        for target in exit.targets_mut() {
            let from = own::Block(number as u32);
            let to = own::Block(*target as u32);
            if let Some(instructions) = destroys.remove(&Moment::OnEdge { from, to }) {
                let exit = Exit::Goto(*target);
                *target = function.blocks.len();
                function.blocks.push(Block { instructions, exit });
            }
        }
        function.blocks[number].exit = exit;
    }
}
