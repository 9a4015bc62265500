//! Splits a statement around what must run within it. Each piece gets the statement's `at(…)`.

use itertools::Itertools;
use ownlog_datalog::data::Symbols;
use ownlog_text::Span;
use rustc_hash::FxHashMap;

use super::editor::Editor;
use super::effects::Rewritten;
use super::sequence::Step;
use crate::front::own::EffectWord;
use crate::ir;

/// Where an effect goes when its statement is split between operands and definitions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Half {
    Operands,
    Definitions,
    /// In both. It is moved to the end, and repeated.
    Position,
}

fn half(effect: &Rewritten<'_>) -> Half {
    match effect.word {
        Some(EffectWord::Def | EffectWord::Holds) => Half::Definitions,
        Some(EffectWord::At) => Half::Position,
        _ => Half::Operands,
    }
}

/// Puts `between` after the operands of a statement that has definitions, and before those. The
/// caller writes `effects`, which may get another order.
pub fn before_definitions(
    editor: &mut Editor<'_>,
    symbols: &Symbols,
    statement: &ir::Statement,
    effects: &mut [Rewritten<'_>],
    between: &[String],
) {
    if effects.iter().all(|effect| half(effect) != Half::Operands) {
        for new in between {
            editor.put_before(statement.span.start, new);
        }
        return;
    }
    effects.sort_by_key(half);
    let second = effects.partition_point(|effect| half(effect) == Half::Operands);
    let mut more = keep_old_references(symbols, effects);
    more += &position(effects).map_or(String::new(), |at| format!(", {}", at.text));
    let comma = editor.comma_between(
        statement.at_mid[second - 1].span,
        statement.at_mid[second].span,
    );
    editor.replace(comma, format!("{more}; {}", between.join(" ")));
}

fn position<'e, 's>(effects: &'e [Rewritten<'s>]) -> Option<&'e Rewritten<'s>> {
    effects.iter().find(|it| it.word == Some(EffectWord::At))
}

/// A `holds` reads a reference as it was before the statement. If the first half sets that, a new
/// reference carries its old loans across. This gives the borrows for the first half.
fn keep_old_references(symbols: &Symbols, effects: &mut [Rewritten<'_>]) -> String {
    let mut setters = FxHashMap::default();
    for it in effects.iter() {
        if matches!(it.word, Some(EffectWord::Borrow | EffectWord::BorrowMut))
            && let Some(reference) = it.effect.arguments.first()
        {
            setters.insert(&reference.value.text, &it.effect.name.text);
        }
    }
    let mut borrows = Vec::new();
    for it in effects {
        let (Some(holder), Some(source)) = (it.names(EffectWord::Holds).next(), it.source()) else {
            continue;
        };
        let Some(borrow) = setters.get(&source.text) else {
            continue;
        };
        let mut old = format!("{}_old", source.text);
        while symbols.find(old.as_bytes()).is_some() {
            old.push('_');
        }
        borrows.push(format!(", {borrow}({old}, {})", source.text));
        it.text = format!("holds({}, {old})", holder.text);
    }
    borrows.iter().unique().join("")
}

/// Puts the new statements of `steps` before, after and between the variables of an `end`.
pub fn around_ends(
    editor: &mut Editor<'_>,
    statement: &ir::Statement,
    effects: &[Rewritten<'_>],
    steps: Vec<Step>,
) {
    let mut ends = Vec::new();
    for it in effects {
        let names = it.names(EffectWord::End);
        ends.extend(names.map(|name| Ended {
            name: name.span,
            effect: it.effect.span,
        }));
    }
    let mut pieces = Pieces {
        position: position(effects),
        start: statement.span.start,
    };
    let mut placed = 0;
    let mut waiting = Vec::new();
    for step in steps {
        match step {
            Step::New(new) if placed == 0 => editor.put_before(statement.span.start, &new),
            Step::New(new) if placed == ends.len() => editor.put_after(statement.span, &new),
            Step::New(new) => waiting.push(new),
            Step::WrittenEnds(count) => {
                if placed > 0 {
                    let between = waiting.drain(..).join(" ");
                    pieces.cut(editor, statement, ends[placed - 1], ends[placed], &between);
                }
                placed += count;
                if placed == ends.len() {
                    pieces.finish(editor, statement);
                }
            }
        }
    }
}

/// A variable of an `end`.
#[derive(Clone, Copy)]
struct Ended {
    name: Span,
    effect: Span,
}

/// The pieces of an `end`, from left to right.
struct Pieces<'e, 's> {
    position: Option<&'e Rewritten<'s>>,
    /// Where the current one starts.
    start: u32,
}

impl Pieces<'_, '_> {
    fn cut(
        &mut self,
        editor: &mut Editor<'_>,
        statement: &ir::Statement,
        last: Ended,
        next: Ended,
        between: &str,
    ) {
        if last.effect == next.effect {
            let comma = editor.comma_between(last.name, next.name);
            let at = self.missing_position(comma.start);
            let comma = editor.with_blanks_after(comma);
            editor.replace(comma, format!("){at}; {between} end("));
        } else {
            let index = (statement.at_mid).partition_point(|it| it.span.start < next.effect.start);
            let comma = editor.comma_between(statement.at_mid[index - 1].span, next.effect);
            let at = self.missing_position(comma.start);
            editor.replace(comma, format!("{at}; {between}"));
        }
    }

    fn finish(&mut self, editor: &mut Editor<'_>, statement: &ir::Statement) {
        if let Some(last) = statement.at_mid.last() {
            let at = self.missing_position(last.span.end);
            editor.insert(last.span.end, at);
        }
    }

    /// Ends the current piece at `end`, and gives what it lacks.
    fn missing_position(&mut self, end: u32) -> String {
        let piece = self.start..end;
        self.start = end;
        match self.position {
            Some(at) if !piece.contains(&at.effect.span.start) => format!(", {}", at.text),
            _ => String::new(),
        }
    }
}
