//! The effects of one statement, with their copies written in.

use ownlog_datalog::data::Schema;
use ownlog_text::Span;

use super::editor::Editor;
use super::insertions::{Insertions, Operand};
use crate::facts::schema::Point;
use crate::front::own::EffectWord;
use crate::ir::{self, Name};

/// An effect, and what is to be written for it.
pub struct Rewritten<'s> {
    pub effect: &'s ir::Effect,
    pub word: Option<EffectWord>,
    pub text: String,
}

impl<'s> Rewritten<'s> {
    /// Its arguments, if it is an effect of that word.
    pub fn names(&self, word: EffectWord) -> impl Iterator<Item = &'s Name> + use<'s> {
        let arguments = if self.word == Some(word) {
            &self.effect.arguments[..]
        } else {
            &[]
        };
        arguments.iter().map(|argument| &argument.value)
    }

    /// The reference or the holder that a `holds` reads.
    pub fn source(&self) -> Option<&'s Name> {
        self.names(EffectWord::Holds).nth(1)
    }
}

pub fn with_copies<'s>(
    editor: &Editor<'_>,
    schema: &Schema,
    statement: &'s ir::Statement,
    point: Point,
    insertions: &mut Insertions,
) -> Vec<Rewritten<'s>> {
    let mut number = 0;
    let mut effects = Vec::with_capacity(statement.at_mid.len());
    for effect in &statement.at_mid {
        let word = EffectWord::of(effect, schema);
        let mut text = String::new();
        let mut rest = effect.span;
        for value in operands(effect, word) {
            let operand = Operand {
                point,
                number,
                place: value.text.clone(),
            };
            number += 1;
            let may_consume = matches!(word, Some(EffectWord::Consume | EffectWord::Call));
            if may_consume && insertions.take_copy(&operand) {
                let end = value.span.start;
                text += editor.original(Span { end, ..rest });
                text += &format!("copy({})", editor.original(value.span));
                rest.start = value.span.end;
            }
        }
        text += editor.original(rest);
        effects.push(Rewritten { effect, word, text });
    }
    effects
}

fn operands(effect: &ir::Effect, word: Option<EffectWord>) -> impl Iterator<Item = &Name> {
    let arguments = word.map_or(&[][..], |word| word.operands(effect));
    let names = arguments.iter().map(|argument| &argument.value);
    names.filter(|name| !name.is_origin())
}

/// Writes `effects` where those of `statement` stand, one for one.
pub fn write(editor: &mut Editor<'_>, statement: &ir::Statement, effects: Vec<Rewritten<'_>>) {
    for (old, new) in statement.at_mid.iter().zip(effects) {
        if new.text != editor.original(old.span) {
            editor.replace(old.span, new.text);
        }
    }
}
