//! A program as it is written.

use ownlog::compiler::{Mode, Span};

#[derive(Default)]
pub struct File<'s> {
    pub types: Vec<TypeItem<'s>>,
    pub functions: Vec<FunctionItem<'s>>,
}

#[derive(Clone, Copy)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub struct TypeItem<'s> {
    pub name: Name<'s>,
    pub is_unique: bool,
    pub members: Members<'s>,
}

pub enum Members<'s> {
    Fields(Vec<Typed<'s>>),
    Variants(Vec<Pattern<'s>>),
}

/// `name: Type`
pub struct Typed<'s> {
    pub name: Name<'s>,
    pub ty: Name<'s>,
}

/// A variant with a name for each of its fields: their types in an `enum`, and what to call them
/// in a `match`.
pub struct Pattern<'s> {
    pub variant: Name<'s>,
    pub fields: Vec<Name<'s>>,
}

pub struct FunctionItem<'s> {
    pub name: Name<'s>,
    pub parameters: Vec<Parameter<'s>>,
    pub result: Option<Name<'s>>,
    pub body: Block<'s>,
}

pub struct Parameter<'s> {
    pub mode: Option<Mode>,
    pub typed: Typed<'s>,
}

pub struct Block<'s> {
    pub statements: Vec<Statement<'s>>,
    pub closing_brace: Span,
}

pub enum Statement<'s> {
    Let {
        name: Name<'s>,
        is_scoped: bool,
        start: Start<'s>,
    },
    Assign(Expression<'s>, Expression<'s>),
    Evaluate(Expression<'s>),
    If(Expression<'s>, Block<'s>, Option<Block<'s>>),
    While(Expression<'s>, Block<'s>),
    Match(Expression<'s>, Vec<Arm<'s>>),
    Block(Block<'s>),
    Break(Span),
    Continue(Span),
    Return(Span, Option<Expression<'s>>),
}

/// What a variable starts with.
pub enum Start<'s> {
    Value(Expression<'s>),
    OnlyType(Name<'s>),
}

pub struct Arm<'s> {
    pub pattern: Pattern<'s>,
    pub body: Block<'s>,
}

pub struct Expression<'s> {
    pub form: Form<'s>,
    pub span: Span,
}

pub enum Form<'s> {
    Int(i64),
    Text(&'s str),
    /// A variable and any fields, or a variant that has none.
    Path(Name<'s>, Vec<Name<'s>>),
    Borrow(Access, Box<Expression<'s>>),
    /// Of a function, a struct or a variant.
    Call(Name<'s>, Vec<Expression<'s>>),
    Binary(Operator, Box<[Expression<'s>; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Shared,
    Exclusive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Less,
    Equal,
}

impl Operator {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Less => "<",
            Self::Equal => "==",
        }
    }
}
