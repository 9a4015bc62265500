//! What a picture says of a statement: its source, or else what the facts say happens there.

use std::cell::OnceCell;

use itertools::Itertools;
use ownlog_datalog::data::{Database, InputRow, TableId};
use rustc_hash::FxHashMap;

use super::picture::Row;
use super::shape::Statement;
use super::text::{TEXT_CHARS, shortened};
use crate::facts::schema::{self, Point, Type, is_point};
use crate::front::presentation::{has_readable_points, is_empty_block, statement_name};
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
    /// Such as `use(x)`. Only a statement with no source text needs them.
    effects: OnceCell<FxHashMap<Point, Vec<String>>>,
}

impl<'a, 'r> Statements<'a, 'r> {
    pub fn new(results: &'a Results<'r>) -> Self {
        let effects = OnceCell::new();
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
            Some(source) if source.has_text() => source
                .quotation()
                .split_whitespace()
                .take(TEXT_CHARS)
                .join(" "),
            // A compiler's statement that has no source means nothing to its user.
            None if !has_readable_points(self.results.facts())
                && !self.results.map().files.is_empty() =>
            {
                String::new()
            }
            _ => {
                let all = self.effects.get_or_init(|| effects(self.results.facts()));
                let effects = statement.iter().filter_map(|it| all.get(it));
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
