//! The definitions of `docs/analyses.md`, each as a search of the control-flow graph.
//!
//! Nothing here is a dataflow fixpoint or a Datalog rule: "on some path" is a walk along paths,
//! one leaf or one loan at a time. The destroys of scoped variables are left to the checker.

mod body;
mod borrow_errors;
mod flows;
mod loans;
mod modes;
mod node;
mod order;
mod variants;

use std::collections::{BTreeMap, BTreeSet};

use crate::module::Signatures;
use crate::program::{Header, Place, Program};
use crate::rows::{Rows, row};
use body::Body;
use loans::Loans;
pub use modes::least_modes;
use node::{Node, covers};
pub use order::destroys_in_order;
use variants::{Phase, Variants};

/// Marks a row of `errors` that may be there or not, since its loan is one of several in a circle.
pub const CIRCULAR: &str = "circular";

/// The rows of every ownership relation.
pub fn rows(program: &Program) -> Rows {
    let signatures = Signatures::new();
    let body = Body::new(program, &signatures);
    let loans = Loans::new(&body);
    let mut analysis = Analysis::new(&body, &loans);
    analysis.results();
    for &at in &body.reached {
        analysis.reaches(at);
    }
    analysis.rows
}

/// The placements and errors of a function, all of whose parameters have their modes.
pub fn results(program: &Program, signatures: &Signatures) -> Rows {
    let body = Body::new(program, signatures);
    let loans = Loans::new(&body);
    let mut analysis = Analysis::new(&body, &loans);
    analysis.results();
    analysis.rows
}

/// How a leaf stands at a moment when it could be destroyed.
struct Fate {
    /// It has kept its value until now.
    held: bool,
    live: bool,
    /// It lies in a variant that is known not to hold.
    absent: bool,
}

struct Analysis<'a> {
    body: &'a Body<'a>,
    loans: &'a Loans<'a>,
    variants: Variants<'a>,
    /// For each leaf, whether it is live at the Start of each statement.
    live: BTreeMap<&'a Place, Vec<bool>>,
    rows: Rows,
}

impl<'a> Analysis<'a> {
    fn new(body: &'a Body<'a>, loans: &'a Loans<'a>) -> Self {
        let mut analysis = Analysis {
            body,
            loans,
            variants: Variants::new(body),
            live: BTreeMap::new(),
            rows: Rows::new(),
        };
        for leaf in &body.leaves {
            let live = analysis.liveness(leaf);
            analysis.live.insert(leaf, live);
        }
        analysis
    }

    fn results(&mut self) {
        let body = self.body;
        self.rows.extend(borrow_errors::rows(body, self.loans));
        self.rows.extend(self.variants.errors());
        let undefined = self.move_errors_of_undefined_leaves();
        let destroyable: Vec<&Place> = (body.leaves.iter())
            .filter(|leaf| !body.lies_in(Header::Borrowed, leaf))
            .filter(|leaf| !body.scoped.contains(leaf.root()))
            .filter(|leaf| !undefined.iter().any(|variable| variable.contains(leaf)))
            .collect();
        self.move_errors_of_unset_references();
        self.destroys_on_entry(&destroyable);
        for &at in &body.reached {
            let taken = self.copies(at);
            self.destroys(at, &destroyable, &taken);
            self.move_errors_after_consumes(at);
            self.move_errors_after_ends(at);
        }
    }

    fn emit(&mut self, line: String) {
        self.rows.insert(row(&line));
    }

    fn node(&self, at: usize) -> &'a Node<'a> {
        &self.body.nodes[at]
    }

    // Liveness, at the three moments of a statement.

    /// Whether an operand, a borrow or a live loan of the statement needs `leaf`.
    fn operands_need(&self, at: usize, leaf: &Place) -> bool {
        let unit = self.body.deinit_around(leaf).unwrap_or(leaf);
        let mut places = self
            .node(at)
            .operands()
            .chain(self.loans.live[at].iter().copied());
        places.any(|place| place.overlaps(unit))
    }

