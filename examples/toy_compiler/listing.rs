//! A compiled program as text.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::ir::{Exit, Function, Instruction, Operand, Operation, Passing, Place, Program};
use super::syntax::Access;

pub fn listing(program: &Program) -> String {
    let written = program.functions.iter().filter(|it| it.builtin.is_none());
    written
        .map(|function| Lister { program, function }.lines().join("\n") + "\n")
        .join("\n")
}

fn reached_blocks(function: &Function) -> BTreeSet<usize> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![0];
    while let Some(number) = pending.pop() {
        if reached.insert(number) {
            pending.extend(function.blocks[number].exit.targets());
        }
    }
    reached
}

struct Lister<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Lister<'_> {
    fn lines(&self) -> Vec<String> {
        let function = self.function;
        let mut parameters = Vec::new();
        for (mode, variable) in function.modes.iter().flatten().zip(&function.variables) {
            parameters.push(format!("{} {}", mode.name(), variable.name));
        }
        let mut lines = vec![format!("fn {}({})", function.name, parameters.join(", "))];
        for number in reached_blocks(function) {
            let block = &function.blocks[number];
            lines.push(format!("L{number}:"));
            let code = block
                .instructions
                .iter()
                .filter_map(|it| self.instruction(it));
            for line in code.chain([self.exit(&block.exit)]) {
                lines.push(format!("    {line}"));
            }
        }
        lines
    }

    fn place(&self, place: &Place) -> String {
        self.function.name_of(place, &self.program.types)
    }

    fn operand(&self, operand: &Operand) -> String {
        let prefix = match operand.passing {
            Passing::Lend => "",
            Passing::Move => "move ",
            Passing::Copy => "copy ",
        };
        format!("{prefix}{}", self.place(&operand.place))
    }

    /// None for one that does nothing at run time.
    fn instruction(&self, instruction: &Instruction) -> Option<String> {
        let operands: Vec<String> = instruction
            .operands
            .iter()
            .map(|it| self.operand(it))
            .collect();
        let all = operands.join(", ");
        let value = match &instruction.operation {
            Operation::End(_) | Operation::Case(_) => return None,
            Operation::Return if operands.is_empty() => return None,
            Operation::Return => format!("result = {all}"),
            Operation::Int(number) => number.to_string(),
            Operation::Text(text) => format!("{text:?}"),
            Operation::Pass => all,
            Operation::Binary(operator) => operands.join(&format!(" {} ", operator.sign())),
            Operation::Struct => format!("({all})"),
            Operation::Variant(index) => format!("variant {index} ({all})"),
            Operation::Call(callee) => format!("{}({all})", self.program.functions[*callee].name),
            Operation::Borrow(Access::Shared) => format!("&{all}"),
            Operation::Borrow(Access::Exclusive) => format!("&mut {all}"),
            Operation::Replace => format!("replace({all})"),
            Operation::Destroy {
                place,
                flag,
                if_variant_holds,
            } => {
                let mut text = format!("destroy {}", self.place(place));
                if let Some(flag) = flag {
                    text += &format!(" if {}", self.function.variables[*flag].name);
                }
                if *if_variant_holds {
                    text += " if its variant holds";
                }
                text
            }
        };
        Some(match &instruction.target {
            Some(target) => format!("{} = {value}", self.place(target)),
            None => value,
        })
    }

    fn exit(&self, exit: &Exit) -> String {
        let targets = exit.targets().iter().map(|it| format!("L{it}")).join(", ");
        match exit {
            Exit::Return => "return".to_owned(),
            Exit::Unreachable => "unreachable".to_owned(),
            Exit::Goto(_) => format!("goto {targets}"),
            Exit::Switch(place, _) => format!("switch {}: {targets}", self.place(place)),
        }
    }
}
