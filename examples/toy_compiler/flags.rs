//! Drop flags: a variable for each place that holds a value on only some of the paths to its
//! destroy. The leaves of such a place are only ever taken and defined together, so one will do.

use ownlog::compiler::Span;

use super::ir::{Function, Instruction, Operation, Place};
use super::types::{Type, Types};

#[derive(Default)]
pub struct Flags(Vec<Flag>);

struct Flag {
    place: Place,
    variable: usize,
}

impl Flags {
    /// The flag of `place`, which is new the first time.
    pub fn of(&mut self, place: &Place, function: &mut Function, types: &Types) -> usize {
        if let Some(flag) = self.0.iter().find(|flag| flag.place == *place) {
            return flag.variable;
        }
        let name = format!("{}?", function.name_of(place, types));
        let variable = function.add_variable(name, Type::INT, Span::default());
        let place = place.clone();
        self.0.push(Flag { place, variable });
        variable
    }

    /// Sets each flag on entry, and wherever its place gains or loses its value.
    pub fn keep_up_to_date(&self, function: &mut Function) {
        for (number, block) in function.blocks.iter_mut().enumerate() {
            let mut code = Vec::new();
            if number == 0 {
                for flag in &self.0 {
                    let is_parameter = flag.place.variable < function.modes.len();
                    code.push(flag.set(is_parameter));
                }
            }
            for instruction in &block.instructions {
                code.push(instruction.clone());
                for flag in &self.0 {
                    if instruction.defines(&flag.place) {
                        code.push(flag.set(true));
                    } else if instruction.takes(&flag.place) {
                        code.push(flag.set(false));
                    }
                }
            }
            block.instructions = code;
        }
    }
}

impl Flag {
    fn set(&self, is_held: bool) -> Instruction {
        Instruction {
            operation: Operation::Int(is_held.into()),
            operands: Vec::new(),
            target: Some(Place::whole(self.variable)),
            span: Span::default(),
        }
    }
}
