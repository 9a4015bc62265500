//! Reads one statement.

use ownlog_datalog::data::{InputRow, TableId};
use ownlog_text::Result;

use super::at;
use super::keywords::{EFFECTS, EffectWord};
use super::lowerer::{BareRow, Lowerer};
use super::written::{Spelling, Written};
use crate::facts::schema::{self, Place, Point, SubsetBase};
use crate::front::body::{Effect, Mode, Statement};
use crate::front::source_map::{Role, Site};
use crate::ir::{self, Name};

/// Adds its bare rows to the facts, and its ownership effects to `written`. Gives what its `at` says.
pub fn read<'b>(
    lowerer: &mut Lowerer<'_>,
    written: &mut Written<'b>,
    statement: &'b ir::Statement,
    at: Statement,
) -> Result<Option<Site>> {
    let mut reader = Reader {
        lowerer,
        written,
        at,
        position: None,
    };
    for effect in &statement.at_start {
        reader.effect(effect, at.start)?;
        if reader.written.has_open_effects() {
            let message = "an ownership effect cannot stand before a `/`";
            let error = reader.lowerer.error(effect.span, message);
            return Err(error.help("it happens at the statement's Mid: move it after the `/`"));
        }
    }
    for effect in &statement.at_mid {
        reader.effect(effect, at.mid)?;
    }
    Ok(reader.position)
}

struct Reader<'r, 'a, 'b> {
    lowerer: &'r mut Lowerer<'a>,
    written: &'r mut Written<'b>,
    at: Statement,
    position: Option<Site>,
}

type Kind = fn(Place) -> Effect<Place>;

impl<'b> Reader<'_, '_, 'b> {
    fn effect(&mut self, effect: &'b ir::Effect, point: Point) -> Result<()> {
        let word = EffectWord::of(effect, self.lowerer.schema);
        let copy = effect.arguments.iter().find(|argument| argument.is_copy);
        if let Some(copy) = copy
            && !matches!(word, Some(EffectWord::Consume | EffectWord::Call))
        {
            let message = "`copy(…)` can only be an argument of `consume` or `call`";
            return Err(self.lowerer.error(copy.value.span, message));
        }
        let Some(word) = word else {
            let keywords = EFFECTS.map(|(text, _)| text);
            let table = self.lowerer.table(&effect.name, "effect", &keywords)?;
            return self.bare_row(effect, table, point);
        };
        match word {
            EffectWord::Def => self.on_each_place(effect, Effect::Def, Role::Definition),
            EffectWord::Consume => self.on_each_place(effect, Effect::Consume, Role::Consume),
            EffectWord::Copy => self.on_each_place(effect, Effect::Copy, Role::Copy),
            EffectWord::Destroy => self.on_each_place(effect, Effect::Destroy, Role::Consume),
            EffectWord::End => self.on_each_place(effect, Effect::End, Role::Other),
            EffectWord::DestroyIfHeld => {
                self.on_each_place(effect, Effect::DestroyIfHeld, Role::Other)
            }
            EffectWord::Case => self.on_each_place(effect, Effect::Case, Role::Use),
            EffectWord::Use => self.uses(effect, point),
            EffectWord::Borrow => {
                let usage = "`borrow` takes a reference and a place: `borrow(r, x)`";
                self.on_pair(effect, usage, |reference, place| Effect::Borrow {
                    reference,
                    place,
                })
            }
            EffectWord::BorrowMut => {
                let usage = "`borrow_mut` takes a reference and a place: `borrow_mut(r, x)`";
                self.on_pair(effect, usage, |reference, place| Effect::BorrowMut {
                    reference,
                    place,
                })
            }
            EffectWord::Holds => {
                let usage = "`holds` takes a place, and a reference or a holder: `holds(v, r)`";
                self.on_pair(effect, usage, |holder, source| Effect::Holds {
                    holder,
                    source,
                })
            }
            EffectWord::Call => self.call(effect),
            EffectWord::At => self.position(effect),
            EffectWord::Outlives => self.bare_row(effect, SubsetBase::TABLE, point),
            EffectWord::OriginLiveOnEntry => self.live_origins(effect, point),
        }
    }

