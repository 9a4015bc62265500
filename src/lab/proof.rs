//! Finds a proof of smallest depth, after the fact, so that evaluation records nothing.
//!
//! It goes backwards from the row through every rule instance that the finished relations allow,
//! level by level. Then it goes forwards through that graph from the given rows, breadth first.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use index_vec::{IndexVec, define_index_type, index_vec};
use ownlog_datalog::data::{Table, Value};
use ownlog_datalog::language::{Literal, RelationId, RuleId};
use ownlog_text::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::instances::{Backwards, Binding, positive_atoms, value_of};
use crate::query::Results;

type Row = SmallVec<[Value; 4]>;

define_index_type! {
    /// A row that a proof may use.
    pub struct NodeId = u32;
}

define_index_type! {
    struct InstanceId = u32;
}

pub struct Node {
    pub relation: RelationId,
    pub row: Row,
    is_given: bool,
    best: Option<Derivation>,
}

/// The top of one proof of a row.
#[derive(Clone, Copy)]
struct Derivation {
    depth: usize,
    /// A given row needs none.
    instance: Option<InstanceId>,
}

/// A rule with a value for each of its variables.
pub struct Instance {
    pub rule: RuleId,
    conclusion: NodeId,
    /// One for each positive atom.
    pub premises: SmallVec<[NodeId; 4]>,
    pub binding: Binding,
}

#[derive(Default)]
pub struct Proof {
    nodes: IndexVec<NodeId, Node>,
    instances: IndexVec<InstanceId, Instance>,
    ids: FxHashMap<(RelationId, Row), NodeId>,
    /// It has the rule of each instance.
    rules: FxHashMap<RuleId, Backwards>,
    /// The input rows of relations that have rules too.
    inputs: FxHashMap<RelationId, FxHashSet<Row>>,
}

impl std::ops::Index<NodeId> for Proof {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Proof {
    pub const ROOT: NodeId = NodeId::from_raw_unchecked(0);

    /// The row must be one that the relation has.
    pub fn find(results: &mut Results<'_>, relation: RelationId, row: &[Value]) -> Result<Self> {
        let mut proof = Self::default();
        proof.node(relation, row.into());
        let mut frontier = 0..proof.nodes.len();
        let mut level = 0usize;
        while !frontier.is_empty() {
            results.check_time()?;
            proof.expand(results, frontier.clone())?;
            frontier = frontier.end..proof.nodes.len();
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
        self[id].best.map_or(0, |best| best.depth)
    }

    /// How the row is derived, unless it is given.
    pub fn step(&self, id: NodeId) -> Option<&Instance> {
        Some(&self.instances[self[id].best?.instance?])
    }

    /// The form of its rule that the binding of a step is for.
    pub fn rule_of(&self, step: &Instance) -> &Backwards {
        &self.rules[&step.rule]
    }

    fn node(&mut self, relation: RelationId, row: Row) -> NodeId {
        let entry = self.ids.entry((relation, row));
        *entry.or_insert_with_key(|(_, row)| {
            self.nodes.push(Node {
                relation,
                row: row.clone(),
                is_given: false,
                best: None,
            })
        })
    }

    /// Adds every instance that concludes one of the nodes in `frontier`.
    fn expand(&mut self, results: &mut Results<'_>, frontier: Range<usize>) -> Result<()> {
        let program = results.program();
        let mut derived: BTreeMap<RelationId, Vec<NodeId>> = BTreeMap::new();
        for id in frontier.map(NodeId::new) {
            if self.is_input(results, id) {
                self.nodes[id].is_given = true;
            } else {
                derived.entry(self[id].relation).or_default().push(id);
            }
        }
        for (relation, ids) in derived {
            let mut rows = Table::new(program[relation].arity());
            for &id in &ids {
                rows.push(&self[id].row);
            }
            let first_new = self.instances.next_idx();
            for &rule in &program[relation].rules {
                self.add_instances(results, rule, &rows)?;
            }
            // What no rule derives came from an operator.
            if program[relation].operator.is_some() {
                let new = self.instances[first_new..].iter();
                let concluded: FxHashSet<NodeId> = new.map(|it| it.conclusion).collect();
                for id in ids {
                    self.nodes[id].is_given = !concluded.contains(&id);
                }
            }
        }
        Ok(())
    }

    fn is_input(&mut self, results: &Results<'_>, id: NodeId) -> bool {
        let Node { relation, row, .. } = &self.nodes[id];
        if results.program()[*relation].rules.is_empty() {
            return true;
        }
        let Some(given) = results.given(*relation) else {
            return false;
        };
        let rows = self.inputs.entry(*relation);
        rows.or_insert_with(|| given.rows().map(Row::from).collect())
            .contains(row)
    }

    /// Adds the instances of one rule that conclude any of `rows`.
    fn add_instances(&mut self, results: &mut Results<'_>, id: RuleId, rows: &Table) -> Result<()> {
        let program = results.program();
        let head = program[id].head;
        let backwards = match self.rules.remove(&id) {
            Some(backwards) => backwards,
            None => Backwards::new(program, &program[id], |_| true),
        };
        // Going back one step, the edges into a point are few and the rows that hold elsewhere are
        // many. The planner takes the earlier of two equal atoms, so the recursive ones go last.
        let mut body = backwards.rule.body.clone();
        body.sort_by_key(|literal| match literal {
            Literal::Atom(atom) => program[atom.relation].stratum == program[head].stratum,
            _ => false,
        });
        for binding in backwards.solve(results, &body, rows)?.bindings() {
            results.check_time()?;
            let row = backwards.given.iter().filter_map(|&it| binding[it]);
            let conclusion = self.node(head, row.collect());
            let mut premises = SmallVec::new();
            for atom in positive_atoms(&backwards.rule) {
                let terms = atom.terms.iter();
                let row = terms.filter_map(|&term| value_of(term, &binding, results.constants()));
                premises.push(self.node(atom.relation, row.collect()));
            }
            self.instances.push(Instance {
                rule: id,
                conclusion,
                premises,
                binding,
            });
        }
        self.rules.insert(id, backwards);
        Ok(())
    }

    /// Gives each node its best proof within the graph so far, and returns the depth of the root's.
    fn settle(&mut self) -> Option<usize> {
        let mut queue = VecDeque::new();
        let derivation = |depth, instance| Derivation { depth, instance };
        for (id, node) in self.nodes.iter_mut_enumerated() {
            node.best = None;
            if node.is_given {
                queue.push_back((id, derivation(0, None)));
            }
        }
        let mut users: IndexVec<NodeId, Vec<InstanceId>> = index_vec![Vec::new(); self.nodes.len()];
        let mut unproved_premises: IndexVec<InstanceId, usize> = IndexVec::new();
        for (id, instance) in self.instances.iter_enumerated() {
            unproved_premises.push(instance.premises.len());
            for &premise in &instance.premises {
                users[premise].push(id);
            }
            if instance.premises.is_empty() {
                queue.push_back((instance.conclusion, derivation(1, Some(id))));
            }
        }
        while let Some((id, best)) = queue.pop_front() {
            if self[id].best.is_some() {
                continue;
            }
            self.nodes[id].best = Some(best);
            for &user in &users[id] {
                unproved_premises[user] -= 1;
                if unproved_premises[user] == 0 {
                    let conclusion = self.instances[user].conclusion;
                    queue.push_back((conclusion, derivation(best.depth + 1, Some(user))));
                }
            }
        }
        self[Self::ROOT].best.map(|best| best.depth)
    }
}
