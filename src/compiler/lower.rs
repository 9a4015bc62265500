//! From a body as a compiler builds it to valid facts.

use ownlog_datalog::data::{Database, Schema, Symbols, TableId};
use ownlog_text::{Error, Result};

use super::body::{BlockData, Body, Field, Part, Place, Statement};
use super::ids::{Borrow, Ids, Names};
use super::module::Caller;
use crate::facts::schema::{self, Loan, Point, Type};
use crate::front::body::{
    BlockId, Builder, Built, Culprit, Effect, Finding, Layout, Misuse, MisusedEffect, NewLoan,
    Unread, validate_with_names,
};
use crate::rules::RuleSet;

/// Fills the empty `facts` for `rules`, and leaves in `ids` what their symbols stand for.
pub fn lower(
    rules: &RuleSet,
    body: &Body,
    caller: Option<Caller<'_>>,
    mut facts: Database,
    ids: &mut Ids,
) -> Result<Database> {
    ids.clear();
    refuse_stray_spans(body)?;
    let layout = lay_out(body, &mut facts.symbols, ids)?;
    let mut effects = Vec::with_capacity(body.effects.len());
    for effect in &body.effects {
        effects.push(effect.map(|place| ids.symbol(place, &mut facts.symbols)));
    }
    let mut lowerer = Lowerer {
        body,
        caller,
        effects: &effects,
        builder: Builder::new(facts, layout),
        ids,
    };
    lowerer.declarations()?;
    lowerer.callees();
    lowerer.builder.survey(&effects);
    for (index, block) in body.blocks.iter().enumerate() {
        lowerer.statements(BlockId::new(index), block)?;
        lowerer.edges(BlockId::new(index), block)?;
    }
    let Built { facts, layout } = lowerer.builder.finish();
    ids.layout = layout;
    let names = Names { ids, body, caller };
    validate_with_names(&facts, &|place| names.quoted(place))
        .and_then(|()| Unread::of(rules).refuse_misjudged(&facts))
        .map_err(|finding| invalid(finding, &facts, names))?;
    Ok(facts)
}

/// It comes first, since any other error may show a span.
fn refuse_stray_spans(body: &Body) -> Result<()> {
    for (_, location) in &body.locations {
        let bytes = location.span.range();
        if location.source.text().get(bytes.clone()).is_none() {
            return Err(Error::new(format!(
                "the bytes {bytes:?} of `{}` are not within its text, or split a character",
                location.file()
            )));
        }
    }
    Ok(())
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
    caller: Option<Caller<'a>>,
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
            added.map_err(|misuse| self.misdeclared(field, misuse))?;
        }
        for &place in &self.body.parameters {
            let symbol = self.symbol(place);
            let added = self.builder.parameter(symbol);
            added.map_err(|misuse| self.misdeclared(place, misuse))?;
        }
        for &(place, property) in &self.body.properties {
            let symbol = self.symbol(place);
            let added = self.builder.property(symbol, property);
            added.map_err(|misuse| self.misdeclared(place, misuse))?;
        }
        for (place, relation) in &self.body.marks {
            let table = table_of_marks(&self.builder.facts.schema, relation)?;
            let symbol = self.symbol(*place);
            self.builder.facts.push(table, &[symbol.0]);
        }
        Ok(())
    }

    /// The builder refuses a call of any function that the module does not have.
    fn callees(&mut self) {
        let Some(Caller { module, function }) = self.caller else {
            return;
        };
        let own = self.ids.function(function, &mut self.builder.facts.symbols);
        self.builder.name(own);
        for &effect in self.effects {
            if let Effect::Call(callee) = effect
                && let Some(modes) = module.signature(callee)
            {
                let symbol = self.ids.function(callee, &mut self.builder.facts.symbols);
                self.builder.callee(callee, symbol, modes);
            }
        }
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
            let added = self.builder.statement(at, effects, new_loan);
            let block = block.id;
            added.map_err(|wrong| self.misused(Statement { block, index }, wrong))?;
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

    fn names(&self) -> Names<'_> {
        Names {
            ids: self.ids,
            body: self.body,
            caller: self.caller,
        }
    }

    fn misdeclared(&mut self, place: Place, misuse: Misuse) -> Error {
        let symbol = self.symbol(place);
        let message = format!("{} {misuse}", self.names().quoted(symbol));
        self.body.error_at(Part::Declaration(place), message)
    }

    fn misused(&self, statement: Statement, wrong: MisusedEffect) -> Error {
        let subject = match (wrong.culprit, self.caller) {
            (Culprit::Place(place), _) => self.names().quoted(place),
            (Culprit::Callee(callee), Some(caller)) => caller.module.quoted(callee),
            (Culprit::Callee(callee), None) => format!("{callee:?}"),
        };
        let message = format!("{subject} {}", wrong.misuse);
        let error = self
            .body
            .error_at(Part::Effect(statement, wrong.index), message);
        match (wrong.culprit, self.caller) {
            (Culprit::Callee(_), None) => {
                error.help("analyse a body that calls as part of a `Module`")
            }
            _ => error,
        }
    }
}

/// A finding, at the statement of its row, or else at the declaration of its place.
fn invalid(finding: Finding, facts: &Database, names: Names<'_>) -> Error {
    let columns = &facts.schema[finding.row.table].columns;
    let row = facts.table(finding.row.table).rows().nth(finding.row.index);
    let first = |wanted| Some(row?[columns.iter().position(|it| Type::of(it) == Some(wanted))?]);
    let statement = first(Type::Point).and_then(|point| names.ids.statement(Point(point)));
    let place = first(Type::Place).and_then(|place| names.ids.place(schema::Place(place)));
    let error = match statement
        .map(Part::Statement)
        .or(place.map(Part::Declaration))
    {
        Some(part) => names.body.error_at(part, finding.cause),
        None => Error::new(finding.cause),
    };
    match finding.help {
        Some(help) => error.help(help),
        None => error,
    }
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
