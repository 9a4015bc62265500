//! Decides whether copies and destroys are right by running the program.
//!
//! Take a program that has no errors, and insert its copies and destroys. They are **right** if:
//!
//! 1. They are safe. On every path no value is used after it has died, directly or through a
//!    reference; none dies twice; no `borrowed` value dies; no `has_deinit` place is split; nothing
//!    move-only is copied; and at a return every `inout` holds a value and nothing else owned is
//!    left. No absent variant is touched, nothing is reached past an exclusive loan that is used
//!    again, and nothing dies before a holder of its loan.
//! 2. Every copy is necessary. Remove any one, and no placement of destroys makes 1 true again.
//! 3. No destroy could come earlier without a run-time flag.
//! 4. A scoped value dies exactly at an `end`, at a `def` that overwrites it, or at a return.
//! 5. No flag is asked for where all paths agree.
//!
//! Each function is run alone. A caller gives away what the callee's mode says that it owns, and the
//! callee starts with just that, so what holds for each holds across calls. Where there are scopes,
//! enums, holders or calls, 2 and 3 are left to the reference, as their definitions keep a value
//! for some paths that no run can take.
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

mod claims;
mod erase;
mod layout;
mod machine;
mod run;
mod scopes;
mod state;

use std::fmt::{self, Display, Formatter};

use crate::module::Signatures;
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
    EarlyDestroy(String),
    /// A flag, or a destroy that never does anything.
    Needless(String),
}

impl Display for Wrong {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Wrong::Malformed(what) => write!(f, "malformed: {what}"),
            Wrong::Unsafe(what) => write!(f, "unsafe: {what}"),
            Wrong::NeedlessCopy(what) => write!(f, "needless copy: {what}"),
            Wrong::LateDestroy(what) => write!(f, "late destroy: {what}"),
            Wrong::EarlyDestroy(what) => write!(f, "early destroy: {what}"),
            Wrong::Needless(what) => write!(f, "needless: {what}"),
        }
    }
}

/// Checks the copy and destroy rows of a program that has no errors. Other rows are ignored.
pub fn check_rows(program: &Program, rows: &Rows) -> Result<(), Wrong> {
    let machine = Machine::new(program, program, &Signatures::new(), rows);
    check_is_best(machine.map_err(Wrong::Malformed)?)
}

/// Checks that `annotated` is `program` with the right copies and destroys and no other change.
pub fn check_text(program: &Program, annotated: &str) -> Result<(), Wrong> {
    let annotated = parse(annotated).map_err(Wrong::Malformed)?;
    check_is_best(of_text(program, &annotated, &Signatures::new())?)
}

#[derive(Debug)]
pub struct Visited {
    pub states: usize,
    /// Some path of the graph contradicts itself about a variant, and so can show no fault.
    pub has_impossible_path: bool,
}

/// Checks 1, 4 and 5 for the rows of a function, all of whose parameters have their modes.
pub fn run_rows(program: &Program, signatures: &Signatures, rows: &Rows) -> Result<Visited, Wrong> {
    let machine = Machine::new(program, program, signatures, rows).map_err(Wrong::Malformed)?;
    let states = run::as_written(&machine).map_err(Wrong::Unsafe)?;
    scopes::die_when_due(&machine.layout, program, rows).map_err(Wrong::EarlyDestroy)?;
    scopes::ask_only_what_varies(&machine, &states).map_err(Wrong::Needless)?;
    Ok(Visited {
        states: states.iter().map(run::States::len).sum(),
        has_impossible_path: states.iter().flatten().any(|state| state.is_impossible),
    })
}

/// Checks 1 and 5 for the annotated text of such a function, with the destroys in its order.
pub fn run_text(
    program: &Program,
    signatures: &Signatures,
    annotated: &Program,
) -> Result<(), Wrong> {
    let machine = of_text(program, annotated, signatures)?;
    let states = run::as_written(&machine).map_err(Wrong::Unsafe)?;
    scopes::ask_only_what_varies(&machine, &states).map_err(Wrong::Needless)
}

fn of_text(
    program: &Program,
    annotated: &Program,
    signatures: &Signatures,
) -> Result<Machine, Wrong> {
    erase::gives(annotated, program).map_err(Wrong::Malformed)?;
    // The machine takes its places from this program, and runs none of its statements.
    let mut places = program.clone();
    let new = annotated
        .effects()
        .filter(|effect| erase::sets_new_reference(effect, program));
    places.blocks[0].statements.push(new.cloned().collect());
    Machine::new(&places, annotated, signatures, &Rows::new()).map_err(Wrong::Malformed)
}

fn check_is_best(mut machine: Machine) -> Result<(), Wrong> {
    let states = run::as_written(&machine).map_err(Wrong::Unsafe)?;
    for (at, states) in states.iter().enumerate() {
        copies_are_necessary(&mut machine, at)?;
        let node = &machine.nodes[at];
        // Destroys in a row happen at one moment, so their order does not make one late.
        if matches!(node.step, Step::Destroy(_) | Step::DestroyRows { .. }) {
            continue;
        }
        for unit in &machine.units {
            let is_held = states.iter().any(|state| state.full & unit.leaves != 0);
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
