//! Places, operands and values.

use ownlog::Result;
use ownlog::compiler::{Mode, Span};

use super::ir::{Builtin, Operand, Operation, Passing, Place};
use super::items::Item;
use super::lower::Lowerer;
use super::syntax::{Access, Expression, Form, Name, Operator};
use super::types::Type;

/// An instruction that still lacks its target.
pub struct Value {
    operation: Operation,
    operands: Vec<Operand>,
    pub ty: Type,
}

impl Value {
    fn new(operation: Operation, operands: Vec<Operand>, ty: Type) -> Self {
        Self {
            operation,
            operands,
            ty,
        }
    }

    /// What kind of reference it is, if it is one.
    pub fn access(&self) -> Option<Access> {
        match self.operation {
            Operation::Borrow(access) => Some(access),
            _ => None,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// The place that an expression names, unless it makes a value.
    fn place(&self, expression: &Expression<'a>) -> Result<Option<Place>> {
        let Form::Path(name, fields) = &expression.form else {
            return Ok(None);
        };
        let Some((_, place)) = self.names.iter().rfind(|(text, _)| *text == name.text) else {
            return Ok(None);
        };
        let mut place = place.clone();
        for field in fields {
            let ty = self.type_of(&place);
            match self.items.types.field_index(ty, field.text) {
                Some(index) if !self.items.types[ty].is_enum => place.path.push(index),
                _ => return Err(self.items.error(field.span, "there is no such field")),
            }
        }
        Ok(Some(place))
    }

    pub fn written_place(&self, expression: &Expression<'a>) -> Result<Place> {
        let error = || {
            self.items
                .error(expression.span, "expected a variable or a field")
        };
        self.place(expression)?.ok_or_else(error)
    }

    /// An operand that is only looked at.
    pub fn lent(&mut self, expression: &Expression<'a>) -> Result<Operand> {
        let place = match self.place(expression)? {
            Some(place) => place,
            None => self.computed(expression)?.place,
        };
        Ok(operand(place, Passing::Lend, expression.span))
    }

    /// An operand that is given away. It is a move, until ownlog asks for a copy.
    pub fn given(&mut self, expression: &Expression<'a>, ty: Type) -> Result<Operand> {
        let mut operand = self.lent(expression)?;
        let found = self.type_of(&operand.place);
        self.expect(ty, found, expression.span)?;
        operand.passing = Passing::Move;
        if found == Type::INT || self.function.access(&operand.place).is_some() {
            if self.items.types[found].is_unique {
                let message = "a unique value cannot be taken through a reference";
                return Err(self.items.error(expression.span, message));
            }
            operand.passing = Passing::Copy;
        }
        Ok(operand)
    }

    /// An operand that is a new temporary.
    pub fn computed(&mut self, expression: &Expression<'a>) -> Result<Operand> {
        let value = self.value(expression)?;
        if value.access().is_some() {
            let message = "a reference can only be given to a variable";
            return Err(self.items.error(expression.span, message));
        }
        let place = self.keep(value, expression.span)?;
        Ok(operand(place, Passing::Move, expression.span))
    }

    fn keep(&mut self, value: Value, span: Span) -> Result<Place> {
        let place = self.function.temporary(value.ty, span);
        self.function.variables[place.variable].reference = value.access();
        self.store(value, place.clone(), span)?;
        Ok(place)
    }

    pub fn discard(&mut self, expression: &Expression<'a>) -> Result<()> {
        let value = self.value(expression)?;
        if value.ty == Type::NOTHING {
            self.emit(value.operation, value.operands, None, expression.span);
        } else {
            self.keep(value, expression.span)?;
        }
        Ok(())
    }

    pub fn store(&mut self, value: Value, target: Place, span: Span) -> Result<()> {
        if value.ty == Type::NOTHING {
            return Err(self.items.error(span, "this gets no value"));
        }
        self.expect(self.type_of(&target), value.ty, span)?;
        let is_whole = value.access().is_none() || target.path.is_empty();
        if self.function.access(&target) != value.access() || !is_whole {
            return Err(self.items.error(span, "this is no reference of that kind"));
        }
        if value.access().is_none() {
            self.refuse_guard(&target, span)?;
        }
        if value.operation == Operation::Pass {
            self.refuse_guard(&value.operands[0].place, span)?;
        }
        self.emit(value.operation, value.operands, Some(target), span);
        Ok(())
    }

    /// Only the guard of a local variable moves, since only its loan is known here.
    pub fn refuse_guard(&self, place: &Place, span: Span) -> Result<()> {
        let is_parameter = place.variable < self.function.modes.len();
        let is_local = !is_parameter && self.function.access(place).is_none();
        if self.type_of(place) == Type::GUARD && !is_local {
            return Err(self
                .items
                .error(span, "a guard only moves between local variables"));
        }
        Ok(())
    }

    /// A new reference to `place`.
    pub fn reborrow(&mut self, access: Access, place: Place, span: Span) -> Result<Operand> {
        let reference = self.keep(self.borrow(access, place, span), span)?;
        Ok(operand(reference, Passing::Lend, span))
    }

    fn borrow(&self, access: Access, place: Place, span: Span) -> Value {
        let ty = self.type_of(&place);
        let operands = vec![operand(place, Passing::Lend, span)];
        Value::new(Operation::Borrow(access), operands, ty)
    }

    pub fn value(&mut self, expression: &Expression<'a>) -> Result<Value> {
        if let Some(place) = self.place(expression)? {
            let ty = self.type_of(&place);
            return Ok(Value::new(
                Operation::Pass,
                vec![self.given(expression, ty)?],
                ty,
            ));
        }
        Ok(match &expression.form {
            Form::Int(number) => Value::new(Operation::Int(*number), Vec::new(), Type::INT),
            Form::Text(text) => {
                Value::new(Operation::Text(text.to_string()), Vec::new(), Type::TEXT)
            }
            Form::Borrow(access, inner) => {
                self.borrow(*access, self.written_place(inner)?, inner.span)
            }
            Form::Binary(operator, sides) => self.binary(*operator, sides)?,
            Form::Call(name, arguments) => self.apply(*name, arguments)?,
            Form::Path(name, fields) => match self.items.find(*name)? {
                Item::Variant(..) if fields.is_empty() => self.apply(*name, &[])?,
                _ => return Err(self.items.error(expression.span, "this is no value")),
            },
        })
    }

    fn binary(&mut self, operator: Operator, sides: &[Expression<'a>; 2]) -> Result<Value> {
        let operands = vec![self.lent(&sides[0])?, self.lent(&sides[1])?];
        let ty = match (operator, self.type_of(&operands[0].place)) {
            (Operator::Add, Type::TEXT) => Type::TEXT,
            _ => Type::INT,
        };
        for Operand { place, span, .. } in &operands {
            self.expect(ty, self.type_of(place), *span)?;
        }
        Ok(Value::new(Operation::Binary(operator), operands, ty))
    }

    fn apply(&mut self, name: Name<'a>, arguments: &[Expression<'a>]) -> Result<Value> {
        let types = &self.items.types;
        let (operation, ty, fields) = match self.items.find(name)? {
            Item::Function(callee) => return self.call(callee, arguments, name.span),
            Item::Struct(ty) => (Operation::Struct, ty, &types[ty].fields),
            Item::Variant(ty, index) => {
                let variant = types[ty].fields[index].ty;
                (Operation::Variant(index), ty, &types[variant].fields)
            }
            Item::Type(_) => return Err(self.items.error(name.span, "this cannot be called")),
        };
        self.expect_count(fields.len(), arguments.len(), name.span)?;
        let mut operands = Vec::new();
        for (argument, field) in arguments.iter().zip(fields) {
            operands.push(self.given(argument, field.ty)?);
        }
        Ok(Value::new(operation, operands, ty))
    }

    /// Each argument is lent, until the mode of its parameter is known.
    fn call(&mut self, index: usize, arguments: &[Expression<'a>], span: Span) -> Result<Value> {
        let callee = &self.items.functions[index];
        self.expect_count(callee.modes.len(), arguments.len(), span)?;
        let mut operands = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let mut operand = self.lent(argument)?;
            let ty = self.type_of(&operand.place);
            self.expect(callee.variables[position].ty, ty, argument.span)?;
            let is_behind_reference = self.function.access(&operand.place).is_some();
            if callee.builtin == Some(Builtin::Lock) {
                operand = self.reborrow(Access::Shared, operand.place, argument.span)?;
            } else if is_behind_reference && callee.modes[position] == Some(Mode::Owned) {
                operand.place = self.computed(argument)?.place;
            }
            operands.push(operand);
        }
        Ok(Value::new(Operation::Call(index), operands, callee.result))
    }

    pub fn expect_count(&self, wanted: usize, found: usize, span: Span) -> Result<()> {
        if found == wanted {
            return Ok(());
        }
        Err(self
            .items
            .error(span, format!("this takes {wanted}, and is given {found}")))
    }
}

fn operand(place: Place, passing: Passing, span: Span) -> Operand {
    Operand {
        place,
        passing,
        span,
    }
}
