//! The finished relations of one body, with their indexes.

use std::ops::Range;

use index_vec::IndexVec;

use super::budget::Overrun;
use super::context::Context;
use super::frog::Sorted;
use super::halt::Halt;
use super::held::Held;
use super::index::Index;
use super::meter::Meter;
use super::plan::{Order, Plan, Search, natural_order};
use super::row::{Layout, Row, unpack_all};
use crate::data::Table;
use crate::language::{Program, RelationId, Rule};

enum State<R: Row> {
    Pending,
    /// An input that no rule adds to. It is packed only into the indexes that are needed.
    Given(Vec<Index<R>>),
    /// The first index has all columns in their own order.
    Packed(Vec<Index<R>>),
    Empty,
}

pub struct Store<R: Row> {
    pub layout: Layout,
    states: IndexVec<RelationId, State<R>>,
    /// It stands for every index of an empty relation.
    empty: Index<R>,
}

/// What is finished.
impl<R: Row> Store<R> {
    pub fn new(program: &Program, layout: Layout) -> Self {
        Self {
            layout,
            states: program.relations.iter().map(|_| State::Pending).collect(),
            empty: Index::new(Order::new(), Held::empty()),
        }
    }

    pub fn is_pending(&self, id: RelationId) -> bool {
        matches!(self.states[id], State::Pending)
    }

    /// Whether no positive atom of the rule is known to be empty.
    pub fn may_fire(&self, rule: &Rule) -> bool {
        let mut positive = rule.reads.iter().filter(|read| read.positive);
        !positive.any(|read| matches!(self.states[read.relation], State::Empty))
    }

    pub fn finish(&mut self, id: RelationId, arity: usize, rows: Held<R>) {
        self.states[id] = if rows.is_empty() {
            State::Empty
        } else {
            State::Packed(vec![Index::new(natural_order(arity), rows)])
        };
    }

    pub fn finish_empty(&mut self, id: RelationId) {
        self.states[id] = State::Empty;
    }

    /// Finishes a relation that has only its facts.
    pub fn finish_given(&mut self, context: &Context<'_>, id: RelationId) {
        self.states[id] = match context.facts(id) {
            Some(_) => State::Given(Vec::new()),
            None => State::Empty,
        };
    }

    /// The rows of a finished relation, counting an input's duplicates.
    pub fn size(&self, context: &Context<'_>, id: RelationId) -> usize {
        match &self.states[id] {
            State::Packed(indexes) => indexes[0].rows.len(),
            State::Given(_) => context.facts(id).map_or(0, Table::len),
            State::Pending | State::Empty => 0,
        }
    }
}

/// Indexes.
impl<R: Row> Store<R> {
    pub fn require_width(&self, columns: usize) -> Result<(), Halt> {
        if columns > R::capacity(self.layout) {
            return Err(Halt::TooFewColumns(columns));
        }
        Ok(())
    }

    /// Builds the indexes of finished relations that `plan` searches.
    pub fn prepare(&mut self, context: &Context<'_>, plan: &Plan) -> Result<(), Halt> {
        self.require_width(plan.width)?;
        for search in &plan.searches {
            if self.find_index(search).is_none() {
                self.build_index(context, search.relation, &search.order)?;
            }
        }
        Ok(())
    }

    /// The index that `prepare` built for `search`.
    pub fn index(&self, search: &Search) -> &Index<R> {
        self.find_index(search).unwrap_or(&self.empty)
    }

    /// The rows of a finished relation, if they are at hand with all columns in their own order.
    pub fn packed(&self, id: RelationId, arity: usize) -> Option<&Sorted<R>> {
        let mut indexes = self.indexes(id).iter();
        Some(&indexes.find(|index| is_natural(index, arity))?.rows)
    }

    /// Sees to it that `rows` has the rows of a finished relation.
    pub fn pack(&mut self, context: &Context<'_>, id: RelationId) -> Result<(), Halt> {
        let arity = context.program()[id].arity();
        if matches!(self.states[id], State::Given(_)) && self.packed(id, arity).is_none() {
            self.require_width(arity)?;
            self.build_index(context, id, &natural_order(arity))?;
        }
        Ok(())
    }

