//! Writes the copies and destroys that belong to the statements of one block.

use ownlog_text::Span;

use super::editor::Editor;
use super::insertions::{Insertions, Operand};
use crate::facts::schema::Point;
use crate::front::body::Statement;
use crate::front::own::EffectWord;
use crate::front::own::lexer::{Token, tokens};
use crate::ir;
use crate::query::ownership::Moment::{AfterDef, AfterUse};

/// `points` has those of each statement of `block`.
pub fn write(
    editor: &mut Editor<'_>,
    block: &ir::Block,
    points: &[Statement],
    insertions: &mut Insertions,
) {
    if block.statements.is_empty() {
        let point = points[0].mid;
        if let Some(destroy) = insertions.take_destroy(&[AfterUse(point), AfterDef(point)]) {
            editor.put_first(block, &destroy);
        }
    }
    for (statement, at) in block.statements.iter().zip(points) {
        write_statement(editor, statement, at.mid, insertions);
    }
}

/// An effect with its copies written in.
struct Rewritten {
    is_definition: bool,
    text: String,
}

fn write_statement(
    editor: &mut Editor<'_>,
    statement: &ir::Statement,
    point: Point,
    insertions: &mut Insertions,
) {
    let mut effects = with_copies(editor, statement, point, insertions);
    // What dies with the operands goes before the definitions, which splits the statement.
    if effects.iter().any(|effect| effect.is_definition)
        && let Some(destroy) = insertions.take_destroy(&[AfterUse(point)])
    {
        effects.sort_by_key(|effect| effect.is_definition);
        let first_definition = effects.partition_point(|effect| !effect.is_definition);
        match &statement.at_mid[..=first_definition] {
            [.., before, after] => {
                let comma = comma_between(editor, before, after);
                editor.replace(comma, format!("; {destroy}"));
            }
            _ => editor.put_before(statement.span.start, &destroy),
        }
    }
    for (old, new) in statement.at_mid.iter().zip(effects) {
        if new.text != editor.original(old.span) {
            editor.replace(old.span, new.text);
        }
    }
    if let Some(destroy) = insertions.take_destroy(&[AfterUse(point), AfterDef(point)]) {
        editor.put_after(statement.span, &destroy);
    }
}

fn with_copies(
    editor: &Editor<'_>,
    statement: &ir::Statement,
    point: Point,
    insertions: &mut Insertions,
) -> Vec<Rewritten> {
    let mut number = 0;
    let mut effects = Vec::with_capacity(statement.at_mid.len());
    for effect in &statement.at_mid {
        let word = EffectWord::of(effect, &crate::facts::schema::BUILTIN);
        let mut text = String::new();
        let mut rest = effect.span;
        for ir::Argument { value, .. } in &effect.arguments {
            if !word.is_some_and(EffectWord::has_operands) || value.is_origin() {
                continue;
            }
            let place = value.text.clone();
            let operand = Operand {
                point,
                number,
                place,
            };
            number += 1;
            if word == Some(EffectWord::Consume) && insertions.take_copy(&operand) {
                let end = value.span.start;
                text += editor.original(Span { end, ..rest });
                text += &format!("copy({})", editor.original(value.span));
                rest.start = value.span.end;
            }
        }
        effects.push(Rewritten {
            is_definition: word == Some(EffectWord::Def),
            text: text + editor.original(rest),
        });
    }
    effects
}

/// The comma that separates two effects. A comment between them may have others.
fn comma_between(editor: &Editor<'_>, before: &ir::Effect, after: &ir::Effect) -> Span {
    let gap = Span {
        start: before.span.end,
        end: after.span.start,
    };
    let mut tokens = tokens(editor.original(gap)).flatten();
    let comma = tokens.find(|(_, token, _)| *token == Token::Comma);
    let start = gap.start as usize + comma.map_or(0, |(offset, ..)| offset);
    Span::new(start, start + 1)
}
