//! A checked rule set: names resolved, disjunctions expanded, strata ordered.

use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;

use super::wording::Template;
use crate::data::{Kind, Signature};
use ownlog_text::{Error, Location, Problem, Result};

define_index_type! {
    /// A relation of a [`Program`].
    pub struct RelationId = u32;
}

define_index_type! {
    /// A rule of a [`Program`].
    pub struct RuleId = u32;
}

define_index_type! {
    /// A stratum of a [`Program`].
    pub struct StratumId = u32;
}

define_index_type! {
    /// A constant of a [`Program`].
    pub struct ConstantId = u32;
}

define_index_type! {
    /// A variable of one [`Rule`].
    pub struct Variable = u32;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Number(i32),
    Symbol(String),
}

#[derive(Debug, Default)]
pub struct Program {
    pub relations: IndexVec<RelationId, Relation>,
    pub rules: IndexVec<RuleId, Rule>,
    pub constants: IndexVec<ConstantId, Constant>,
    /// Each stratum comes after those that it reads.
    pub strata: IndexVec<StratumId, Stratum>,
    pub templates: Vec<Template>,
    pub types: Vec<NamedType>,
    pub warnings: Vec<Problem>,
    pub(super) by_name: FxHashMap<String, RelationId>,
}

impl Program {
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

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub fn relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> {
        self.relations.iter_enumerated()
    }

    /// The relations that the rules and the operator of `relation` read.
    pub fn dependencies(&self, relation: RelationId) -> impl Iterator<Item = RelationId> {
        let relation = &self[relation];
        let by_rules = relation
            .rules
            .iter()
            .flat_map(|&rule| &self[rule].reads)
            .map(|read| read.relation);
        by_rules.chain(relation.operator.iter().flat_map(Operator::operands))
    }

    /// For each relation, whether any of `roots` depends on it.
    pub fn needed_for(
        &self,
        roots: impl IntoIterator<Item = RelationId>,
    ) -> IndexVec<RelationId, bool> {
        let mut needed = index_vec![false; self.relations.len()];
        let mut pending: Vec<RelationId> = roots.into_iter().collect();
        while let Some(relation) = pending.pop() {
            if !std::mem::replace(&mut needed[relation], true) {
                pending.extend(self.dependencies(relation));
            }
        }
        needed
    }
}

impl std::ops::Index<RelationId> for Program {
    type Output = Relation;

    fn index(&self, id: RelationId) -> &Relation {
        &self.relations[id]
    }
}

impl std::ops::Index<RuleId> for Program {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id]
    }
}

/// A `.type`.
#[derive(Clone, Debug)]
pub struct NamedType {
    pub name: String,
    pub kind: Kind,
    /// The type for which it is only another name, if it is.
    pub alias_of: Option<String>,
}

#[derive(Debug)]
pub struct Relation {
    pub signature: Signature,
    pub location: Location,
    pub inputs: Vec<Directive>,
    pub outputs: Vec<Directive>,
    pub print_sizes: Vec<Directive>,
    /// Whether a library file declares it.
    pub is_library: bool,
    /// Whether a user's file may take its name though it is an input or an output.
    pub is_overridable: bool,
    /// Whether it only narrows the work, so that a proof need not go into it.
    pub is_aside: bool,
    pub rules: Vec<RuleId>,
    pub operator: Option<Operator>,
    pub stratum: StratumId,
}

impl Relation {
    pub fn name(&self) -> &str {
        &self.signature.name
    }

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

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Chains {
        edges: RelationId,
        starts: Option<RelationId>,
    },
    Successor(RelationId),
}

impl Operator {
    pub fn operands(&self) -> impl Iterator<Item = RelationId> + use<> {
        let (first, second) = match *self {
            Self::Chains { edges, starts } => (edges, starts),
            Self::Successor(rows) => (rows, None),
        };
        std::iter::once(first).chain(second)
    }
}

/// Relations that depend on each other, and so are derived together.
#[derive(Debug, Default)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
    /// The rules that read only earlier strata.
    pub seeds: Vec<RuleId>,
    pub recursive: Vec<RuleId>,
}

impl Stratum {
    /// The index of one of its relations.
    pub fn position(&self, relation: RelationId) -> usize {
        self.relations.partition_point(|&other| other < relation)
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub head: RelationId,
    pub terms: Vec<Expr>,
    pub body: Vec<Literal>,
    /// The name and kind of each variable. One that stands for a term has no name.
    pub variables: IndexVec<Variable, (String, Kind)>,
    /// The relations of the body: first those of its positive atoms, in written order.
    pub reads: Vec<Read>,
    pub location: Location,
}

#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub relation: RelationId,
    /// Whether the read is outside any negation and aggregate, so that no rows in means none out.
    pub positive: bool,
}

