//! Finds the rows that the clauses of a label ask for.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::search::{Flow, Goal};
use crate::datalog::RelationId;
use crate::datalog::wording::{Argument, Connective, Label, Pattern};
use crate::facts::{Table, Value};
use crate::query::Results;
use crate::text::Result;

/// The values of a template's variables for one row.
pub type Slots = SmallVec<[Option<Value>; 12]>;

type Key = SmallVec<[Value; 4]>;

/// The rows of a relation, sorted by the columns that a pattern knows.
struct Sorted {
    table: Rc<Table>,
    known: Vec<usize>,
    order: Vec<u32>,
}

impl Sorted {
    fn key_of(&self, row: u32) -> impl Iterator<Item = Value> {
        self.known
            .iter()
            .map(move |&column| self.table.row(row as usize)[column])
    }

    fn matching<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a [Value]> {
        let first = self
            .order
            .partition_point(|&row| self.key_of(row).lt(key.iter().copied()));
        let rows = self.order[first..]
            .iter()
            .take_while(|&&row| self.key_of(row).eq(key.iter().copied()));
        rows.map(|&row| self.table.row(row as usize))
    }
}

/// The points between a row's point and a label's, and whether some are left out.
pub type Way = (Vec<Value>, bool);

#[derive(Default)]
pub struct Matcher {
    tables: FxHashMap<RelationId, Rc<Table>>,
    /// By relation, and by the set of known columns.
    sorted: FxHashMap<(RelationId, u32), Rc<Sorted>>,
    /// Forwards and backwards.
    flows: [Option<Flow>; 2],
    /// By the pattern that is sought, and the values that it and its barrier know.
    goals: FxHashMap<(*const Pattern, Key, Key), Goal>,
}

pub fn value(evaluation: &Results<'_>, slots: &Slots, argument: Argument) -> Option<Value> {
    match argument {
        Argument::Constant(id) => Some(evaluation.constants()[id.index()]),
        Argument::Known(slot) => slots[slot],
        Argument::Binds(_) | Argument::Any => None,
    }
}

impl Matcher {
    fn lookup(
        &mut self,
        evaluation: &mut Results<'_>,
        slots: &Slots,
        pattern: &Pattern,
    ) -> Result<(Rc<Sorted>, Key)> {
        let is_known = |column: &usize| {
            matches!(
                pattern.arguments[*column],
                Argument::Constant(_) | Argument::Known(_)
            )
        };
        let known = (0..pattern.arguments.len()).filter(is_known);
        let sorted = match self.sorted.entry((
            pattern.relation,
            known.clone().map(|column| 1 << column).sum(),
        )) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let table = match self.tables.entry(pattern.relation) {
                    Entry::Occupied(table) => table.into_mut(),
                    Entry::Vacant(table) => {
                        table.insert(Rc::new(evaluation.table(pattern.relation)?))
                    }
                };
                let mut sorted = Sorted {
                    table: Rc::clone(table),
                    known: known.collect(),
                    order: Vec::new(),
                };
                let mut order: Vec<u32> = (0..table.len() as u32).collect();
                order.sort_by(|&a, &b| sorted.key_of(a).cmp(sorted.key_of(b)));
                sorted.order = order;
                entry.insert(Rc::new(sorted))
            }
        };
        Ok((
            Rc::clone(sorted),
            pattern
                .arguments
                .iter()
                .filter_map(|&argument| value(evaluation, slots, argument))
                .collect(),
        ))
    }

    /// Goes through the clauses of `label`, and fills the slots that they bind. Gives nothing if one
    /// fails, and otherwise the way that its forward search took.
    pub fn resolve(
        &mut self,
        evaluation: &mut Results<'_>,
        label: &Label,
        anchor: Option<Value>,
        slots: &mut Slots,
    ) -> Result<Option<Option<Way>>> {
        let mut way = None;
        for (index, (connective, pattern)) in label
            .clauses
            .iter()
            .enumerate()
            .filter(|(_, (connective, _))| *connective != Connective::Until)
        {
            let (rows, key) = self.lookup(evaluation, slots, pattern)?;
            match (connective, rows.matching(&key).next()) {
                (Connective::Unless, None) => {}
                (Connective::Unless, Some(_)) | (_, None) => return Ok(None),
                (Connective::If, Some(row)) => {
                    binds(pattern).for_each(|(column, slot)| slots[slot] = Some(row[column]))
                }
                _ => {
                    let (Some(anchor), Some((column, slot))) = (anchor, binds(pattern).next())
                    else {
                        return Ok(None);
                    };
                    let until = label
                        .clauses
                        .get(index + 1)
                        .filter(|(next, _)| *next == Connective::Until)
                        .map(|(_, until)| until);
                    let barriers = until
                        .map(|until| self.lookup(evaluation, slots, until))
                        .transpose()?
                        .zip(until.and_then(|until| binds(until).next()));
                    let is_backwards = *connective == Connective::Before;
                    let flow = self.flows[usize::from(is_backwards)].get_or_insert_with(|| {
                        let facts = evaluation.facts();
                        let edges = facts.table(facts.schema.find("cfg_edge").unwrap()).rows();
                        Flow::new(edges.map(|edge| {
                            if is_backwards {
                                [edge[1], edge[0]]
                            } else {
                                [edge[0], edge[1]]
                            }
                        }))
                    });
                    let barrier_key = barriers
                        .as_ref()
                        .map(|((_, key), _)| key.clone())
                        .unwrap_or_default();
                    let goal = self
                        .goals
                        .entry((pattern, key.clone(), barrier_key))
                        .or_insert_with(|| {
                            let barriers =
                                barriers.iter().flat_map(|((rows, key), (column, _))| {
                                    rows.matching(key).map(|row| row[*column])
                                });
                            Goal::new(flow, rows.matching(&key).map(|row| row[column]), barriers)
                        });
                    let Some(found) = goal.nearest(flow, anchor) else {
                        return Ok(None);
                    };
                    slots[slot] = Some(found);
                    way = (!is_backwards).then(|| goal.way(flow, anchor));
                }
            }
        }
        Ok(Some(way))
    }
}

/// The columns of a pattern that give a slot its value, with those slots.
fn binds(pattern: &Pattern) -> impl Iterator<Item = (usize, usize)> {
    pattern
        .arguments
        .iter()
        .enumerate()
        .filter_map(|(column, argument)| {
            if let Argument::Binds(slot) = argument {
                Some((column, *slot))
            } else {
                None
            }
        })
}
