//! Splits a large recursion into small ones, which run on all cores and stay in the cache.
//!
//! Rows that differ in their [pivot](super::pivot) never meet. So each part takes the seeds with a
//! range of its values, and the union of the parts' results is the result of the whole.

use rayon::prelude::*;

use super::budget::Overrun;
use super::frog::Sorted;
use super::halt::Halt;
use super::held::Held;
use super::meter::Meter;
use super::pivot;
use super::recursion::{Recursion, Rows};
use super::row::{Layout, Row};
use super::tuning::PARTS;
use crate::data::Value;

/// All rows that follow from `seeds`.
pub fn solve<R: Row>(recursion: &Recursion<'_, '_, R>, seeds: Rows<R>) -> Result<Rows<R>, Halt> {
    let context = recursion.runner.context;
    let tuning = &context.engine.tuning;
    let seed_count: usize = seeds.iter().map(|rows| rows.len()).sum();
    // New symbols are numbered as they are made, and the output is in the order of the numbers.
    if seed_count < 2 * tuning.part_rows || recursion.makes_symbols {
        return recursion.complete(seeds);
    }
    let Some(pivots) = pivot::find(context.program(), recursion.stratum) else {
        return recursion.complete(seeds);
    };
    let splitter = Splitter {
        pivots,
        seed_count,
        layout: recursion.runner.store.layout,
        meter: context.meter,
    };
    // Most recursions stay small, and are not worth splitting.
    if seed_count < tuning.split_from_rows {
        let copy = splitter.copy(&seeds)?;
        if let Some(rows) = recursion.complete_within(copy, tuning.split_from_rows)? {
            return Ok(rows);
        }
    }
    let part_rows = tuning.part_rows.max(seed_count / PARTS);
    let parts = splitter
        .split(seeds, part_rows)?
        .into_par_iter()
        .with_max_len(1);
    let solved: Result<Vec<Rows<R>>, Halt> = parts.map(|part| recursion.complete(part)).collect();
    Ok(splitter.unite(solved?)?)
}

struct Splitter<'a> {
    /// For each relation of the stratum, its pivot column.
    pivots: Vec<usize>,
    seed_count: usize,
    layout: Layout,
    meter: &'a Meter,
}

impl Splitter<'_> {
    fn copy<R: Row>(&self, seeds: &Rows<R>) -> Result<Rows<R>, Overrun> {
        seeds.iter().map(|rows| self.hold(rows.to_vec())).collect()
    }

    fn hold<R: Row>(&self, ascending: Vec<R>) -> Result<Held<R>, Overrun> {
        let charge = self.meter.charge(size_of_val(&ascending[..]))?;
        Ok(Held::new(Sorted::from_ascending(ascending), charge))
    }

    /// Parts of about `part_rows` rows each, in the order of their pivots.
    fn split<R: Row>(&self, seeds: Rows<R>, part_rows: usize) -> Result<Vec<Rows<R>>, Overrun> {
        let room = self.meter.charge(self.seed_count * size_of::<R>())?;
        let firsts = self.first_values(&seeds, part_rows);
        let mut parts = vec![vec![Vec::new(); seeds.len()]; firsts.len()];
        for (member, rows) in seeds.into_iter().enumerate() {
            for &row in rows.iter() {
                let value = row.get(self.pivots[member], self.layout);
                let part = firsts.partition_point(|&first| first <= value) - 1;
                parts[part][member].push(row);
            }
        }
        drop(room);
        let hold_all = |part: Vec<Vec<R>>| part.into_iter().map(|rows| self.hold(rows)).collect();
        parts.into_iter().map(hold_all).collect()
    }

    /// The least value of the pivot in each part.
    fn first_values<R: Row>(&self, seeds: &Rows<R>, part_rows: usize) -> Vec<Value> {
        let mut values = Vec::with_capacity(self.seed_count);
        for (rows, &pivot) in seeds.iter().zip(&self.pivots) {
            values.extend(rows.iter().map(|row| row.get(pivot, self.layout)));
        }
        values.sort_unstable();
        let mut firsts: Vec<Value> = values.iter().copied().step_by(part_rows).collect();
        firsts.dedup();
        firsts
    }

    fn unite<R: Row>(&self, mut parts: Vec<Rows<R>>) -> Result<Rows<R>, Overrun> {
        let mut whole = Vec::new();
        for (member, &pivot) in self.pivots.iter().enumerate() {
            let len = parts.iter().map(|part| part[member].len()).sum();
            let charge = self.meter.charge(len * size_of::<R>())?;
            let mut rows = Vec::with_capacity(len);
            for part in &mut parts {
                rows.extend_from_slice(&part[member]);
                part[member] = Held::empty();
            }
            let rows = match pivot {
                0 => Sorted::from_ascending(rows),
                _ => Sorted::sort(rows),
            };
            whole.push(Held::new(rows, charge));
        }
        Ok(whole)
    }
}