#[derive(Clone, Debug)]
pub enum Literal {
    Atom(Atom),
    Negated(Atom),
    Compare(Comparison, Kind, Expr, Expr),
    Aggregate(Aggregate),
}

impl Literal {
    /// Calls `visit` for each variable through which the literal meets the rest of its rule.
    pub fn each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Self::Atom(atom) | Self::Negated(atom) => atom.variables().for_each(visit),
            Self::Compare(_, _, left, right) => {
                left.each_variable(visit);
                right.each_variable(visit);
            }
            Self::Aggregate(aggregate) => aggregate
                .outer
                .iter()
                .copied()
                .chain([aggregate.result])
                .for_each(visit),
        }
    }
}

/// In a positive atom no variable stands twice.
#[derive(Clone, Debug)]
pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
}

impl Atom {
    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.terms.iter().filter_map(|term| match term {
            Term::Variable(variable) => Some(*variable),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Variable(Variable),
    Constant(ConstantId),
    Any,
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub result: Variable,
    pub aggregator: Aggregator,
    pub target: Option<Expr>,
    pub body: Vec<Literal>,
    /// The variables that the enclosing body supplies.
    pub outer: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Variable(Variable),
    Constant(ConstantId),
    Apply(Functor, Vec<Expr>),
}

impl Expr {
    pub fn each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Self::Variable(variable) => visit(*variable),
            Self::Constant(_) => {}
            Self::Apply(_, arguments) => arguments
                .iter()
                .for_each(|argument| argument.each_variable(visit)),
        }
    }

    pub fn all_variables(&self, holds: impl Fn(Variable) -> bool) -> bool {
        let mut all = true;
        self.each_variable(&mut |variable| all &= holds(variable));
        all
    }

    /// Whether any functor in the expression is one of which `holds` is true.
    pub fn applies(&self, holds: fn(Functor) -> bool) -> bool {
        matches!(self, Self::Apply(functor, arguments) if holds(*functor) || arguments.iter().any(|argument| argument.applies(holds)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    #[inline]
    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    pub fn symbol(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregator {
    Count,
    Sum,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Functor {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Negate,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Not,
    Min,
    Max,
    /// `min` of symbols. The checker chooses it.
    First,
    /// `max` of symbols. The checker chooses it.
    Last,
    Cat,
    Ord,
    Strlen,
    Substr,
    ToNumber,
    ToString,
    Contains,
    Match,
}

impl Functor {
    /// Whether some arguments are an error.
    pub fn can_fail(self) -> bool {
        matches!(
            self,
            Self::Divide | Self::Remainder | Self::ToNumber | Self::Match
        )
    }

    pub fn makes_symbols(self) -> bool {
        matches!(self, Self::Cat | Self::Substr | Self::ToString)
    }

    /// How it is written, and whether that is between its arguments.
    pub fn spelling(self) -> (&'static str, bool) {
        use Functor::*;
        match self {
            Add => ("+", true),
            Subtract => ("-", true),
            Multiply => ("*", true),
            Divide => ("/", true),
            Remainder => ("%", true),
            Power => ("^", true),
            BitAnd => ("band", true),
            BitOr => ("bor", true),
            BitXor => ("bxor", true),
            ShiftLeft => ("bshl", true),
            ShiftRight => ("bshr", true),
            ShiftRightUnsigned => ("bshru", true),
            And => ("land", true),
            Or => ("lor", true),
            Xor => ("lxor", true),
            Negate => ("-", false),
            BitNot => ("bnot", false),
            Not => ("lnot", false),
            Min | First => ("min", false),
            Max | Last => ("max", false),
            Cat => ("cat", false),
            Ord => ("ord", false),
            Strlen => ("strlen", false),
            Substr => ("substr", false),
            ToNumber => ("to_number", false),
            ToString => ("to_string", false),
            Contains => ("contains", false),
            Match => ("match", false),
        }
    }
}

/// How much a row matters to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A fault in the analysed code. It fails the run.
    Error,
    /// Something that may be a fault.
    Warning,
    /// A result with an explanation, such as a required copy.
    Note,
    /// A result that takes one line, such as a destroy.
    Listing,
}
