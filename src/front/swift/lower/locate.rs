//! Where instructions and their operands are in the Swift source.

use crate::front::source_map::Site;
use crate::front::swift::effects::{Action, Effect};
use crate::front::swift::opcodes::Op;
use crate::front::swift::places::Place;
use crate::front::swift::sites::Files;
use crate::front::swift::syntax::{Function, InstructionId};

/// How far an instruction that has no location looks each way for one that has.
const NEIGHBOURS: usize = 16;

#[derive(Clone, Copy)]
pub struct Locator<'f, 's> {
    pub function: &'f Function<'s>,
    pub files: &'f Files<'s>,
}

impl Locator<'_, '_> {
    /// Its own location, or else a neighbour's, or else its place in the SIL.
    pub fn instruction(&self, id: InstructionId) -> Site {
        let instructions = &self.function.instructions;
        let before = instructions[..=id].iter().rev().take(NEIGHBOURS);
        let after = instructions[id..].iter().take(NEIGHBOURS);
        let mut nearby = before.chain(after).filter_map(|it| it.loc);
        let site = nearby.find_map(|loc| self.files.site(loc));
        site.unwrap_or(Site {
            file: 0,
            span: instructions[id].span,
        })
    }

    /// Where the line of the instruction `id` names `place`, on which that has `effect`.
    pub fn mention(&self, effect: &Effect, place: &Place<'_>, id: InstructionId) -> Option<Site> {
        let line = self.function.instructions[id].loc?.line;
        // A variable's first value is shown at its name.
        if effect.action == Action::Def {
            let declaration = place.declaration?;
            let loc = self.function.instructions[declaration].loc?;
            return (loc.line == line).then(|| self.instruction(declaration));
        }
        // An operand is shown at the copy or the borrow that fetches it.
        let fetch = self.function.definition(effect.value)?;
        let fetches = matches!(
            fetch.op,
            Op::Copy | Op::Load | Op::Borrow | Op::LoadBorrow | Op::StoreBorrow | Op::Extract
        );
        let loc = fetch.loc.filter(|loc| fetches && loc.line == line)?;
        self.files.site(loc)
    }
}
