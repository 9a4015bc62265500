//! The rule set `copies` and its fixes, against the reference's copies.

use std::collections::BTreeSet;

use crate::engine::{self, fix_copies};
use crate::generate::PROFILES;
use crate::parse::parse;
use crate::program::{Effect, Header, Program};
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

/// The text with a few snapshots `copy(x), def(sN)`, each of which some statement reads.
fn with_snapshots(program: &Program, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut program = program.clone();
    let operands = program.statements().flatten().filter_map(|it| match it {
        Effect::Def(places) => places.first().cloned(),
        _ => None,
    });
    let places: Vec<_> = operands.collect();
    let mut bindings = Vec::new();
    for (number, place) in random.choose_multiple(places, 2).into_iter().enumerate() {
        let snapshot = format!("snapshot{number}");
        let block = random.usize(..program.blocks.len());
        let statements = &mut program.blocks[block].statements;
        let start = random.usize(..=statements.len());
        let end = random.usize(start..=statements.len());
        statements.insert(end, vec![Effect::Use(vec![snapshot.as_str().into()])]);
        statements.insert(start, vec![Effect::Def(vec![snapshot.as_str().into()])]);
        bindings.push((format!("def({snapshot})"), place));
    }
    let mut text = program.to_string();
    for (definition, place) in bindings {
        text = text.replace(&definition, &format!("copy({place}), {definition}"));
    }
    text
}

#[test]
fn a_borrow_in_the_place_of_a_copy_brings_no_error_and_no_other_copy() {
    let mut borrows = 0;
    for_plain_programs(|program, _| {
        let text = with_snapshots(program, program.to_string().len() as u64);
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
