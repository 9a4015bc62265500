//! The atoms and tests of one stage, as the leapers of a leapjoin.
//!
//! What runs for each binding is always inlined: as calls, it took 5 to 7% more instructions.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::execution::Execution;
use super::frog::Leapers;
use super::index::{Cursor, KeyRange};
use super::meter::Charge;
use super::plan::{Bound, Lookup, Stage, Target, Test};
use super::row::Row;
use super::tuning::{FREE_PROPOSALS, WORK_BETWEEN_CHECKS};
use crate::data::Value;
use crate::language::Comparison;

/// What the output rows for one binding have in common.
#[derive(Clone, Copy)]
pub struct Partial<R> {
    /// The columns that come from the binding.
    pub output: R,
    /// The length of the proposer's key. A proposal is the rest of the proposer's row.
    pub key_len: usize,
}

impl<R: Row> Partial<R> {
    pub const BLANK: Self = Self {
        output: R::EMPTY,
        key_len: 0,
    };
}

/// The rows that passed for the last key, in a stage where they depend on nothing else.
struct Memo<'s, R> {
    key: Option<R>,
    /// Whether the current binding has that key too.
    is_hit: bool,
    passed: Vec<&'s R>,
}

type Cursors<'s, R> = SmallVec<[Cursor<'s, R>; 4]>;

pub struct StageLeapers<'s, 'c, R: Row> {
    execution: &'s Execution<'s, 'c, R>,
    stage: &'s Stage,
    /// One cursor for each sorted batch of each lookup.
    cursors: Cursors<'s, R>,
    /// For each lookup, which of the cursors are its own.
    cursors_of: SmallVec<[Range<usize>; 4]>,
    memo: Option<Memo<'s, R>>,
    /// Proposals since the budget was last checked.
    work: usize,
    /// How many proposals for one binding the charge has made room for.
    room: usize,
    charge: Charge,
}

impl<'s, 'c, R: Row> StageLeapers<'s, 'c, R> {
    /// `aggregated` has the rows of the stage's aggregation, if it has one.
    pub fn new(execution: &'s Execution<'s, 'c, R>, stage: &'s Stage, aggregated: &'s [R]) -> Self {
        let mut leapers = Self {
            execution,
            stage,
            cursors: SmallVec::new(),
            cursors_of: SmallVec::new(),
            memo: None,
            work: 0,
            room: FREE_PROPOSALS,
            charge: Charge::default(),
        };
        for lookup in &stage.lookups {
            let first = leapers.cursors.len();
            open(execution, lookup, aggregated, &mut leapers.cursors);
            leapers.cursors_of.push(first..leapers.cursors.len());
        }
        // Where one cursor and no check make the proposals, to seek is as cheap as to remember.
        if stage.repeats
            && (!stage.checks.is_empty()
                || leapers.cursors_for(stage.proposers[0].lookup).len() > 1)
        {
            leapers.memo = Some(Memo {
                key: None,
                is_hit: false,
                passed: Vec::new(),
            });
        }
        leapers
    }

    #[inline(always)]
    fn cursors_for(&mut self, lookup: usize) -> &mut [Cursor<'s, R>] {
        &mut self.cursors[self.cursors_of[lookup].clone()]
    }

    /// Checks the budget now and then. Once it has said no, it always does.
    #[inline(always)]
    fn may_go_on(&mut self) -> bool {
        if self.work > WORK_BETWEEN_CHECKS {
            self.execution.spend(self.work);
            if self.execution.is_halted() {
                return false;
            }
            self.work = 0;
        }
        true
    }

