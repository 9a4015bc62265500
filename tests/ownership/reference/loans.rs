//! Follows each loan from variable to variable. A reference or a holder has the loans that flow
//! into it and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::body::Body;
use super::flows::{Flows, chain, flows};
use super::node::{By, covers};
use crate::program::{Header, Place};

/// A statement, and a variable that has a loan there.
type Holding<'a> = (usize, &'a str);

pub struct Loan<'a> {
    pub name: String,
    pub place: &'a Place,
    pub is_exclusive: bool,
    issued_at: usize,
    first_holder: &'a str,
    /// The live variables that have it at the Start of a statement.
    pub before: BTreeSet<Holding<'a>>,
    /// The variables that have it after a statement.
    pub after: BTreeSet<Holding<'a>>,
    /// The holders that a statement defines with it, in whole or in part.
    pub into_defs: BTreeSet<Holding<'a>>,
    /// As `before` and `after`, with the variables that are not live. A loan may keep such a one.
    pub borne_before: BTreeSet<Holding<'a>>,
    pub borne_after: BTreeSet<Holding<'a>>,
}

pub fn holders_at<'a>(
    holdings: &BTreeSet<Holding<'a>>,
    at: usize,
) -> impl Iterator<Item = &'a str> {
    holdings
        .range((at, "")..(at + 1, ""))
        .map(|&(_, holder)| holder)
}

pub struct Loans<'a> {
    pub all: Vec<Loan<'a>>,
    /// For each statement, the places borrowed by the loans that are live at its Start.
    pub live: Vec<Vec<&'a Place>>,
    /// For each statement, the places borrowed by the holders that it defines.
    pub into_defs: Vec<Vec<&'a Place>>,
    exclusive_holders: BTreeSet<&'a str>,
    /// For each variable that may have a loan, whether it is live at the Start of each statement.
    live_holders: BTreeMap<&'a str, Vec<bool>>,
    /// The variables that a live loan keeps at the Start of a statement.
    kept: BTreeSet<Holding<'a>>,
}

impl<'a> Loans<'a> {
    pub fn new(body: &Body<'a>) -> Self {
        let mut loans = Loans {
            all: issued(body),
            live: vec![Vec::new(); body.nodes.len()],
            into_defs: vec![Vec::new(); body.nodes.len()],
            exclusive_holders: BTreeSet::new(),
            live_holders: BTreeMap::new(),
            kept: BTreeSet::new(),
        };
        let flows = flows(body);
        // To be move-only is a matter of a variable's type, so the order of the flows does not count.
        let links = Vec::from_iter(
            flows
                .iter()
                .flat_map(|flows| &flows.each)
                .map(|flow| (flow.source, flow.target)),
        );
        let mut holders = BTreeSet::new();
        for loan in &loans.all {
            let reached = chain(loan.first_holder, &links);
            holders.extend(&reached);
            if loan.is_exclusive {
                loans.exclusive_holders.extend(reached);
            }
        }
        for loan in &mut loans.all {
            loan.follow(body, &flows, |_| true);
            loan.borne_before = take(&mut loan.before);
            loan.borne_after = take(&mut loan.after);
        }
        while loans.follow_live(body, &flows, &holders) {}
        for loan in &loans.all {
            for &(at, _) in &loan.before {
                loans.live[at].push(loan.place);
            }
            for &(at, _) in &loan.into_defs {
                loans.into_defs[at].push(loan.place);
            }
        }
        loans
    }

