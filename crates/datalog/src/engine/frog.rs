//! All contact with datafrog, which holds the rows, drives each recursion and runs each join.
//!
//! A datafrog `Relation` is sorted and has no duplicates. [`Sorted`] keeps that invariant, and only
//! such rows are ever searched or merged. The engine departs from datafrog's ways in three places,
//! and each says why: [`Bag`], [`Use::Scanned`] and [`leapjoin`]. The figures there are from
//! callgrind, on one thread, for results of 40,000 to 500,000 rows.

use std::cell::{Cell, Ref};
use std::ops::{Deref, DerefMut};

use datafrog::{Iteration, Relation};
use rayon::prelude::*;

use super::row::Row;
use super::tuning::{PARALLEL_SORT_ROWS, SPARE_BYTES};

/// Rows in ascending order, each once.
pub struct Sorted<R: Row>(Relation<R>);

impl<R: Row> Sorted<R> {
    /// As `Relation::from_vec`, but with an unstable sort, which needs no second buffer.
    pub fn sort(mut rows: Vec<R>) -> Self {
        sort_and_dedup(&mut rows);
        release_spare(&mut rows);
        Self(Relation { elements: rows })
    }

    /// Rows that the caller has made in ascending order, each once.
    pub fn from_ascending(rows: Vec<R>) -> Self {
        debug_assert!(rows.is_sorted_by(|a, b| a < b));
        Self(Relation { elements: rows })
    }

    /// The union. It takes room for a copy of both while it runs.
    pub fn merge(self, other: Self) -> Self {
        Self(self.0.merge(other.0))
    }

    pub fn as_bindings(&self) -> Bindings<'_, R> {
        Bindings(&self.0)
    }

    pub fn into_vec(self) -> Vec<R> {
        self.0.elements
    }
}

impl<R: Row> Deref for Sorted<R> {
    type Target = [R];

    fn deref(&self) -> &[R] {
        &self.0
    }
}

pub fn sort_and_dedup<R: Row>(rows: &mut Vec<R>) {
    if rows.len() < PARALLEL_SORT_ROWS || rows.is_sorted() {
        rows.sort_unstable();
    } else {
        rows.par_sort_unstable();
    }
    rows.dedup();
}

/// Frees the room of the rows that were dropped from `rows`, which no charge covers any longer.
pub fn release_spare<R>(rows: &mut Vec<R>) {
    if (rows.capacity() - rows.len()) * size_of::<R>() > SPARE_BYTES {
        rows.shrink_to_fit();
    }
}

/// Rows in any order, which may repeat, on their way into a join.
///
/// **A departure:** they are a `Relation` only because a leapjoin takes nothing else. It reads its
/// source once from first to last, and our leapers seek in both directions, so the order changes no
/// result. Sorting them first took 9% more instructions on same generation, and saved none on
/// closure or points-to.
pub struct Bag<R: Row>(Relation<R>);

impl<R: Row> Bag<R> {
    pub fn new(rows: Vec<R>) -> Self {
        Self(Relation { elements: rows })
    }

    pub fn as_bindings(&self) -> Bindings<'_, R> {
        Bindings(&self.0)
    }
}

impl<R: Row> Deref for Bag<R> {
    type Target = Vec<R>;

    fn deref(&self) -> &Vec<R> {
        &self.0.elements
    }
}

impl<R: Row> DerefMut for Bag<R> {
    fn deref_mut(&mut self) -> &mut Vec<R> {
        &mut self.0.elements
    }
}

/// The source of a [`leapjoin`]. Its rows need not be in order.
#[derive(Clone, Copy)]
pub struct Bindings<'a, R: Row>(&'a Relation<R>);

impl<'a, R: Row> Bindings<'a, R> {
    pub fn rows(self) -> &'a [R] {
        self.0
    }
}

/// The atoms of one leapjoin, whose number is known only at run time.
pub trait Leapers<'a, R> {
    /// What all the proposals for one binding have in common.
    type Common: Copy;

    /// Calls `report` with the index of each atom that can propose, and its number of rows for
    /// `binding`. It must report at least once, and may stop after a zero.
    fn count(&mut self, binding: R, report: impl FnMut(usize, usize));

    /// Adds the rows of the atom at `chosen` that all the other atoms accept.
    fn propose(&mut self, binding: R, chosen: usize, rows: &mut Vec<&'a R>) -> Self::Common;
}

