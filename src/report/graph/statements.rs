//! What a picture says of a statement: its source, or else what the facts say happens there.

use itertools::Itertools;
use ownlog_datalog::data::{Database, InputRow, TableId};
use rustc_hash::FxHashMap;

use super::picture::Row;
use super::shape::Statement;
use super::text::{TEXT_CHARS, shortened};
use crate::facts::schema::{self, Point, Type, is_point};
use crate::front::presentation::{is_empty_block, statement_name};
use crate::query::Results;

/// The inputs that say what a statement does, each with its verb.
const EFFECTS: [(TableId, &str); 17] = [
    (schema::CaseAt::TABLE, "case"),
    (schema::CallAt::TABLE, "call"),
    (schema::ArgumentAt::TABLE, "pass"),
    (schema::UseAt::TABLE, "use"),
    (schema::CopyAt::TABLE, "copy"),
    (schema::ConsumeAt::TABLE, "consume"),
    (schema::DestroyAt::TABLE, "destroy"),
    (schema::DestroyIfHeldAt::TABLE, "destroy_if_held"),
    (schema::EndAt::TABLE, "end"),
    (schema::DefAt::TABLE, "def"),
    (schema::LoanIssuedAt::TABLE, "issue"),
    (schema::LoanInvalidatedAt::TABLE, "invalidate"),
    (schema::LoanKilledAt::TABLE, "kill"),
    (schema::VarUsedAt::TABLE, "use"),
    (schema::VarDroppedAt::TABLE, "drop"),
    (schema::VarDefinedAt::TABLE, "def"),
    (schema::PathMovedAtBase::TABLE, "move"),
];

pub struct Statements<'a, 'r> {
    results: &'a Results<'r>,
    /// Such as `use(x)`. A body that has source has none.
    effects: FxHashMap<Point, Vec<String>>,
}

impl<'a, 'r> Statements<'a, 'r> {
    pub fn new(results: &'a Results<'r>) -> Self {
        let effects = match results.map().files[..] {
            [] => effects(results.facts()),
            _ => FxHashMap::default(),
        };
        Self { results, effects }
    }

    pub fn row(&self, statement: Statement<'_>) -> Row {
        let (name, point) = match *statement {
            [.., start, middle] => {
                let symbols = &self.results.facts().symbols;
                (statement_name(symbols, start, middle), middle)
            }
            [point] => (None, point),
            [] => return Row::default(),
        };
        let name = name.unwrap_or(self.results.name_of(point));
        let location = self.results.map().point(point);
        let text = match &location {
            Some(source) if is_empty_block(name, source) => String::new(),
            Some(source) => source.text().split_whitespace().take(TEXT_CHARS).join(" "),
            None => {
                let effects = statement.iter().filter_map(|it| self.effects.get(it));
                effects.flatten().unique().take(TEXT_CHARS).join(", ")
            }
        };
        Row {
            point: shortened(name),
            text: shortened(&text),
            location,
            ..Row::default()
        }
    }
}

fn effects(facts: &Database) -> FxHashMap<Point, Vec<String>> {
    let mut effects: FxHashMap<Point, Vec<String>> = FxHashMap::default();
    for (table, verb) in EFFECTS {
        let columns = &facts.schema[table].columns;
        let point = columns.iter().position(is_point);
        let object = columns.iter().position(|column| {
            matches!(
                Type::of(column),
                Some(Type::Place | Type::Variable | Type::Loan | Type::Function)
            )
        });
        let (Some(point), Some(object)) = (point, object) else {
            continue;
        };
        for row in facts.table(table).rows() {
            let effect = format!("{verb}({})", facts.symbols.name(row[object]));
            effects.entry(Point(row[point])).or_default().push(effect);
        }
    }
    effects
}
