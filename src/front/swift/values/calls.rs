//! Gives each operand its role, and takes from function types what they say about values.

use ownlog_text::Span;
use ownlog_text::syntax::Fault;

use super::table::Values;
use crate::front::swift::declarations::Declarations;
use crate::front::swift::names;
use crate::front::swift::opcodes::Op;
use crate::front::swift::operands::{Operands, Role};
use crate::front::swift::signature::{Convention, Signature};
use crate::front::swift::syntax::{ENTRY, Function, Instruction, Ownership};

pub fn own_signature<'s>(function: &Function<'s>) -> Result<Signature<'s>, Fault> {
    let signature = signature(function.signature, function.span)?;
    if signature.arguments.len() != function.parameters().len() {
        let message = "the arguments of the first block do not match the type of the function";
        return Err(Fault::new(function.blocks[ENTRY].span, message));
    }
    Ok(signature)
}

fn signature(ty: &str, span: Span) -> Result<Signature<'_>, Fault> {
    Signature::parse(ty).ok_or_else(|| Fault::new(span, "expected the type of a function here"))
}

pub fn apply_conventions<'s>(
    values: &mut Values<'s>,
    function: &Function<'s>,
    declarations: &Declarations<'s>,
) -> Result<(), Fault> {
    for block in &function.blocks {
        for instruction in function.instructions_of(block) {
            let is_call = instruction.op.is_call();
            let callee = if is_call {
                signature(instruction.ty, instruction.span)?
            } else {
                Signature::default()
            };
            let operands = Operands {
                function,
                block,
                instruction,
                own: &values.signature,
                callee: &callee,
            };
            operands.append_roles(&mut values.roles)?;
            if is_call {
                type_arguments(values, function, instruction, &callee);
                note_results(values, function, instruction, &callee);
            }
            if instruction.op == Op::Apply {
                note_defer(values, function, declarations, instruction);
            }
        }
    }
    let parameters = function.parameters();
    for (&parameter, passed) in parameters.iter().zip(&values.signature.arguments) {
        let origin = &mut values.origins[parameter];
        origin.is_in_memory = origin.ty.starts_with('*') && passed.convention != Convention::Plain;
    }
    Ok(())
}

fn type_arguments<'s>(
    values: &mut Values<'s>,
    function: &Function<'s>,
    call: &Instruction<'s>,
    callee: &Signature<'s>,
) {
    // A partial application passes only the last of them.
    let arguments = function.operands(call)[1..].iter().rev();
    for (&argument, passed) in arguments.zip(callee.arguments.iter().rev()) {
        // A generic parameter of the callee's means nothing here.
        if !passed.ty.contains('τ') {
            values.suggest_type(argument, passed.ty);
        }
    }
}

fn note_results<'s>(
    values: &mut Values<'s>,
    function: &Function<'s>,
    call: &Instruction<'s>,
    callee: &Signature<'s>,
) {
    let results = function.results(call);
    for (&result, yielded) in results.iter().zip(&callee.yields) {
        let origin = &mut values.origins[result];
        match yielded.convention {
            Convention::Owned => origin.ownership = Ownership::Owned,
            Convention::Guaranteed => origin.ownership = Ownership::Guaranteed,
            Convention::Plain => {}
            _ => origin.is_in_memory = true,
        }
        values.suggest_type(result, yielded.ty);
    }
    if call.op == Op::Apply && callee.returns_owned {
        for &result in results {
            values.origins[result].ownership = Ownership::Owned;
        }
    }
}

/// A `defer` takes its captures as `inout`, but needs no old value of one that it only assigns.
fn note_defer(
    values: &mut Values<'_>,
    function: &Function<'_>,
    declarations: &Declarations<'_>,
    call: &Instruction<'_>,
) {
    let Some(callee) = function.definition(function.operands(call)[0]) else {
        return;
    };
    let arguments = &mut values.roles[call.operand_range()][1..];
    for (index, role) in arguments.iter_mut().enumerate() {
        if *role == Role::Modify
            && names::is_defer(callee.subject)
            && declarations.overwrites(callee.subject, index)
        {
            *role = Role::Assign;
        }
    }
}