/// Extends each binding by the atom that has the fewest rows for it, and calls `emit` with the
/// binding, what its proposals have in common, and each of those. `blank` is never read.
///
/// **A departure:** the rows leave through `emit`, and datafrog's own result is empty. That result
/// would hold a whole stage before the next could start or a budget be checked, and then be sorted.
/// Using it took 39 to 50% more instructions on closure, same generation and points-to.
#[inline]
pub fn leapjoin<'a, R: Row, L: Leapers<'a, R>>(
    bindings: Bindings<'_, R>,
    leapers: L,
    blank: L::Common,
    mut emit: impl FnMut(R, L::Common, R),
) {
    let common = &Cell::new(blank);
    let adapter = Adapter { leapers, common };
    Relation::from_leapjoin(bindings.0, adapter, |&binding, &row| {
        emit(binding, common.get(), row);
    });
}

struct Adapter<'c, L, Common> {
    leapers: L,
    common: &'c Cell<Common>,
}

impl<'a, R: Row, L: Leapers<'a, R>> datafrog::Leapers<'a, R, R> for Adapter<'_, L, L::Common> {
    #[inline(always)]
    fn for_each_count(&mut self, &binding: &R, report: impl FnMut(usize, usize)) {
        self.leapers.count(binding, report);
    }

    #[inline(always)]
    fn propose(&mut self, &binding: &R, chosen: usize, rows: &mut Vec<&'a R>) {
        self.common.set(self.leapers.propose(binding, chosen, rows));
    }

    /// `propose` has filtered already, since only it can stop at the first row that passes.
    #[inline]
    fn intersect(&mut self, _: &R, _: usize, _: &mut Vec<&'a R>) {}
}

/// What rules do with a [`Variable`], and so what it must do with its rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// They search it. The caller adds no row twice.
    Searched,
    /// They search it, and datafrog drops the rows that it has had before.
    SearchedWithRepeats,
    /// They only scan its recent rows. The caller adds no row twice.
    ///
    /// **A departure:** its recent rows are not sorted, and are dropped after their round, so that
    /// datafrog never merges them. Sorting and keeping them took 23% more instructions on closure,
    /// and 25% more on same generation.
    Scanned,
}

/// A datafrog iteration.
pub struct Rounds(Iteration);

impl Rounds {
    pub fn new() -> Self {
        Self(Iteration::new())
    }

    pub fn variable<R: Row>(&mut self, usage: Use) -> Variable<R> {
        let inner = match usage {
            Use::SearchedWithRepeats => self.0.variable(""),
            Use::Searched | Use::Scanned => self.0.variable_indistinct(""),
        };
        Variable { inner, usage }
    }

    /// Makes the recent rows of each variable stable, and those added since recent. False if no
    /// variable has any.
    pub fn advance(&mut self) -> bool {
        self.0.changed()
    }
}

/// A relation that grows from round to round. A clone is the same variable.
#[derive(Clone)]
pub struct Variable<R: Row> {
    inner: datafrog::Variable<R>,
    usage: Use,
}

impl<R: Row> Variable<R> {
    /// Gives the rows for the next round. It is called once a round, when all rules have run.
    pub fn feed(&self, rows: Vec<R>) {
        if self.usage == Use::Scanned {
            self.inner.recent.borrow_mut().elements = Vec::new();
            self.inner.insert(Relation { elements: rows });
        } else {
            self.inner.insert(Sorted::sort(rows).0);
        }
    }

    pub fn read(&self) -> Reading<'_, R> {
        Reading {
            stable: self.inner.stable.borrow(),
            recent: self.inner.recent.borrow(),
            usage: self.usage,
        }
    }
}

/// The rows of a [`Variable`], which can be neither fed nor advanced while this lives.
pub struct Reading<'a, R: Row> {
    stable: Ref<'a, Vec<Relation<R>>>,
    recent: Ref<'a, Relation<R>>,
    usage: Use,
}

impl<R: Row> Reading<'_, R> {
    /// The rows that are new in this round.
    pub fn recent(&self) -> Bindings<'_, R> {
        Bindings(&self.recent)
    }

    pub fn batches(&self) -> Batches<'_, R> {
        debug_assert!(self.usage != Use::Scanned);
        Batches {
            stable: &self.stable,
            recent: &self.recent,
        }
    }
}

/// All rows of a searched [`Variable`], in sorted batches that share no row. Threads share it.
#[derive(Clone, Copy)]
pub struct Batches<'a, R: Row> {
    stable: &'a [Relation<R>],
    pub recent: &'a [R],
}

impl<'a, R: Row> Batches<'a, R> {
    /// The batches of earlier rounds.
    pub fn stable(self) -> impl Iterator<Item = &'a [R]> {
        self.stable.iter().map(|batch| &batch[..])
    }
}
