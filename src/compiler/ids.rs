//! The caller's ids against the symbols of the current body, which have no names.

use index_vec::IndexVec;
use ownlog_datalog::data::{Symbols, Value};
use rustc_hash::FxHashMap;

use super::body::{Block, Body, Place, Statement};
use super::module::Caller;
use crate::facts::schema::{self, Loan, Point};
use crate::front::body::{self, BlockId, Function, Layout};

#[derive(Default)]
pub struct Ids {
    pub layout: Layout,
    pub blocks: IndexVec<BlockId, Block>,
    pub block_ids: FxHashMap<Block, BlockId>,
    pub borrows: FxHashMap<Loan, Borrow>,
    functions: FxHashMap<schema::Function, Function>,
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
        self.functions.clear();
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

    pub fn function(&mut self, id: Function, symbols: &mut Symbols) -> schema::Function {
        let symbol = schema::Function(symbols.intern(&linking_name(id)));
        self.functions.insert(symbol, id);
        symbol
    }

    /// None if the body does nothing with `place`.
    pub fn known_symbol(&self, place: Place) -> Option<schema::Place> {
        self.symbols.get(&place).copied()
    }

    pub fn points(&self, statement: Statement) -> Option<body::Statement> {
        let block = *self.block_ids.get(&statement.block)?;
        self.layout.statements(block).get(statement.index).copied()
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
}

/// Bodies are linked by this text, so it goes by the id, which is unique.
pub fn linking_name(function: Function) -> String {
    format!("{function:?}")
}

/// What messages call the symbols of a body.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub ids: &'a Ids,
    pub body: &'a Body,
    pub caller: Option<Caller<'a>>,
}

impl Names<'_> {
    /// The compiler's name for a place or a function. Otherwise, and for a point or a loan, such as
    /// `Place(7)`, `Block(0)[2]` or `Place(7)@Block(0)[2]`.
    pub fn of(self, symbol: Value) -> Option<String> {
        if let Some(place) = self.ids.place(schema::Place(symbol)) {
            let name = self.body.names.get(&place).cloned();
            return Some(name.unwrap_or_else(|| format!("{place:?}")));
        }
        if let Some(statement) = self.ids.statement(Point(symbol)) {
            return Some(statement.to_string());
        }
        if let Some(&function) = self.ids.functions.get(&schema::Function(symbol)) {
            return Some(self.caller?.module.title(function));
        }
        let Borrow { point, reference } = self.ids.borrows.get(&Loan(symbol))?;
        Some(format!("{}@{}", self.of(reference.0)?, self.of(point.0)?))
    }

    /// A place as the subject of a sentence.
    pub fn quoted(self, symbol: schema::Place) -> String {
        let name = self.of(symbol.0).unwrap_or_default();
        match self.ids.place(symbol) {
            Some(place) if self.body.names.contains_key(&place) => format!("`{name}`"),
            _ => name,
        }
    }
}
