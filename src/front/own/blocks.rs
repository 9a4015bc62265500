//! The blocks of a program, and the names of their points.

use std::sync::Arc;

use ownlog_datalog::data::Symbols;
use ownlog_text::{Error, Result, Source};
use rustc_hash::FxHashMap;

use crate::facts::schema::Point;
use crate::front::body::{BlockId, Layout};
use crate::front::rustc_names::PointNames;
use crate::ir::{self, Name};

/// The blocks of a body by their names. Those of the text are numbered first, in its order.
pub struct Blocks<'b> {
    ids: FxHashMap<&'b str, BlockId>,
    /// The first `goto` to each block that is not defined. Such a block is empty, and returns.
    pub undefined: Vec<&'b Name>,
}

impl<'b> Blocks<'b> {
    /// Gives each point the symbol `Start(B[i])` or `Mid(B[i])`, or finds the one that it has.
    pub fn of(
        source: &Arc<Source>,
        body: &'b ir::Body,
        symbols: &mut Symbols,
    ) -> Result<(Self, Layout)> {
        let mut layout = Layout::default();
        let mut ids = FxHashMap::default();
        for block in &body.blocks {
            let name = &block.name;
            let id = add_block(&mut layout, symbols, name, block.statements.len());
            if ids.insert(name.text.as_str(), id).is_some() {
                let message = format!("the block `{}` is defined twice", name.text);
                return Err(Error::at(source.at(name.span), message));
            }
        }
        let mut undefined = Vec::new();
        for target in body.blocks.iter().flat_map(ir::Block::targets) {
            ids.entry(target.text.as_str()).or_insert_with(|| {
                undefined.push(target);
                add_block(&mut layout, symbols, target, 0)
            });
        }
        Ok((Self { ids, undefined }, layout))
    }

    /// `name` is that of a block, or the target of a `goto`.
    pub fn id(&self, name: &Name) -> BlockId {
        self.ids[name.text.as_str()]
    }
}

fn add_block(
    layout: &mut Layout,
    symbols: &mut Symbols,
    name: &Name,
    statements: usize,
) -> BlockId {
    let id = layout.add_block();
    let mut names = PointNames::default();
    for index in 0..statements.max(1) {
        let start = Point(symbols.intern(names.start(&name.text, index)));
        let mid = Point(symbols.intern(names.mid(&name.text, index)));
        layout.add_statement(start, mid);
    }
    id
}
