//! Relations, with what declarations and directives say of them.

use ownlog_text::Location;

use super::ids::{RelationId, RuleId, StratumId};
use crate::data::{Kind, Signature};

/// A `.type`.
#[derive(Clone, Debug)]
pub struct NamedType {
    /// No other type of the program has this name.
    pub name: String,
    /// What the type comes down to.
    pub kind: Kind,
    /// The type for which it is only another name, if it is.
    pub alias_of: Option<String>,
}

/// A `.decl`, or the hidden relation of a template.
#[derive(Debug)]
pub struct Relation {
    /// Its name and columns.
    pub signature: Signature,
    /// Its name in its declaration.
    pub location: Location,
    /// The `.input`s that name it.
    pub inputs: Vec<Directive>,
    /// The `.output`s that name it.
    pub outputs: Vec<Directive>,
    /// The `.printsize`s that name it.
    pub print_sizes: Vec<Directive>,
    /// Whether a library file declares it.
    pub is_library: bool,
    /// Whether a user's file may take its name though it is an input or an output.
    pub is_overridable: bool,
    /// Whether it only narrows the work, so that a proof need not go into it.
    pub is_aside: bool,
    /// The rules that have it as their head.
    pub rules: Vec<RuleId>,
    /// The operator that gives it rows.
    pub operator: Option<Operator>,
    /// The relation that a `//@ gather` says it has the rows of, from many evaluations. It then has
    /// no other rows, and within one evaluation it is like an input: the caller fills it.
    pub gathered_from: Option<RelationId>,
    /// The stratum in which it is derived.
    pub stratum: StratumId,
}

impl Relation {
    /// A relation of which nothing more has been said.
    pub(crate) fn new(signature: Signature, location: Location) -> Self {
        Self {
            signature,
            location,
            inputs: Vec::new(),
            outputs: Vec::new(),
            print_sizes: Vec::new(),
            is_library: false,
            is_overridable: false,
            is_aside: false,
            rules: Vec::new(),
            operator: None,
            gathered_from: None,
            stratum: StratumId::new(0),
        }
    }

    /// Its name. A library's relation and a user's may have the same.
    pub fn name(&self) -> &str {
        &self.signature.name
    }

    /// The number of its columns.
    pub fn arity(&self) -> usize {
        self.signature.columns.len()
    }

    /// Whether an `.output` or a `.printsize` asks for it.
    pub fn is_asked_for(&self) -> bool {
        !self.outputs.is_empty() || !self.print_sizes.is_empty()
    }
}

/// An `.input`, `.output` or `.printsize`. What its options mean is for the caller to say.
#[derive(Clone, Debug)]
pub struct Directive {
    /// The whole directive.
    pub location: Location,
    /// Its options, in written order.
    pub options: Vec<DirectiveOption>,
}

/// A `name=value` of a [`Directive`].
#[derive(Clone, Debug)]
pub struct DirectiveOption {
    /// What stands before the `=`.
    pub name: String,
    /// What stands after it, without quotes and with escapes resolved.
    pub value: String,
    /// Where the name stands.
    pub name_location: Location,
    /// Where the value stands.
    pub value_location: Location,
}

/// A way to derive a relation from finished ones that rules could not do as fast.
#[derive(Clone, Copy, Debug)]
pub enum Operator {
    /// `.chains`: each node of a graph, with its chain and its position.
    Chains {
        /// The graph.
        edges: RelationId,
        /// The nodes that always begin a chain.
        starts: Option<RelationId>,
    },
    /// `.successor`: each row of this relation, with the next greater last column in its group.
    Successor(RelationId),
}

impl Operator {
    /// The relations that it reads.
    pub fn operands(&self) -> impl Iterator<Item = RelationId> + use<> {
        let operands = match *self {
            Self::Chains { edges, starts } => [Some(edges), starts],
            Self::Successor(rows) => [Some(rows), None],
        };
        operands.into_iter().flatten()
    }
}

/// Relations that depend on each other, and so are derived together.
#[derive(Debug, Default)]
pub struct Stratum {
    /// The relations, sorted.
    pub relations: Vec<RelationId>,
    /// The rules that read only earlier strata.
    pub seeds: Vec<RuleId>,
    /// The rules that read this stratum.
    pub recursive: Vec<RuleId>,
}

impl Stratum {
    /// The index of one of its relations.
    pub fn position(&self, relation: RelationId) -> usize {
        self.relations.partition_point(|&other| other < relation)
    }
}
