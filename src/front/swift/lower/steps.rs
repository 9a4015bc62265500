//! The points of a function, and the edges between them.
//!
//! A point is an instruction that has an effect, a terminator, or the entry of a block that defines
//! something. `bb1[2]` is the third instruction of `bb1`, and `bb1[entry]` comes before the first.

use std::fmt::Write;

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::data::Symbols;

use crate::facts::schema::Point;
use crate::front::body::{self, Builder, Layout};
use crate::front::swift::effects::{Effect, Moment};
use crate::front::swift::opcodes::Op;
use crate::front::swift::syntax::{BlockId, ENTRY, Function, InstructionId};
use crate::front::swift::values::Values;

/// What happens at one point.
pub struct Step<'e> {
    pub point: Point,
    /// For the entry of a block, its first instruction.
    pub instruction: InstructionId,
    pub effects: &'e [Effect],
}

pub struct Steps<'e> {
    /// In the order of the text.
    pub list: Vec<Step<'e>>,
    /// For each block of the function, its number in the layout. One that is not reached has none.
    ids: IndexVec<BlockId, Option<body::BlockId>>,
}

impl<'e> Steps<'e> {
    /// `effects` are sorted by their moments.
    pub fn of(
        function: &Function<'_>,
        values: &Values<'_>,
        effects: &'e [Effect],
        symbols: &mut Symbols,
    ) -> (Self, Layout) {
        let mut steps = Self {
            list: Vec::new(),
            ids: index_vec![None; function.blocks.len()],
        };
        let mut layout = Layout::default();
        let mut reached = values.order.clone();
        reached.sort_unstable();
        let mut name = String::new();
        for index in reached {
            steps.ids[index] = Some(layout.add_block());
            let block = &function.blocks[index];
            let first = block.first();
            for moment in moments(function, index, effects) {
                name.clear();
                let instruction = match moment {
                    Moment::Enter(_) => {
                        let _ = write!(name, "{}[entry]", block.label);
                        first
                    }
                    Moment::At(id) => {
                        let _ = write!(name, "{}[{}]", block.label, (id - first).raw());
                        id
                    }
                };
                let point = Point(symbols.intern(&name));
                layout.add_statement(point, point);
                steps.list.push(Step {
                    point,
                    instruction,
                    effects: between(effects, moment, moment),
                });
            }
        }
        (steps, layout)
    }

    pub fn connect(&self, function: &Function<'_>, builder: &mut Builder) {
        for (block, &id) in function.blocks.iter().zip(&self.ids) {
            let Some(id) = id else { continue };
            let targets = block.successors.iter().filter_map(|to| self.ids[to.block]);
            builder.connect(id, targets);
            if function.instructions[block.terminator()].op == Op::Unreachable {
                builder.dead_end(id);
            }
        }
    }
}

/// The moments of one block that are points.
fn moments(function: &Function<'_>, id: BlockId, effects: &[Effect]) -> Vec<Moment> {
    let block = &function.blocks[id];
    let entry = Moment::Enter(id);
    let terminator = Moment::At(block.terminator());
    let mut moments = Vec::new();
    if id == ENTRY || !between(effects, entry, entry).is_empty() {
        moments.push(entry);
    }
    for effect in between(effects, Moment::At(block.first()), terminator) {
        moments.push(effect.moment);
    }
    moments.push(terminator);
    moments.dedup();
    moments
}

/// The effects from `first` up to and including `last`.
fn between(effects: &[Effect], first: Moment, last: Moment) -> &[Effect] {
    let start = effects.partition_point(|effect| effect.moment < first);
    let end = effects.partition_point(|effect| effect.moment <= last);
    &effects[start..end]
}
