//! Programs as the generator makes them and the naive evaluator runs them.

/// A number, or the index of a symbol.
pub type Value = i32;
pub type Row = Vec<Value>;
/// An index into [`Program::relations`].
pub type RelationId = usize;
/// Unique within a rule, so aggregates and branches never shadow a variable.
pub type Variable = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Symbol,
}

#[derive(Clone, Default)]
pub struct Program {
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    /// The rows of the input relations, with repeats.
    pub facts: Vec<(RelationId, Row)>,
}

#[derive(Clone)]
pub struct Relation {
    pub columns: Vec<Type>,
    /// Negations, aggregates and `.successor` read only lower strata.
    pub stratum: usize,
    pub input: bool,
    pub output: bool,
    pub successor_of: Option<RelationId>,
}

/// The body is in an order in which each literal finds the variables that it needs bound.
#[derive(Clone)]
pub struct Rule {
    pub heads: Vec<Atom>,
    pub body: Vec<Literal>,
    pub variables: usize,
}

#[derive(Clone)]
pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
}

#[derive(Clone)]
pub enum Literal {
    Atom(Atom),
    Not(Atom),
    /// An equality binds its left side, if that is an unbound variable.
    Compare(Term, Comparison, Term),
    /// As `Compare`, with an aggregate on the right.
    Aggregate(Term, Comparison, Aggregate),
    Or(Vec<Vec<Literal>>),
}

#[derive(Clone)]
pub struct Aggregate {
    pub function: Function,
    pub body: Vec<Literal>,
}

#[derive(Clone)]
pub enum Function {
    Count,
    Sum(Term),
    Min(Term),
    Max(Term),
}

#[derive(Clone)]
pub enum Term {
    Variable(Variable),
    Constant(Type, Value),
    Wildcard,
    Negative(Box<Term>),
    Binary(Box<Term>, Operator, Box<Term>),
}

impl Term {
    pub fn number(value: Value) -> Term {
        Term::Constant(Type::Number, value)
    }

    pub fn binary(left: Term, operator: Operator, right: Term) -> Term {
        Term::Binary(Box::new(left), operator, Box::new(right))
    }
}

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}
