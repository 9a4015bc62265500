//! The blocks of a body, their statements, and the points of those.

use std::ops::Range;

use index_vec::IndexVec;

use crate::facts::schema::Point;

index_vec::define_index_type! {
    /// A block, numbered in the order in which it was added. The first is the entry.
    pub struct BlockId = u32;
}

/// Where a statement stands, and its points.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub block: BlockId,
    /// Its position in the block.
    pub index: usize,
    /// Where control enters it.
    pub start: Point,
    /// Where its effects happen. In a body with no references, this may be `start` itself.
    pub mid: Point,
}

/// Every block needs a statement, and each point must be a newer symbol than the one before it. So
/// rows, which are sorted by their values, come in the order of the text.
#[derive(Debug, Default)]
pub struct Layout {
    /// Ranges of `statements`.
    blocks: IndexVec<BlockId, Range<usize>>,
    statements: Vec<Statement>,
}

impl Layout {
    /// Starts a block, to which the following statements belong.
    pub fn add_block(&mut self) -> BlockId {
        let end = self.statements.len();
        self.blocks.push(end..end)
    }

    /// Appends a statement to the newest block.
    pub fn add_statement(&mut self, start: Point, mid: Point) {
        let block = self.blocks.last_idx();
        let index = self.blocks[block].len();
        self.blocks[block].end += 1;
        self.statements.push(Statement {
            block,
            index,
            start,
            mid,
        });
    }

    /// Removes all blocks, and keeps the memory.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.statements.clear();
    }

    pub fn all_statements(&self) -> &[Statement] {
        &self.statements
    }

    pub fn statements(&self, block: BlockId) -> &[Statement] {
        &self.statements[self.blocks[block].clone()]
    }

    pub fn first(&self, block: BlockId) -> Statement {
        self.statements[self.blocks[block].start]
    }

    pub fn last(&self, block: BlockId) -> Statement {
        self.statements[self.blocks[block].end - 1]
    }

    /// The statement that a point belongs to. Any other symbol has none.
    pub fn statement_at(&self, point: Point) -> Option<Statement> {
        let earlier = self.statements.partition_point(|other| other.mid < point);
        let statement = *self.statements.get(earlier)?;
        (point == statement.start || point == statement.mid).then_some(statement)
    }
}
