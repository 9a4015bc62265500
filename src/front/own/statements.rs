//! Lowers one statement.

use ownlog_datalog::data::{InputRow, Symbols, TableId, Value};
use ownlog_text::{Result, Span};

use super::keywords::{EFFECTS, EffectWord};
use super::lowerer::{BareRow, Lowerer};
use crate::facts::schema::{DefAt, Loan, Place, Point, SubsetBase};
use crate::front::body::{Effect, NewLoan, Statement, operands};
use crate::front::source_map::{Mention, Role, Site};
use crate::ir::{self, Name};

/// `block` is the name of the block that it is in.
pub fn lower(
    lowerer: &mut Lowerer<'_>,
    statement: &ir::Statement,
    at: Statement,
    block: &Name,
) -> Result<()> {
    let mut reader = Reader {
        lowerer,
        at,
        written: Vec::new(),
    };
    for effect in &statement.at_start {
        reader.effect(effect, at.start)?;
        if !reader.written.is_empty() {
            let message = "an ownership effect cannot stand before a `/`";
            let error = reader.lowerer.error(effect.span, message);
            return Err(error.help("it happens at the statement's Mid: move it after the `/`"));
        }
    }
    for effect in &statement.at_mid {
        reader.effect(effect, at.mid)?;
    }
    reader.finish(block)
}

/// Adds bare rows as it meets them, and gathers the ownership effects, which happen together.
struct Reader<'r, 'a> {
    lowerer: &'r mut Lowerer<'a>,
    at: Statement,
    written: Vec<Written<'r>>,
}

/// An ownership effect on one place.
struct Written<'r> {
    effect: Effect<Place>,
    /// Its subject, to blame for a misuse.
    name: &'r Name,
    /// What a diagnostic marks.
    span: Span,
}

impl<'r> Reader<'r, '_> {
    fn effect(&mut self, effect: &'r ir::Effect, point: Point) -> Result<()> {
        let word = EffectWord::of(effect);
        let copy = effect.arguments.iter().find(|argument| argument.is_copy);
        if let Some(copy) = copy
            && word != Some(EffectWord::Consume)
        {
            let message = "`copy(…)` can only be an argument of `consume`";
            return Err(self.lowerer.error(copy.value.span, message));
        }
        let is_input = || self.lowerer.schema.find(&effect.name.text).is_some();
        match word {
            Some(EffectWord::Def) => self.on_each_place(effect, Effect::Def),
            Some(EffectWord::Consume) => self.on_each_place(effect, Effect::Consume),
            Some(EffectWord::Copy) => self.on_each_place(effect, Effect::Copy),
            Some(EffectWord::Destroy) => self.on_each_place(effect, Effect::Destroy),
            Some(EffectWord::Use) => self.uses(effect, point),
            Some(EffectWord::Borrow) => self.borrow(effect),
            Some(EffectWord::Outlives) => self.bare_row(effect, SubsetBase::TABLE, point),
            Some(EffectWord::OriginLiveOnEntry) if !is_input() => self.live_origins(effect, point),
            Some(EffectWord::OriginLiveOnEntry) | None => {
                let keywords = EFFECTS.map(|(text, _)| text);
                let table = self.lowerer.table(&effect.name, "effect", &keywords)?;
                self.bare_row(effect, table, point)
            }
        }
    }

    fn on_each_place(
        &mut self,
        effect: &'r ir::Effect,
        kind: fn(Place) -> Effect<Place>,
    ) -> Result<()> {
        if effect.arguments.is_empty() {
            let message = format!("`{}` needs at least one place", effect.name.text);
            return Err(self.lowerer.error(effect.span, message));
        }
        for argument in &effect.arguments {
            let kind = if argument.is_copy { Effect::Copy } else { kind };
            self.on_place(effect, &argument.value, kind)?;
        }
        Ok(())
    }

    fn on_place(
        &mut self,
        effect: &ir::Effect,
        name: &'r Name,
        kind: fn(Place) -> Effect<Place>,
    ) -> Result<()> {
        let is_alone = effect.arguments.len() == 1;
        self.written.push(Written {
            effect: kind(self.lowerer.place(name)?),
            name,
            span: if is_alone { effect.span } else { name.span },
        });
        Ok(())
    }

    fn uses(&mut self, effect: &'r ir::Effect, point: Point) -> Result<()> {
        for ir::Argument { value, .. } in &effect.arguments {
            if value.is_origin() {
                let origin = self.lowerer.origin(value)?;
                self.lowerer.liveness.add_use(origin, point);
            } else {
                self.on_place(effect, value, Effect::Use)?;
            }
        }
        Ok(())
    }

    fn borrow(&mut self, effect: &'r ir::Effect) -> Result<()> {
        let [reference, place] = effect.arguments.as_slice() else {
            let message = "`borrow` takes a reference and a place: `borrow(r, x)`";
            return Err(self.lowerer.error(effect.span, message));
        };
        self.written.push(Written {
            effect: Effect::Borrow {
                reference: self.lowerer.place(&reference.value)?,
                place: self.lowerer.place(&place.value)?,
            },
            name: &reference.value,
            span: effect.span,
        });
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

    fn finish(self, block: &Name) -> Result<()> {
        let Self {
            lowerer,
            at,
            written,
        } = self;
        let effects: Vec<Effect<Place>> = written.iter().map(|it| it.effect).collect();
        let new_loan = |symbols: &mut Symbols, new: NewLoan| {
            let name = format!(
                "{}@{}[{}]",
                symbols.name(new.receiver.0),
                block.text,
                at.index
            );
            Loan(symbols.intern(&name))
        };
        // The builder adds a row of `def_at` for each definition, in their order.
        let mut definition = lowerer.next_row(DefAt::TABLE);
        let added = lowerer.builder.statement(at, &effects, new_loan);
        added.map_err(|wrong| lowerer.misused(written[wrong.index].name, wrong.misuse))?;
        for (written, operand) in written.iter().zip(operands(&effects)) {
            if let Effect::Def(_) = written.effect {
                lowerer.spans.insert(definition, written.name.span);
                definition.index += 1;
            }
            lowerer.map.mentions.push(written.mention(at, operand));
        }
        Ok(())
    }
}

impl Written<'_> {
    fn mention(&self, at: Statement, operand: Option<i32>) -> Mention {
        let (place, role) = match self.effect {
            Effect::Def(place) => (place, Role::Definition),
            Effect::Use(place) => (place, Role::Use),
            Effect::Consume(place) | Effect::Destroy(place) => (place, Role::Consume),
            Effect::Copy(place) => (place, Role::Copy),
            Effect::Borrow { place, .. } => (place, Role::Loan),
            _ => unreachable!(),
        };
        Mention {
            point: Some(at.mid),
            place,
            role,
            operand: operand.map(|operand| operand as Value),
            site: Site {
                file: 0,
                span: self.span,
            },
        }
    }
}
