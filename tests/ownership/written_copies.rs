//! The rule set `copies` and its fixes, against the reference's copies.

use std::collections::BTreeSet;

use crate::engine::{self, fix_copies};
use crate::generate::PROFILES;
use crate::parse::parse;
use crate::program::{Effect, Header, Place, Program};
use crate::rows::{Rows, compare, has_errors, results, select};
use crate::{Outcome, SEEDS, for_programs, is_a_full_run, reference};

/// Runs `test` on programs with no error, in which every place may be copied and dropped unseen.
fn for_plain_programs(mut test: impl FnMut(&Program, &Rows) -> Outcome) {
    for profile in PROFILES {
        for_programs(profile, SEEDS / 4, |program| {
            let mut program = program.clone();
            let is_plain = |header| !matches!(header, Header::MoveOnly | Header::HasDeinit);
            program.headers.retain(|(header, _)| is_plain(*header));
            let rows = reference::rows(&program);
            if has_errors(&rows) {
                return Ok(());
            }
            test(&program, &rows)
        });
    }
}

fn reachable_blocks(program: &Program) -> BTreeSet<usize> {
    let mut reached = BTreeSet::new();
    let mut open = vec![0];
    while let Some(block) = open.pop() {
        if reached.insert(block) {
            let targets = program.blocks[block].targets().iter();
            open.extend(targets.filter_map(|name| program.block_index(name)));
        }
    }
    reached
}

fn with_every_consume_a_copy(program: &Program) -> Program {
    let mut copying = program.clone();
    for block in reachable_blocks(program) {
        for effect in copying.blocks[block].statements.iter_mut().flatten() {
            if let Effect::Consume(operands) = effect {
                operands.iter_mut().for_each(|it| it.copied = true);
            }
        }
    }
    copying
}

/// The copies that a program writes, as the rows that would ask for them.
fn written_copies(program: &Program) -> Rows {
    let mut rows = Rows::new();
    for block in &program.blocks {
        for (index, statement) in block.statements.iter().enumerate() {
            let mut operands = Vec::new();
            for effect in statement {
                match effect {
                    Effect::Use(places) => operands.extend(places.iter().map(|_| None)),
                    Effect::Consume(consumed) => operands.extend(consumed.iter().map(Some)),
                    _ => {}
                }
            }
            for (number, operand) in operands.into_iter().enumerate() {
                if let Some(operand) = operand.filter(|it| it.copied) {
                    let point = format!("Mid({}[{index}])", block.name);
                    let relation = "copy_required".to_owned();
                    let place = operand.place.to_string();
                    rows.insert(vec![relation, point, place, number.to_string()]);
                }
            }
        }
    }
    rows
}

#[test]
fn annotated_text_has_no_copy_at_a_last_use() {
    for_plain_programs(|program, _| {
        let text = engine::annotate(&program.to_string());
        let mut rows = engine::rows("copies", &text, &["needless_copy"]);
        rows.retain(|row| row[3] == "last_use");
        compare(&Rows::new(), &rows).map_err(|rows| format!("{rows}\n{text}"))
    });
}

#[test]
fn fixing_every_consume_leaves_just_the_required_copies() {
    let (mut removed, mut left) = (0, 0);
    for_plain_programs(|program, rows| {
        let copying = with_every_consume_a_copy(program);
        let text = fix_copies(&copying.to_string())?;
        let fixed = written_copies(&parse(&text).unwrap());
        left += fixed.len();
        removed += written_copies(&copying).len() - fixed.len();
        let asked = engine::rows("default", &text, &["copy_required"]);
        compare(&select(rows, &["copy_required"]), &fixed)
            .and(compare(&Rows::new(), &asked))
            .map_err(|rows| format!("{rows}\n{text}"))
    });
    assert!(
        removed.min(left) >= 200 || !is_a_full_run(),
        "{removed}, {left}"
    );
}

/// Statements `copy(x), def(snapshotN)`, for which the tree has no form.
pub struct Snapshots {
    random: fastrand::Rng,
    /// What each is a copy of.
    originals: Vec<Place>,
}

impl Snapshots {
    pub fn new(seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        let originals = Vec::new();
        Self { random, originals }
    }

    /// Defines one more, if the program defines any place, and reads it later in its block.
    pub fn add_to(&mut self, program: &mut Program) {
        let is_definition = |effect: &&Effect| matches!(effect, Effect::Def(_));
        let defined = program.effects().filter(is_definition);
        let places: Vec<&Place> = defined.flat_map(Effect::places).collect();
        let Some(original) = self.random.choice(places).cloned() else {
            return;
        };
        let snapshot = vec![Place(format!("snapshot{}", self.originals.len()))];
        self.originals.push(original);
        let block = self.random.usize(..program.blocks.len());
        let statements = &mut program.blocks[block].statements;
        let start = self.random.usize(..=statements.len());
        let end = self.random.usize(start..=statements.len());
        statements.insert(end, vec![Effect::Use(snapshot.clone())]);
        statements.insert(start, vec![Effect::Def(snapshot)]);
    }

    /// Turns their definitions into copies.
    pub fn write_into(&self, mut text: String) -> String {
        for (number, original) in self.originals.iter().enumerate() {
            let definition = format!("def(snapshot{number})");
            text = text.replace(&definition, &format!("copy({original}), {definition}"));
        }
        text
    }
}

#[test]
fn a_borrow_in_the_place_of_a_copy_brings_no_error_and_no_other_copy() {
    let mut borrows = 0;
    for_plain_programs(|program, _| {
        let mut snapshots = Snapshots::new(program.to_string().len() as u64);
        let mut program = program.clone();
        snapshots.add_to(&mut program);
        snapshots.add_to(&mut program);
        let text = snapshots.write_into(program.to_string());
        let before = engine::rows("default", &text, &results());
        if has_errors(&before) {
            return Ok(());
        }
        let fixed = fix_copies(&text).map_err(|fault| format!("{fault}\n{text}"))?;
        borrows += fixed.matches("borrow(snapshot").count();
        let after = engine::rows("default", &fixed, &["copy_required"]);
        compare(&select(&before, &["copy_required"]), &after)
            .map_err(|rows| format!("{rows}\n{text}\n{fixed}"))
    });
    assert!(borrows >= 50 || !is_a_full_run(), "{borrows}");
}
