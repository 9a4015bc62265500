//! An interpreter that frees nothing of its own accord, and stops at the first thing that is wrong.

use super::ir::{
    Builtin, Exit, Function, Instruction, Operand, Operation, Passing, Place, Program,
};
use super::memory::{Failure, Stack, Value};
use super::syntax::Operator;

/// How many calls may be under way at once.
const DEPTH: usize = 200;

type Result<T> = std::result::Result<T, Failure>;

/// What a run did, and how it ended.
#[derive(Debug, Default, PartialEq)]
pub struct Run {
    /// Such as `print a`, `copy a`, `destroy a`, `lock m` and `unlock m`.
    pub events: Vec<String>,
    /// Of texts.
    pub copies: usize,
    /// Of texts, mutexes and guards.
    pub destroys: usize,
    pub failure: Option<Failure>,
}

pub fn run(program: &Program) -> Run {
    let mut machine = Machine {
        program,
        stack: Stack::default(),
        run: Run::default(),
    };
    let result = machine.call(program.main, Vec::new());
    machine.run.failure = result.and_then(|result| machine.destroy_any(result)).err();
    machine.run
}

struct Machine<'p> {
    program: &'p Program,
    stack: Stack,
    run: Run,
}

impl Machine<'_> {
    fn call(&mut self, callee: usize, mut arguments: Vec<Value>) -> Result<Option<Value>> {
        let function = &self.program.functions[callee];
        if let Some(builtin) = function.builtin {
            return self.builtin(builtin, arguments.remove(0));
        }
        if self.stack.0.len() == DEPTH {
            return Err(Failure::StackOverflow);
        }
        arguments.resize(function.variables.len(), Value::Gone);
        self.stack.0.push(arguments);
        let mut result = None;
        let mut next = Some(0);
        while let Some(number) = next {
            for instruction in &function.blocks[number].instructions {
                let value = self.evaluate(instruction)?;
                match (&instruction.operation, &instruction.target, value) {
                    (Operation::Return, _, value) => result = value,
                    (_, Some(target), Some(value)) => self.store(function, target, value)?,
                    _ => {}
                }
            }
            next = self.successor(&function.blocks[number].exit)?;
        }
        for mut value in self.stack.0.pop().unwrap_or_default() {
            value.forget()?;
        }
        Ok(result)
    }

    fn successor(&mut self, exit: &Exit) -> Result<Option<usize>> {
        let Exit::Switch(place, targets) = exit else {
            return Ok(exit.targets().first().copied());
        };
        match *self.stack.place(place)? {
            Value::Int(number) => Ok(Some(targets[usize::from(number == 0)])),
            Value::Variant(index, _) => Ok(Some(targets[index])),
            _ => Err(Failure::UseAfterFree),
        }
    }

    fn store(&mut self, function: &Function, target: &Place, value: Value) -> Result<()> {
        let ty = function.variables[target.variable].ty;
        let whole = self.stack.slot(target.variable);
        whole.make_room(&target.path, ty, &self.program.types);
        let slot = match value {
            Value::Pointer(_) => self.stack.slot(target.variable),
            _ => self.stack.place(target)?,
        };
        std::mem::replace(slot, value).forget()
    }

    /// The moves come last, since an operand may be a copy of what another one moves.
    fn operands(&mut self, operands: &[Operand]) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for Operand { place, passing, .. } in operands {
            let address = self.stack.address(place);
            let mut value = self.stack.at(&address)?.check()?.clone();
            match passing {
                Passing::Lend => value = Value::Pointer(address),
                Passing::Copy => self.count_copy(&mut value)?,
                Passing::Move => {}
            }
            values.push(value);
        }
        for operand in operands.iter().filter(|it| it.passing == Passing::Move) {
            self.stack.place(&operand.place)?.check()?.take()?;
        }
        Ok(values)
    }

    fn count_copy(&mut self, value: &mut Value) -> Result<()> {
        for leaf in value.leaves() {
            match leaf {
                Value::Mutex { .. } | Value::Guard(_) => return Err(Failure::UniqueValueCopied),
                Value::Text(text) => {
                    self.run.copies += 1;
                    self.run.events.push(format!("copy {text}"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What a lent operand is.
    fn behind(&mut self, operand: &Value) -> Result<&mut Value> {
        match operand {
            Value::Pointer(address) => self.stack.at(address)?.check(),
            _ => unreachable!("the operand is lent"),
        }
    }

    fn evaluate(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        let mut values = self.operands(&instruction.operands)?;
        match &instruction.operation {
            Operation::Int(number) => return Ok(Some(Value::Int(*number))),
            Operation::Text(text) => return Ok(Some(Value::Text(text.clone()))),
            Operation::Pass | Operation::Borrow(_) | Operation::Return => return Ok(values.pop()),
            Operation::Binary(operator) => return self.binary(*operator, &values).map(Some),
            Operation::Struct => return Ok(Some(Value::Struct(values))),
            Operation::Variant(index) => {
                return Ok(Some(Value::Variant(
                    *index,
                    Box::new(Value::Struct(values)),
                )));
            }
            Operation::Call(callee) => return self.call(*callee, values),
            Operation::Replace => {
                let slot = self.behind(&values[0])?;
                let old = slot.take()?;
                *slot = values.remove(1);
                self.destroy(old)?;
            }
            Operation::Destroy {
                place,
                flag,
                if_variant_holds,
            } => self.destroy_place(place, *flag, *if_variant_holds)?,
            Operation::Case(_) | Operation::End(_) => {}
        }
        Ok(None)
    }

    fn binary(&mut self, operator: Operator, sides: &[Value]) -> Result<Value> {
        let left = self.behind(&sides[0])?.clone();
        let right = self.behind(&sides[1])?;
        let (&Value::Int(left), &Value::Int(right)) = (&left, &*right) else {
            return Ok(Value::Text(format!("{left}{right}")));
        };
        Ok(Value::Int(match operator {
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Less => (left < right).into(),
            Operator::Equal => (left == right).into(),
        }))
    }

    fn builtin(&mut self, builtin: Builtin, argument: Value) -> Result<Option<Value>> {
        match builtin {
            Builtin::Drop => self.destroy(argument)?,
            Builtin::Print => {
                let event = format!("print {}", self.behind(&argument)?);
                self.run.events.push(event);
            }
            Builtin::Mutex => {
                let name = self.behind(&argument)?.to_string();
                let is_locked = false;
                return Ok(Some(Value::Mutex { name, is_locked }));
            }
            Builtin::Lock => {
                let Value::Pointer(address) = argument else {
                    unreachable!("the mutex is lent")
                };
                let Value::Mutex { name, is_locked } = self.stack.at(&address)? else {
                    return Err(Failure::UseAfterFree);
                };
                if std::mem::replace(is_locked, true) {
                    return Err(Failure::Deadlock);
                }
                self.run.events.push(format!("lock {name}"));
                return Ok(Some(Value::Guard(address)));
            }
        }
        Ok(None)
    }

    fn destroy_place(&mut self, place: &Place, flag: Option<usize>, if_holds: bool) -> Result<()> {
        if let Some(flag) = flag
            && let Value::Int(0) = self.stack.slot(flag).check()?
        {
            return Ok(());
        }
        let value = match self.stack.place(place) {
            Err(Failure::WrongVariant) if if_holds => return Ok(()),
            found => found?.take()?,
        };
        self.destroy(value)
    }

    fn destroy_any(&mut self, value: Option<Value>) -> Result<()> {
        value.map_or(Ok(()), |value| self.destroy(value))
    }

    fn destroy(&mut self, mut value: Value) -> Result<()> {
        for leaf in value.leaves() {
            let event = match leaf {
                Value::Gone => return Err(Failure::DoubleFree),
                Value::Text(name) | Value::Mutex { name, .. } => format!("destroy {name}"),
                Value::Guard(address) => {
                    let Ok(Value::Mutex { name, is_locked }) = self.stack.at(address) else {
                        return Err(Failure::GuardOutlivesMutex);
                    };
                    *is_locked = false;
                    format!("unlock {name}")
                }
                _ => continue,
            };
            self.run.destroys += 1;
            self.run.events.push(event);
        }
        Ok(())
    }
}
