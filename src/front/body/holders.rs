//! Which variables of a body can hold loans, and between which of them a call can move loans.
//!
//! A callee may store the loans of one argument in an `inout` one, or in anything that it can change
//! through that. So a variable is a holder if `holds` gives it loans, or if a call can. The order of
//! statements plays no part in this: where there are no loans to move, none flow.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Argument, Call, Callees};
use super::effect::{Access, Effect};
use super::flows::Flows;
use crate::facts::Nesting;
use crate::facts::schema::Place;

/// All places here are whole variables.
#[derive(Default)]
pub struct Holders {
    /// In the order in which they were found.
    pub found: Vec<Place>,
    /// The holders, and the references that may refer to one.
    laden: FxHashSet<Place>,
    /// The variables that are `inout` arguments, or have such a field.
    changed: FxHashSet<Place>,
    /// Where each variable may get exclusive loans from.
    links: FxHashMap<Place, Vec<Link>>,
    /// What each reference borrows, in either way.
    referents: FxHashMap<Place, Vec<Place>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Link {
    to: Place,
    /// Whether that variable is lent itself. A holder that `holds` names only gives its loans.
    is_lent: bool,
}

/// What a search has seen, so that a later one can leave it out.
#[derive(Default)]
struct Seen {
    entered: FxHashSet<Place>,
    lent: FxHashSet<Place>,
}

impl Holders {
    /// `effects` are all those of the body, and `flows` has its references.
    pub fn of(
        effects: &[Effect<Place>],
        nesting: &Nesting,
        flows: &Flows,
        callees: &Callees,
    ) -> Self {
        let mut holders = Self::default();
        for &effect in effects {
            if let Effect::Holds { holder, .. } = effect {
                holders.add(nesting.root(holder), flows);
            }
        }
        if !holders.found.is_empty() {
            holders.link(effects, nesting, flows);
            holders.find_referents(effects, nesting);
            let calls: Vec<Call<'_>> = callees.calls_in(effects).collect();
            holders.add_those_that_gain(&calls, nesting, flows);
        }
        holders
    }

    /// Says whether `root` is a new holder.
    fn add(&mut self, root: Place, flows: &Flows) -> bool {
        let is_new = !flows.is_reference(root) && self.laden.insert(root);
        if is_new {
            self.found.push(root);
        }
        is_new
    }

    fn link(&mut self, effects: &[Effect<Place>], nesting: &Nesting, flows: &Flows) {
        let mut known = FxHashSet::default();
        for &effect in effects {
            let (from, to, is_lent) = match effect {
                Effect::BorrowMut { reference, place } => (reference, place, true),
                Effect::Holds { holder, source } => match flows.access(source) {
                    Some(Access::Shared) => continue,
                    access => (holder, source, access.is_some()),
                },
                _ => continue,
            };
            let from = nesting.root(from);
            let to = nesting.root(to);
            let link = Link { to, is_lent };
            if known.insert((from, link)) {
                self.links.entry(from).or_default().push(link);
            }
        }
    }

    fn find_referents(&mut self, effects: &[Effect<Place>], nesting: &Nesting) {
        let borrows = effects.iter().filter_map(|effect| effect.as_borrow());
        let pairs = borrows.map(|borrow| (borrow.reference, nesting.root(borrow.place)));
        for (reference, referent) in pairs.unique() {
            self.referents.entry(reference).or_default().push(referent);
        }
    }

    /// Each variable is taken up once, and each link followed once.
    fn add_those_that_gain(&mut self, calls: &[Call<'_>], nesting: &Nesting, flows: &Flows) {
        let mut passed: FxHashMap<Place, Vec<(Call<'_>, Argument)>> = FxHashMap::default();
        for &call in calls {
            let changed = call.changed().map(|argument| nesting.root(argument.place));
            self.changed.extend(changed);
            if call.changed().next().is_none() {
                continue;
            }
            for argument in call.arguments() {
                let root = nesting.root(argument.place);
                passed.entry(root).or_default().push((call, argument));
            }
        }
        let referrers = self.referrers();
        let mut seen = Seen::default();
        let mut pending = self.found.clone();
        while let Some(laden) = pending.pop() {
            for &reference in referrers.get(&laden).into_iter().flatten() {
                if self.laden.insert(reference) {
                    pending.push(reference);
                }
            }
            for &(call, giver) in passed.get(&laden).into_iter().flatten() {
                for taker in call.changed().filter(|it| it.index != giver.index) {
                    for target in self.lent_with(nesting.root(taker.place), &mut seen) {
                        if self.add(target, flows) {
                            pending.push(target);
                        }
                    }
                }
            }
        }
    }

    /// For each variable, the references that borrow it.
    fn referrers(&self) -> FxHashMap<Place, Vec<Place>> {
        let mut referrers: FxHashMap<Place, Vec<Place>> = FxHashMap::default();
        for (&reference, referents) in &self.referents {
            for &referent in referents {
                referrers.entry(referent).or_default().push(reference);
            }
        }
        referrers
    }

    fn links_from(&self, root: Place) -> &[Link] {
        self.links.get(&root).map_or(&[], Vec::as_slice)
    }

    /// `root`, and all that can be changed through it, but for what has been seen.
    fn lent_with(&self, root: Place, seen: &mut Seen) -> Vec<Place> {
        let mut lent = Vec::new();
        let mut pending = vec![Link {
            to: root,
            is_lent: true,
        }];
        while let Some(Link { to, is_lent }) = pending.pop() {
            if is_lent && seen.lent.insert(to) {
                lent.push(to);
            }
            if seen.entered.insert(to) {
                pending.extend(self.links_from(to));
            }
        }
        lent
    }

    /// Whether a callee could have given `root` loans, had any been passed to it.
    pub fn is_changed_by_a_call(&self, root: Place) -> bool {
        self.changed.contains(&root)
    }

    /// The variables that gain what the `inout` argument `root` gains.
    pub fn takers(&self, root: Place) -> Vec<Place> {
        self.lent_with(root, &mut Seen::default())
    }

    /// The holders whose loans a callee can take or copy from an argument. It cannot keep a reference, so
    /// those of a reference are the ones behind it.
    pub fn givers(&self, argument: Argument, nesting: &Nesting, flows: &Flows) -> Vec<Place> {
        let mut givers = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![nesting.root(argument.place)];
        while let Some(root) = pending.pop() {
            if !self.laden.contains(&root) || !seen.insert(root) {
                continue;
            }
            if flows.is_reference(root) {
                pending.extend(self.referents.get(&root).into_iter().flatten());
            } else {
                givers.push(root);
            }
        }
        givers
    }
}
