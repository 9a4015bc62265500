//! What one statement does with loans: those that it issues, and where all of them go.

use ownlog_datalog::data::{Database, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effect::{Access, Borrow, Effect};
use super::known::Known;
use super::layout::Statement;
use crate::facts::Nesting;
use crate::facts::schema::{ExclusiveLoan, Loan, LoanIssuedAt, LoanOf, PassesLoans, Place, UseAt};

/// A loan that a statement issues.
#[derive(Clone, Copy, Debug)]
pub struct NewLoan {
    /// The reference or the holder that gets it.
    pub receiver: Place,
    /// Which of the loans that the receiver gets in this statement it is, counted from 1.
    pub number: usize,
}

/// `effects` are those of the statement, and have no misuse.
pub fn add(
    facts: &mut Database,
    known: &mut Known,
    at: Statement,
    effects: &[Effect<Place>],
    new_loan: &mut dyn FnMut(&mut Symbols, NewLoan) -> Loan,
) {
    let mut lender = Lender {
        facts,
        known,
        at,
        new_loan,
        issued: FxHashMap::default(),
    };
    for &effect in effects {
        lender.set(effect);
    }
    for &effect in effects {
        if let Some(borrow) = effect.as_borrow() {
            lender.borrow(borrow);
        } else if let Effect::Holds { holder, source } = effect {
            lender.holds(holder, source);
        }
    }
    if !lender.known.holders.found.is_empty() {
        lender.pass_loans(effects);
    }
    for &effect in effects {
        lender.read(effect);
    }
}

struct Lender<'a> {
    facts: &'a mut Database,
    known: &'a mut Known,
    at: Statement,
    new_loan: &'a mut dyn FnMut(&mut Symbols, NewLoan) -> Loan,
    issued: FxHashMap<Place, Issued>,
}

/// The loans that one variable has got in the statement.
#[derive(Default)]
struct Issued {
    count: usize,
    /// The one for all the places that are no references.
    of_values: Option<Loan>,
    /// Those places.
    values: FxHashSet<Place>,
    /// Those places, and all around them.
    around_values: FxHashSet<Place>,
}

impl Issued {
    /// Notes that `place` is lent, and says whether it is apart from those that were before it.
    fn add_value(&mut self, place: Place, nesting: &Nesting) -> bool {
        let lies_in_one = nesting.outwards(place).any(|it| self.values.contains(&it));
        let contains_one = self.around_values.contains(&place);
        self.values.insert(place);
        self.around_values.extend(nesting.outwards(place));
        !lies_in_one && !contains_one
    }
}

impl Lender<'_> {
    /// Only an effect on a whole variable takes its loans away.
    fn set(&mut self, effect: Effect<Place>) {
        if let Effect::Def(place)
        | Effect::End(place)
        | Effect::DestroyIfHeld(place)
        | Effect::Borrow {
            reference: place, ..
        }
        | Effect::BorrowMut {
            reference: place, ..
        } = effect
        {
            self.known.flows.set(self.facts, self.at, place);
        }
    }

    fn borrow(
        &mut self,
        Borrow {
            reference,
            place,
            access,
        }: Borrow<Place>,
    ) {
        let root = self.known.nesting.root(place);
        self.known.flows.flow(self.facts, self.at, root, reference);
        // Any number of references may share what a shared one refers to, so that is not lent.
        if self.known.flows.access(place) == Some(Access::Shared) {
            return;
        }
        self.lend(place, reference, access);
        if access == Access::Shared {
            let point = self.at.mid;
            self.facts.add(UseAt { place, point });
        }
    }

    fn holds(&mut self, holder: Place, source: Place) {
        let holder = self.known.nesting.root(holder);
        let source = self.known.nesting.root(source);
        self.known.flows.flow(self.facts, self.at, source, holder);
        if self.known.flows.access(source) == Some(Access::Exclusive) {
            self.lend(source, holder, Access::Exclusive);
        }
    }

    /// Setting a reference kills the loans of it, so such a loan is of no other place. Nor do two
    /// exclusive borrows that overlap share a loan, since they conflict.
    fn lend(&mut self, place: Place, receiver: Place, access: Access) {
        let is_value = !self.known.flows.is_reference(place);
        let issued = self.issued.entry(receiver).or_default();
        let can_share =
            is_value && (access == Access::Shared || issued.add_value(place, &self.known.nesting));
        if can_share && let Some(loan) = issued.of_values {
            self.facts.add(LoanOf { loan, place });
            return;
        }
        issued.count += 1;
        let number = issued.count;
        let loan = (self.new_loan)(&mut self.facts.symbols, NewLoan { receiver, number });
        if can_share {
            issued.of_values = Some(loan);
        }
        self.facts.add(LoanIssuedAt {
            origin: self.known.flows.origin(receiver),
            loan,
            point: self.at.mid,
        });
        self.facts.add(LoanOf { loan, place });
        if access == Access::Exclusive {
            self.facts.add(ExclusiveLoan { loan });
        }
    }

    /// Each `inout` argument may gain the loans of the other arguments of its call. A definition
    /// comes after the call, so whatever `holds` that argument gets them too.
    fn pass_loans(&mut self, effects: &[Effect<Place>]) {
        let Known {
            nesting,
            flows,
            holders,
            callees,
        } = &mut *self.known;
        let mut heirs: FxHashMap<Place, Vec<Place>> = FxHashMap::default();
        for &effect in effects {
            if let Effect::Holds { holder, source } = effect {
                let of_source = heirs.entry(nesting.root(source)).or_default();
                of_source.push(nesting.root(holder));
            }
        }
        let with_heirs = |taker: Place| {
            let heirs = heirs.get(&taker).into_iter().flatten();
            std::iter::once(taker).chain(heirs.copied())
        };
        for call in callees.calls_in(effects) {
            let changed: Vec<_> = call.changed().collect();
            for giver in call.arguments() {
                let others = changed.iter().filter(|taker| taker.index != giver.index);
                if others.clone().next().is_none() {
                    continue;
                }
                for source in holders.givers(giver, nesting, flows) {
                    let Some(subset) = flows.carry(self.facts, self.at, source) else {
                        continue;
                    };
                    let roots = others.clone().map(|taker| nesting.root(taker.place));
                    let targets = roots.flat_map(|root| holders.takers(root));
                    for target in targets.filter(|&it| it != source).flat_map(with_heirs) {
                        self.facts.add(PassesLoans {
                            subset,
                            superset: flows.origin(target),
                            point: self.at.mid,
                            callee: call.callee.name,
                            index: giver.index as i32,
                        });
                    }
                }
            }
        }
    }

    fn read(&mut self, effect: Effect<Place>) {
        let Known { nesting, flows, .. } = &mut *self.known;
        let place = match effect {
            // The rest of a holder keeps its loans.
            Effect::Def(part) if nesting.parent(part).is_some() => part,
            Effect::Use(place)
            | Effect::Consume(place)
            | Effect::Copy(place)
            | Effect::Destroy(place)
            | Effect::Case(place)
            | Effect::Argument(place)
            | Effect::CopiedArgument(place) => place,
            _ => return,
        };
        flows.read(self.facts, self.at, nesting.root(place));
    }
}
