//! Variables, assignments and control flow.

use ownlog::Result;
use ownlog::compiler::Span;

use super::ir::{Exit, Operand, Operation, Passing, Place};
use super::lower::{Loop, Lowerer};
use super::syntax::{Access, Arm, Block, Expression, Form, Name, Start, Statement};
use super::types::Type;

impl<'a> Lowerer<'a> {
    pub fn statement(&mut self, statement: &Statement<'a>) -> Result<()> {
        match statement {
            Statement::Let {
                name,
                is_scoped,
                start,
            } => {
                let variable = self.declare(*name, start)?;
                self.names.push((name.text, Place::whole(variable)));
                if *is_scoped {
                    self.scoped.push(variable);
                }
                Ok(())
            }
            Statement::Assign(target, value) => self.assign(target, value),
            Statement::Evaluate(expression) => self.discard(expression),
            Statement::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Statement::While(condition, body) => self.repeat(condition, body),
            Statement::Match(subject, arms) => self.select(subject, arms),
            Statement::Block(block) => self.block(block),
            Statement::Break(span) => self.leave_round(*span, |it| it.after),
            Statement::Continue(span) => self.leave_round(*span, |it| it.test),
            Statement::Return(span, value) => self.leave(*span, value.as_ref()),
        }
    }

    fn declare(&mut self, name: Name<'a>, start: &Start<'a>) -> Result<usize> {
        let text = name.text.to_owned();
        let expression = match start {
            Start::Value(expression) => expression,
            Start::OnlyType(ty) => {
                let ty = self.items.type_named(*ty)?;
                return Ok(self.function.add_variable(text, ty, name.span));
            }
        };
        let value = self.value(expression)?;
        let variable = self.function.add_variable(text, value.ty, name.span);
        self.function.variables[variable].reference = value.access();
        self.store(value, Place::whole(variable), name.span)?;
        Ok(variable)
    }

    fn assign(&mut self, target: &Expression<'a>, value: &Expression<'a>) -> Result<()> {
        let span = target.span.to(value.span);
        let place = self.written_place(target)?;
        if self.function.access(&place).is_none() || matches!(value.form, Form::Borrow(..)) {
            let value = self.value(value)?;
            return self.store(value, place, span);
        }
        // ownlog does not look behind a reference, so this destroy is the compiler's own.
        let new = self.computed(value)?;
        self.expect(self.type_of(&place), self.type_of(&new.place), value.span)?;
        self.refuse_guard(&place, target.span)?;
        let old = self.reborrow(Access::Exclusive, place, target.span)?;
        self.emit(Operation::Replace, vec![old, new], None, span);
        Ok(())
    }

    fn test(&mut self, condition: &Expression<'a>, yes: usize, no: usize) -> Result<()> {
        let Operand { place, .. } = self.computed(condition)?;
        self.expect(Type::INT, self.type_of(&place), condition.span)?;
        self.close(Exit::Switch(place, vec![yes, no]), yes);
        Ok(())
    }

    fn branch(
        &mut self,
        condition: &Expression<'a>,
        then: &Block<'a>,
        otherwise: &Option<Block<'a>>,
    ) -> Result<()> {
        let [yes, no, after] = std::array::from_fn(|_| self.new_block());
        self.test(condition, yes, no)?;
        self.block(then)?;
        self.close(Exit::Goto(after), no);
        if let Some(otherwise) = otherwise {
            self.block(otherwise)?;
        }
        self.close(Exit::Goto(after), after);
        Ok(())
    }

    fn repeat(&mut self, condition: &Expression<'a>, body: &Block<'a>) -> Result<()> {
        let [test, round, after] = std::array::from_fn(|_| self.new_block());
        self.close(Exit::Goto(test), test);
        self.test(condition, round, after)?;
        let outer = self.scoped.len();
        self.loops.push(Loop { test, after, outer });
        self.block(body)?;
        self.loops.pop();
        self.close(Exit::Goto(test), after);
        Ok(())
    }

    fn leave_round(&mut self, span: Span, target: fn(Loop) -> usize) -> Result<()> {
        let Some(&innermost) = self.loops.last() else {
            return Err(self.items.error(span, "this is in no loop"));
        };
        self.end_scopes(innermost.outer, span);
        self.jump(Exit::Goto(target(innermost)));
        Ok(())
    }

    /// It ends no scope: ownlog destroys at a return whatever a scoped variable still holds.
    pub fn leave(&mut self, span: Span, value: Option<&Expression<'a>>) -> Result<()> {
        let mut operands = Vec::new();
        match value {
            Some(value) => operands.push(self.given(value, self.function.result)?),
            None => self.expect(self.function.result, Type::NOTHING, span)?,
        }
        self.emit(Operation::Return, operands, None, span);
        self.jump(Exit::Return);
        Ok(())
    }

    fn select(&mut self, subject: &Expression<'a>, arms: &[Arm<'a>]) -> Result<()> {
        let place = self.lent(subject)?.place;
        let definition = &self.items.types[self.type_of(&place)];
        if !definition.is_enum {
            return Err(self.items.error(subject.span, "this is no enum"));
        }
        let variants: Vec<&str> = definition.fields.iter().map(|it| &*it.name).collect();
        if !arms
            .iter()
            .map(|arm| arm.pattern.variant.text)
            .eq(variants.iter().copied())
        {
            let message = format!("the arms must be, in order: {}", variants.join(", "));
            return Err(self.items.error(subject.span, message));
        }
        let targets: Vec<usize> = arms.iter().map(|_| self.new_block()).collect();
        let after = self.new_block();
        self.close(Exit::Switch(place.clone(), targets.clone()), after);
        for (variant, (arm, target)) in arms.iter().zip(targets).enumerate() {
            self.current = target;
            let whole = Operand {
                place: place.clone(),
                passing: Passing::Lend,
                span: subject.span,
            };
            let span = arm.pattern.variant.span;
            self.emit(Operation::Case(variant), vec![whole], None, span);
            self.arm(arm, &place.field(variant))?;
            self.close(Exit::Goto(after), after);
        }
        Ok(())
    }

    /// A name in a pattern stands for the field itself, so to match moves nothing. Behind a
    /// reference ownlog sees no variants, and a borrow keeps the enum from changing instead.
    fn arm(&mut self, arm: &Arm<'a>, variant: &Place) -> Result<()> {
        let count = self.items.types[self.type_of(variant)].fields.len();
        self.expect_count(count, arm.pattern.fields.len(), arm.pattern.variant.span)?;
        let outer = self.names.len();
        for (index, name) in arm.pattern.fields.iter().enumerate() {
            let mut place = variant.field(index);
            if self.function.access(&place).is_some() {
                place = self.reborrow(Access::Shared, place, name.span)?.place;
                self.function.variables[place.variable].name = name.text.to_owned();
            }
            self.names.push((name.text, place));
        }
        self.block(&arm.body)?;
        self.names.truncate(outer);
        Ok(())
    }
}