    fn on_each_place(&mut self, effect: &'b ir::Effect, kind: Kind, role: Role) -> Result<()> {
        if effect.arguments.is_empty() {
            let message = format!("`{}` needs at least one place", effect.name.text);
            return Err(self.lowerer.error(effect.span, message));
        }
        for argument in &effect.arguments {
            if argument.is_copy {
                self.on_place(effect, &argument.value, Effect::Copy, Role::Copy)?;
            } else {
                self.on_place(effect, &argument.value, kind, role)?;
            }
        }
        Ok(())
    }

    fn on_place(
        &mut self,
        effect: &ir::Effect,
        name: &'b Name,
        kind: Kind,
        role: Role,
    ) -> Result<()> {
        let is_alone = effect.arguments.len() == 1;
        let spelling = Spelling {
            name,
            source: None,
            span: if is_alone { effect.span } else { name.span },
            role,
        };
        self.written.push(kind(self.lowerer.place(name)?), spelling);
        Ok(())
    }

    fn uses(&mut self, effect: &'b ir::Effect, point: Point) -> Result<()> {
        for ir::Argument { value, .. } in &effect.arguments {
            if value.is_origin() {
                let origin = self.lowerer.origin(value)?;
                self.lowerer.liveness.add_use(origin, point);
            } else {
                self.on_place(effect, value, Effect::Use, Role::Use)?;
            }
        }
        Ok(())
    }

    fn on_pair(
        &mut self,
        effect: &'b ir::Effect,
        usage: &str,
        kind: fn(Place, Place) -> Effect<Place>,
    ) -> Result<()> {
        let [receiver, source] = effect.arguments.as_slice() else {
            return Err(self.lowerer.error(effect.span, usage));
        };
        let spelling = Spelling {
            name: &receiver.value,
            source: Some(&source.value),
            span: effect.span,
            role: Role::Loan,
        };
        let receiver = self.lowerer.place(&receiver.value)?;
        let source = self.lowerer.place(&source.value)?;
        self.written.push(kind(receiver, source), spelling);
        Ok(())
    }

    fn call(&mut self, effect: &'b ir::Effect) -> Result<()> {
        let [
            ir::Argument {
                value: name,
                is_copy: false,
            },
            arguments @ ..,
        ] = &effect.arguments[..]
        else {
            let message = "`call` takes a function, and then its arguments: `call(f, x, y)`";
            return Err(self.lowerer.error(effect.span, message));
        };
        let (callee, modes) = self.lowerer.callee(name)?;
        let symbol = schema::Function(self.lowerer.symbol(&name.text));
        self.lowerer.builder.callee(callee, symbol, modes);
        self.lowerer.has_calls = true;
        let spelling = Spelling {
            name,
            source: None,
            span: effect.span,
            role: Role::Other,
        };
        self.written.push(Effect::Call(callee), spelling);
        for (index, ir::Argument { value, is_copy }) in arguments.iter().enumerate() {
            if *is_copy {
                self.on_place(effect, value, Effect::CopiedArgument, Role::Copy)?;
                continue;
            }
            let role = match modes.get(index).copied().flatten() {
                Some(Mode::Borrowed) => Role::Use,
                Some(Mode::Inout) => Role::Loan,
                Some(Mode::Owned) | None => Role::Consume,
            };
            self.on_place(effect, value, Effect::Argument, role)?;
        }
        Ok(())
    }

    fn position(&mut self, effect: &ir::Effect) -> Result<()> {
        if self.position.is_some() {
            let message = "a statement can have only one `at`";
            return Err(self.lowerer.error(effect.span, message));
        }
        self.position = Some(at::site(self.lowerer, effect)?);
        Ok(())
    }

    /// What is live on entry to the Mid of a statement is live on entry to its Start.
    fn live_origins(&mut self, effect: &ir::Effect, point: Point) -> Result<()> {
        for argument in &effect.arguments {
            let origin = self.lowerer.origin(&argument.value)?;
            self.lowerer.liveness.add_live(origin, self.at.start);
            self.lowerer.liveness.add_live(origin, point);
        }
        Ok(())
    }

    fn bare_row(&mut self, effect: &ir::Effect, table: TableId, point: Point) -> Result<()> {
        self.lowerer.add_bare_row(&BareRow {
            table,
            relation: &effect.name,
            arguments: effect.arguments.iter().map(|it| &it.value).collect(),
            point: Some(point),
            span: effect.span,
        })
    }
}
