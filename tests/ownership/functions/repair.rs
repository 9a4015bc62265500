//! Takes the errors out of a random module, by deleting statements.
//!
//! What is left stays close to what the rules must refuse, which is where a wrong rule shows.

use std::collections::BTreeSet;

use super::generate::draft;
use super::profile::Profile;
use crate::dice::Dice;
use crate::module::{Module, Signatures, operands};
use crate::program::{Effect, Header, Place, Program};
use crate::reference;
use crate::rows::{Rows, is_error};

/// Two stages of one module's repair.
pub struct Case {
    /// With some or all of its errors.
    pub flawed: Module,
    /// With none that the reference can find, but for a rare one that no deletion helps.
    pub repaired: Module,
}

pub fn generate(profile: &Profile, seed: u64) -> Case {
    const ROUNDS: usize = 12;
    let mut dice = Dice::new(seed);
    let mut module = draft(profile, &mut dice);
    let mut stages = Vec::new();
    for _ in 0..ROUNDS {
        let signatures = reference::least_modes(&module);
        let before = module.clone();
        for function in module
            .functions
            .iter_mut()
            .filter(|f| !f.body.blocks.is_empty())
        {
            let rows = reference::results(&function.with_modes(&signatures), &signatures);
            delete_faults(&mut function.body, &rows, &mut dice);
            delete_idle_holds(&mut function.body, &signatures);
        }
        if module == before {
            break;
        }
        stages.push(before);
    }
    let mut flawed = dice.pick(&stages).unwrap_or_else(|| module.clone());
    let signatures = flawed.signatures(|_, _| false);
    for function in &mut flawed.functions {
        delete_idle_holds(&mut function.body, &signatures);
    }
    Case {
        flawed,
        repaired: module,
    }
}

fn delete_faults(program: &mut Program, rows: &Rows, dice: &mut Dice) {
    // To delete a consume cures the move errors after it.
    let has_bad_consume = rows.iter().any(|row| row[0] == "move_only_errors");
    let mut doomed = BTreeSet::new();
    for row in rows.iter().filter(|row| is_error(row)) {
        let at = row[1].trim_start_matches("Mid(").trim_end_matches(')');
        match row[2].split_once('@') {
            Some((_, issued_at)) if dice.chance(35) => doomed.insert(issued_at),
            _ if row[0] == "move_errors" && has_bad_consume => false,
            _ => doomed.insert(at),
        };
    }
    for block in &mut program.blocks {
        let mut names = (0..).map(|index| format!("{}[{index}]", block.name));
        let mut is_doomed = || {
            names
                .next()
                .is_some_and(|name| doomed.contains(name.as_str()))
        };
        block.statements.retain(|_| !is_doomed());
    }
}

/// A `holds` of what can have no loans is an input error.
fn delete_idle_holds(program: &mut Program, signatures: &Signatures) {
    loop {
        let mut sources = BTreeSet::from_iter(program.references().into_iter().cloned());
        for statement in program.statements() {
            for operand in operands(statement, signatures) {
                sources.extend(
                    (operand.mode == Header::Inout).then(|| Place::from(operand.place.root())),
                );
            }
            for effect in statement {
                if let Effect::Holds { holder, .. } = effect {
                    sources.insert(holder.root().into());
                }
            }
        }
        let is_idle = |effect: &Effect| matches!(effect, Effect::Holds { source, .. } if !sources.contains(source));
        if !program.effects().any(is_idle) {
            return;
        }
        for statement in program
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.statements)
        {
            statement.retain(|effect| !is_idle(effect));
        }
    }
}
