//! The modes of the parameters that have none written.

use std::collections::BTreeSet;

use super::Analysis;
use super::body::Body;
use super::loans::Loans;
use crate::module::{Function, Module, Signatures};
use crate::program::{Header, Place};

/// Starts with all borrowed, and owns one at a time for as long as one has a reason.
pub fn least_modes(module: &Module) -> Signatures {
    let mut owned = BTreeSet::new();
    loop {
        let signatures = module.signatures(|name, place| owned.contains(&(name, place.clone())));
        let before = owned.len();
        for function in module.bodies() {
            for parameter in &signatures[&function.name] {
                if parameter.is_inferred
                    && parameter.mode == Header::Borrowed
                    && has_a_reason(function, &parameter.place, &signatures)
                {
                    owned.insert((function.name.as_str(), parameter.place.clone()));
                }
            }
        }
        if owned.len() == before {
            return signatures;
        }
    }
}

fn has_a_reason(function: &Function, parameter: &Place, signatures: &Signatures) -> bool {
    // Whether one variable is taken does not depend on the modes of the others.
    let mut program = function.body.clone();
    program
        .headers
        .push((Header::Owned, vec![parameter.clone()]));
    let body = Body::new(&program, signatures);
    let mut consumes = Vec::new();
    for &at in &body.reached {
        let node = &body.nodes[at];
        let destroyed = node.operands().filter(|_| node.destroys);
        let written = node.defs.iter().chain(&node.ends).copied();
        let mut changed = written.chain(destroyed).chain(node.changes());
        if changed.any(|place| parameter.contains(place)) {
            return true;
        }
        let of_parameter = node
            .consumes
            .iter()
            .filter(|(_, place)| parameter.contains(place));
        consumes.extend(of_parameter.map(|&(operand, place)| (at, operand, place)));
    }
    if consumes.is_empty() {
        return false;
    }
    let loans = Loans::new(&body);
    let analysis = Analysis::new(&body, &loans);
    (consumes.into_iter()).any(|(at, operand, place)| analysis.takes(at, operand, place))
}
