//! From the rows of a program to the evaluation of one body.

use itertools::Itertools;
use ownlog_datalog::data::{Database, Kind, Table, Value};
use ownlog_datalog::engine::{Evaluation, Supplied};
use ownlog_datalog::language::RelationId;
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::link::{Gathered, Handout, Index, Link};

impl Link {
    /// Gives the body called `name` the rows that its rules can use.
    pub fn hand_to(&self, evaluation: &mut Evaluation<'_>, name: &str) -> Result<()> {
        let Some(handouts) = &self.handouts else {
            return self.show_all_to(evaluation, name);
        };
        let mut importer = Importer::new(self, name);
        let mut supplied = Vec::with_capacity(handouts.len());
        for Handout {
            relation,
            rows,
            indexes,
        } in handouts
        {
            supplied.push(match indexes {
                Some(indexes) => {
                    let numbers = importer.matching(indexes, evaluation.facts());
                    let own = numbers.into_iter().map(|number| rows.row(number));
                    importer.import(evaluation, *relation, own)?
                }
                None => importer.import(evaluation, *relation, rows.rows())?,
            });
        }
        evaluation.supply(supplied);
        Ok(())
    }

    /// Whether [`hand_to`](Self::hand_to) is enough to get all the rows of a program's relation.
    pub fn hands_over(&self, relation: RelationId) -> bool {
        let is_whole = |it: &Handout| it.relation == relation && it.indexes.is_none();
        self.handouts
            .as_ref()
            .is_none_or(|all| all.iter().any(is_whole))
    }

    /// Gives it all that is gathered, from which it can derive every relation of the program.
    pub fn show_all_to(&self, evaluation: &mut Evaluation<'_>, name: &str) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let mut importer = Importer::new(self, name);
        let mut supplied = Vec::with_capacity(self.gathered.len());
        for gathered in &self.gathered {
            supplied.push(importer.import(evaluation, gathered.relation, gathered.rows.rows())?);
        }
        evaluation.supply(supplied);
        Ok(())
    }

    /// The names of the bodies that gave a row, which is in the values of the program.
    pub fn givers_of(&self, relation: RelationId, row: &[Value]) -> Vec<&str> {
        let Some(gathered) = self.gathered.iter().find(|it| it.relation == relation) else {
            return Vec::new();
        };
        let Gathered { rows, givers, .. } = gathered;
        let sort = || (0..rows.len()).sorted_by_key(|&it| rows.row(it)).collect();
        let sorted = gathered.sorted.get_or_init(sort);
        let start = sorted.partition_point(|&it| rows.row(it) < row);
        let same = sorted[start..]
            .iter()
            .take_while(|&&it| rows.row(it) == row);
        same.map(|&it| self.givers[givers[it] as usize].as_str())
            .collect()
    }

    /// The value in the program of a symbol with this name.
    pub fn value_of(&self, name: &[u8]) -> Option<Value> {
        self.symbols.find(name)
    }
}

/// Turns the symbols of a program into those of one body.
struct Importer<'l> {
    link: &'l Link,
    /// The value in the program of each anonymous symbol that this body gave.
    own: Option<&'l FxHashMap<Value, Value>>,
    /// The value in the body of each symbol so far.
    imported: FxHashMap<Value, Value>,
}

impl<'l> Importer<'l> {
    fn new(link: &'l Link, name: &str) -> Self {
        let own = link.anonymous.get(name);
        let pairs = own.into_iter().flatten();
        Self {
            link,
            own,
            imported: pairs.map(|(&here, &there)| (there, here)).collect(),
        }
    }

    /// The numbers of the rows that match any key, in order.
    fn matching(&self, indexes: &[Index], facts: &Database) -> Vec<usize> {
        let mut numbers = Vec::new();
        for Index { key, entries } in indexes {
            let rows = facts.table(key.input).rows();
            let mut values: Vec<Value> = rows.map(|row| row[key.input_column]).collect();
            values.sort_unstable();
            values.dedup();
            for value in values.into_iter().filter_map(|it| self.export(facts, it)) {
                let start = entries.partition_point(|&(other, _)| other < value);
                let same = entries[start..].iter().take_while(|entry| entry.0 == value);
                numbers.extend(same.map(|&(_, number)| number));
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    fn export(&self, facts: &Database, value: Value) -> Option<Value> {
        if facts.symbols.is_anonymous(value) {
            return self.own?.get(&value).copied();
        }
        self.link.value_of(facts.symbols.bytes(value))
    }

    fn import<'t>(
        &mut self,
        evaluation: &mut Evaluation<'_>,
        relation: RelationId,
        all: impl Iterator<Item = &'t [Value]>,
    ) -> Result<Supplied> {
        let columns = &evaluation.program()[relation].signature.columns;
        let mut rows = Table::new(columns.len());
        let mut cells = Vec::new();
        for row in all {
            cells.clear();
            for (column, &value) in columns.iter().zip(row) {
                cells.push(match column.kind {
                    Kind::Symbol => self.symbol(evaluation, value)?,
                    Kind::Number => value,
                });
            }
            rows.push(&cells);
        }
        Ok(Supplied { relation, rows })
    }

    fn symbol(&mut self, evaluation: &mut Evaluation<'_>, value: Value) -> Result<Value> {
        if let Some(&known) = self.imported.get(&value) {
            return Ok(known);
        }
        let symbols = evaluation.symbols_mut();
        let new = if self.link.symbols.is_anonymous(value) {
            symbols.anonymous()
        } else {
            symbols.parse(Kind::Symbol, self.link.symbols.name(value))?
        };
        self.imported.insert(value, new);
        Ok(new)
    }
}
