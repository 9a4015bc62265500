//! Runs a machine along every path, by visiting every state that it can be in.

use rustc_hash::FxHashSet;

use super::layout::{Cells, Value};
use super::machine::{Machine, Step};
use super::state::State;

/// Those in which one step can start.
pub type States = FxHashSet<State>;

/// Runs the copies and destroys as they stand.
pub fn as_written(machine: &Machine) -> Result<Vec<States>, String> {
    let states = explore(machine, |at, state| {
        state.step(machine, &machine.nodes[at].step)
    })?;
    for (node, states) in machine.nodes.iter().zip(&states) {
        let (mut full, mut empty) = (0, 0);
        for state in states.iter().filter(|state| !state.is_impossible) {
            full |= state.full;
            empty |= !state.full & state.present(machine);
        }
        let varying = full & empty & !machine.scoped;
        if varying != 0 {
            let names = machine.layout.names(varying);
            return Err(format!(
                "{names} would need a run-time flag at {}",
                node.label
            ));
        }
    }
    Ok(states)
}

/// Whether some placement of destroys is safe, in place of the machine's own. `early` names a step
/// and cells that must be empty before it.
pub fn can_be_safe(machine: &Machine, early: Option<(usize, Cells)>) -> bool {
    let kept = latest_placement(machine, early);
    let run = explore(machine, |at, state| {
        state.empty(!kept[at]);
        let step = &machine.nodes[at].step;
        match step {
            Step::Destroy(_) | Step::DestroyRows { .. } => return Ok(()),
            Step::Define(values) => state.empty(replaced(values)),
            Step::Return => state.empty(!(machine.inout | machine.borrowed)),
            Step::Call(_) | Step::End(_) | Step::Jump => {}
        }
        state.step(machine, step)
    });
    run.is_ok()
}

/// The cells that can be full before each step on all paths to it.
fn latest_placement(machine: &Machine, early: Option<(usize, Cells)>) -> Vec<Cells> {
    let mut kept: Vec<Option<Cells>> = vec![None; machine.nodes.len()];
    let mut pending = vec![(0, machine.parameters)];
    while let Some((at, mut full)) = pending.pop() {
        full &= kept[at].unwrap_or(Cells::MAX);
        if let Some((_, cells)) = early.filter(|&(step, _)| step == at) {
            full &= !cells;
        }
        if kept[at].replace(full) == Some(full) {
            continue;
        }
        match &machine.nodes[at].step {
            Step::Call(call) => call.takes.iter().for_each(|value| full &= !value.leaves),
            Step::Define(values) => full |= replaced(values),
            _ => {}
        }
        pending.extend(machine.nodes[at].next.iter().map(|&next| (next, full)));
    }
    kept.into_iter().map(Option::unwrap_or_default).collect()
}

/// The cells that a `def` fills and that must be empty first: all but the parts assigned in place.
fn replaced(values: &[Value]) -> Cells {
    let wholes = values.iter().filter(|value| value.whole == 0);
    wholes.fold(0, |all, value| all | value.leaves)
}

/// Returns the states before each step, or the first fault.
fn explore(
    machine: &Machine,
    step: impl Fn(usize, &mut State) -> Result<(), String>,
) -> Result<Vec<States>, String> {
    let mut seen = vec![States::default(); machine.nodes.len()];
    let mut pending = vec![(0, State::new(machine))];
    while let Some((at, mut state)) = pending.pop() {
        if !seen[at].insert(state.clone()) {
            continue;
        }
        let node = &machine.nodes[at];
        if let Err(fault) = step(at, &mut state)
            && !state.is_impossible
        {
            return Err(format!("{fault} at {}", node.label));
        }
        pending.extend(node.next.iter().map(|&next| (next, state.clone())));
    }
    Ok(seen)
}
