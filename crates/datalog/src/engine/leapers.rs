//! datafrog's `Leapers` for a list of atoms that is known only at run time.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::index::Cursor;
use super::join::Join;
use super::plan::{Stage, Test};
use super::row::Row;
use super::tuning::WORK_BETWEEN_CHECKS;
use crate::data::Value;
use crate::language::Comparison;

pub struct StageLeapers<'s, 'a, R: Row> {
    join: &'s Join<'a, R>,
    stage: &'s Stage,
    /// One cursor for each sorted batch of each lookup.
    cursors: SmallVec<[Cursor<'s, R>; 4]>,
    cursors_of: SmallVec<[Range<usize>; 4]>,
    /// What the current binding gives to the output, and the length of the current proposer's key.
    /// A proposal is the rest of its row.
    current: &'s Cell<(R, usize)>,
    /// What a stage with no proposer proposes.
    nothing: &'s R,
    /// In a stage that repeats, the last key, whether it has come again, and what passed for it.
    last: Option<(Option<R>, bool, Vec<&'s R>)>,
    work: usize,
}

impl<'s, 'a, R: Row> StageLeapers<'s, 'a, R> {
    pub fn new(
        join: &'s Join<'a, R>,
        stage: &'s Stage,
        aggregated: &'s [R],
        current: &'s Cell<(R, usize)>,
        nothing: &'s R,
    ) -> Self {
        let (mut cursors, mut cursors_of) = (SmallVec::new(), SmallVec::<[Range<usize>; 4]>::new());
        for lookup in &stage.lookups {
            let first = cursors.len();
            match lookup.relation {
                Some(relation) => join.open(relation, lookup, |cursor| cursors.push(cursor)),
                None => cursors.push(Cursor::new(aggregated)),
            }
            cursors_of.push(first..cursors.len());
        }
        // Where one cursor and no check make the proposals, seeking again is as cheap as remembering.
        let last = (stage.repeats
            && (!stage.checks.is_empty() || cursors_of[stage.proposers[0].lookup].len() > 1))
            .then(|| (None, false, Vec::new()));
        Self {
            join,
            stage,
            cursors,
            cursors_of,
            current,
            nothing,
            last,
            work: 0,
        }
    }

    #[inline(always)]
    fn passes(&mut self, tests: &[Test], binding: R, proposal: R) -> bool {
        let join = self.join;
        tests.iter().all(|test| match test {
            Test::Lookup { lookup, present } => {
                let recipe = &self.stage.lookups[*lookup].key;
                let key = join.pack(recipe, binding, proposal);
                *present
                    == self.cursors[self.cursors_of[*lookup].clone()]
                        .iter_mut()
                        .any(|cursor| cursor.contains(key, recipe.len, join.layout))
            }
            Test::Compare(comparison, kind, left, right) => comparison.holds(join.compare(
                *kind,
                join.value(left, binding, proposal),
                join.value(right, binding, proposal),
            )),
        })
    }

    /// Whether the other proposers and the checks accept a row of the proposer at `chosen`.
    #[inline]
    fn accepts(&mut self, binding: R, chosen: usize, row: R) -> bool {
        let (join, stage) = (self.join, self.stage);
        let proposal = row.skip(self.current.get().1, join.layout);
        let mut others = stage
            .proposers
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != chosen);
        others.all(|(_, other)| {
            let whole = join.pack(&other.whole, binding, proposal);
            self.cursors[self.cursors_of[other.lookup].clone()]
                .iter_mut()
                .any(|cursor| cursor.skip_to(whole))
        }) && self.passes(&stage.checks, binding, proposal)
    }

    /// The values that the stage's bounds leave for the first proposed column, if they are a range of
    /// rows: negative numbers sort last.
    fn allowed(&self, binding: R) -> Option<(i64, i64)> {
        let layout = self.join.layout;
        let (mut low, mut high) = if layout.bits < Value::BITS {
            (0, i64::from(layout.largest()))
        } else {
            (i32::MIN.into(), i32::MAX.into())
        };
        for (comparison, code) in &self.stage.bounds {
            let limit = i64::from(self.join.value(code, binding, R::EMPTY) as i32);
            match comparison {
                Comparison::Less => high = high.min(limit - 1),
                Comparison::AtMost => high = high.min(limit),
                Comparison::Greater => low = low.max(limit + 1),
                _ => low = low.max(limit),
            }
        }
        (low >= 0).then_some((low, high))
    }
}

impl<'s, R: Row> datafrog::Leapers<'s, R, R> for StageLeapers<'s, '_, R> {
    #[inline]
    fn for_each_count(&mut self, &binding: &R, mut report: impl FnMut(usize, usize)) {
        let (join, stage, layout) = (self.join, self.stage, self.join.layout);
        if self.work > WORK_BETWEEN_CHECKS {
            join.spend(self.work, 0);
            if join.is_halted() {
                return report(0, 0);
            }
            self.work = 0;
        }
        if !self.passes(&stage.guards, binding, R::EMPTY) {
            return report(0, 0);
        }
        if stage.proposers.is_empty() {
            return report(0, 1);
        }
        let allowed = if stage.bounds.is_empty() {
            None
        } else {
            self.allowed(binding)
        };
        for (index, proposer) in stage.proposers.iter().enumerate() {
            let recipe = &stage.lookups[proposer.lookup].key;
            let key = join.pack(recipe, binding, R::EMPTY);
            if let Some((last_key, is_again, passed)) = &mut self.last {
                *is_again = last_key.replace(key) == Some(key);
                if *is_again {
                    return report(0, passed.len());
                }
                passed.clear();
            }
            let (low, high) = match allowed {
                None => (key, key.ceiling(recipe.len, layout)),
                Some((low, high)) if low > high => return report(0, 0),
                Some((low, high)) => (
                    key.with(recipe.len, low as Value, layout),
                    key.with(recipe.len, high as Value, layout)
                        .ceiling(recipe.len + 1, layout),
                ),
            };
            let cursors = self.cursors[self.cursors_of[proposer.lookup].clone()].iter_mut();
            let count = cursors
                .map(|cursor| cursor.seek(low, high, recipe.len, allowed.is_none(), layout))
                .sum();
            report(index, count);
            if count == 0 {
                return;
            }
        }
    }

