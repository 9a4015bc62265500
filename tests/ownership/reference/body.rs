//! A program as a graph of statements, with the questions that need no path.

use std::collections::BTreeSet;

use super::node::{Node, covers};
use crate::module::Signatures;
use crate::program::{Exit, Header, Place, Program};

pub struct Body<'a> {
    pub program: &'a Program,
    /// The entry is the first.
    pub nodes: Vec<Node<'a>>,
    /// The statements that the entry leads to.
    pub reached: Vec<usize>,
    pub references: BTreeSet<&'a Place>,
    exclusive: BTreeSet<&'a Place>,
    pub scoped: BTreeSet<&'a str>,
    /// The leaves of all other variables.
    pub leaves: Vec<Place>,
}

impl<'a> Body<'a> {
    pub fn new(program: &'a Program, signatures: &Signatures) -> Self {
        let references = program.references();
        let exclusive = program.exclusive_references();
        let named: BTreeSet<&Place> = program.named_places().collect();
        let leaves = (named.difference(&references))
            .filter(|place| !named.iter().any(|other| place.strictly_contains(other)))
            .map(|&leaf| leaf.clone())
            .collect();

        let first_node = |name: &String| {
            let before = program
                .blocks
                .iter()
                .take_while(|block| block.name != *name);
            before.map(|block| block.last() + 1).sum::<usize>()
        };
        let mut nodes = Vec::new();
        for block in &program.blocks {
            for index in 0..=block.last() {
                let effects = block.statements.get(index).map_or(&[][..], Vec::as_slice);
                let name = format!("{}[{index}]", block.name);
                let mut node = Node::new(name, effects, signatures, &references, &exclusive);
                if index < block.last() {
                    node.next = vec![nodes.len() + 1];
                } else {
                    node.next = block.targets().iter().map(first_node).collect();
                    node.returns = block.exit == Exit::Return;
                }
                nodes.push(node);
            }
        }
        for from in 0..nodes.len() {
            for to in nodes[from].next.clone() {
                nodes[to].previous.push(from);
            }
        }
        let mut body = Body {
            program,
            nodes,
            reached: Vec::new(),
            references,
            exclusive,
            scoped: program.scoped(),
            leaves,
        };
        body.reached = body.walk(&[0], |_| true);
        body
    }

    pub fn leaves_of(&self, place: &Place) -> impl Iterator<Item = &Place> {
        self.leaves.iter().filter(|leaf| place.contains(leaf))
    }

    pub fn lies_in(&self, header: Header, place: &Place) -> bool {
        self.program
            .declared(header)
            .any(|outer| outer.contains(place))
    }

    pub fn is_shared_reference(&self, place: &Place) -> bool {
        self.references.contains(place) && !self.exclusive.contains(place)
    }

    pub fn is_parameter(&self, place: &Place) -> bool {
        Header::MODES
            .into_iter()
            .any(|header| self.lies_in(header, place))
    }

    pub fn is_declared_move_only(&self, place: &Place) -> bool {
        self.program
            .declared(Header::MoveOnly)
            .any(|inner| place.contains(inner))
    }

    /// The outermost `has_deinit` place that strictly contains `place`.
    pub fn deinit_around(&self, place: &Place) -> Option<&'a Place> {
        (self.program.declared(Header::HasDeinit))
            .filter(|outer| outer.strictly_contains(place))
            .min_by_key(|outer| outer.0.len())
    }

    /// Whether the statement defines a part of the `has_deinit` place around `leaf`.
    pub fn assigns_in_place(&self, node: &Node, leaf: &Place) -> bool {
        let mut wholes = node.defs.iter().filter_map(|part| self.deinit_around(part));
        wholes.any(|whole| whole.contains(leaf))
    }

    /// Whether the statement defines something within a variant, and `leaf` lies in another.
    pub fn defines_other_variant(&self, node: &Node, leaf: &Place) -> bool {
        let differ = |of: &Place, defined: &Place| {
            let variant = |place: &'_ Place| {
                let field = place.0[of.0.len() + 1..].split('.').next();
                field.map(str::to_owned)
            };
            of.strictly_contains(defined)
                && of.strictly_contains(leaf)
                && variant(defined) != variant(leaf)
        };
        let enums = || self.program.declared(Header::Enum);
        (node.defs.iter()).any(|defined| enums().any(|of| differ(of, defined)))
    }

    /// For each statement, whether some path from its Start gets to one that `needs`, without going
    /// through one that `stops`.
    pub fn leads_to(
        &self,
        needs: impl Fn(usize) -> bool,
        stops: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut leads = vec![false; self.nodes.len()];
        let mut pending: Vec<usize> = (0..self.nodes.len()).filter(|&at| needs(at)).collect();
        while let Some(at) = pending.pop() {
            if !leads[at] {
                leads[at] = true;
                pending.extend(self.nodes[at].previous.iter().filter(|&&from| !stops(from)));
            }
        }
        leads
    }

    /// The statements on the paths from `starts`. A path ends at one that `goes_on` refuses.
    pub fn walk(&self, starts: &[usize], mut goes_on: impl FnMut(usize) -> bool) -> Vec<usize> {
        let (mut seen, mut pending) = (Vec::new(), starts.to_vec());
        while let Some(at) = pending.pop() {
            if !seen.contains(&at) {
                seen.push(at);
                if goes_on(at) {
                    pending.extend(&self.nodes[at].next);
                }
            }
        }
        seen
    }

    /// The statements whose operands `starts` reach with no `def` of `leaf` on the way.
    pub fn walk_to_defs(&self, starts: &[usize], leaf: &Place) -> Vec<usize> {
        self.walk(starts, |at| !covers(&self.nodes[at].defs, leaf))
    }

    /// The same from just after the operands of `from`, so its own `def`s are on the way.
    pub fn reached_from_operands(&self, from: usize, leaf: &Place) -> Vec<usize> {
        let node = &self.nodes[from];
        if covers(&node.defs, leaf) {
            return Vec::new();
        }
        self.walk_to_defs(&node.next, leaf)
    }
}
