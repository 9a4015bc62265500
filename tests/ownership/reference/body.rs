//! A program as a graph of statements, with the questions that need no path.

use std::collections::BTreeSet;

use crate::program::{Effect, Exit, Header, Place, Program};

/// Whether an effect on `places` is an effect on `leaf`.
pub fn covers(places: &[&Place], leaf: &Place) -> bool {
    places.iter().any(|place| place.contains(leaf))
}

/// One statement.
#[derive(Default)]
pub struct Node<'a> {
    /// `B[i]`.
    pub name: String,
    /// The values that it uses or borrows.
    pub uses: Vec<&'a Place>,
    /// With their operand numbers.
    pub consumes: Vec<(usize, &'a Place)>,
    pub defs: Vec<&'a Place>,
    /// The references that it uses or reborrows.
    pub reads: Vec<&'a Place>,
    /// Each reference that it sets, with the value or reference that it is set from.
    pub borrows: Vec<(&'a Place, &'a Place)>,
    pub next: Vec<usize>,
    pub returns: bool,
}

impl<'a> Node<'a> {
    fn new(name: String, effects: &'a [Effect], references: &BTreeSet<&Place>) -> Self {
        let mut node = Node {
            name,
            ..Node::default()
        };
        let mut read = Vec::new();
        let mut operands = 0;
        for effect in effects {
            match effect {
                Effect::Def(places) => node.defs.extend(places),
                Effect::Use(places) => {
                    read.extend(places);
                    operands += places.len();
                }
                Effect::Consume(consumed) => {
                    node.consumes.extend((operands..).zip(effect.places()));
                    operands += consumed.len();
                }
                Effect::Borrow { reference, target } => {
                    read.push(target);
                    node.borrows.push((reference, target));
                }
                Effect::Destroy(_) => panic!("the reference does not read annotated programs"),
            }
        }
        (node.reads, node.uses) = read
            .into_iter()
            .partition(|place| references.contains(place));
        node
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

    pub fn consumes_leaf(&self, leaf: &Place) -> bool {
        self.consumes.iter().any(|(_, place)| place.contains(leaf))
    }

    pub fn sets(&self, reference: &Place) -> bool {
        self.borrows.iter().any(|&(set, _)| set == reference)
    }
}

pub struct Body<'a> {
    program: &'a Program,
    /// The entry is the first.
    pub nodes: Vec<Node<'a>>,
    /// The variables that a `borrow` sets, whether or not the entry reaches it.
    pub references: BTreeSet<&'a Place>,
    /// The leaves of all other variables.
    pub leaves: Vec<Place>,
}

impl<'a> Body<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut references = BTreeSet::new();
        for effect in program.statements().flatten() {
            if let Effect::Borrow { reference, .. } = effect {
                references.insert(reference);
            }
        }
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
                let mut node = Node::new(format!("{}[{index}]", block.name), effects, &references);
                if index < block.last() {
                    node.next = vec![nodes.len() + 1];
                } else {
                    node.next = block.targets().iter().map(first_node).collect();
                    node.returns = block.exit == Exit::Return;
                }
                nodes.push(node);
            }
        }
        Body {
            program,
            nodes,
            references,
            leaves,
        }
    }

    pub fn leaves_of(&self, place: &Place) -> impl Iterator<Item = &Place> {
        self.leaves.iter().filter(|leaf| place.contains(leaf))
    }

    pub fn lies_in(&self, header: Header, place: &Place) -> bool {
        self.program
            .declared(header)
            .any(|outer| outer.contains(place))
    }

    pub fn is_parameter(&self, place: &Place) -> bool {
        let headers = [Header::Owned, Header::Borrowed, Header::Inout];
        headers
            .into_iter()
            .any(|header| self.lies_in(header, place))
    }

    pub fn is_move_only(&self, place: &Place) -> bool {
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
