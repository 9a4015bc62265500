//! Finds a proof of smallest depth, after the fact, so that evaluation records nothing.
//!
//! It goes backwards from the row through every rule instance that the finished relations allow, level
//! by level. Then it goes forwards through that graph from the given rows, breadth first.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::instances::{Backwards, Binding, value_of};
use crate::datalog::{Literal, RelationId, RuleId};
use crate::facts::{Table, Value};
use crate::query::Results;
use crate::text::Result;

pub type Row = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

pub struct Node {
    pub relation: RelationId,
    pub row: Row,
    is_given: bool,
    /// The depth of its best proof, and the instance at the top of that. A given row has none.
    best: Option<(usize, Option<usize>)>,
}

pub struct Instance {
    pub rule: RuleId,
    conclusion: NodeId,
    /// One for each positive atom.
    pub premises: SmallVec<[NodeId; 4]>,
    pub binding: Binding,
}

#[derive(Default)]
pub struct Proof {
    nodes: Vec<Node>,
    instances: Vec<Instance>,
    ids: FxHashMap<(RelationId, Row), NodeId>,
    pub rules: FxHashMap<RuleId, Backwards>,
    /// The input rows of relations that have rules too.
    inputs: FxHashMap<RelationId, FxHashSet<Row>>,
}

impl std::ops::Index<NodeId> for Proof {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Proof {
    pub const ROOT: NodeId = NodeId(0);

    /// The row must be one that the relation has.
    pub fn find(evaluation: &mut Results<'_>, relation: RelationId, row: &[Value]) -> Result<Self> {
        let mut proof = Self::default();
        proof.node(relation, row.into());
        let (mut expanded, mut level) = (0, 0usize);
        while expanded < proof.nodes.len() {
            let frontier = std::mem::replace(&mut expanded, proof.nodes.len())..proof.nodes.len();
            proof.expand(evaluation, frontier)?;
            level += 1;
            // A shallower proof would lie wholly within the levels seen so far.
            if level.is_power_of_two() && proof.settle().is_some_and(|depth| depth <= level) {
                return Ok(proof);
            }
        }
        proof.settle();
        Ok(proof)
    }

    pub fn depth(&self, id: NodeId) -> usize {
        self[id].best.map_or(0, |(depth, _)| depth)
    }

    /// How the row is derived, unless it is given.
    pub fn step(&self, id: NodeId) -> Option<&Instance> {
        Some(&self.instances[self[id].best?.1?])
    }

    fn node(&mut self, relation: RelationId, row: Row) -> NodeId {
        *self
            .ids
            .entry((relation, row))
            .or_insert_with_key(|(_, row)| {
                self.nodes.push(Node {
                    relation,
                    row: row.clone(),
                    is_given: false,
                    best: None,
                });
                NodeId(self.nodes.len() - 1)
            })
    }

    fn expand(
        &mut self,
        evaluation: &mut Results<'_>,
        frontier: std::ops::Range<usize>,
    ) -> Result<()> {
        let (program, constants) = (evaluation.program(), evaluation.constants().to_vec());
        let mut goals: BTreeMap<RelationId, Table> = BTreeMap::new();
        for node in &mut self.nodes[frontier] {
            let given = || {
                evaluation
                    .given(node.relation)
                    .into_iter()
                    .flat_map(Table::rows)
                    .map(Row::from)
                    .collect()
            };
            node.is_given = program[node.relation].rules.is_empty()
                || self
                    .inputs
                    .entry(node.relation)
                    .or_insert_with(given)
                    .contains(&node.row);
            if !node.is_given {
                goals
                    .entry(node.relation)
                    .or_insert_with(|| Table::new(node.row.len()))
                    .push(&node.row);
            }
        }
        for (relation, rows) in goals {
            for &rule in &program[relation].rules {
                let backwards = self
                    .rules
                    .remove(&rule)
                    .unwrap_or_else(|| Backwards::new(&program[rule], |_| true));
                // Going back one step, the edges into a point are few and the rows that hold elsewhere
                // are many. The planner takes the earlier of two equal atoms.
                let mut body = backwards.rule.body.clone();
                body.sort_by_key(|literal| {
                    matches!(literal, Literal::Atom(atom) if program[atom.relation].stratum == program[relation].stratum)
                });
                backwards.solve(evaluation, &body, &rows, |binding| {
                    let conclusion = self.node(
                        relation,
                        backwards
                            .given
                            .iter()
                            .filter_map(|variable| binding[variable.index()])
                            .collect(),
                    );
                    let atoms = backwards.rule.body.iter().filter_map(|literal| {
                        if let Literal::Atom(atom) = literal {
                            Some(atom)
                        } else {
                            None
                        }
                    });
                    let premises = atoms
                        .map(|atom| {
                            self.node(
                                atom.relation,
                                atom.terms
                                    .iter()
                                    .filter_map(|&term| value_of(term, binding, &constants))
                                    .collect(),
                            )
                        })
                        .collect();
                    self.instances.push(Instance {
                        rule,
                        conclusion,
                        premises,
                        binding: binding.clone(),
                    });
                })?;
                self.rules.insert(rule, backwards);
            }
            // What no rule derives came from an operator.
            if program[relation].operator.is_some() {
                let derived: FxHashSet<NodeId> = self
                    .instances
                    .iter()
                    .map(|instance| instance.conclusion)
                    .collect();
                for id in rows.rows().map(|row| self.ids[&(relation, row.into())]) {
                    self.nodes[id.0].is_given = !derived.contains(&id);
                }
            }
        }
        Ok(())
    }

    /// Gives each node its best proof within the graph so far, and returns the depth of the root's.
    fn settle(&mut self) -> Option<usize> {
        let mut users: Vec<Vec<usize>> = vec![Vec::new(); self.nodes.len()];
        for (index, instance) in self.instances.iter().enumerate() {
            instance
                .premises
                .iter()
                .for_each(|premise| users[premise.0].push(index));
        }
        let mut waiting: Vec<usize> = self
            .instances
            .iter()
            .map(|instance| instance.premises.len())
            .collect();
        let given = (0..self.nodes.len())
            .filter(|&id| self.nodes[id].is_given)
            .map(|id| (NodeId(id), 0, None));
        let facts = self
            .instances
            .iter()
            .enumerate()
            .filter(|(_, instance)| instance.premises.is_empty());
        let mut queue: VecDeque<_> = given
            .chain(facts.map(|(index, instance)| (instance.conclusion, 1, Some(index))))
            .collect();
        self.nodes.iter_mut().for_each(|node| node.best = None);
        while let Some((id, depth, instance)) = queue.pop_front() {
            if self[id].best.is_none() {
                self.nodes[id.0].best = Some((depth, instance));
                for &user in &users[id.0] {
                    waiting[user] -= 1;
                    queue.extend(
                        (waiting[user] == 0)
                            .then(|| (self.instances[user].conclusion, depth + 1, Some(user))),
                    );
                }
            }
        }
        self[Self::ROOT].best.map(|(depth, _)| depth)
    }
}