    #[inline(always)]
    fn passes(&mut self, tests: &[Test], binding: R, proposal: R) -> bool {
        for test in tests {
            if !self.passes_one(test, binding, proposal) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn passes_one(&mut self, test: &Test, binding: R, proposal: R) -> bool {
        let execution = self.execution;
        match test {
            Test::Lookup { lookup, present } => {
                let recipe = &self.stage.lookups[*lookup].key;
                let key = execution.pack(recipe, binding, proposal);
                let mut cursors = self.cursors_for(*lookup).iter_mut();
                *present == cursors.any(|cursor| cursor.contains(key, recipe.len, execution.layout))
            }
            Test::Compare {
                comparison,
                kind,
                left,
                right,
            } => {
                let left = execution.value(left, binding, proposal);
                let right = execution.value(right, binding, proposal);
                comparison.holds(execution.compare(*kind, left, right))
            }
        }
    }

    /// The values that the stage's bounds leave for the first proposed column. None if those are
    /// not one range of rows, as negative numbers sort last.
    fn allowed(&self, binding: R) -> Option<RangeInclusive<i64>> {
        let layout = self.execution.layout;
        let has_negatives = layout.bits == Value::BITS;
        let mut low = if has_negatives { i32::MIN.into() } else { 0 };
        let mut high = i64::from(layout.largest()).min(i32::MAX.into());
        for Bound { comparison, limit } in &self.stage.bounds {
            let limit = i64::from(self.execution.value(limit, binding, R::EMPTY) as i32);
            match comparison {
                Comparison::Less => high = high.min(limit - 1),
                Comparison::AtMost => high = high.min(limit),
                Comparison::Greater => low = low.max(limit + 1),
                Comparison::AtLeast => low = low.max(limit),
                Comparison::Equal | Comparison::NotEqual => {}
            }
        }
        (low >= 0).then_some(low..=high)
    }

    /// Finds the rows of a lookup that have `key` and an allowed value next, and counts them.
    #[inline(always)]
    fn seek(&mut self, lookup: usize, key: R, allowed: &Option<RangeInclusive<i64>>) -> usize {
        let layout = self.execution.layout;
        let key_len = self.stage.lookups[lookup].key.len;
        let mut range = KeyRange {
            low: key,
            high: key.ceiling(key_len, layout),
            key_len,
            is_bounded: allowed.is_some(),
        };
        if let Some(allowed) = allowed {
            if allowed.is_empty() {
                return 0;
            }
            range.low = key.with(key_len, *allowed.start() as Value, layout);
            let last = key.with(key_len, *allowed.end() as Value, layout);
            range.high = last.ceiling(key_len + 1, layout);
        }
        let mut count = 0;
        for cursor in self.cursors_for(lookup) {
            count += cursor.seek(range, layout);
        }
        count
    }

    /// Whether the other proposers and the checks accept a proposal of the proposer at `chosen`.
    /// If there are others, the proposals for one binding must ascend.
    #[inline]
    fn accepts(&mut self, binding: R, chosen: usize, proposal: R) -> bool {
        let stage = self.stage;
        for (index, other) in stage.proposers.iter().enumerate() {
            if index == chosen {
                continue;
            }
            let whole = self.execution.pack(&other.whole, binding, proposal);
            let mut cursors = self.cursors_for(other.lookup).iter_mut();
            if !cursors.any(|cursor| cursor.skip_to(whole)) {
                return false;
            }
        }
        self.passes(&stage.checks, binding, proposal)
    }

    /// Adds the rows that the cursors of the proposer at `chosen` have found, and that pass.
    #[inline(always)]
    fn gather(&mut self, binding: R, chosen: usize, key_len: usize, rows: &mut Vec<&'s R>) {
        let stage = self.stage;
        let layout = self.execution.layout;
        let cursors = self.cursors_of[stage.proposers[chosen].lookup].clone();
        let has_others = stage.proposers.len() > 1;
        let must_sort = has_others && cursors.len() > 1;
        if stage.one_is_enough && !must_sort {
            for cursor in cursors {
                for row in self.cursors[cursor].found {
                    self.work += 1;
                    if self.accepts(binding, chosen, row.skip(key_len, layout)) {
                        return rows.push(row);
                    }
                }
            }
            return;
        }
        for cursor in cursors {
            let found = self.cursors[cursor].found;
            self.work += found.len();
            let wanted = rows.len() + found.len();
            if wanted > self.room && !self.make_room(wanted) {
                return rows.clear();
            }
            rows.extend(found);
        }
        if must_sort {
            rows.sort();
        }
        if has_others || !stage.checks.is_empty() {
            rows.retain(|row| self.accepts(binding, chosen, row.skip(key_len, layout)));
        }
    }

    /// Charges for a list of proposals, and for the copy that the memo or a sort takes.
    #[cold]
    fn make_room(&mut self, proposals: usize) -> bool {
        let bytes = 2 * proposals * size_of::<&R>();
        if let Err(overrun) = self.charge.set(self.execution.context.meter, bytes) {
            self.execution.stop(overrun);
            return false;
        }
        self.room = proposals;
        true
    }
}

impl<'s, R: Row> Leapers<'s, R> for StageLeapers<'s, '_, R> {
    type Common = Partial<R>;

    #[inline(always)]
    fn count(&mut self, binding: R, mut report: impl FnMut(usize, usize)) {
        let stage = self.stage;
        if !self.may_go_on() || !self.passes(&stage.guards, binding, R::EMPTY) {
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
            let key = self
                .execution
                .pack(&stage.lookups[proposer.lookup].key, binding, R::EMPTY);
            if let Some(memo) = &mut self.memo {
                memo.is_hit = memo.key == Some(key);
                if memo.is_hit {
                    return report(index, memo.passed.len());
                }
                memo.key = Some(key);
                memo.passed.clear();
            }
            let count = self.seek(proposer.lookup, key, &allowed);
            report(index, count);
            if count == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn propose(&mut self, binding: R, chosen: usize, rows: &mut Vec<&'s R>) -> Partial<R> {
        let stage = self.stage;
        let output = self
            .execution
            .copy_runs(R::EMPTY, &stage.output.from_binding, binding, 0);
        let Some(proposer) = stage.proposers.get(chosen) else {
            rows.push(&self.execution.empty_row);
            return Partial { output, key_len: 0 };
        };
        let key_len = stage.lookups[proposer.lookup].key.len;
        if let Some(memo) = &self.memo
            && memo.is_hit
        {
            self.work += memo.passed.len();
            rows.extend(&memo.passed);
        } else {
            self.gather(binding, chosen, key_len, rows);
            if let Some(memo) = &mut self.memo {
                memo.passed.extend(rows.iter());
            }
        }
        Partial { output, key_len }
    }
}

/// Adds a cursor for each sorted batch that `lookup` searches.
fn open<'s, R: Row>(
    execution: &Execution<'s, '_, R>,
    lookup: &Lookup,
    aggregated: &'s [R],
    cursors: &mut Cursors<'s, R>,
) {
    let Target::Relation { search, old_only } = &lookup.target else {
        return cursors.push(Cursor::new(aggregated));
    };
    for growing in execution.growing {
        if growing.relation == search.relation && search.can_use(growing.order) {
            for batch in growing.batches.stable() {
                cursors.push(Cursor::new(batch));
            }
            if !old_only {
                cursors.push(Cursor::new(growing.batches.recent));
            }
            return;
        }
    }
    let index = execution.store.index(search);
    cursors.push(index.cursor(execution.layout, execution.context.meter));
}
