//! When scoped values die, and which destroys ask a flag.

use super::layout::Layout;
use super::machine::{Destroy, Machine, Step};
use super::run::States;
use crate::program::{Effect, Exit, Program};
use crate::rows::{Moment, Rows, destroyed_at};

/// That none dies early. A run shows one that dies late, as a leak.
pub fn die_when_due(layout: &Layout, program: &Program, rows: &Rows) -> Result<(), String> {
    let scoped = program.scoped();
    for row in rows.iter().filter(|row| row[0] == "destroy_on_edge") {
        if scoped
            .iter()
            .any(|root| row[3].split('.').next() == Some(root))
        {
            return Err(format!("{} dies on an edge", row[3]));
        }
    }
    for block in &program.blocks {
        for index in 0..=block.last() {
            if block.exit == Exit::Return && index == block.last() {
                continue;
            }
            let mut due = 0;
            for effect in block.statements.get(index).into_iter().flatten() {
                if let Effect::End(places) | Effect::Def(places) = effect {
                    due |= layout.cells(places.iter().map(|place| place.0.as_str()));
                }
            }
            let mid = format!("Mid({}[{index}])", block.name);
            let mut early = destroyed_at(rows, Moment::AfterUse(&mid));
            early.retain(|row| layout.cells([row.place.0.as_str()]) & !due != 0);
            early.extend(destroyed_at(rows, Moment::AfterDef(&mid)));
            if let Some(row) = early.iter().find(|row| scoped.contains(row.place.root())) {
                return Err(format!("{} dies within its scope at {mid}", row.place));
            }
        }
    }
    Ok(())
}

/// That each destroy finds a value on some path, and that each flag is down on another.
pub fn ask_only_what_varies(machine: &Machine, states: &[States]) -> Result<(), String> {
    for (node, states) in machine.nodes.iter().zip(states) {
        let (Step::Destroy(destroys) | Step::DestroyRows { rows: destroys, .. }) = &node.step
        else {
            continue;
        };
        // In the text, a flag also stands for "if its variant holds".
        let flag_asks_variant = matches!(node.step, Step::Destroy(_));
        for Destroy { value, has_flag } in destroys.iter().filter(|_| !states.is_empty()) {
            let (mut is_held, mut varies) = (false, false);
            for state in states {
                is_held |= value.leaves & state.full != 0;
                varies |= value.leaves & state.present(machine) & !state.full != 0;
                varies |= flag_asks_variant && !state.can_reach(value);
            }
            if !is_held {
                return Err(format!("destroy of {} at {}", value.name, node.label));
            }
            if *has_flag && !varies {
                return Err(format!("flag for {} at {}", value.name, node.label));
            }
        }
    }
    Ok(())
}