    /// Whether the definitions of the statement need `leaf`, which then outlasts the operands.
    fn defs_need(&self, at: usize, leaf: &Place) -> bool {
        let unit = self.body.deinit_around(leaf).unwrap_or(leaf);
        self.body.assigns_in_place(self.node(at), leaf)
            || self.body.defines_other_variant(self.node(at), leaf)
            || self.loans.into_defs[at]
                .iter()
                .any(|place| place.overlaps(unit))
    }

    fn liveness(&self, leaf: &Place) -> Vec<bool> {
        let inout = self.body.lies_in(Header::Inout, leaf);
        let replaces = |at| self.node(at).replaces(leaf);
        let needs = |at| {
            self.operands_need(at, leaf)
                || self.defs_need(at, leaf)
                || (inout && self.node(at).returns && !replaces(at))
        };
        self.body.leads_to(needs, replaces)
    }

    fn live_at_start(&self, starts: &[usize], leaf: &Place) -> bool {
        starts.iter().any(|&at| self.live[leaf][at])
    }

    fn live_after_operands(&self, at: usize, leaf: &Place) -> bool {
        self.defs_need(at, leaf)
            || (!covers(&self.node(at).defs, leaf) && self.live_after_defs(at, leaf))
    }

    fn live_after_defs(&self, at: usize, leaf: &Place) -> bool {
        let node = self.node(at);
        (node.returns && self.body.lies_in(Header::Inout, leaf))
            || self.live_at_start(&node.next, leaf)
    }

    // Copies and move-only errors.

