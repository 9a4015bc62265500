//! Writes the copies and destroys that belong to the statements of one block.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashSet;

use super::editor::Editor;
use super::effects::{self, Rewritten};
use super::insertions::{Dying, Insertions, Released};
use super::sequence::{self, Sequence};
use super::split;
use crate::facts::schema::Point;
use crate::front::body::Statement;
use crate::front::own::EffectWord;
use crate::ir;
use crate::query::ownership::Moment::{AfterDef, AfterUse};

/// `points` has those of each statement of `block`.
pub fn write(
    editor: &mut Editor<'_>,
    facts: &Database,
    block: &ir::Block,
    points: &[Statement],
    insertions: &mut Insertions,
) {
    if block.statements.is_empty() {
        editor.put_first(block, &for_empty_block(points[0].mid, insertions));
    }
    for (statement, at) in block.statements.iter().zip(points) {
        let effects = effects::with_copies(editor, &facts.schema, statement, at.mid, insertions);
        let returns = at.index + 1 == points.len() && block.terminator == ir::Terminator::Return;
        let endings = Endings::take(at.mid, returns, insertions);
        write_statement(editor, facts, statement, effects, endings);
    }
}

/// The statements for a block that has none, and whose one point is `point`.
pub fn for_empty_block(point: Point, insertions: &mut Insertions) -> Vec<String> {
    // Only a return or an expiry releases a holder here, and after either it is gone.
    let mut endings = Endings::take(point, true, insertions);
    endings.early.append(&mut endings.late);
    sequence::statements(&Sequence {
        destroys: &endings.early,
        released: endings.released.iter().collect(),
        ..Sequence::default()
    })
}

/// What ends at one statement.
struct Endings {
    /// The destroys before its definitions.
    early: Vec<Dying>,
    /// Those after them.
    late: Vec<Dying>,
    /// The scoped holders whose loans last until it.
    released: Vec<Released>,
    returns: bool,
}

impl Endings {
    fn take(point: Point, returns: bool, insertions: &mut Insertions) -> Self {
        Self {
            early: insertions.take_destroys(AfterUse(point)),
            late: insertions.take_destroys(AfterDef(point)),
            released: insertions.take_releases(AfterUse(point)),
            returns,
        }
    }

    /// Whether the statement is the last of a released holder.
    fn is_last_of(&self, holder: &Released) -> bool {
        self.returns || holder.expires
    }
}

fn write_statement(
    editor: &mut Editor<'_>,
    facts: &Database,
    statement: &ir::Statement,
    mut effects: Vec<Rewritten<'_>>,
    endings: Endings,
) {
    let defined = names(&effects, EffectWord::Def);
    if defined.is_empty() {
        write_without_definitions(editor, statement, &effects, endings);
    } else {
        let sources = effects.iter().filter_map(Rewritten::source);
        let sources = sources.map(|name| name.text.as_str()).collect();
        let Halves { between, after } = around_definitions(&endings, &defined, &sources);
        if !between.is_empty() {
            split::before_definitions(editor, &facts.symbols, statement, &mut effects, &between);
        }
        for new in &after {
            editor.put_after(statement.span, new);
        }
    }
    effects::write(editor, statement, effects);
}

/// The arguments of all the effects of one word.
fn names<'s>(effects: &[Rewritten<'s>], word: EffectWord) -> Vec<&'s str> {
    let names = effects.iter().flat_map(|effect| effect.names(word));
    names.map(|name| name.text.as_str()).collect()
}

fn write_without_definitions(
    editor: &mut Editor<'_>,
    statement: &ir::Statement,
    effects: &[Rewritten<'_>],
    mut endings: Endings,
) {
    endings.early.append(&mut endings.late);
    let written_ends = names(effects, EffectWord::End);
    let may_end = |holder: &&Released| endings.is_last_of(holder) || !written_ends.is_empty();
    let sequence = Sequence {
        destroys: &endings.early,
        written_ends: &written_ends,
        released: endings.released.iter().filter(may_end).collect(),
        must_close: false,
    };
    if written_ends.is_empty() {
        for new in sequence::statements(&sequence) {
            editor.put_after(statement.span, &new);
        }
    } else {
        split::around_ends(editor, statement, effects, sequence::steps(&sequence));
    }
}

/// The new statements for one that has definitions.
struct Halves {
    between: Vec<String>,
    after: Vec<String>,
}

/// `sources` are what the statement's `holds` read, so they keep their loans until then.
fn around_definitions(endings: &Endings, defined: &[&str], sources: &FxHashSet<&str>) -> Halves {
    let defined: FxHashSet<&str> = defined.iter().copied().collect();
    let outstaying: FxHashSet<&str> = endings.late.iter().map(|it| &*it.variable).collect();
    let mut ended_early = Vec::new();
    let mut ended_late = Vec::new();
    for holder in &endings.released {
        let variable = holder.variable.as_str();
        let is_last = endings.is_last_of(holder);
        let is_gone = defined.contains(variable) || is_last && !outstaying.contains(variable);
        if is_gone && !sources.contains(variable) {
            ended_early.push(holder);
        } else if holder.expires || is_last && !holder.is_inout {
            ended_late.push(holder);
        }
    }
    Halves {
        between: sequence::statements(&Sequence {
            destroys: &endings.early,
            written_ends: &[],
            released: ended_early,
            must_close: endings.returns && endings.late.iter().any(|dying| dying.is_lent),
        }),
        after: sequence::statements(&Sequence {
            destroys: &endings.late,
            released: ended_late,
            ..Sequence::default()
        }),
    }
}