    /// Follows the loans through the variables that are live. A live loan of a holder that is not
    /// scoped counts as a read of it, so this says whether it has found more such reads.
    fn follow_live(
        &mut self,
        body: &Body<'a>,
        flows: &[Flows<'a>],
        holders: &BTreeSet<&'a str>,
    ) -> bool {
        for &holder in holders {
            let live = self.liveness(body, flows, holder);
            self.live_holders.insert(holder, live);
        }
        let known = self.kept.len();
        for loan in &mut self.all {
            loan.before.clear();
            loan.after.clear();
            loan.into_defs.clear();
            loan.follow(body, flows, |(at, holder)| self.live_holders[holder][at]);
            let root = loan.place.root();
            if !body.scoped.contains(root) && !body.references.contains(loan.place) {
                self.kept
                    .extend(loan.before.iter().map(|&(at, _)| (at, root)));
            }
        }
        self.kept.len() > known
    }

    pub fn is_move_only(&self, body: &Body, place: &Place) -> bool {
        body.is_declared_move_only(place) || self.exclusive_holders.contains(place.root())
    }

    /// Whether a variable that has the loan after the statement is live then.
    pub fn is_live_after(&self, body: &Body, loan: &Loan, at: usize) -> bool {
        let next = &body.nodes[at].next;
        let is_live = |holder| next.iter().any(|&to| self.live_holders[holder][to]);
        holders_at(&loan.after, at).any(is_live)
    }

    fn liveness(&self, body: &Body, flows: &[Flows], holder: &str) -> Vec<bool> {
        let resets = |at: usize| body.nodes[at].resets(holder);
        let is_inout = body.lies_in(Header::Inout, &holder.into());
        let is_read = |at: usize| {
            let node = &body.nodes[at];
            node.reads_loans_of(holder)
                || flows[at].read.contains(&holder)
                || self.kept.contains(&(at, holder))
                || (is_inout && node.returns && !resets(at))
        };
        let read = body.leads_to(is_read, resets);
        if !body.scoped.contains(holder) {
            return read;
        }
        let held = self.may_have_a_value(body, &holder.into());
        let destroyed = body.leads_to(
            |at| held[at] && (resets(at) || body.nodes[at].returns),
            |at| !held[at] || resets(at),
        );
        Vec::from_iter(
            read.iter()
                .zip(destroyed)
                .map(|(&read, destroyed)| read || destroyed),
        )
    }

    /// At the Start of each statement. Only what is move-only counts as ever losing its value.
    fn may_have_a_value(&self, body: &Body, variable: &Place) -> Vec<bool> {
        let mut held = vec![!self.is_move_only(body, variable); body.nodes.len()];
        for leaf in body.leaves_of(variable) {
            let mut starts = Vec::from_iter(body.is_parameter(leaf).then_some(0));
            for node in body.nodes.iter().filter(|node| covers(&node.defs, leaf)) {
                starts.extend(&node.next);
            }
            let keeps = |at: usize| {
                let node = &body.nodes[at];
                let takes = |&(_, place): &(usize, &Place)| {
                    place.contains(leaf) && (node.destroys || self.is_move_only(body, place))
                };
                !node.consumes.iter().any(takes) && !covers(&node.ends, leaf)
            };
            for at in body.walk(&starts, keeps) {
                held[at] = true;
            }
        }
        held
    }
}

impl<'a> Loan<'a> {
    fn follow(&mut self, body: &Body<'a>, flows: &[Flows<'a>], is_live: impl Fn(Holding) -> bool) {
        let mut pending = vec![(self.issued_at, self.first_holder)];
        while let Some((at, holder)) = pending.pop() {
            // Setting a reference ends the loans of the reference itself.
            if body.nodes[at].sets(self.place) || !self.after.insert((at, holder)) {
                continue;
            }
            for &to in body.nodes[at]
                .next
                .iter()
                .filter(|&&to| is_live((to, holder)))
            {
                self.before.insert((to, holder));
                if !body.nodes[to].resets(holder) {
                    pending.push((to, holder));
                }
                for flow in flows[to].each.iter().filter(|flow| flow.source == holder) {
                    pending.push((to, flow.target));
                    self.into_defs
                        .extend(flow.is_def.then_some((to, flow.target)));
                }
            }
        }
    }
}

fn issued<'a>(body: &Body<'a>) -> Vec<Loan<'a>> {
    let mut loans = Vec::new();
    for &at in &body.reached {
        for access in &body.nodes[at].accesses {
            let (By::Borrow(holder) | By::Holds(holder)) = access.by else {
                continue;
            };
            // A shared reference is only copied.
            if body.is_shared_reference(access.place) {
                continue;
            }
            loans.push(Loan {
                name: format!("{}@{}", holder.root(), body.nodes[at].name),
                place: access.place,
                is_exclusive: access.is_exclusive,
                issued_at: at,
                first_holder: holder.root(),
                before: BTreeSet::new(),
                after: BTreeSet::new(),
                into_defs: BTreeSet::new(),
                borne_before: BTreeSet::new(),
                borne_after: BTreeSet::new(),
            });
        }
    }
    loans
}
