//! Follows each loan from reference to reference. A reference holds the loans that flow into it
//! and no others.

use std::collections::BTreeSet;

use super::body::Body;
use crate::program::Place;

pub struct Loans<'a> {
    /// For each statement, the places borrowed by the loans that are live at its Start.
    pub live: Vec<Vec<&'a Place>>,
    /// A statement, and a loan whose place it defines while the loan is still needed.
    pub errors: BTreeSet<(usize, String)>,
}

impl<'a> Loans<'a> {
    pub fn new(body: &Body<'a>) -> Self {
        let mut loans = Loans {
            live: vec![Vec::new(); body.nodes.len()],
            errors: BTreeSet::new(),
        };
        for at in body.walk(&[0], |_| true) {
            for &(reference, target) in &body.nodes[at].borrows {
                if !body.references.contains(target) {
                    loans.follow(body, at, reference, target);
                }
            }
        }
        loans
    }

    fn follow(
        &mut self,
        body: &Body<'a>,
        issued_at: usize,
        reference: &'a Place,
        place: &'a Place,
    ) {
        let loan = format!("{reference}@{}", body.nodes[issued_at].name);
        // A pair is a statement and a reference that holds the loan just after it.
        let (mut seen, mut pending) = (BTreeSet::new(), vec![(issued_at, reference)]);
        while let Some((at, holder)) = pending.pop() {
            if !seen.insert((at, holder)) {
                continue;
            }
            let node = &body.nodes[at];
            for &to in node.next.iter().filter(|&&to| is_live(body, to, holder)) {
                if node.defs.iter().any(|defined| defined.overlaps(place)) {
                    self.errors.insert((at, loan.clone()));
                }
                if !self.live[to].contains(&place) {
                    self.live[to].push(place);
                }
                let next = &body.nodes[to];
                if !next.sets(holder) {
                    pending.push((to, holder));
                }
                let reborrows = next.borrows.iter().filter(|&&(_, source)| source == holder);
                pending.extend(reborrows.map(|&(heir, _)| (to, heir)));
            }
        }
    }
}

/// Whether some path from the Start of `from` reads `reference` before setting it.
fn is_live(body: &Body, from: usize, reference: &Place) -> bool {
    let reached = body.walk(&[from], |at| !body.nodes[at].sets(reference));
    reached
        .iter()
        .any(|&at| body.nodes[at].reads.contains(&reference))
}
