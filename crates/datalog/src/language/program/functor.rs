//! The comparisons, aggregators and functors that are built in.

use std::cmp::Ordering;

use crate::data::Kind;

/// A constraint between two values of one kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// The comparison that holds where this one does not.
    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// Whether it holds of two values in this order.
    #[inline]
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

/// How an aggregate combines the matches of its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregator {
    /// The number of matches.
    Count,
    /// The sum of the targets.
    Sum,
    /// The least target.
    Min,
    /// The greatest target.
    Max,
}

/// A function of numbers or symbols.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Functor {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
    /// `^`
    Power,
    /// `-` before its operand.
    Negate,
    /// `band`
    BitAnd,
    /// `bor`
    BitOr,
    /// `bxor`
    BitXor,
    /// `bnot`
    BitNot,
    /// `bshl`
    ShiftLeft,
    /// `bshr`
    ShiftRight,
    /// `bshru`
    ShiftRightUnsigned,
    /// `land`
    And,
    /// `lor`
    Or,
    /// `lxor`
    Xor,
    /// `lnot`
    Not,
    /// `min` of numbers.
    Min,
    /// `max` of numbers.
    Max,
    /// `min` of symbols. The checker chooses it.
    First,
    /// `max` of symbols. The checker chooses it.
    Last,
    /// `cat`
    Cat,
    /// `ord`
    Ord,
    /// `strlen`
    Strlen,
    /// `substr`
    Substr,
    /// `to_number`
    ToNumber,
    /// `to_string`
    ToString,
    /// `contains`, which gives 1 or 0.
    Contains,
    /// `match`, which gives 1 or 0.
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

    /// Whether its result may be a symbol that was not there before.
    pub(crate) fn makes_symbols(self) -> bool {
        matches!(self, Self::Cat | Self::Substr | Self::ToString)
    }

    /// The kinds that it takes and gives. `min` and `max` take either, and give the same.
    pub(crate) fn shape(self) -> Option<Shape> {
        use Functor::*;
        use Kind::{Number, Symbol};
        let (arguments, result): (&[Kind], Kind) = match self {
            Min | Max | First | Last => return None,
            Negate | BitNot | Not => (&[Number], Number),
            Add | Subtract | Multiply | Divide | Remainder | Power | BitAnd | BitOr | BitXor
            | ShiftLeft | ShiftRight | ShiftRightUnsigned | And | Or | Xor => {
                (&[Number, Number], Number)
            }
            Cat => (&[Symbol], Symbol),
            Ord | Strlen | ToNumber => (&[Symbol], Number),
            Substr => (&[Symbol, Number, Number], Symbol),
            ToString => (&[Number], Symbol),
            Contains | Match => (&[Symbol, Symbol], Number),
        };
        Some(Shape {
            arguments,
            is_variadic: self == Cat,
            result,
        })
    }

    /// How it is written.
    pub fn spelling(self) -> Spelling {
        use Functor::*;
        match self {
            Add => Spelling::Infix("+"),
            Subtract => Spelling::Infix("-"),
            Multiply => Spelling::Infix("*"),
            Divide => Spelling::Infix("/"),
            Remainder => Spelling::Infix("%"),
            Power => Spelling::Infix("^"),
            BitAnd => Spelling::Infix("band"),
            BitOr => Spelling::Infix("bor"),
            BitXor => Spelling::Infix("bxor"),
            ShiftLeft => Spelling::Infix("bshl"),
            ShiftRight => Spelling::Infix("bshr"),
            ShiftRightUnsigned => Spelling::Infix("bshru"),
            And => Spelling::Infix("land"),
            Or => Spelling::Infix("lor"),
            Xor => Spelling::Infix("lxor"),
            Negate => Spelling::Prefix("-"),
            BitNot => Spelling::Prefix("bnot"),
            Not => Spelling::Prefix("lnot"),
            Min | First => Spelling::Prefix("min"),
            Max | Last => Spelling::Prefix("max"),
            Cat => Spelling::Prefix("cat"),
            Ord => Spelling::Prefix("ord"),
            Strlen => Spelling::Prefix("strlen"),
            Substr => Spelling::Prefix("substr"),
            ToNumber => Spelling::Prefix("to_number"),
            ToString => Spelling::Prefix("to_string"),
            Contains => Spelling::Prefix("contains"),
            Match => Spelling::Prefix("match"),
        }
    }
}

/// How a functor is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// Between its two arguments.
    Infix(&'static str),
    /// Before its arguments.
    Prefix(&'static str),
}

/// The kinds that a functor takes and gives.
pub(crate) struct Shape {
    pub arguments: &'static [Kind],
    /// Whether its one argument may repeat.
    is_variadic: bool,
    pub result: Kind,
}

impl Shape {
    /// Whether the functor can have this many arguments.
    pub fn takes(&self, count: usize) -> bool {
        count == self.arguments.len() || (self.is_variadic && count > self.arguments.len())
    }
}
