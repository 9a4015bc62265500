//! Decides which copies, moves and stores give a value of their own. The rest are looked through.

use super::table::{Fate, Values};
use crate::front::swift::opcodes::Op;
use crate::front::swift::syntax::{Attribute, Function, Instruction, ValueId};
use crate::front::swift::visit::Visit;

/// How many instructions before a store are searched for the allocation of its memory.
const NEARBY: usize = 64;

/// Whether the result of an instruction must own a value. `later` is what becomes of its outputs.
pub fn must_own(
    values: &Values<'_>,
    function: &Function<'_>,
    visit: &Visit<'_, '_>,
    later: Fate,
) -> bool {
    let Some(&source) = visit.operands.first() else {
        return false;
    };
    let from = values.origins[source];
    match visit.op {
        // Memory can change, so it is read where SIL reads it. A value can be copied later.
        Op::Copy | Op::Load => later.is_consumed && from.is_in_memory && !from.is_owned(),
        Op::CopyAddress => visit.has(Attribute::Take) || !is_lent(values, function, visit),
        Op::Store => !from.is_copy || from.is_noncopyable || !is_lent(values, function, visit),
        Op::Move => visit.has(Attribute::Diagnosed) || from.is_noncopyable || later.is_ended,
        Op::Destructure if from.is_owned() => {
            from.is_noncopyable || consumes_several_parts(values, visit)
        }
        Op::Depend if !from.is_owned() => false,
        Op::Forward | Op::Depend | Op::Switch => must_take_operands(values, visit, later),
        _ => false,
    }
}

fn consumes_several_parts(values: &Values<'_>, visit: &Visit<'_, '_>) -> bool {
    let fates = visit.outputs.iter().map(|&part| values.fates[part]);
    fates.filter(|fate| fate.is_consumed).count() > 1
}

/// A cast, an aggregate or a `switch` of owned values takes them, unless it is made from a copy
/// only in order to be read.
fn must_take_operands(values: &Values<'_>, visit: &Visit<'_, '_>, later: Fate) -> bool {
    let origins = visit.operands.iter().map(|&it| values.origins[it]);
    let owned = || origins.clone().filter(|it| it.is_owned());
    if owned().next().is_none() {
        return false;
    }
    let is_only_read = !(later.is_consumed || later.is_wanted || later.is_ended || later.is_marked);
    let is_from_copy = owned().any(|it| it.is_copy) && !owned().any(|it| it.is_noncopyable);
    !(is_only_read && is_from_copy)
}

/// Whether the memory that `store` fills may stand for what is put there, as it never has another
/// value.
fn is_lent(values: &Values<'_>, function: &Function<'_>, store: &Visit<'_, '_>) -> bool {
    // Fates are traced backwards, so this has only what comes after the store.
    let fate = values.fates[store.destination()];
    let needs_own_value = fate.is_written || fate.is_consumed || fate.is_ended || fate.is_marked;
    if needs_own_value || !is_fresh(function, store) {
        return false;
    }
    if !values.origins[store.source()].is_noncopyable {
        return !fate.is_wanted;
    }
    // A noncopyable value is moved into anything but a temporary that is made in order to be read.
    let allocation = function.definition(store.destination());
    let is_temporary = allocation.is_some_and(|it| it.subject.is_empty());
    let access = access_behind(function, store.source());
    fate.is_used && is_temporary && !access.is_some_and(|it| it.has(Attribute::Modify))
}

/// Whether the memory is allocated shortly before `store` in its block, and untouched since.
fn is_fresh(function: &Function<'_>, store: &Visit<'_, '_>) -> bool {
    let address = store.destination();
    let before = &function.instructions[store.block.first()..store.id];
    for instruction in before.iter().rev().take(NEARBY) {
        if instruction.op != Op::Debug && function.operands(instruction).contains(&address) {
            return false;
        }
        if instruction.op == Op::Stack && function.results(instruction)[0] == address {
            return true;
        }
    }
    false
}

/// The instruction that gives `address`, or gave it before it was unwrapped.
fn access_behind<'f, 's>(
    function: &'f Function<'s>,
    address: ValueId,
) -> Option<&'f Instruction<'s>> {
    let definition = function.definition(address)?;
    if definition.opcode == "moveonlywrapper_to_copyable_addr" {
        return function.definition(function.operands(definition)[0]);
    }
    Some(definition)
}
