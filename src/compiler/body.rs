//! A body as a compiler builds it.

use std::ops::Range;

use crate::front::body::{Effect, Property};

/// A variable, a field or a reference, by the compiler's own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place(pub u32);

/// A block, by the compiler's own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(pub u32);

/// A statement. A block with none has an empty one at index 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Statement {
    /// The block that it is in.
    pub block: Block,
    /// Its position there, counted from 0.
    pub index: usize,
}

/// A function: blocks of effects on places. The first block is the entry.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(super) blocks: Vec<BlockData>,
    pub(super) effects: Vec<Effect<Place>>,
    pub(super) fields: Vec<Field>,
    pub(super) properties: Vec<(Place, Property)>,
    /// Places, each with the name of an input that lists it.
    pub(super) marks: Vec<(Place, String)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub parent: Place,
    pub field: Place,
}

#[derive(Clone, Debug)]
pub(super) struct BlockData {
    pub id: Block,
    /// Ranges of the body's effects.
    pub statements: Vec<Range<usize>>,
    pub successors: Vec<Block>,
    pub is_dead_end: bool,
}

impl Body {
    /// A body with no block yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `field` a field of `parent`.
    pub fn field(&mut self, parent: Place, field: Place) {
        self.fields.push(Field { parent, field });
    }

    /// Makes `place` move-only, gives it a deinit, or makes it a parameter.
    pub fn declare(&mut self, place: Place, property: Property) {
        self.properties.push((place, property));
    }

    /// Lists `place` in an input of your own rules whose only column is a `Place`, as the header
    /// `relation { place }` does in a program.
    pub fn mark(&mut self, place: Place, relation: &str) {
        self.marks.push((place, relation.to_owned()));
    }

    /// Adds a block. It returns, unless it is ended in another way.
    pub fn block(&mut self, id: Block) -> BlockBuilder<'_> {
        let block = self.blocks.push_mut(BlockData {
            id,
            statements: Vec::new(),
            successors: Vec::new(),
            is_dead_end: false,
        });
        BlockBuilder {
            block,
            effects: &mut self.effects,
        }
    }
}

/// Fills a block.
#[derive(Debug)]
pub struct BlockBuilder<'b> {
    block: &'b mut BlockData,
    effects: &'b mut Vec<Effect<Place>>,
}

impl BlockBuilder<'_> {
    /// Adds a statement. Its uses and consumes happen at once, and then its definitions. Its
    /// operands are its `Use`, `Consume` and `Copy` effects, numbered from 0.
    pub fn statement(&mut self, effects: &[Effect<Place>]) -> Statement {
        let start = self.effects.len();
        self.effects.extend(effects);
        self.block.statements.push(start..self.effects.len());
        Statement {
            block: self.block.id,
            index: self.block.statements.len() - 1,
        }
    }

    /// Ends the block with a branch to any one of `targets`.
    pub fn goto(self, targets: &[Block]) {
        self.block.successors.extend(targets);
    }

    /// Ends the block without a return, so that no `inout` parameter needs a value there.
    pub fn unreachable(self) {
        self.block.is_dead_end = true;
    }
}
