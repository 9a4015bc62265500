//! The rows that have given values in some columns, by binary search.

use std::collections::hash_map::Entry;

use ownlog_datalog::data::{Table, Value};
use ownlog_datalog::language::RelationId;
use ownlog_datalog::language::wording::Pattern;
use ownlog_text::Result;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::slots::Slots;
use crate::query::Results;

type Columns = SmallVec<[usize; 4]>;

/// The rows of a relation that have `values` in `columns`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Filter {
    relation: RelationId,
    columns: Columns,
    values: SmallVec<[Value; 4]>,
}

impl Filter {
    /// What a pattern asks for, with the values that its variables have by now.
    pub fn new(results: &Results<'_>, pattern: &Pattern, slots: &Slots) -> Self {
        let mut filter = Self {
            relation: pattern.relation,
            columns: SmallVec::new(),
            values: SmallVec::new(),
        };
        for (column, &argument) in pattern.arguments.iter().enumerate() {
            if let Some(value) = slots.value(results, argument) {
                filter.columns.push(column);
                filter.values.push(value);
            }
        }
        filter
    }
}

/// A relation, and the numbers of its rows in the order of each set of columns that was asked for.
struct Indexed {
    table: Table,
    orders: FxHashMap<Columns, Vec<u32>>,
}

#[derive(Default)]
pub struct Lookup {
    relations: FxHashMap<RelationId, Indexed>,
}

impl Lookup {
    /// The rows that pass `filter`, in the order of their values.
    pub fn rows<'a>(
        &'a mut self,
        results: &mut Results<'_>,
        filter: &'a Filter,
    ) -> Result<impl Iterator<Item = &'a [Value]> + use<'a>> {
        let Indexed { table, orders } = match self.relations.entry(filter.relation) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Indexed {
                table: results.table(filter.relation)?,
                orders: FxHashMap::default(),
            }),
        };
        let table = &*table;
        let key = move |number: u32| {
            let row = table.row(number as usize);
            filter.columns.iter().map(move |&column| &row[column])
        };
        let order = orders.entry(filter.columns.clone()).or_insert_with(|| {
            let mut order: Vec<u32> = (0..table.len() as u32).collect();
            order.sort_by(|&a, &b| key(a).cmp(key(b)));
            order
        });
        let start = order.partition_point(|&number| key(number).lt(&filter.values));
        let onwards = order[start..].iter();
        Ok(onwards
            .take_while(move |&&number| key(number).eq(&filter.values))
            .map(move |&number| table.row(number as usize)))
    }
}
