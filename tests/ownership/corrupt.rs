//! Small changes that make right rows wrong, to show that the checker notices.

use crate::program::{Block, Effect, Program};
use crate::rows::{Row, Rows, row};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Corruption {
    CopyDropped,
    CopyAdded,
    /// The original is destroyed at once, so only the copy's necessity is in question.
    CopyAddedWithDestroy,
    DestroyDropped,
    DestroyDoubled,
    DestroyDelayed,
}

impl Corruption {
    pub const ALL: [Corruption; 6] = [
        Corruption::CopyDropped,
        Corruption::CopyAdded,
        Corruption::CopyAddedWithDestroy,
        Corruption::DestroyDropped,
        Corruption::DestroyDoubled,
        Corruption::DestroyDelayed,
    ];
}

/// Every way to apply one corruption to `rows`, which are copies and destroys only.
pub fn corruptions(program: &Program, rows: &Rows) -> Vec<(Corruption, Rows)> {
    let mut all = Vec::new();
    let mut change = |corruption, removed: Option<&Row>, added: &[Row]| {
        let kept = rows.iter().filter(|&row| Some(row) != removed);
        let changed: Rows = kept.chain(added).cloned().collect();
        if changed != *rows {
            all.push((corruption, changed));
        }
    };
    for old in rows {
        if old[0] == "copy_required" {
            change(Corruption::CopyDropped, Some(old), &[]);
            continue;
        }
        change(Corruption::DestroyDropped, Some(old), &[]);
        let later = one_step_later(program, old);
        if !later.is_empty() {
            change(Corruption::DestroyDoubled, None, &later);
            change(Corruption::DestroyDelayed, Some(old), &later);
        }
    }
    for copy in possible_copies(program)
        .into_iter()
        .filter(|copy| !rows.contains(copy))
    {
        let destroy = row(&format!("destroy_after_use {} {}", copy[1], copy[2]));
        let added = [copy, destroy];
        change(Corruption::CopyAdded, None, &added[..1]);
        change(Corruption::CopyAddedWithDestroy, None, &added);
    }
    all
}

/// A `copy_required` row for each consume.
fn possible_copies(program: &Program) -> Vec<Row> {
    let mut copies = Vec::new();
    for Block {
        name, statements, ..
    } in &program.blocks
    {
        for (index, statement) in statements.iter().enumerate() {
            let operands = (statement.iter())
                .filter(|effect| matches!(effect, Effect::Use(_) | Effect::Consume(_)))
                .flat_map(|effect| {
                    effect
                        .places()
                        .into_iter()
                        .map(move |place| (effect, place))
                });
            for (operand, (effect, place)) in operands.enumerate() {
                if matches!(effect, Effect::Consume(_)) {
                    copies.push(row(&format!(
                        "copy_required Mid({name}[{index}]) {place} {operand}"
                    )));
                }
            }
        }
    }
    copies
}

/// The same destroy after the next statement's operands, or on the edges out of its block.
fn one_step_later(program: &Program, destroy: &Row) -> Vec<Row> {
    let [relation, .., point, place] = &destroy[..] else {
        panic!("not a destroy: {destroy:?}");
    };
    let parts: Vec<&str> = point.split(['(', '[', ']']).collect();
    let (name, index) = (
        parts[1],
        parts[2].parse::<usize>().expect("a statement number"),
    );
    let block = &program.blocks[program.block_index(name).expect("a block of the program")];
    let after = |index| {
        vec![row(&format!(
            "destroy_after_use Mid({name}[{index}]) {place}"
        ))]
    };
    if relation == "destroy_on_edge" {
        after(0)
    } else if index < block.last() {
        after(index + 1)
    } else {
        let on_edge = |to| row(&format!("destroy_on_edge {point} Start({to}[0]) {place}"));
        block.targets().iter().map(on_edge).collect()
    }
}
