//! Which variant of an enum is known, and where.

use std::collections::BTreeMap;

use super::body::Body;
use super::node::Node;
use crate::program::{Header, Place};
use crate::rows::{Rows, row};

/// The parts of a statement, in order. What is known for its definitions is known after it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Operands,
    AfterOperands,
    Definitions,
}

struct Variant {
    /// The enum.
    of: Place,
    /// For each statement, whether it is known on every path to its Start.
    is_known: Vec<bool>,
}

pub struct Variants<'a> {
    body: &'a Body<'a>,
    all: BTreeMap<Place, Variant>,
}

impl<'a> Variants<'a> {
    pub fn new(body: &'a Body<'a>) -> Self {
        let mut all = BTreeMap::new();
        for of in body.program.declared(Header::Enum) {
            for leaf in body.leaves_of(of) {
                let Some(variant) = leaf.prefixes().find(|outer| of.strictly_contains(outer))
                else {
                    continue;
                };
                let tells = |node: &Node| tells(node, Phase::Definitions, of, &variant);
                let mut unknown = vec![0];
                for &at in &body.reached {
                    if tells(&body.nodes[at]) == Some(false) {
                        unknown.extend(&body.nodes[at].next);
                    }
                }
                let mut is_known = vec![true; body.nodes.len()];
                for at in body.walk(&unknown, |at| tells(&body.nodes[at]).is_none()) {
                    is_known[at] = false;
                }
                let of = of.clone();
                all.insert(variant, Variant { of, is_known });
            }
        }
        Variants { body, all }
    }

    fn is_known(&self, at: usize, phase: Phase, name: &Place) -> bool {
        let variant = &self.all[name];
        tells(&self.body.nodes[at], phase, &variant.of, name).unwrap_or(variant.is_known[at])
    }

    pub fn is_absent(&self, at: usize, phase: Phase, leaf: &Place) -> bool {
        self.all.iter().any(|(name, variant)| {
            variant.of.contains(leaf) && !name.contains(leaf) && self.is_known(at, phase, name)
        })
    }

    pub fn errors(&self) -> Rows {
        let mut rows = Rows::new();
        for &at in &self.body.reached {
            let node = &self.body.nodes[at];
            let read = node
                .accesses
                .iter()
                .map(|access| (access.place, Phase::Operands));
            let defined = node.defs.iter().map(|&place| (place, Phase::Definitions));
            for (place, phase) in read.chain(defined) {
                let mut around = self.all.keys().filter(|variant| variant.contains(place));
                if around.any(|variant| !self.is_known(at, phase, variant)) {
                    rows.insert(row(&format!("variant_errors {} {place}", node.mid())));
                }
            }
        }
        rows
    }
}

/// Whether the statement has by then made `variant` known or unknown, if it has done either.
fn tells(node: &Node, phase: Phase, of: &Place, variant: &Place) -> Option<bool> {
    let is_changed = phase >= Phase::AfterOperands && node.changes().any(|p| p.contains(of));
    let is_defined = phase >= Phase::Definitions && node.replaces(of);
    if is_changed || is_defined {
        return Some(false);
    }
    let is_of_this_enum = |case: &&&Place| case.parent().as_ref() == Some(of);
    let case = node.cases.iter().find(is_of_this_enum)?;
    Some(*case == variant)
}