    #[inline]
    fn propose(&mut self, &binding: &R, chosen: usize, values: &mut Vec<&'s R>) {
        let (stage, proposer) = (self.stage, self.stage.proposers.get(chosen));
        self.current.set((
            self.join.pack_binding(&stage.output, binding),
            proposer.map_or(0, |proposer| stage.lookups[proposer.lookup].key.len),
        ));
        let Some(proposer) = proposer else {
            return values.push(self.nothing);
        };
        match &self.last {
            Some((_, true, passed)) => {
                self.work += passed.len();
                values.extend(passed);
            }
            _ => {
                self.gather(
                    binding,
                    chosen,
                    self.cursors_of[proposer.lookup].clone(),
                    values,
                );
                self.last
                    .iter_mut()
                    .for_each(|(.., passed)| passed.extend(values.iter()));
            }
        }
    }

    /// `propose` has filtered already, since only it can stop at the first value that passes.
    #[inline]
    fn intersect(&mut self, _: &R, _: usize, _: &mut Vec<&'s R>) {}
}

impl<'s, R: Row> StageLeapers<'s, '_, R> {
    /// The rows that the cursors of the proposer at `chosen` have found, and that pass.
    #[inline]
    fn gather(
        &mut self,
        binding: R,
        chosen: usize,
        cursors: Range<usize>,
        values: &mut Vec<&'s R>,
    ) {
        let several_batches = cursors.len() > 1;
        if self.stage.one_is_enough && !(several_batches && self.stage.proposers.len() > 1) {
            for cursor in cursors {
                for row in self.cursors[cursor].found {
                    self.work += 1;
                    if self.accepts(binding, chosen, *row) {
                        return values.push(row);
                    }
                }
            }
            return;
        }
        cursors.for_each(|cursor| values.extend(self.cursors[cursor].found));
        self.work += values.len();
        if several_batches && self.stage.proposers.len() > 1 {
            values.sort();
        }
        if self.stage.proposers.len() > 1 || !self.stage.checks.is_empty() {
            values.retain(|&&row| self.accepts(binding, chosen, row));
        }
    }
}
