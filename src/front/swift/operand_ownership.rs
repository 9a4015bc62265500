//! What the table of operands says of a text, in a form to compare with the compiler's own table.

use ownlog_text::{Error, Result, Source};

use super::module::Module;
use super::opcodes::Op;
use super::operands::Role;
use super::syntax::ValueId;
use super::values::Values;

/// An instruction's function, its text, and whether it ends the lifetime of each owned operand.
type OperandOwnership = (String, String, Vec<Option<bool>>);

/// What the table says of each instruction in a SIL text, to be compared with the compiler's own.
pub fn sil_operand_ownership(text: &str) -> Result<Vec<OperandOwnership>> {
    let source = Source::new("<input>", text);
    let module = Module::parse(&source, &[]);
    let mut rows = Vec::new();
    for function in &module.functions {
        let function = function.as_ref().map_err(Error::clone)?;
        let values = Values::of(function, &module.declarations)
            .map_err(|fault| fault.into_error(&source))?;
        for instruction in &function.instructions {
            if instruction.op == Op::Raw {
                continue;
            }
            let operands = function.operands(instruction);
            let mut ends = Vec::new();
            for (&operand, &role) in operands.iter().zip(values.roles(instruction)) {
                ends.push(ends_lifetime(&values, operand, role));
            }
            let written = &text[instruction.span.range()];
            rows.push((function.name.to_owned(), written.to_owned(), ends));
        }
    }
    Ok(rows)
}

/// There is no answer for an operand that has no lifetime of its own.
fn ends_lifetime(values: &Values<'_>, operand: ValueId, role: Role) -> Option<bool> {
    if !values.has_own_lifetime(operand) {
        return None;
    }
    Some(matches!(
        role,
        Role::Consume | Role::Forward | Role::Destroy
    ))
}
