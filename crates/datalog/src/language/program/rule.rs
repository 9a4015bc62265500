//! Plain rules: one head, no disjunction, and only variables and constants in the body's atoms.

use index_vec::IndexVec;
use ownlog_text::Location;

use super::functor::{Aggregator, Comparison, Functor};
use super::ids::{ConstantId, RelationId, Variable};
use crate::data::Kind;

/// A rule whose body gives every variable a value.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The relation that it derives rows of.
    pub head: RelationId,
    /// The value of each column of such a row.
    pub terms: Vec<Expr>,
    /// What must hold, in written order.
    pub body: Vec<Literal>,
    /// Its variables, with those that are local to an aggregate.
    pub variables: IndexVec<Variable, VariableInfo>,
    /// The relations of the body: first those of its positive atoms, in written order.
    pub reads: Vec<Read>,
    /// The written rule that it comes from.
    pub location: Location,
}

/// A variable of a rule or of a template.
#[derive(Clone, Debug)]
pub struct VariableInfo {
    /// Its name as written. One that stands for a term or for a `_` has none.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
}

/// An atom's use of a relation.
#[derive(Clone, Copy, Debug)]
pub struct Read {
    /// The relation.
    pub relation: RelationId,
    /// Whether the read is outside any negation and aggregate, so that no rows in means none out.
    pub positive: bool,
}

impl Read {
    /// The reads of `body`: first the positive ones, and each group in written order.
    pub(crate) fn all_in(body: &[Literal]) -> Vec<Self> {
        let mut reads = Vec::new();
        Self::collect(body, true, &mut reads);
        reads.sort_by_key(|read| !read.positive);
        reads
    }

    fn collect(body: &[Literal], positive: bool, reads: &mut Vec<Self>) {
        for literal in body {
            match literal {
                Literal::Atom(atom) => reads.push(Self {
                    relation: atom.relation,
                    positive,
                }),
                Literal::Negated(atom) => reads.push(Self {
                    relation: atom.relation,
                    positive: false,
                }),
                Literal::Aggregate(aggregate) => Self::collect(&aggregate.body, false, reads),
                Literal::Compare(..) => {}
            }
        }
    }
}

/// One condition of a body.
#[derive(Clone, Debug)]
pub enum Literal {
    /// A row matches.
    Atom(Atom),
    /// No row matches.
    Negated(Atom),
    /// A comparison of two values of this kind.
    Compare(Comparison, Kind, Expr, Expr),
    /// A variable is the aggregate of the matches of a body.
    Aggregate(Aggregate),
}

impl Literal {
    /// Calls `visit` for each variable through which the literal meets the rest of its rule.
    pub fn each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Self::Atom(atom) | Self::Negated(atom) => {
                for variable in atom.variables() {
                    visit(variable);
                }
            }
            Self::Compare(_, _, left, right) => {
                left.each_variable(visit);
                right.each_variable(visit);
            }
            Self::Aggregate(aggregate) => {
                for &variable in &aggregate.outer {
                    visit(variable);
                }
                visit(aggregate.result);
            }
        }
    }
}

/// A pattern of rows. In a positive atom no variable stands twice.
#[derive(Clone, Debug)]
pub struct Atom {
    /// The relation of the rows.
    pub relation: RelationId,
    /// A term for each column.
    pub terms: Vec<Term>,
}

impl Atom {
    /// The variables among its terms.
    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.terms.iter().filter_map(|term| match term {
            Term::Variable(variable) => Some(*variable),
            Term::Constant(_) | Term::Any => None,
        })
    }
}

/// What an atom asks of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// It is the value of this variable.
    Variable(Variable),
    /// It is this constant.
    Constant(ConstantId),
    /// Nothing: `_`.
    Any,
}

/// `result = aggregator target : { body }`.
#[derive(Clone, Debug)]
pub struct Aggregate {
    /// The variable that gets the value.
    pub result: Variable,
    /// How the matches are combined.
    pub aggregator: Aggregator,
    /// The number that each match gives. `count` has none.
    pub target: Option<Expr>,
    /// What is matched.
    pub body: Vec<Literal>,
    /// The variables that the enclosing body supplies.
    pub outer: Vec<Variable>,
}

/// A number or a string in a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// A number.
    Number(i32),
    /// A string, with its escapes resolved.
    Symbol(String),
}

impl Constant {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Number(_) => Kind::Number,
            Self::Symbol(_) => Kind::Symbol,
        }
    }
}

/// A value that is computed from variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// The value of a variable.
    Variable(Variable),
    /// A constant.
    Constant(ConstantId),
    /// A functor with its arguments.
    Apply(Functor, Vec<Expr>),
}

impl Expr {
    /// Calls `visit` for each use of a variable.
    pub fn each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Self::Variable(variable) => visit(*variable),
            Self::Constant(_) => {}
            Self::Apply(_, arguments) => {
                for argument in arguments {
                    argument.each_variable(visit);
                }
            }
        }
    }

    /// Whether `holds` is true of every variable in the expression.
    pub fn all_variables(&self, holds: impl Fn(Variable) -> bool) -> bool {
        let mut all = true;
        self.each_variable(&mut |variable| all &= holds(variable));
        all
    }

    /// Whether `holds` is true of any functor in the expression.
    pub fn applies(&self, holds: fn(Functor) -> bool) -> bool {
        let Self::Apply(functor, arguments) = self else {
            return false;
        };
        holds(*functor) || arguments.iter().any(|argument| argument.applies(holds))
    }
}