    /// Returns the places that the statement takes.
    fn copies(&mut self, at: usize) -> Vec<&'a Place> {
        let node = self.node(at);
        for reference in &node.taken_references {
            self.emit(format!(
                "move_only_errors {} {reference} borrowed_consumed",
                node.mid()
            ));
        }
        let mut taken = Vec::new();
        for &(operand, place) in &node.consumes {
            if self.takes(at, operand, place) {
                taken.push(place);
            } else if self.has_no_copy(at, place) {
                let mut kinds = self.kinds(at, operand, place);
                if kinds.is_empty() {
                    kinds.insert("of_no_kind");
                }
                for kind in kinds {
                    self.emit(format!("move_only_errors {} {place} {kind}", node.mid()));
                }
            } else {
                self.emit(format!("copy_required {} {place} {operand}", node.mid()));
            }
        }
        taken
    }

    fn takes(&self, at: usize, operand: usize, place: &Place) -> bool {
        !self.rules_1_to_3(at, operand, place) && !self.rule_4(at, place)
    }

    fn has_no_copy(&self, at: usize, place: &Place) -> bool {
        self.node(at).destroys || self.loans.is_move_only(self.body, place)
    }

    fn rules_1_to_3(&self, at: usize, operand: usize, place: &Place) -> bool {
        let mut leaves = self.body.leaves_of(place);
        leaves.any(|leaf| self.live_after_operands(at, leaf))
            || self
                .kinds_of_rules_2_and_3(at, operand, place)
                .next()
                .is_some()
    }

    fn kinds_of_rules_2_and_3(
        &self,
        at: usize,
        operand: usize,
        place: &Place,
    ) -> impl Iterator<Item = &'static str> {
        let node = self.node(at);
        let overlaps = |places: &[&Place]| places.iter().any(|other| other.overlaps(place));
        let again = |&(later, other): &(usize, &Place)| later > operand && other == place;
        let reasons = [
            ("consumed_and_used", overlaps(&node.uses)),
            ("consumed_while_borrowed", overlaps(&self.loans.live[at])),
            ("consumed_twice", node.consumes.iter().any(again)),
            (
                "borrowed_consumed",
                self.body.lies_in(Header::Borrowed, place),
            ),
            (
                "partial_consume_of_deinit",
                self.body.deinit_around(place).is_some(),
            ),
        ];
        reasons
            .into_iter()
            .filter_map(|(kind, applies)| applies.then_some(kind))
    }

    fn rule_4(&self, at: usize, place: &Place) -> bool {
        self.node(at).consumes.iter().any(|&(operand, outer)| {
            outer.strictly_contains(place) && !self.rules_1_to_3(at, operand, outer)
        })
    }

    fn kinds(&self, at: usize, operand: usize, place: &Place) -> BTreeSet<&'static str> {
        let mut kinds: BTreeSet<_> = self.kinds_of_rules_2_and_3(at, operand, place).collect();
        if self.rule_4(at, place) {
            kinds.insert("consumed_twice");
        }
        for leaf in self.body.leaves_of(place) {
            self.kinds_of_next_accesses(at, leaf, &mut kinds);
        }
        kinds
    }

    /// Follows each path from a consume to the next written access to `leaf`. An assignment in
    /// place counts as a use. The use that a loan implies gives its kind but does not end the path.
    fn kinds_of_next_accesses(
        &self,
        from: usize,
        leaf: &Place,
        kinds: &mut BTreeSet<&'static str>,
    ) {
        let passes_defs = |node: &Node, kind_in_place, kinds: &mut BTreeSet<_>| {
            if self.body.assigns_in_place(node, leaf) {
                kinds.insert(kind_in_place);
                return false;
            }
            let survives = !covers(&node.defs, leaf);
            if survives && node.returns && self.body.lies_in(Header::Inout, leaf) {
                kinds.insert("inout_not_reinitialized");
            }
            survives
        };
        if !passes_defs(self.node(from), "consumed_and_used", kinds) {
            return;
        }
        self.body.walk(&self.node(from).next, |at| {
            if at == from {
                kinds.insert("consumed_in_loop");
                return false;
            }
            let node = self.node(at);
            let (consumed, used) = (node.consumes_leaf(leaf), covers(&node.uses, leaf));
            kinds.extend(consumed.then_some("consumed_twice"));
            kinds.extend(used.then_some("used_after_consume"));
            kinds.extend(covers(&self.loans.live[at], leaf).then_some("consumed_while_borrowed"));
            !consumed && !used && passes_defs(node, "used_after_consume", kinds)
        });
    }

    // Destroys.

    fn destroys_on_entry(&mut self, destroyable: &[&Place]) {
        let position = format!("destroy_on_edge Entry {}", self.node(0).start());
        self.destroy(&position, destroyable, |this, leaf| Fate {
            held: this.body.is_parameter(leaf),
            live: this.live_at_start(&[0], leaf),
            absent: false,
        });
    }

    fn destroys(&mut self, at: usize, destroyable: &[&Place], taken: &[&Place]) {
        let node = self.node(at);
        let position = format!("destroy_after_use {}", node.mid());
        self.destroy(&position, destroyable, |this, leaf| Fate {
            held: this.operands_need(at, leaf) && !covers(taken, leaf),
            live: this.live_after_operands(at, leaf),
            absent: this.variants.is_absent(at, Phase::AfterOperands, leaf),
        });
        let position = format!("destroy_after_def {}", node.mid());
        self.destroy(&position, destroyable, |this, leaf| Fate {
            held: covers(&node.defs, leaf) || this.defs_need(at, leaf),
            live: this.live_after_defs(at, leaf),
            absent: this.variants.is_absent(at, Phase::Definitions, leaf),
        });
        // With one successor, what is live after the statement is what is live there.
        if node.next.len() > 1 {
            for &to in &node.next {
                let position = format!("destroy_on_edge {} {}", node.mid(), self.node(to).start());
                self.destroy(&position, destroyable, |this, leaf| Fate {
                    held: this.live_after_defs(at, leaf),
                    live: this.live_at_start(&[to], leaf),
                    absent: this.variants.is_absent(at, Phase::Definitions, leaf),
                });
            }
        }
    }

    /// Emits the largest places all of whose leaves die.
    fn destroy(
        &mut self,
        position: &str,
        destroyable: &[&Place],
        fate: impl Fn(&Self, &Place) -> Fate,
    ) {
        let body = self.body;
        let (mut dying, mut gone) = (Vec::new(), Vec::new());
        for &leaf in destroyable {
            match fate(self, leaf) {
                Fate { live: true, .. } => {}
                Fate { absent: true, .. } => gone.push(leaf),
                Fate { held: true, .. } => dying.push(leaf),
                Fate { .. } => {}
            }
        }
        gone.extend(&dying);
        let all_dies = |place: &Place| body.leaves_of(place).all(|leaf| gone.contains(&leaf));
        for place in dying
            .iter()
            .filter_map(|leaf| leaf.prefixes().find(all_dies))
        {
            self.emit(format!("{position} {place}"));
        }
    }

    // Move errors.

    fn accesses(&self, at: usize, leaf: &Place) -> bool {
        let node = self.node(at);
        node.operands().any(|place| place.contains(leaf))
            || self.body.assigns_in_place(node, leaf)
            || self.body.defines_other_variant(node, leaf)
    }

    fn move_error(&mut self, at: usize, leaf: &Place) {
        self.emit(format!("move_errors {} {leaf}", self.node(at).mid()));
    }

    /// The first cause. Returns the variables that have such an error.
    fn move_errors_of_undefined_leaves(&mut self) -> BTreeSet<Place> {
        let body = self.body;
        let mut variables = BTreeSet::new();
        for leaf in body.leaves.iter().filter(|leaf| !body.is_parameter(leaf)) {
            for at in body.walk(&[0], |at| !self.node(at).replaces(leaf)) {
                if self.accesses(at, leaf) || covers(&self.loans.live[at], leaf) {
                    self.move_error(at, leaf);
                    variables.extend(leaf.prefixes().next());
                }
            }
        }
        variables
    }

    fn move_errors_of_unset_references(&mut self) {
        let body = self.body;
        for reference in &body.references {
            for at in body.walk(&[0], |at| !body.nodes[at].sets(reference)) {
                if body.nodes[at].reads.contains(reference) {
                    self.move_error(at, reference);
                }
            }
        }
    }

    /// The second cause.
    fn move_errors_after_consumes(&mut self, from: usize) {
        let (body, node) = (self.body, self.node(from));
        for (_, place) in &node.consumes {
            if !self.has_no_copy(from, place) {
                continue;
            }
            for leaf in body.leaves_of(place) {
                if body.assigns_in_place(node, leaf) || body.defines_other_variant(node, leaf) {
                    self.move_error(from, leaf);
                }
                for at in body.reached_from_operands(from, leaf) {
                    if self.accesses(at, leaf) {
                        self.move_error(at, leaf);
                    }
                }
            }
        }
    }

    fn move_errors_after_ends(&mut self, from: usize) {
        let (body, node) = (self.body, self.node(from));
        for leaf in node.ends.iter().flat_map(|root| body.leaves_of(root)) {
            for at in body.walk_to_defs(&node.next, leaf) {
                if self.accesses(at, leaf) {
                    self.move_error(at, leaf);
                }
            }
        }
    }

    // What a consume reaches.

    fn reaches(&mut self, from: usize) {
        let (body, node) = (self.body, self.node(from));
        for (_, place) in &node.consumes {
            for leaf in body.leaves_of(place) {
                for at in body.reached_from_operands(from, leaf) {
                    let later = self.node(at);
                    let columns = || format!("{} {place} {}", node.mid(), later.mid());
                    if later.consumes_leaf(leaf) {
                        self.emit(format!("consume_reaches_consume {}", columns()));
                    }
                    if covers(&later.uses, leaf) {
                        self.emit(format!("consume_reaches_use {}", columns()));
                    }
                }
            }
        }
    }
}
