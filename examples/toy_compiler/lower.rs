//! Checks names and types, and turns each function into blocks. It never asks who owns a value.

use std::sync::Arc;

use ownlog::Result;
use ownlog::compiler::{Source, Span};

use super::ir::{Block, Exit, Function, Instruction, Operand, Operation, Place, Program};
use super::items::{Item, Items};
use super::syntax::{self, File, FunctionItem, Name};
use super::types::Type;

pub fn lower(file: &File<'_>, source: &Arc<Source>) -> Result<Program> {
    let items = Items::of(file, source)?;
    let mut functions = items.functions.clone();
    for (function, item) in functions.iter_mut().zip(&file.functions) {
        Lowerer::new(&items, function).body(item)?;
    }
    let span = Span::default();
    let main = match items.find(Name { text: "main", span })? {
        Item::Function(main) if functions[main].modes.is_empty() => main,
        _ => return Err(items.error(span, "`main` must be a function without parameters")),
    };
    Ok(Program {
        types: items.types,
        functions,
        main,
    })
}

/// Its methods for statements and for expressions have a file each.
pub struct Lowerer<'a> {
    pub items: &'a Items<'a>,
    pub function: &'a mut Function,
    /// The block that is being filled.
    pub current: usize,
    /// For each block, whether a path from the entry leads to it.
    is_reached: Vec<bool>,
    /// What each name in scope stands for, the innermost last.
    pub names: Vec<(&'a str, Place)>,
    /// The `scoped` variables that are in scope, the innermost last.
    pub scoped: Vec<usize>,
    pub loops: Vec<Loop>,
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub test: usize,
    pub after: usize,
    /// How many `scoped` variables are outside it.
    pub outer: usize,
}

impl<'a> Lowerer<'a> {
    fn new(items: &'a Items<'a>, function: &'a mut Function) -> Self {
        function.blocks.push(Block::default());
        Self {
            items,
            function,
            current: 0,
            is_reached: vec![true],
            names: Vec::new(),
            scoped: Vec::new(),
            loops: Vec::new(),
        }
    }

    fn body(mut self, item: &FunctionItem<'a>) -> Result<()> {
        for (index, parameter) in item.parameters.iter().enumerate() {
            let name = parameter.typed.name.text;
            self.names.push((name, Place::whole(index)));
        }
        self.block(&item.body)?;
        if self.is_reached[self.current] {
            self.leave(item.body.closing_brace, None)?;
        }
        Ok(())
    }

    pub fn block(&mut self, block: &syntax::Block<'a>) -> Result<()> {
        let outer_names = self.names.len();
        let outer_scoped = self.scoped.len();
        for statement in &block.statements {
            self.statement(statement)?;
        }
        self.end_scopes(outer_scoped, block.closing_brace);
        self.names.truncate(outer_names);
        self.scoped.truncate(outer_scoped);
        Ok(())
    }

    /// Ends all the `scoped` variables but the first `outer`, the youngest first.
    pub fn end_scopes(&mut self, outer: usize, span: Span) {
        let ended: Vec<usize> = self.scoped[outer..].iter().rev().copied().collect();
        if !ended.is_empty() {
            self.emit(Operation::End(ended), Vec::new(), None, span);
        }
    }

    pub fn emit(
        &mut self,
        operation: Operation,
        operands: Vec<Operand>,
        target: Option<Place>,
        span: Span,
    ) {
        let instructions = &mut self.function.blocks[self.current].instructions;
        instructions.push(Instruction {
            operation,
            operands,
            target,
            span,
        });
    }

    pub fn new_block(&mut self) -> usize {
        self.function.blocks.push(Block::default());
        self.is_reached.push(false);
        self.function.blocks.len() - 1
    }

    /// Closes the current block, and goes on in `next`.
    pub fn close(&mut self, exit: Exit, next: usize) {
        for &target in exit.targets() {
            self.is_reached[target] |= self.is_reached[self.current];
        }
        self.function.blocks[self.current].exit = exit;
        self.current = next;
    }

    /// Closes the current block. Whatever follows it in the text is dead code.
    pub fn jump(&mut self, exit: Exit) {
        let dead = self.new_block();
        self.close(exit, dead);
    }

    pub fn type_of(&self, place: &Place) -> Type {
        self.function.type_of(place, &self.items.types)
    }

    pub fn expect(&self, wanted: Type, found: Type, span: Span) -> Result<()> {
        if found == wanted || wanted == Type::ANYTHING {
            return Ok(());
        }
        let [wanted, found] = [wanted, found].map(|ty| &self.items.types[ty].name);
        let message = format!("expected `{wanted}`, found `{found}`");
        Err(self.items.error(span, message))
    }
}
