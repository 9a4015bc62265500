//! The copies that a program writes: what becomes of each, and where it stands in the text.

use itertools::Itertools;
use ownlog_datalog::data::Schema;
use ownlog_text::Span;

use super::keywords::EffectWord;
use super::lowerer::Lowerer;
use crate::facts::schema::{
    CopiedArgument, CopyInto, CopyKeptAt, Function, Place, Point, RepeatedCopy,
};
use crate::ir::{self, Name};

/// One `copy(x)`.
#[derive(Clone, Debug)]
pub struct WrittenCopy {
    pub point: Point,
    pub place: Place,
    /// Whether its statement has an `at`, so that messages point to another text.
    pub is_from_elsewhere: bool,
    pub(super) effect: Span,
    pub(super) effect_name: Span,
    /// The place as it is written.
    pub(super) value: Span,
    /// From the end of what is named before the place to the start of what is named after it.
    pub(super) around: Span,
    pub(super) form: Form,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    /// An argument of `consume` or `call`.
    Wrapped,
    /// One of the places of the effect `copy`.
    Bare { is_first: bool, is_last: bool },
    /// All of a statement, but for the definition of the duplicate.
    Bound {
        duplicate: Span,
        /// The `def`, with the comma that parts it from a neighbour.
        definition: Span,
    },
}

/// Adds the facts about the copies of a statement that is known to be well formed.
pub fn add(
    lowerer: &mut Lowerer<'_>,
    statement: &ir::Statement,
    point: Point,
    is_from_elsewhere: bool,
) {
    let first = lowerer.copies.len();
    for effect in &statement.at_mid {
        let word = EffectWord::of(effect, lowerer.schema);
        for (index, argument) in effect.arguments.iter().enumerate() {
            if !argument.is_copy && word != Some(EffectWord::Copy) {
                continue;
            }
            let place = Place(lowerer.symbol(&argument.value.text));
            if word == Some(EffectWord::Call) {
                let callee = Function(lowerer.symbol(&effect.arguments[0].value.text));
                lowerer.builder.facts.add(CopiedArgument {
                    original: place,
                    point,
                    callee,
                    index: index as i32 - 1,
                });
            }
            lowerer.copies.push(WrittenCopy {
                point,
                place,
                is_from_elsewhere,
                effect: effect.span,
                effect_name: effect.name.span,
                value: argument.value.span,
                around: around(effect, index),
                form: form(effect, index),
            });
        }
    }
    if lowerer.copies.len() == first {
        return;
    }
    if let Some((duplicate, definition)) = binding(statement, lowerer.schema) {
        let original = lowerer.copies[first].place;
        lowerer.copies[first].form = Form::Bound {
            duplicate: duplicate.span,
            definition,
        };
        let duplicate = Place(lowerer.symbol(&duplicate.text));
        lowerer.builder.facts.add(CopyInto {
            original,
            duplicate,
            point,
        });
    }
    let copies = &lowerer.copies[first..];
    let places = copies.iter().map(|copy| copy.place).sorted();
    for (times, original) in places.dedup_with_count().filter(|&(times, _)| times > 1) {
        lowerer.builder.facts.add(RepeatedCopy {
            original,
            point,
            times: times as i32,
        });
    }
    if lowerer.program.kept.touches(statement.span) {
        lowerer.builder.facts.add(CopyKeptAt { point });
    }
}

fn form(effect: &ir::Effect, index: usize) -> Form {
    if effect.arguments[index].is_copy {
        return Form::Wrapped;
    }
    Form::Bare {
        is_first: index == 0,
        is_last: index + 1 == effect.arguments.len(),
    }
}

fn around(effect: &ir::Effect, index: usize) -> Span {
    let before = effect.arguments[..index].last();
    let after = effect.arguments.get(index + 1);
    Span {
        start: before.map_or(effect.name.span.end, |it| it.value.span.end),
        end: after.map_or(effect.span.end, |it| it.value.span.start),
    }
}

/// If the statement is just `copy(x), def(y)`, in either order and perhaps with an `at`: the `y`,
/// and its `def` with a comma.
fn binding<'s>(statement: &'s ir::Statement, schema: &Schema) -> Option<(&'s Name, Span)> {
    let effects = &statement.at_mid;
    let (mut copies, mut definitions) = (0, Vec::new());
    for (index, effect) in effects.iter().enumerate() {
        match EffectWord::of(effect, schema)? {
            EffectWord::Copy => copies += effect.arguments.len(),
            EffectWord::Def if effect.arguments.len() == 1 => definitions.push(index),
            EffectWord::At => {}
            _ => return None,
        }
    }
    let (1, &[index]) = (copies, &definitions[..]) else {
        return None;
    };
    let mut definition = effects[index].span;
    match effects[..index].last() {
        Some(before) => definition.start = before.span.end,
        None => definition.end = effects[index + 1].span.start,
    }
    Some((&effects[index].arguments[0].value, definition))
}
