//! Runs a rule that is not recursive, and looks for a better start if its first atom is a bad one.

use smallvec::SmallVec;

use super::context::Context;
use super::frog::Sorted;
use super::halt::Halt;
use super::plan::Plan;
use super::planner::{self, Start};
use super::row::Row;
use super::runner::{Job, Runner, Source};
use super::sink::Sink;
use super::store::Store;
use super::tuning::{OTHER_STARTS, Tuning};
use crate::language::{Literal, RuleId};
use crate::limits;

/// A positive atom of the rule. The smallest sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SizedAtom {
    rows: usize,
    /// Its place in the body.
    position: usize,
}

/// Runs a rule from its first atom. If that takes far more work than the rule has rows to read and
/// to derive, its smallest atoms get the same allowance each, before the first runs to the end.
pub fn run<R: Row>(
    store: &mut Store<R>,
    context: &Context<'_>,
    id: RuleId,
    sink: &mut Sink<R>,
) -> Result<(), Halt> {
    let program = context.program();
    let rule = &program[id];
    let mut atoms: SmallVec<[SizedAtom; 8]> = SmallVec::new();
    for (position, literal) in rule.body.iter().enumerate() {
        if let Literal::Atom(atom) = literal {
            let rows = store.size(context, atom.relation);
            atoms.push(SizedAtom { rows, position });
        }
    }
    let allowance = allowance(&atoms, &context.engine.tuning);
    let as_written = &context.engine.plans(id)[0];
    match run_plan(store, context, id, as_written, allowance, sink) {
        Err(Halt::Wasteful) => {}
        outcome => return outcome,
    }
    let others = &mut atoms[1..];
    others.sort();
    for atom in others.iter().take(OTHER_STARTS) {
        let start = Start::Atom(atom.position);
        let plan = planner::plan(program, rule, &rule.body, &rule.terms, start);
        if plan.width > limits::ARITY {
            continue;
        }
        match run_plan(store, context, id, &plan, allowance, sink) {
            Err(Halt::Wasteful) => {}
            outcome => return outcome,
        }
    }
    run_plan(store, context, id, as_written, None, sink)
}

/// None for up to two atoms, whose join takes the same work from either side.
fn allowance(atoms: &[SizedAtom], tuning: &Tuning) -> Option<usize> {
    if atoms.len() <= 2 {
        return None;
    }
    let rows: usize = atoms.iter().map(|atom| atom.rows + tuning.chunk_rows).sum();
    Some(tuning.work_per_row * rows)
}

fn run_plan<R: Row>(
    store: &mut Store<R>,
    context: &Context<'_>,
    id: RuleId,
    plan: &Plan,
    allowance: Option<usize>,
    sink: &mut Sink<R>,
) -> Result<(), Halt> {
    store.prepare(context, plan)?;
    let one_empty_binding;
    let source = match plan.source {
        Some(relation) => Source::of(relation, store, context),
        None => {
            one_empty_binding = Sorted::from_ascending(vec![R::EMPTY]);
            Source::Packed(one_empty_binding.as_bindings())
        }
    };
    let job = Job {
        plan,
        source,
        growing: &[],
        allowance,
        keeps_order: plan.makes_symbols,
    };
    Runner { store, context }.run_rule(id, &job, sink)
}
