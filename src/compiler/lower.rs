//! From a body as a compiler builds it to valid facts.

use ownlog_datalog::data::{Database, Schema, Symbols, TableId};
use ownlog_text::{Error, Result};

use super::body::{BlockData, Body, Field, Place};
use super::ids::{Borrow, Ids};
use crate::facts::schema::{self, Loan, Point, Type};
use crate::front::body::{
    BlockId, Builder, Built, Culprit, Effect, Layout, Misuse, NewLoan, validate_with_names,
};

/// Fills the empty `facts`, and leaves in `ids` what their symbols stand for.
pub fn lower(body: &Body, mut facts: Database, ids: &mut Ids) -> Result<Database> {
    ids.clear();
    let layout = lay_out(body, &mut facts.symbols, ids)?;
    let mut effects = Vec::with_capacity(body.effects.len());
    for effect in &body.effects {
        effects.push(effect.map(|place| ids.symbol(place, &mut facts.symbols)));
    }
    let mut lowerer = Lowerer {
        body,
        effects: &effects,
        builder: Builder::new(facts, layout),
        ids,
    };
    lowerer.declarations()?;
    lowerer.builder.survey(&effects);
    for (index, block) in body.blocks.iter().enumerate() {
        lowerer.statements(BlockId::new(index), block)?;
        lowerer.edges(BlockId::new(index), block)?;
    }
    let Built { facts, layout } = lowerer.builder.finish();
    ids.layout = layout;
    validate_with_names(&facts, &|place| ids.name(place.0).unwrap_or_default())
        .map_err(|finding| Error::new(finding.cause))?;
    Ok(facts)
}

fn lay_out(body: &Body, symbols: &mut Symbols, ids: &mut Ids) -> Result<Layout> {
    if body.blocks.is_empty() {
        return Err(Error::new("a body needs at least one block"));
    }
    let mut layout = std::mem::take(&mut ids.layout);
    for block in &body.blocks {
        ids.blocks.push(block.id);
        if ids.block_ids.insert(block.id, layout.add_block()).is_some() {
            return Err(Error::new(format!("{:?} is defined twice", block.id)));
        }
        for _ in 0..block.statements.len().max(1) {
            layout.add_statement(Point(symbols.anonymous()), Point(symbols.anonymous()));
        }
    }
    Ok(layout)
}

struct Lowerer<'a> {
    body: &'a Body,
    /// Those of the body, on symbols.
    effects: &'a [Effect<schema::Place>],
    builder: Builder,
    ids: &'a mut Ids,
}

impl Lowerer<'_> {
    fn symbol(&mut self, place: Place) -> schema::Place {
        self.ids.symbol(place, &mut self.builder.facts.symbols)
    }

    fn declarations(&mut self) -> Result<()> {
        for &effect in self.effects {
            if let Some(borrow) = effect.as_borrow() {
                self.builder.reference(borrow.reference, borrow.access);
            }
        }
        for &Field { parent, field } in &self.body.fields {
            let parent = self.symbol(parent);
            let child = self.symbol(field);
            let added = self.builder.field(parent, child);
            added.map_err(|misuse| misused(field, misuse))?;
        }
        for &(place, property) in &self.body.properties {
            let symbol = self.symbol(place);
            let added = self.builder.property(symbol, property);
            added.map_err(|misuse| misused(place, misuse))?;
        }
        for (place, relation) in &self.body.marks {
            let table = table_of_marks(&self.builder.facts.schema, relation)?;
            let symbol = self.symbol(*place);
            self.builder.facts.push(table, &[symbol.0]);
        }
        Ok(())
    }

    fn statements(&mut self, id: BlockId, block: &BlockData) -> Result<()> {
        for (index, range) in block.statements.iter().enumerate() {
            let at = self.builder.layout().statements(id)[index];
            let new_loan = |symbols: &mut Symbols, new: NewLoan| {
                let reference = new.receiver;
                let loan = Loan(symbols.anonymous());
                let point = at.mid;
                self.ids.borrows.insert(loan, Borrow { point, reference });
                loan
            };
            let effects = &self.effects[range.clone()];
            if let Err(wrong) = self.builder.statement(at, effects, new_loan) {
                let culprit = match wrong.culprit {
                    Culprit::Place(place) => self.ids.name(place.0).unwrap_or_default(),
                    Culprit::Callee(callee) => format!("{callee:?}"),
                };
                return Err(Error::new(format!("{culprit} {}", wrong.misuse)));
            }
        }
        Ok(())
    }

    fn edges(&mut self, id: BlockId, block: &BlockData) -> Result<()> {
        let known = &self.ids.block_ids;
        if let Some(target) = block.successors.iter().find(|it| !known.contains_key(it)) {
            return Err(Error::new(format!("{target:?} is not defined")));
        }
        let targets = block.successors.iter().map(|target| known[target]);
        self.builder.connect(id, targets);
        if block.is_dead_end {
            self.builder.dead_end(id);
        }
        Ok(())
    }
}

fn misused(place: Place, misuse: Misuse) -> Error {
    Error::new(format!("{place:?} {misuse}"))
}

fn table_of_marks(schema: &Schema, relation: &str) -> Result<TableId> {
    let table = schema.require(relation)?;
    match &schema[table].columns[..] {
        [only] if Type::of(only) == Some(Type::Place) => Ok(table),
        _ => Err(Error::new(format!(
            "`{}` cannot mark a place: its only column must be a `Place`",
            schema[table]
        ))),
    }
}
