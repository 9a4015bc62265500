//! Decides whether copies and destroys are right by running the program.
//!
//! Take a program that has no errors, and insert its copies and destroys. They are **right** if:
//!
//! 1. They are safe. On every path no value is used after it has died, directly or through a
//!    reference; none dies twice; no `borrowed` value dies; no `has_deinit` place is split; nothing
//!    move-only is copied; and at a return every `inout` holds a value and nothing else owned is
//!    left.
//! 2. Every copy is necessary. Remove any one, and no placement of destroys makes 1 true again.
//! 3. No destroy could come earlier without a run-time flag.
//!
//! "No run-time flag" means that the same places hold values on all paths to a point. Wherever a
//! return is still reachable, 1 already demands that. It is demanded everywhere else too, although
//! a leak into `unreachable` or an endless loop would never be seen.
//!
//! For 2 and 3 one placement stands for all: the latest, which destroys a value only when it is
//! overwritten, at a return, or where its path joins one that lacks it. Every other placement holds
//! less at every point, so if the latest uses a dead value, they all do.
//!
//! The checker knows nothing of liveness or loans, and shares only the syntax tree with the
//! reference.

mod erase;
mod insert;
mod machine;
mod run;

use std::fmt::{self, Display, Formatter};

use crate::parse::parse;
use crate::program::Program;
use crate::rows::Rows;
use machine::{Machine, Step};

#[derive(Debug)]
pub enum Wrong {
    /// The rows or the text do not belong to this program.
    Malformed(String),
    Unsafe(String),
    NeedlessCopy(String),
    LateDestroy(String),
}

impl Display for Wrong {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Wrong::Malformed(what) => write!(f, "malformed: {what}"),
            Wrong::Unsafe(what) => write!(f, "unsafe: {what}"),
            Wrong::NeedlessCopy(what) => write!(f, "needless copy: {what}"),
            Wrong::LateDestroy(what) => write!(f, "late destroy: {what}"),
        }
    }
}

/// Checks the copy and destroy rows of a program that has no errors. Other rows are ignored.
pub fn check_rows(program: &Program, rows: &Rows) -> Result<(), Wrong> {
    check(
        program,
        &insert::insert(program, rows).map_err(Wrong::Malformed)?,
    )
}

/// Checks that `annotated` is `program` with the right copies and destroys and no other change.
pub fn check_text(program: &Program, annotated: &str) -> Result<(), Wrong> {
    let annotated = parse(annotated).map_err(Wrong::Malformed)?;
    erase::gives(&annotated, program).map_err(Wrong::Malformed)?;
    check(program, &annotated)
}

fn check(original: &Program, annotated: &Program) -> Result<(), Wrong> {
    let mut machine = Machine::new(original, annotated).map_err(Wrong::Malformed)?;
    let held = run::as_written(&machine).map_err(Wrong::Unsafe)?;
    for (at, &held) in held.iter().enumerate() {
        copies_are_necessary(&mut machine, at)?;
        let node = &machine.nodes[at];
        // Destroys in a row happen at one moment, so their order does not make one late.
        if matches!(node.step, Step::Destroy(_)) {
            continue;
        }
        for unit in &machine.units {
            let is_held = held.is_some_and(|held| held & unit.leaves != 0);
            if is_held && run::can_be_safe(&machine, Some((at, unit.leaves))) {
                let what = format!("{} could die before {}", unit.name, node.label);
                return Err(Wrong::LateDestroy(what));
            }
        }
    }
    Ok(())
}

fn copies_are_necessary(machine: &mut Machine, at: usize) -> Result<(), Wrong> {
    let Step::Call(call) = machine.nodes[at].step.clone() else {
        return Ok(());
    };
    for index in 0..call.copies.len() {
        let mut without = call.clone();
        without.takes.push(without.copies.remove(index));
        machine.nodes[at].step = Step::Call(without);
        if run::can_be_safe(machine, None) {
            let what = format!("{} at {}", call.copies[index].name, machine.nodes[at].label);
            return Err(Wrong::NeedlessCopy(what));
        }
    }
    machine.nodes[at].step = Step::Call(call);
    Ok(())
}
