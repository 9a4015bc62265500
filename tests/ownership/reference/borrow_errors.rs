//! The rows of `errors` and of `exclusivity_errors`.

use std::collections::BTreeSet;

use super::CIRCULAR;
use super::body::Body;
use super::loans::{Loan, Loans, holders_at};
use super::node::{Access, By, Node};
use crate::program::Header;
use crate::rows::{Rows, row};

pub fn rows(body: &Body, loans: &Loans) -> Rows {
    let mut rows = Rows::new();
    for &at in &body.reached {
        let node = &body.nodes[at];
        rows.extend(within_one_statement(node));
        for loan in &loans.all {
            if is_bypassed(node, at, loan)
                || is_overwritten(body, loans, at, loan)
                || outlives_an_end(body, loans, at, loan)
                || escapes(body, at, loan)
            {
                rows.insert(row(&format!("errors {} {}", node.mid(), loan.name)));
            } else if !body.references.contains(loan.place) && is_in_a_circle(loans, at, loan) {
                rows.insert(row(&format!("{CIRCULAR} {} {}", node.mid(), loan.name)));
            }
        }
    }
    rows
}

fn within_one_statement(node: &Node) -> Rows {
    let mut rows = Rows::new();
    for (index, access) in node.accesses.iter().enumerate() {
        let conflicts = |(other_index, other): (usize, &Access)| {
            // A `holds` lends once the operands are done.
            let is_apart = match (access.by, other.by) {
                (By::Holds(_), By::Operand) | (By::Operand, By::Holds(_)) => true,
                // The row of the loan says it all.
                (By::Operand, By::Borrow(_)) => other.is_exclusive,
                _ => false,
            };
            other_index != index && other.place.overlaps(access.place) && !is_apart
        };
        if !access.is_exclusive || !node.accesses.iter().enumerate().any(conflicts) {
            continue;
        }
        rows.insert(row(&match access.by {
            By::Borrow(holder) | By::Holds(holder) => {
                format!("errors {} {}@{}", node.mid(), holder.root(), node.name)
            }
            By::Operand | By::Case => format!("exclusivity_errors {} {}", node.mid(), access.place),
        }));
    }
    rows
}

fn is_bypassed(node: &Node, at: usize, loan: &Loan) -> bool {
    let conflicts = |access: &Access| {
        (access.is_exclusive || loan.is_exclusive) && access.place.overlaps(loan.place)
    };
    node.accesses.iter().any(conflicts) && holders_at(&loan.before, at).next().is_some()
}

fn is_overwritten(body: &Body, loans: &Loans, at: usize, loan: &Loan) -> bool {
    let defs = &body.nodes[at].defs;
    defs.iter().any(|place| place.overlaps(loan.place))
        && (loans.is_live_after(body, loan, at) || holders_at(&loan.into_defs, at).next().is_some())
}

fn outlives_an_end(body: &Body, loans: &Loans, at: usize, loan: &Loan) -> bool {
    let node = &body.nodes[at];
    let position = |variable: &str| node.ends.iter().position(|ended| ended.0 == variable);
    let Some(end) = position(loan.place.root()) else {
        return false;
    };
    let dies_later = |holder: &str| match position(holder) {
        Some(holders_end) => holders_end > end,
        None => node.returns && body.scoped.contains(holder),
    };
    loans.is_live_after(body, loan, at) || holders_at(&loan.before, at).any(dies_later)
}

fn escapes(body: &Body, at: usize, loan: &Loan) -> bool {
    let is_inout = |holder: &str| body.lies_in(Header::Inout, &holder.into());
    body.nodes[at].returns && holders_at(&loan.after, at).any(is_inout)
}

/// Whether the borrowed variable has this loan, or step by step a loan of one that has it.
fn is_in_a_circle(loans: &Loans, at: usize, loan: &Loan) -> bool {
    fn holders<'a>(loan: &Loan<'a>, at: usize) -> impl Iterator<Item = &'a str> {
        holders_at(&loan.borne_before, at).chain(holders_at(&loan.borne_after, at))
    }
    let lender = loan.place.root();
    let mut pending = Vec::from_iter(holders(loan, at));
    let mut seen = BTreeSet::new();
    while let Some(variable) = pending.pop() {
        if seen.insert(variable) {
            for other in loans
                .all
                .iter()
                .filter(|other| other.place.root() == variable)
            {
                pending.extend(holders(other, at));
            }
        }
    }
    seen.contains(lender)
}
