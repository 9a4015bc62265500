//! Blocks, for generators that write structured control flow.

use crate::program::{Block, Exit, Statement};

pub struct Builder {
    /// Each returns until it is given another exit.
    pub blocks: Vec<Block>,
    /// The block that statements go to.
    pub current: usize,
}

impl Builder {
    pub fn new() -> Self {
        let mut builder = Builder {
            blocks: Vec::new(),
            current: 0,
        };
        builder.block();
        builder
    }

    pub fn block(&mut self) -> usize {
        self.blocks.push(Block {
            name: format!("B{}", self.blocks.len()),
            statements: Vec::new(),
            exit: Exit::Return,
        });
        self.blocks.len() - 1
    }

    pub fn push(&mut self, statement: Statement) {
        self.blocks[self.current].statements.push(statement);
    }

    pub fn goto(&mut self, targets: &[usize]) {
        let names = targets.iter().map(|&to| self.blocks[to].name.clone());
        self.blocks[self.current].exit = Exit::Goto(names.collect());
    }

    /// Ends the current block with a choice among new ones.
    pub fn fork(&mut self, count: usize) -> Vec<usize> {
        let arms = Vec::from_iter((0..count).map(|_| self.block()));
        self.goto(&arms);
        arms
    }
}
