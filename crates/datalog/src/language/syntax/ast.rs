//! What the grammar builds.
//!
//! The parser moves the largest node at every step, so the large and rare ones are boxed.

use ownlog_text::Span;

use crate::language::program::{Aggregator, Comparison, Functor, Severity};

#[derive(Clone, Copy, Debug)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Item<'s> {
    pub kind: ItemKind<'s>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ItemKind<'s> {
    Type(Name<'s>, TypeDefinition<'s>),
    Decl(Declaration<'s>),
    Io(Io<'s>),
    Include(String),
    Override(Vec<Name<'s>>),
    Operator(Operator<'s>),
    Rule(Rule<'s>),
    Heading(Box<Heading<'s>>),
    Detail(Detail<'s>),
    Aside(Vec<Name<'s>>),
    /// The words after `//@ gather`.
    Gather(Vec<Name<'s>>),
    /// Something that cannot change the rows, such as `.plan` or `.pragma`.
    Hint,
}

#[derive(Debug)]
pub enum TypeDefinition<'s> {
    Subtype(Name<'s>),
    /// An alias is a union of one.
    Union(Vec<Name<'s>>),
}

/// A `.decl`.
#[derive(Debug)]
pub struct Declaration<'s> {
    pub names: Vec<Name<'s>>,
    pub columns: Vec<Column<'s>>,
    pub is_overridable: bool,
}

#[derive(Debug)]
pub struct Column<'s> {
    pub name: Name<'s>,
    pub type_name: Name<'s>,
}

/// An `.input`, `.output` or `.printsize`.
#[derive(Debug)]
pub struct Io<'s> {
    pub direction: Direction,
    pub names: Vec<Name<'s>>,
    pub options: Vec<IoOption<'s>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Input,
    Output,
    PrintSize,
}

#[derive(Debug)]
pub struct IoOption<'s> {
    pub name: Name<'s>,
    pub value: String,
    pub value_span: Span,
}

/// A `.chains` or `.successor`.
#[derive(Debug)]
pub struct Operator<'s> {
    pub kind: OperatorKind,
    pub result: Name<'s>,
    pub operands: Vec<Name<'s>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OperatorKind {
    Chains,
    Successor,
}

/// A `//@ gather result from source`.
pub struct Gather<'s> {
    pub result: Name<'s>,
    pub source: Name<'s>,
}

impl<'s> Gather<'s> {
    /// What the words after `gather` say, if they have that form.
    pub fn of(words: &[Name<'s>]) -> Option<Self> {
        match *words {
            [result, Name { text: "from", .. }, source] => Some(Self { result, source }),
            _ => None,
        }
    }
}

/// A fact is a rule with an empty body.
#[derive(Debug)]
pub struct Rule<'s> {
    pub heads: Vec<Atom<'s>>,
    pub body: Body<'s>,
}

/// The `//@` line that starts a template.
#[derive(Debug)]
pub struct Heading<'s> {
    /// Whether it takes the labels of the last heading that has no `also`.
    pub also: bool,
    pub severity: Severity,
    pub kind: Option<Name<'s>>,
    pub rows: Body<'s>,
    pub message: String,
}

/// A `//@` line that adds to a template.
#[derive(Debug)]
pub enum Detail<'s> {
    Label(Box<Label<'s>>),
    Help(String),
    Per(Vec<Name<'s>>),
    Summary(String),
}

#[derive(Debug)]
pub struct Label<'s> {
    /// The role, with the point, the place and the operand.
    pub target: Atom<'s>,
    pub text: String,
    pub clauses: Vec<LabelClause<'s>>,
}

#[derive(Debug)]
pub struct LabelClause<'s> {
    pub connective: Name<'s>,
    pub atom: Atom<'s>,
}

#[derive(Debug)]
pub struct Atom<'s> {
    pub name: Name<'s>,
    pub terms: Vec<Term<'s>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Body<'s> {
    Atom(Atom<'s>),
    Compare(Comparison, Box<Term<'s>>, Box<Term<'s>>),
    Not(Box<Body<'s>>),
    All(Vec<Body<'s>>),
    Any(Vec<Body<'s>>),
}

#[derive(Debug)]
pub struct Term<'s> {
    pub kind: TermKind<'s>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TermKind<'s> {
    Variable(&'s str),
    Wildcard,
    /// Wider than a value, as the least number is the negation of one that does not fit.
    Number(i64),
    String(String),
    Apply(Functor, Vec<Term<'s>>),
    Cast(Box<Term<'s>>, Name<'s>),
    Aggregate(Box<Aggregate<'s>>),
}

#[derive(Debug)]
pub struct Aggregate<'s> {
    pub aggregator: Aggregator,
    pub target: Option<Term<'s>>,
    pub body: Body<'s>,
}

/// An infix operator with the operand on its right.
pub struct Operation<'s> {
    pub functor: Functor,
    pub operand: Term<'s>,
}

/// How tightly an infix operator binds. All of them group to the left.
fn precedence(functor: Functor) -> u8 {
    match functor {
        Functor::Or => 0,
        Functor::Xor => 1,
        Functor::And => 2,
        Functor::BitOr => 3,
        Functor::BitXor => 4,
        Functor::BitAnd => 5,
        Functor::ShiftLeft | Functor::ShiftRight | Functor::ShiftRightUnsigned => 6,
        Functor::Add | Functor::Subtract => 7,
        _ => 8,
    }
}

impl<'s> Term<'s> {
    /// The tree of `first`, followed by `operations`.
    pub fn by_precedence(first: Self, mut operations: Vec<Operation<'s>>) -> Self {
        // The root is the last of the loosest operators.
        let backwards = (0..operations.len()).rev();
        let Some(index) = backwards.min_by_key(|&at| precedence(operations[at].functor)) else {
            return first;
        };
        let root = operations.remove(index);
        let right = Self::by_precedence(root.operand, operations.split_off(index));
        let left = Self::by_precedence(first, operations);
        Self {
            span: left.span.to(right.span),
            kind: TermKind::Apply(root.functor, vec![left, right]),
        }
    }

    /// `functor` of `arguments`. A minus before a number is a part of that number.
    pub fn apply(functor: Functor, arguments: Vec<Self>, span: Span) -> Self {
        let kind = if functor == Functor::Negate
            && let [operand] = arguments.as_slice()
            && let TermKind::Number(number @ 0..) = operand.kind
        {
            TermKind::Number(-number)
        } else {
            TermKind::Apply(functor, arguments)
        };
        Self { kind, span }
    }

    pub fn as_variable(&self) -> Option<Name<'s>> {
        let TermKind::Variable(text) = self.kind else {
            return None;
        };
        let span = self.span;
        Some(Name { text, span })
    }
}