    /// The rows of a relation that has been packed.
    pub fn rows(&self, id: RelationId, arity: usize) -> &[R] {
        self.packed(id, arity).unwrap_or(&self.empty.rows)
    }

    fn indexes(&self, id: RelationId) -> &[Index<R>] {
        match &self.states[id] {
            State::Given(indexes) | State::Packed(indexes) => indexes,
            State::Pending | State::Empty => &[],
        }
    }

    #[inline]
    fn find_index(&self, search: &Search) -> Option<&Index<R>> {
        let mut indexes = self.indexes(search.relation).iter();
        indexes.find(|index| search.can_use(&index.order))
    }

    fn build_index(
        &mut self,
        context: &Context<'_>,
        id: RelationId,
        order: &[u8],
    ) -> Result<(), Overrun> {
        let layout = self.layout;
        match (&mut self.states[id], context.facts(id)) {
            (State::Packed(indexes), _) => {
                let rows = indexes[0].rows.iter().map(|row| row.select(order, layout));
                let rows = Held::collect(rows, context.meter)?;
                indexes.push(Index::new(order.into(), rows));
            }
            (State::Given(indexes), Some(table)) => {
                let rows = table.rows().map(|row| {
                    R::pack(order.iter().map(|&column| row[usize::from(column)]), layout)
                });
                let rows = Held::collect(rows, context.meter)?;
                indexes.push(Index::new(order.into(), rows));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Reading results.
impl<R: Row> Store<R> {
    /// The number of rows of a relation, if it is readable.
    pub fn count(&self, id: RelationId) -> Option<usize> {
        match &self.states[id] {
            State::Packed(indexes) => Some(indexes[0].rows.len()),
            State::Empty => Some(0),
            State::Pending | State::Given(_) => None,
        }
    }

    /// Packs a finished relation for good, so that it can be read in pieces whatever is derived
    /// in between. Gives the number of its rows.
    pub fn make_readable(&mut self, context: &Context<'_>, id: RelationId) -> Result<usize, Halt> {
        let arity = context.program()[id].arity();
        self.pack(context, id)?;
        if let State::Given(indexes) = &mut self.states[id] {
            let mut indexes = std::mem::take(indexes);
            indexes.sort_by_key(|index| !is_natural(index, arity));
            self.states[id] = State::Packed(indexes);
        }
        Ok(self.size(context, id))
    }

    pub fn piece(&self, id: RelationId, arity: usize, range: Range<usize>) -> Table {
        unpack_all(&self.rows(id, arity)[range], arity, self.layout)
    }
}

/// Widening.
impl<R: Row> Store<R> {
    /// The most columns in a relation that `copy_from` would have to repack.
    pub fn widest(&self, program: &Program) -> usize {
        let mut widest = 0;
        for (id, state) in self.states.iter_enumerated() {
            if let State::Packed(_) = state {
                widest = widest.max(program[id].arity());
            }
        }
        widest
    }

    /// Frees every index that can be built again.
    pub fn drop_indexes(&mut self) {
        for state in &mut self.states {
            match state {
                State::Packed(indexes) => indexes.truncate(1),
                State::Given(indexes) => indexes.clear(),
                State::Pending | State::Empty => {}
            }
        }
    }

    /// Takes over what `old` has finished, repacking its rows.
    pub fn copy_from<Old: Row>(
        &mut self,
        old: &Store<Old>,
        program: &Program,
        meter: &Meter,
    ) -> Result<(), Overrun> {
        for (id, state) in old.states.iter_enumerated() {
            match state {
                State::Packed(indexes) => {
                    let arity = program[id].arity();
                    let repack = |row: &Old| R::pack(row.unpack(arity, old.layout), self.layout);
                    let old_rows = indexes[0].rows.iter();
                    let charge = meter.charge(old_rows.len() * size_of::<R>())?;
                    let rows = Sorted::from_ascending(old_rows.map(repack).collect());
                    self.finish(id, arity, Held::new(rows, charge));
                }
                State::Given(_) => self.states[id] = State::Given(Vec::new()),
                State::Empty => self.states[id] = State::Empty,
                State::Pending => {}
            }
        }
        Ok(())
    }
}

fn is_natural<R: Row>(index: &Index<R>, arity: usize) -> bool {
    index.order.len() == arity && index.order.is_sorted()
}
