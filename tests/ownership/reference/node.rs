//! One statement, with its effects sorted by what they do.

use std::collections::BTreeSet;

use crate::module::{Gain, Signatures, gains, operands};
use crate::program::{Effect, Header, Place};

/// Whether an effect on `places` is an effect on `leaf`.
pub fn covers(places: &[&Place], leaf: &Place) -> bool {
    places.iter().any(|place| place.contains(leaf))
}

/// A read of a value or of a reference.
pub struct Access<'a> {
    pub place: &'a Place,
    pub by: By<'a>,
    pub is_exclusive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum By<'a> {
    Operand,
    Case,
    /// A borrow into this reference.
    Borrow(&'a Place),
    /// A `holds` that lends an exclusive reference to this holder.
    Holds(&'a Place),
}

#[derive(Default)]
pub struct Node<'a> {
    /// `B[i]`.
    pub name: String,
    pub accesses: Vec<Access<'a>>,
    /// The values that it reads and leaves in place.
    pub uses: Vec<&'a Place>,
    /// With their operand numbers.
    pub consumes: Vec<(usize, &'a Place)>,
    /// Its consumes are those of a `destroy`.
    pub destroys: bool,
    /// The references that it passes for an `owned` parameter.
    pub taken_references: Vec<&'a Place>,
    pub defs: Vec<&'a Place>,
    pub ends: Vec<&'a Place>,
    /// The variants of its `case`s.
    pub cases: Vec<&'a Place>,
    /// The references that it uses, passes, reborrows or gives to a holder.
    pub reads: Vec<&'a Place>,
    /// Each reference that it sets, with the value or reference that it is set from.
    pub borrows: Vec<(&'a Place, &'a Place)>,
    /// Each holder that it defines, with a source of its loans.
    pub holds: Vec<(&'a Place, &'a Place)>,
    pub gains: Vec<Gain<'a>>,
    pub next: Vec<usize>,
    pub previous: Vec<usize>,
    pub returns: bool,
}

impl<'a> Node<'a> {
    pub fn new(
        name: String,
        effects: &'a [Effect],
        signatures: &Signatures,
        references: &BTreeSet<&Place>,
        exclusive_references: &BTreeSet<&Place>,
    ) -> Self {
        let mut node = Node {
            name,
            gains: gains(effects, signatures),
            ..Node::default()
        };
        let mut read = Vec::new();
        for (number, operand) in operands(effects, signatures).into_iter().enumerate() {
            assert!(!operand.copied, "the reference reads no annotated program");
            if operand.mode != Header::Owned {
                read.push(operand.place);
            } else if references.contains(operand.place) {
                node.taken_references.push(operand.place);
                read.push(operand.place);
                continue;
            } else {
                node.consumes.push((number, operand.place));
            }
            node.access(operand.place, By::Operand, operand.mode == Header::Inout);
        }
        for effect in effects {
            match effect {
                Effect::Use(_) | Effect::Consume(_) | Effect::Call { .. } => {}
                Effect::Def(places) => node.defs.extend(places),
                Effect::End(places) => node.ends.extend(places),
                Effect::Borrow { reference, target } | Effect::BorrowMut { reference, target } => {
                    let is_exclusive = matches!(effect, Effect::BorrowMut { .. });
                    node.access(target, By::Borrow(reference), is_exclusive);
                    node.borrows.push((reference, target));
                    read.push(target);
                }
                Effect::Holds { holder, source } => {
                    if exclusive_references.contains(source) {
                        node.access(source, By::Holds(holder), true);
                    }
                    node.holds.push((holder, source));
                    read.extend(references.contains(source).then_some(source));
                }
                Effect::Case { of, variant } => {
                    node.access(of, By::Case, false);
                    node.cases.push(variant);
                    read.push(of);
                }
                Effect::Destroy(places) => {
                    node.destroys = true;
                    for (number, place) in places.iter().enumerate() {
                        node.access(place, By::Operand, false);
                        node.consumes.push((number, place));
                    }
                }
                Effect::DestroyIfHeld(_) => panic!("the reference reads no annotated program"),
            }
        }
        (node.reads, node.uses) = read
            .into_iter()
            .partition(|place| references.contains(place));
        node
    }

    fn access(&mut self, place: &'a Place, by: By<'a>, is_exclusive: bool) {
        self.accesses.push(Access {
            place,
            by,
            is_exclusive,
        });
    }

    pub fn start(&self) -> String {
        format!("Start({})", self.name)
    }

    pub fn mid(&self) -> String {
        format!("Mid({})", self.name)
    }

    /// The values that it uses, borrows or consumes.
    pub fn operands(&self) -> impl Iterator<Item = &'a Place> {
        let consumed = self.consumes.iter().map(|&(_, place)| place);
        self.uses.iter().copied().chain(consumed)
    }

    /// The places that it borrows exclusively or passes as `inout`.
    pub fn changes(&self) -> impl Iterator<Item = &'a Place> {
        let exclusive = self.accesses.iter().filter(|access| access.is_exclusive);
        exclusive.map(|access| access.place)
    }

    pub fn consumes_leaf(&self, leaf: &Place) -> bool {
        self.consumes.iter().any(|(_, place)| place.contains(leaf))
    }

    /// Whether it defines or ends the leaf.
    pub fn replaces(&self, leaf: &Place) -> bool {
        covers(&self.defs, leaf) || covers(&self.ends, leaf)
    }

    pub fn sets(&self, reference: &Place) -> bool {
        self.borrows.iter().any(|&(set, _)| set == reference)
    }

    /// Whether it sets, defines or ends all of a variable, which then loses its loans.
    pub fn resets(&self, variable: &str) -> bool {
        let set = self.borrows.iter().map(|(reference, _)| reference);
        let mut places = set.chain(&self.defs).chain(&self.ends);
        places.any(|place| place.0 == variable)
    }

    pub fn defines_part_of(&self, variable: &str) -> bool {
        let is_part = |place: &&Place| place.root() == variable && place.0 != variable;
        self.defs.iter().any(is_part)
    }

    /// Whether it needs the loans that a variable has, other than to destroy it.
    pub fn reads_loans_of(&self, variable: &str) -> bool {
        let accessed = self.accesses.iter().map(|access| access.place);
        let sources = self.holds.iter().map(|&(_, source)| source);
        let mut places = accessed.chain(sources).chain(self.reads.iter().copied());
        places.any(|place| place.root() == variable) || self.defines_part_of(variable)
    }
}
