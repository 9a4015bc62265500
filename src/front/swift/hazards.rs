//! Finds the copies that cannot stand for their original, as that changes or ends while they live.

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Action, Effect, Effects, LentCopy, Moment};
use super::opcodes::Op;
use super::operands::Role;
use super::places::{PlaceId, Places};
use super::syntax::{BlockId, ENTRY, Function, InstructionId, ValueId};
use super::values::Values;
use super::visit::Visit;

/// The effects that may change or end a value, by the root of their place.
type Changes<'e> = FxHashMap<PlaceId, Vec<&'e Effect>>;

/// The copies in `effects.lent` that need a value of their own.
pub fn hazards<'s>(
    function: &Function<'s>,
    values: &Values<'s>,
    effects: &Effects<'s>,
) -> Vec<InstructionId> {
    let mut changes = Changes::default();
    for effect in &effects.list {
        if is_change(effect, values) {
            let root = effects.places[effect.place].root;
            changes.entry(root).or_default().push(effect);
        }
    }
    // Most functions have no threat, and need no graph.
    let mut graph = None;
    let mut found = Vec::new();
    for &LentCopy { copy, original } in &effects.lent {
        let threats = threats(function, &effects.places, &changes, original);
        if threats.is_empty() {
            continue;
        }
        let graph = graph.get_or_insert_with(|| Graph::of(function, values));
        if graph.is_live_at(copy, &threats) {
            found.push(copy);
        }
    }
    found
}

fn is_change(effect: &Effect, values: &Values<'_>) -> bool {
    match effect.action {
        Action::Use | Action::Replace => false,
        // Memory can be defined again. The one definition of a value comes before every copy of it.
        Action::Def => {
            let origin = values.origins[effect.value];
            origin.is_in_memory && !origin.is_copy
        }
        Action::Modify | Action::Consume | Action::End | Action::Discard => true,
    }
}

/// The instructions that change or end something that `original` needs.
fn threats(
    function: &Function<'_>,
    places: &Places<'_>,
    changes: &Changes<'_>,
    original: PlaceId,
) -> FxHashSet<InstructionId> {
    let mut threats = FxHashSet::default();
    for place in places.needed(original) {
        let Some(changes) = changes.get(&places[place].root) else {
            continue;
        };
        // Where the function's own copyable value is consumed, the rules can ask for a copy there.
        let survives_consumes = !places.root_of(place).is_move_only && !places.is_kept(original);
        for change in changes {
            let is_harmless = change.action == Action::Consume && survives_consumes;
            if !is_harmless && places.overlap(place, change.place) {
                threats.insert(match change.moment {
                    Moment::At(id) => id,
                    Moment::Enter(block) => function.blocks[block].first(),
                });
            }
        }
    }
    threats
}

/// An instruction that has some value as an operand.
#[derive(Clone, Copy)]
struct User {
    id: InstructionId,
    role: Role,
}

/// The uses of values and the edges between blocks, in the part of a function that is reached.
struct Graph<'f, 's> {
    function: &'f Function<'s>,
    values: &'f Values<'s>,
    users: IndexVec<ValueId, Vec<User>>,
    block_of: IndexVec<InstructionId, BlockId>,
    predecessors: IndexVec<BlockId, Vec<BlockId>>,
}

impl<'f, 's> Graph<'f, 's> {
    fn of(function: &'f Function<'s>, values: &'f Values<'s>) -> Self {
        let mut graph = Self {
            function,
            values,
            users: index_vec![Vec::new(); function.values.len()],
            block_of: index_vec![ENTRY; function.instructions.len()],
            predecessors: index_vec![Vec::new(); function.blocks.len()],
        };
        for &block_id in &values.order {
            let block = &function.blocks[block_id];
            for successor in &block.successors {
                graph.predecessors[successor.block].push(block_id);
            }
            for id in block.ids() {
                graph.block_of[id] = block_id;
                let instruction = &function.instructions[id];
                let operands = function.operands(instruction);
                for (&operand, &role) in operands.iter().zip(values.roles(instruction)) {
                    graph.users[operand].push(User { id, role });
                }
            }
        }
        graph
    }

    /// Whether one of `threats` lies on a path from `copy` to a use of it. The search goes
    /// backwards from the uses.
    fn is_live_at(&self, copy: InstructionId, threats: &FxHashSet<InstructionId>) -> bool {
        let blocks = &self.function.blocks;
        let mut pending = self.uses(copy);
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if id == copy || !seen.insert(id) {
                continue;
            }
            if threats.contains(&id) {
                return true;
            }
            let block = self.block_of[id];
            if id > blocks[block].first() {
                pending.push(id - 1);
                continue;
            }
            for &predecessor in &self.predecessors[block] {
                pending.push(blocks[predecessor].terminator());
            }
        }
        false
    }

    /// The instructions that need the result of `copy`, or a value that stands for it.
    fn uses(&self, copy: InstructionId) -> Vec<InstructionId> {
        let mut uses = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        self.add_receivers(copy, &mut pending);
        while let Some(value) = pending.pop() {
            for &user in &self.users[value] {
                let needs_it = !matches!(user.role, Role::Ignored | Role::Destroy);
                if needs_it && user.id != copy && seen.insert(user.id) {
                    uses.push(user.id);
                    if self.passes_on(user) {
                        self.add_receivers(user.id, &mut pending);
                    }
                }
            }
        }
        uses
    }

    /// Whether what the user gives stands for its operand.
    fn passes_on(&self, user: User) -> bool {
        let op = self.function.instructions[user.id].op;
        let may_pass_on = matches!(user.role, Role::Derive | Role::Forward)
            || matches!(op, Op::Store | Op::BeginApply | Op::PartialApply);
        may_pass_on && !self.values.owns[user.id]
    }

    /// Adds the outputs of an instruction, and the memory that it stores into.
    fn add_receivers(&self, id: InstructionId, receivers: &mut Vec<ValueId>) {
        let block = &self.function.blocks[self.block_of[id]];
        let visit = Visit::new(self.function, block, id);
        receivers.extend_from_slice(&visit.outputs);
        if visit.op == Op::Store {
            receivers.push(visit.destination());
        }
    }
}
