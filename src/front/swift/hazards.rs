//! Finds the copies that cannot stand for their original, because that changes or ends while they live.

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Action, Effects, Moment};
use super::operands::{Op, Role};
use super::syntax::{Function, InstructionId, ValueId};
use super::values::{Values, outputs};

/// The copies in `effects.lent` that need a value of their own.
pub fn hazards<'s>(
    function: &Function<'s>,
    values: &Values<'s>,
    effects: &Effects<'_, '_>,
) -> Vec<InstructionId> {
    let places = &effects.places;
    let mut changes: FxHashMap<usize, Vec<_>> = FxHashMap::default();
    for effect in effects
        .list
        .iter()
        .filter(|effect| !matches!(effect.action, Action::Use | Action::Replace))
    {
        // The one definition of a value comes before every copy of it.
        let root = places[effect.place].root;
        if effect.action != Action::Def
            || values.origins[effect.value].is_in_memory && !values.origins[effect.value].is_copy
        {
            changes.entry(root).or_default().push(effect);
        }
    }
    let mut graph = None;
    let mut found = Vec::new();
    for &(copy, original) in &effects.lent {
        let mut threats = FxHashSet::default();
        for place in places.needed(original) {
            // If the original is consumed, the rules can ask for a copy there, unless it is noncopyable.
            let is_fragile = places[places[place].root].is_move_only || places.is_kept(original);
            for effect in changes.get(&places[place].root).into_iter().flatten() {
                if (effect.action != Action::Consume || is_fragile)
                    && places.overlap(place, effect.place)
                {
                    threats.insert(match effect.moment {
                        Moment::At(id) => id,
                        Moment::Enter(block) => function.blocks[block].instructions.start,
                    });
                }
            }
        }
        if !threats.is_empty()
            && graph
                .get_or_insert_with(|| Graph::of(function, values))
                .is_live_at(copy, &threats)
        {
            found.push(copy);
        }
    }
    found
}

struct Graph<'f, 's> {
    function: &'f Function<'s>,
    values: &'f Values<'s>,
    users: Vec<Vec<(InstructionId, Role)>>,
    block_of: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
}

impl<'f, 's> Graph<'f, 's> {
    fn of(function: &'f Function<'s>, values: &'f Values<'s>) -> Self {
        let mut graph = Self {
            function,
            values,
            users: vec![Vec::new(); function.values.len()],
            block_of: vec![0; function.instructions.len()],
            predecessors: vec![Vec::new(); function.blocks.len()],
        };
        for &index in &values.order {
            let block = &function.blocks[index];
            block
                .successors
                .iter()
                .for_each(|&(to, _)| graph.predecessors[to].push(index));
            for id in block.instructions.clone() {
                graph.block_of[id] = index;
                for at in function.instructions[id].operand_range() {
                    graph.users[function.operands[at]].push((id, values.roles[at]));
                }
            }
        }
        graph
    }

    fn outputs(&self, id: InstructionId) -> impl Iterator<Item = ValueId> + use<> {
        let (function, instruction) = (self.function, &self.function.instructions[id]);
        let stored = function
            .operands(instruction)
            .get(1)
            .filter(|_| instruction.op == Op::Store);
        outputs(function, &function.blocks[self.block_of[id]], instruction)
            .into_iter()
            .chain(stored.copied())
    }

    /// Whether one of `threats` lies on a path from `copy` to a use of it.
    fn is_live_at(&self, copy: InstructionId, threats: &FxHashSet<InstructionId>) -> bool {
        let (mut family, mut uses): (Vec<ValueId>, _) = (self.outputs(copy).collect(), Vec::new());
        let mut seen = FxHashSet::default();
        while let Some(value) = family.pop() {
            for &(user, role) in &self.users[value] {
                if matches!(role, Role::Ignored | Role::Destroy)
                    || user == copy
                    || !seen.insert(user)
                {
                    continue;
                }
                uses.push(user);
                let op = self.function.instructions[user].op;
                let passes_on = matches!(role, Role::Derive | Role::Forward)
                    || matches!(op, Op::Store | Op::BeginApply | Op::PartialApply);
                if passes_on && !self.values.owns[user] {
                    family.extend(self.outputs(user));
                }
            }
        }
        seen.clear();
        while let Some(id) = uses.pop() {
            if id == copy || !seen.insert(id) {
                continue;
            } else if threats.contains(&id) {
                return true;
            }
            let block = self.block_of[id];
            if id > self.function.blocks[block].instructions.start {
                uses.push(id - 1);
            } else {
                uses.extend(
                    self.predecessors[block]
                        .iter()
                        .map(|&it| self.function.blocks[it].instructions.end - 1),
                );
            }
        }
        false
    }
}
