//! A checked rule set: names resolved, disjunctions expanded, strata ordered.

mod functor;
mod ids;
mod relation;
mod rule;
pub mod wording;

use std::ops::Index;

use index_vec::{IndexVec, index_vec};
use ownlog_text::{Error, Problem, Result};
use rustc_hash::FxHashMap;

pub use functor::{Aggregator, Comparison, Functor, Spelling};
pub use ids::{ConstantId, RelationId, RuleId, StratumId, Variable};
pub use relation::{Directive, DirectiveOption, NamedType, Operator, Relation, Stratum};
pub use rule::{Aggregate, Atom, Constant, Expr, Literal, Read, Rule, Term, VariableInfo};
pub use wording::Severity;

/// What a rule file says, together with the files that it includes.
#[derive(Debug, Default)]
pub struct Program {
    /// The declared relations in written order, and then the hidden one of each template.
    pub relations: IndexVec<RelationId, Relation>,
    /// A rule for each head and each alternative of a written rule, and one for each template.
    pub rules: IndexVec<RuleId, Rule>,
    /// The numbers and strings in the rules and templates, each once.
    pub constants: IndexVec<ConstantId, Constant>,
    /// Each stratum comes after those that it reads.
    pub strata: IndexVec<StratumId, Stratum>,
    /// The first template that fits a row words it.
    pub templates: Vec<wording::Template>,
    /// The declared types, in written order.
    pub types: Vec<NamedType>,
    /// What is doubtful, such as a variable that is used once.
    pub warnings: Vec<Problem>,
    pub(super) by_name: FxHashMap<String, RelationId>,
}

impl Program {
    /// The relation that a name means in the user's files.
    pub fn find(&self, name: &str) -> Option<RelationId> {
        self.by_name.get(name).copied()
    }

    /// The relation that a user asked for by name.
    pub fn require(&self, name: &str) -> Result<RelationId> {
        self.find(name).ok_or_else(|| {
            Error::new(format!("the rules declare no relation `{name}`"))
                .suggest(name, self.names())
        })
    }

    /// The names that [`find`](Self::find) knows, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// Each relation with its id.
    pub fn relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> {
        self.relations.iter_enumerated()
    }

    /// The relations that the rules and the operator of `relation` read.
    pub fn dependencies(&self, relation: RelationId) -> impl Iterator<Item = RelationId> {
        let relation = &self[relation];
        let reads = relation.rules.iter().flat_map(|&rule| &self[rule].reads);
        let operands = relation.operator.iter().flat_map(Operator::operands);
        reads.map(|read| read.relation).chain(operands)
    }

    /// For each relation, whether it is one of `roots` or any of them depends on it, if only
    /// through a gathering.
    pub fn needed_for(
        &self,
        roots: impl IntoIterator<Item = RelationId>,
    ) -> IndexVec<RelationId, bool> {
        let mut needed = index_vec![false; self.relations.len()];
        let mut pending = Vec::from_iter(roots);
        while let Some(relation) = pending.pop() {
            if !needed[relation] {
                needed[relation] = true;
                pending.extend(self.dependencies(relation));
                pending.extend(self[relation].gathered_from);
            }
        }
        needed
    }

    /// For each relation, whether it can have rows if only those that are `is_filled` start with any.
    pub fn can_have_rows(
        &self,
        is_filled: impl Fn(RelationId) -> bool,
    ) -> IndexVec<RelationId, bool> {
        let mut can = index_vec![false; self.relations.len()];
        let mut readers = index_vec![Vec::new(); self.relations.len()];
        for (head, relation) in self.relations() {
            for read in self.dependencies(head).chain(relation.gathered_from) {
                readers[read].push(head);
            }
        }
        let mut pending = Vec::from_iter(self.relations.indices());
        while let Some(id) = pending.pop() {
            if !can[id] && (is_filled(id) || self.gets_rows(&can, id)) {
                can[id] = true;
                pending.append(&mut readers[id]);
            }
        }
        can
    }

    /// Whether a rule, the operator or a gathering gives `id` rows, if those of `can` have some.
    fn gets_rows(&self, can: &IndexVec<RelationId, bool>, id: RelationId) -> bool {
        let relation = &self[id];
        let by_rule = relation.rules.iter().any(|&rule| {
            let mut reads = self[rule].reads.iter();
            reads.all(|read| !read.positive || can[read.relation])
        });
        let operands = relation.operator.iter().flat_map(Operator::operands);
        let mut sources = operands.chain(relation.gathered_from);
        by_rule || sources.any(|source| can[source])
    }
}

impl Index<RelationId> for Program {
    type Output = Relation;

    fn index(&self, id: RelationId) -> &Relation {
        &self.relations[id]
    }
}

impl Index<RuleId> for Program {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id]
    }
}
