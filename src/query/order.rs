//! The order of the destroys of one moment.
//!
//! An `end` keeps its written order, and a holder goes before what it borrows. Of the variables
//! that are then free to go, an `end`'s go first, and then the one that is first defined last. The
//! fields of a variable go in the order in which they are first mentioned.
//!
//! "First" and "last" go by the order of the facts' rows, which is that of the text.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ownership::{Destroy, Moment};
use crate::facts::Nesting;
use crate::facts::schema::{ChildPath, DefAt, EndAt, Inout, Owned, ParameterIndex, Place, Point};

/// One variable must be destroyed before another.
#[derive(Clone, Copy)]
pub struct Precedence {
    pub earlier: Place,
    pub later: Place,
}

/// What decides the order, for all the moments of one body.
pub struct Order {
    nesting: Nesting,
    /// For each variable, how many were defined before it.
    ages: FxHashMap<Place, usize>,
    /// For each field, the number of its first row.
    mentions: FxHashMap<Place, usize>,
    /// The position of each variable in its `end`.
    ends: FxHashMap<(Point, Place), i32>,
    /// The holders, each before what it borrows.
    loans: FxHashMap<Moment, Vec<Precedence>>,
}

/// Where a variable goes if no loan says otherwise: the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Ended(i32),
    Defined(Reverse<usize>),
    /// Only a user's rules can destroy what nothing defines.
    Undefined,
}

impl Order {
    pub fn new(facts: &Database, loans: FxHashMap<Moment, Vec<Precedence>>) -> Self {
        let nesting = Nesting::of(facts);
        let mut mentions = FxHashMap::default();
        for (number, ChildPath { child, .. }) in facts.rows().enumerate() {
            mentions.entry(child).or_insert(number);
        }
        let mut ends = FxHashMap::default();
        for EndAt { root, point, order } in facts.rows() {
            ends.entry((point, root)).or_insert(order);
        }
        Self {
            ages: ages(facts, &nesting),
            nesting,
            mentions,
            ends,
            loans,
        }
    }

    /// Sorts destroys that all have one moment.
    pub fn sort(&self, destroys: &mut [Destroy]) {
        let moment = destroys[0].moment;
        destroys.sort_by_cached_key(|destroy| {
            let root = self.nesting.root(destroy.place);
            (self.rank(moment, root), root, self.way_to(destroy.place))
        });
        let Some(loans) = self.loans.get(&moment) else {
            return;
        };
        let roots = destroys.iter().map(|it| self.nesting.root(it.place));
        let roots: Vec<Place> = roots.dedup().collect();
        let mut precedences = loans.clone();
        let is_ended = |&&root: &&Place| matches!(self.rank(moment, root), Rank::Ended(_));
        for (&earlier, &later) in roots.iter().take_while(is_ended).tuple_windows() {
            precedences.push(Precedence { earlier, later });
        }
        let turns = turns(&roots, &precedences);
        destroys.sort_by_cached_key(|destroy| turns[&self.nesting.root(destroy.place)]);
    }

    fn rank(&self, moment: Moment, root: Place) -> Rank {
        if let Moment::AfterUse(point) = moment
            && let Some(&position) = self.ends.get(&(point, root))
        {
            return Rank::Ended(position);
        }
        match self.ages.get(&root) {
            Some(&age) => Rank::Defined(Reverse(age)),
            None => Rank::Undefined,
        }
    }

    /// The mention of each field on the way from its variable to `place`.
    fn way_to(&self, place: Place) -> SmallVec<[usize; 2]> {
        let outwards = self.nesting.outwards(place);
        let mentions = outwards.filter_map(|field| self.mentions.get(&field));
        let mut way: SmallVec<[usize; 2]> = mentions.copied().collect();
        way.reverse();
        way
    }
}

/// Parameters count as defined first: those of `params`, and then any others.
fn ages(facts: &Database, nesting: &Nesting) -> FxHashMap<Place, usize> {
    let mut listed: Vec<ParameterIndex> = facts.rows().collect();
    listed.sort_by_key(|parameter| parameter.index);
    let definitions = (listed.iter().map(|parameter| parameter.root))
        .chain(facts.rows().map(|Owned { place }| place))
        .chain(facts.rows().map(|Inout { place }| place))
        .chain(facts.rows().map(|DefAt { place, .. }| place));
    let mut ages = FxHashMap::default();
    for place in definitions {
        let age = ages.len();
        ages.entry(nesting.root(place)).or_insert(age);
    }
    ages
}

/// When each of `roots` goes: always the first of them that waits for no other. If all wait, the
/// body has an error, and the first of all goes.
fn turns(roots: &[Place], precedences: &[Precedence]) -> FxHashMap<Place, usize> {
    let indices: FxHashMap<Place, usize> = roots.iter().copied().zip(0..).collect();
    let mut followers = vec![Vec::new(); roots.len()];
    let mut awaited = vec![0_usize; roots.len()];
    for Precedence { earlier, later } in precedences {
        if let (Some(&earlier), Some(&later)) = (indices.get(earlier), indices.get(later))
            && earlier != later
        {
            followers[earlier].push(later);
            awaited[later] += 1;
        }
    }
    let mut all = 0..roots.len();
    let free = all.clone().filter(|&index| awaited[index] == 0);
    let mut free: BinaryHeap<Reverse<usize>> = free.map(Reverse).collect();
    let mut turns = FxHashMap::default();
    while let Some(next) = free.pop().map(|first| first.0).or_else(|| all.next()) {
        if turns.contains_key(&roots[next]) {
            continue;
        }
        turns.insert(roots[next], turns.len());
        for &follower in &followers[next] {
            awaited[follower] -= 1;
            if awaited[follower] == 0 {
                free.push(Reverse(follower));
            }
        }
    }
    turns
}
