//! The ownership effects of a body between being read and being built, and where each was written.

use std::ops::Range;

use ownlog_datalog::data::{Database, InputRow, Symbols, TableId, Value};
use ownlog_text::{Error, Result, Span};

use super::lowerer::Lowerer;
use crate::facts::schema::{
    ArgumentAt, CaseAt, DefAt, DestroyIfHeldAt, EndAt, ExclusiveLoan, Holder, Loan, LoanIssuedAt,
    LoanOf, Place, Point, Type,
};
use crate::front::body::{Culprit, Effect, MisusedEffect, NewLoan, RowId, Statement, operands};
use crate::front::source_map::{Mention, Role, Site};
use crate::ir::Name;

/// Which variables hold loans depends on all of a body, so all is read before any is built.
#[derive(Default)]
pub struct Written<'b> {
    effects: Vec<Effect<Place>>,
    /// One for each of `effects`.
    spellings: Vec<Spelling<'b>>,
    statements: Vec<WrittenStatement<'b>>,
}

/// How an effect on one place is written.
pub struct Spelling<'b> {
    /// Its subject, or the function that it calls.
    pub name: &'b Name,
    /// The second place of a borrow or a `holds`.
    pub source: Option<&'b Name>,
    /// What a diagnostic marks.
    pub span: Span,
    /// The role of the labels that suit it best.
    pub role: Role,
}

struct WrittenStatement<'b> {
    at: Statement,
    block: &'b Name,
    /// What its `at` says.
    position: Option<Site>,
    effects: Range<usize>,
}

impl<'b> Written<'b> {
    pub fn push(&mut self, effect: Effect<Place>, spelling: Spelling<'b>) {
        self.effects.push(effect);
        self.spellings.push(spelling);
    }

    /// Whether an effect has been pushed since the last statement ended.
    pub fn has_open_effects(&self) -> bool {
        self.first_open() < self.effects.len()
    }

    fn first_open(&self) -> usize {
        self.statements.last().map_or(0, |last| last.effects.end)
    }

    /// Makes a statement of the effects that have been pushed since the last one.
    pub fn end_statement(&mut self, at: Statement, block: &'b Name, position: Option<Site>) {
        self.statements.push(WrittenStatement {
            at,
            block,
            position,
            effects: self.first_open()..self.effects.len(),
        });
    }

    pub fn build(&self, lowerer: &mut Lowerer<'_>) -> Result<()> {
        lowerer.builder.survey(&self.effects);
        for statement in &self.statements {
            let effects = &self.effects[statement.effects.clone()];
            let spellings = &self.spellings[statement.effects.clone()];
            let new_loan = |symbols: &mut Symbols, new| statement.loan(symbols, new);
            if let Err(wrong) = lowerer.builder.statement(statement.at, effects, new_loan) {
                return Err(misused(lowerer, &spellings[wrong.index], wrong));
            }
            for ((&effect, spelling), operand) in
                effects.iter().zip(spellings).zip(operands(effects))
            {
                statement.mention(lowerer, effect, spelling, operand);
            }
        }
        Ok(())
    }

    /// Where the effect was written that the builder made a row from. It takes a look at them all.
    pub fn span_of(&self, row: RowId, facts: &Database) -> Option<Span> {
        let values = facts.table(row.table).rows().nth(row.index)?;
        let cell = |wanted| {
            let mut columns = facts.schema[row.table].columns.iter();
            Some(values[columns.position(|it| Type::of(it) == Some(wanted))?])
        };
        let mut issues = facts.rows::<LoanIssuedAt>();
        let issue = issues.find(|issue| Some(issue.loan.0) == cell(Type::Loan));
        let point = cell(Type::Point).map(Point).or(issue.map(|it| it.point));
        let place = cell(Type::Place).map(Place);
        for statement in &self.statements {
            if point.is_some_and(|point| point != statement.at.mid) {
                continue;
            }
            let mut numbers = statement.effects.clone();
            if let Some(number) = numbers.rfind(|&it| gives_row(self.effects[it], row.table, place))
            {
                let Spelling { name, source, .. } = self.spellings[number];
                return Some(source.unwrap_or(name).span);
            }
        }
        None
    }
}

/// Whether `effect` can be the cause of a row of `table` about `about`.
fn gives_row(effect: Effect<Place>, table: TableId, about: Option<Place>) -> bool {
    let (own_table, place) = match effect {
        Effect::BorrowMut { .. } if table == ExclusiveLoan::TABLE => return true,
        Effect::Holds { .. } => return table == Holder::TABLE,
        Effect::BorrowMut { place, .. } => (LoanOf::TABLE, place),
        Effect::Def(place) => (DefAt::TABLE, place),
        Effect::End(place) => (EndAt::TABLE, place),
        Effect::DestroyIfHeld(place) => (DestroyIfHeldAt::TABLE, place),
        Effect::Case(place) => (CaseAt::TABLE, place),
        Effect::Argument(place) => (ArgumentAt::TABLE, place),
        _ => return false,
    };
    table == own_table && about == Some(place)
}

fn misused(lowerer: &Lowerer<'_>, spelling: &Spelling<'_>, wrong: MisusedEffect) -> Error {
    let symbols = &lowerer.builder.facts.symbols;
    let is_culprit = |name: &&Name| matches!(wrong.culprit, Culprit::Place(place) if symbols.name(place.0) == name.text);
    let name = spelling.source.filter(is_culprit).unwrap_or(spelling.name);
    lowerer.misused(name, wrong.misuse)
}

impl WrittenStatement<'_> {
    fn loan(&self, symbols: &mut Symbols, NewLoan { receiver, number }: NewLoan) -> Loan {
        let receiver = symbols.name(receiver.0);
        let mut name = format!("{receiver}@{}[{}]", self.block.text, self.at.index);
        if number > 1 {
            name += &format!("#{number}");
        }
        Loan(symbols.intern(&name))
    }

    fn mention(
        &self,
        lowerer: &mut Lowerer<'_>,
        effect: Effect<Place>,
        &Spelling { span, role, .. }: &Spelling<'_>,
        operand: Option<i32>,
    ) {
        let Lowerer { map, builder, .. } = lowerer;
        let mut add = |place: Option<Place>, role| {
            map.mentions.extend(place.map(|place| Mention {
                point: Some(self.at.mid),
                place,
                role,
                operand: operand.map(|operand| operand as Value),
                site: self.position.unwrap_or(Site { file: 0, span }),
            }));
        };
        match effect {
            Effect::Borrow { place, .. } | Effect::Holds { source: place, .. } => {
                add(Some(place), role)
            }
            Effect::BorrowMut { reference, place } => {
                add(Some(place), role);
                add(Some(reference), Role::Definition);
            }
            // It reads the other variants too.
            Effect::Case(variant) => add(builder.parent(variant), role),
            _ => add(effect.subject(), role),
        }
    }
}
