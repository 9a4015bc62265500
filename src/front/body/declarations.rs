//! The rows that declare something of one place, and what the rest of a body says of those places.

use ownlog_datalog::data::{Column, Database, InputRow, Kind, TableId, Value};

use super::effect::Property;
use super::finding::RowId;
use crate::facts::Nesting;
use crate::facts::schema::{
    ChildPath, HasDeinit, IsEnum, MoveOnly, ParameterIndex, Place, Type, is_point,
};

/// A row such as `move_only(x)` or `owned(x)`, or one of a user's input that lists places.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub row: RowId,
    pub place: Place,
}

impl Declaration {
    pub fn is_of_parameter(self) -> bool {
        is_of_parameters(self.row.table)
    }
}

pub fn declarations(facts: &Database) -> impl Iterator<Item = Declaration> {
    let tables = tables(facts).filter(|&table| declares(facts, table));
    tables.flat_map(|table| declarations_in(facts, table))
}

/// The rows of a table whose first column is a place.
pub fn declarations_in(facts: &Database, table: TableId) -> impl Iterator<Item = Declaration> {
    let rows = facts.table(table).rows().enumerate();
    rows.map(move |(index, row)| Declaration {
        row: RowId { table, index },
        place: Place(row[0]),
    })
}

/// The tables that have rows.
fn tables(facts: &Database) -> impl Iterator<Item = TableId> {
    let all = (0..facts.schema.table_count()).map(TableId::new);
    all.filter(|&table| !facts.table(table).is_empty())
}

fn is_of_parameters(table: TableId) -> bool {
    table == ParameterIndex::TABLE || Property::PARAMETERS.map(Property::table).contains(&table)
}

fn declares(facts: &Database, table: TableId) -> bool {
    if facts.schema.is_fixed(table) {
        return [MoveOnly::TABLE, HasDeinit::TABLE, IsEnum::TABLE].contains(&table)
            || is_of_parameters(table);
    }
    matches!(&facts.schema[table].columns[..], [only] if Type::of(only) == Some(Type::Place))
}

/// The places that a body does something with.
pub struct Mentions<'f> {
    facts: &'f Database,
    pub nesting: Nesting,
    /// For each symbol, whether a row that is no declaration names it, or a field within it.
    is_mentioned: Vec<bool>,
    /// For each symbol, whether such a row names it as a whole.
    is_named: Vec<bool>,
}

impl<'f> Mentions<'f> {
    pub fn of(facts: &'f Database) -> Self {
        let mut is_named = vec![false; facts.symbols.len()];
        for table in tables(facts) {
            if table == ChildPath::TABLE || declares(facts, table) {
                continue;
            }
            for (index, column) in facts.schema[table].columns.iter().enumerate() {
                if !may_hold_places(column) {
                    continue;
                }
                for row in facts.table(table).rows() {
                    is_named[row[index] as usize] = true;
                }
            }
        }
        let nesting = Nesting::of(facts);
        let mut is_mentioned = is_named.clone();
        for ChildPath { child, .. } in facts.rows() {
            if is_named[child.0 as usize] {
                for outer in nesting.outwards(child) {
                    is_mentioned[outer.0 as usize] = true;
                }
            }
        }
        Self {
            facts,
            nesting,
            is_mentioned,
            is_named,
        }
    }

    /// Whether the body names `place`, or a field within it.
    pub fn contains(&self, place: Place) -> bool {
        self.is_mentioned[place.0 as usize]
    }

    /// Whether an effect can reach `place`: it is mentioned, or a place around it is named.
    pub fn overlaps(&self, place: Place) -> bool {
        let mut around = self.nesting.outwards(place);
        self.contains(place) || around.any(|outer| self.is_named[outer.0 as usize])
    }

    /// Whether an effect can reach a place of this name.
    pub fn overlaps_name(&self, name: &str) -> bool {
        let symbol = self.facts.symbols.find(name.as_bytes());
        symbol.is_some_and(|symbol| self.overlaps(Place(symbol)))
    }

    /// The places that it [`contains`](Self::contains).
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let symbols = (0..self.is_mentioned.len() as Value).map(Place);
        symbols.filter(|&place| self.contains(place))
    }
}

/// A user's relation need not give its places the type of the schema.
fn may_hold_places(column: &Column) -> bool {
    let is_other = matches!(
        Type::of(column),
        Some(Type::Origin | Type::Loan | Type::Function | Type::Mode)
    );
    column.kind == Kind::Symbol && !is_point(column) && !is_other
}

/// The names in `text`, taken as a list with any of `separators` between them.
pub fn listed_names<'t>(text: &'t str, separators: &[char]) -> Vec<&'t str> {
    let parts = text.split(separators);
    let names = parts.map(|part| part.trim_matches([' ', '"']));
    names.filter(|name| !name.is_empty()).collect()
}
