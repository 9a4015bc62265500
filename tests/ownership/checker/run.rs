//! Runs a machine along every path, by visiting every state that it can be in.

use super::machine::{Call, Cells, Machine, Source, Step, Value};

/// Runs the copies and destroys as they stand. Returns the full cells before each step that is
/// reached.
pub fn as_written(machine: &Machine) -> Result<Vec<Option<Cells>>, String> {
    let states = explore(machine, |at, state| {
        state.step(machine, &machine.nodes[at].step)
    })?;
    let mut held = Vec::new();
    for (node, states) in machine.nodes.iter().zip(&states) {
        if let Some(other) = states.iter().find(|state| state.full != states[0].full) {
            let names = machine.names(other.full ^ states[0].full);
            return Err(format!(
                "{names} would need a run-time flag at {}",
                node.label
            ));
        }
        held.push(states.first().map(|state| state.full));
    }
    Ok(held)
}

/// Whether some placement of destroys is safe, in place of the machine's own. `early` names a step
/// and cells that must be empty before it.
pub fn can_be_safe(machine: &Machine, early: Option<(usize, Cells)>) -> bool {
    let kept = latest_placement(machine, early);
    let run = explore(machine, |at, state| {
        state.empty(!kept[at]);
        let step = &machine.nodes[at].step;
        match step {
            Step::Destroy(_) => return Ok(()),
            Step::Define(values) => state.empty(replaced(values)),
            Step::Return => state.empty(!(machine.inout | machine.borrowed)),
            Step::Call(_) | Step::Jump => {}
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
            Step::Destroy(_) | Step::Jump | Step::Return => {}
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
) -> Result<Vec<Vec<State>>, String> {
    let mut seen = vec![Vec::new(); machine.nodes.len()];
    let entry = State {
        full: machine.parameters,
        referents: vec![None; machine.references.len()],
    };
    let mut pending = vec![(0, entry)];
    while let Some((at, mut state)) = pending.pop() {
        if seen[at].contains(&state) {
            continue;
        }
        seen[at].push(state.clone());
        let node = &machine.nodes[at];
        step(at, &mut state).map_err(|fault| format!("{fault} at {}", node.label))?;
        pending.extend(node.next.iter().map(|&next| (next, state.clone())));
    }
    Ok(seen)
}

#[derive(Clone, PartialEq)]
struct State {
    full: Cells,
    /// The cells that each reference points to. It points to the values that were in them when it
    /// was set, so it dangles (`None`) once one of those dies, even if the cell is filled again.
    referents: Vec<Option<Cells>>,
}

impl State {
    fn step(&mut self, machine: &Machine, step: &Step) -> Result<(), String> {
        match step {
            Step::Call(call) => self.call(machine, call),
            Step::Define(values) => values.iter().try_for_each(|value| self.define(value)),
            Step::Destroy(values) => values.iter().try_for_each(|value| self.end(machine, value)),
            Step::Jump => Ok(()),
            Step::Return => {
                let owed = machine.inout | machine.borrowed;
                match (self.full & !owed, owed & !self.full) {
                    (0, 0) => Ok(()),
                    (0, missing) => Err(format!("{} is not given back", machine.names(missing))),
                    (left, _) => Err(format!("{} leaks", machine.names(left))),
                }
            }
        }
    }

    /// Copies come before takes. Reads come after, as the callee may end what it takes at once.
    fn call(&mut self, machine: &Machine, call: &Call) -> Result<(), String> {
        for value in &call.copies {
            self.need(value, value.leaves)?;
            if value.move_only {
                return Err(format!("move-only {} is copied", value.name));
            }
        }
        for value in &call.takes {
            self.end(machine, value)?;
        }
        for source in &call.reads {
            self.read(machine, source)?;
        }
        let mut referents = self.referents.clone();
        for (reference, source) in &call.borrows {
            referents[*reference] = Some(self.read(machine, source)?);
        }
        self.referents = referents;
        Ok(())
    }

    fn read(&self, machine: &Machine, source: &Source) -> Result<Cells, String> {
        match source {
            Source::Value(value) => self.need(value, value.leaves).map(|()| value.leaves),
            Source::Reference(index) => self.referents[*index]
                .ok_or_else(|| format!("{} is read while it dangles", machine.references[*index])),
        }
    }

    fn define(&mut self, value: &Value) -> Result<(), String> {
        if value.whole != 0 {
            self.need(value, value.whole)?;
            self.empty(value.leaves);
        } else if self.full & value.leaves != 0 {
            return Err(format!("the old value of {} leaks", value.name));
        }
        self.full |= value.leaves;
        Ok(())
    }

    /// A take or a destroy.
    fn end(&mut self, machine: &Machine, value: &Value) -> Result<(), String> {
        let fault = if value.leaves & !self.full != 0 {
            "dies twice"
        } else if value.leaves & machine.borrowed != 0 {
            "dies though it is borrowed"
        } else if value.whole != 0 {
            "is split from a has_deinit place"
        } else {
            self.empty(value.leaves);
            return Ok(());
        };
        Err(format!("{} {fault}", value.name))
    }

    fn need(&self, value: &Value, cells: Cells) -> Result<(), String> {
        match cells & !self.full {
            0 => Ok(()),
            _ => Err(format!("{} is used while dead", value.name)),
        }
    }

    fn empty(&mut self, cells: Cells) {
        self.full &= !cells;
        for referent in &mut self.referents {
            referent.take_if(|referent| *referent & cells != 0);
        }
    }
}
