//! The caller's ids against the symbols of the current body, which have no names.

use index_vec::IndexVec;
use ownlog_datalog::data::{Symbols, Value};
use rustc_hash::FxHashMap;

use super::body::{Block, Place, Statement};
use crate::facts::schema::{self, Loan, Point};
use crate::front::body::{BlockId, Layout};

#[derive(Default)]
pub struct Ids {
    pub layout: Layout,
    pub blocks: IndexVec<BlockId, Block>,
    pub block_ids: FxHashMap<Block, BlockId>,
    pub borrows: FxHashMap<Loan, Borrow>,
    symbols: FxHashMap<Place, schema::Place>,
    places: FxHashMap<schema::Place, Place>,
}

/// The effect that issues a loan.
#[derive(Clone, Copy)]
pub struct Borrow {
    pub point: Point,
    pub reference: schema::Place,
}

impl Ids {
    /// Forgets the last body, and keeps the memory.
    pub fn clear(&mut self) {
        self.layout.clear();
        self.blocks.clear();
        self.block_ids.clear();
        self.borrows.clear();
        self.symbols.clear();
        self.places.clear();
    }

    /// The symbol of `place`, which is new the first time.
    pub fn symbol(&mut self, place: Place, symbols: &mut Symbols) -> schema::Place {
        *self.symbols.entry(place).or_insert_with(|| {
            let symbol = schema::Place(symbols.anonymous());
            self.places.insert(symbol, place);
            symbol
        })
    }

    pub fn place(&self, symbol: schema::Place) -> Option<Place> {
        self.places.get(&symbol).copied()
    }

    pub fn statement(&self, point: Point) -> Option<Statement> {
        let statement = self.layout.statement_at(point)?;
        Some(Statement {
            block: self.blocks[statement.block],
            index: statement.index,
        })
    }

    /// What a message calls a place, a point or a loan: `Place(7)`, `Block(0)[2]` or
    /// `Place(7)@Block(0)[2]`.
    pub fn name(&self, symbol: Value) -> Option<String> {
        if let Some(place) = self.place(schema::Place(symbol)) {
            return Some(format!("{place:?}"));
        }
        if let Some(Statement { block, index }) = self.statement(Point(symbol)) {
            return Some(format!("{block:?}[{index}]"));
        }
        let Borrow { point, reference } = self.borrows.get(&Loan(symbol))?;
        Some(format!(
            "{}@{}",
            self.name(reference.0)?,
            self.name(point.0)?
        ))
    }
}
