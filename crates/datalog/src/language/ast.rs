//! Rule files as they are written.

use super::program::{Aggregator, Comparison, Functor, Severity};
use ownlog_text::Span;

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
    Io(Direction, Vec<Name<'s>>, Vec<IoOption<'s>>),
    Include(String),
    Override(Vec<Name<'s>>),
    Operator(OperatorKind, Name<'s>, Vec<Name<'s>>),
    Rule(Vec<Atom<'s>>, Body<'s>),
    Wording(Wording<'s>),
    Aside(Vec<Name<'s>>),
    /// Something that cannot change the rows, such as `.plan` or `.pragma`.
    Hint,
}

/// A `.decl`.
#[derive(Debug)]
pub struct Declaration<'s> {
    pub names: Vec<Name<'s>>,
    /// The name and the type of each.
    pub columns: Vec<(Name<'s>, Name<'s>)>,
    pub is_overridable: bool,
}

#[derive(Debug)]
pub enum TypeDefinition<'s> {
    Subtype(Name<'s>),
    /// An alias is a union of one.
    Union(Vec<Name<'s>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Input,
    Output,
    PrintSize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OperatorKind {
    Chains,
    Successor,
}

/// One `//@` line.
#[derive(Debug)]
pub enum Wording<'s> {
    Heading {
        /// Whether it takes the labels of the heading before it.
        also: bool,
        severity: Severity,
        kind: Option<Name<'s>>,
        rows: Vec<Body<'s>>,
        message: String,
    },
    Label(Atom<'s>, String, Vec<(Name<'s>, Atom<'s>)>),
    Help(String),
    Per(Vec<Name<'s>>),
}

#[derive(Clone, Debug)]
pub struct Atom<'s> {
    pub name: Name<'s>,
    pub terms: Vec<Term<'s>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Body<'s> {
    Atom(Atom<'s>),
    Compare(Comparison, Term<'s>, Term<'s>),
    Not(Box<Body<'s>>),
    All(Vec<Body<'s>>),
    Any(Vec<Body<'s>>),
}

#[derive(Clone, Debug)]
pub struct Term<'s> {
    pub kind: TermKind<'s>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind<'s> {
    Variable(&'s str),
    Wildcard,
    Number(i64),
    String(String),
    Apply(Functor, Vec<Term<'s>>),
    Cast(Box<Term<'s>>, Name<'s>),
    Aggregate(Aggregator, Option<Box<Term<'s>>>, Box<Body<'s>>),
}

/// How tightly an infix operator binds. All of them group to the left.
fn precedence(functor: Functor) -> usize {
    use Functor::*;
    const LEVELS: [&[Functor]; 8] = [
        &[Or],
        &[Xor],
        &[And],
        &[BitOr],
        &[BitXor],
        &[BitAnd],
        &[ShiftLeft, ShiftRight, ShiftRightUnsigned],
        &[Add, Subtract],
    ];
    LEVELS
        .iter()
        .position(|level| level.contains(&functor))
        .unwrap_or(LEVELS.len())
}

impl<'s> Term<'s> {
    /// The tree of `first`, followed by each operator with its right operand.
    pub fn by_precedence(first: Self, mut rest: Vec<(Functor, Self)>) -> Self {
        let loosest = (0..rest.len())
            .rev()
            .min_by_key(|&index| precedence(rest[index].0));
        let Some(mut later) = loosest.map(|index| rest.split_off(index)) else {
            return first;
        };
        let (functor, next) = later.remove(0);
        let (left, right) = (
            Self::by_precedence(first, rest),
            Self::by_precedence(next, later),
        );
        Self {
            span: Span {
                end: right.span.end,
                ..left.span
            },
            kind: TermKind::Apply(functor, vec![left, right]),
        }
    }

    pub fn apply(start: usize, functor: Functor, arguments: Vec<Self>, end: usize) -> Self {
        let kind = match (functor, arguments.as_slice()) {
            (
                Functor::Negate,
                [
                    Term {
                        kind: TermKind::Number(number @ 0..),
                        ..
                    },
                ],
            ) => TermKind::Number(-number),
            _ => TermKind::Apply(functor, arguments),
        };
        Self {
            kind,
            span: Span::new(start, end),
        }
    }
}

#[derive(Debug)]
pub struct IoOption<'s> {
    pub name: Name<'s>,
    pub value: String,
    pub value_span: Span,
}
