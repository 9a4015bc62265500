//! How a copy is written, and what stands around it.

use ownlog_text::Span;

/// A call of a copying method.
pub struct CopyText {
    pub expression: Expression,
    /// What it is called on. If that is a call such as `s.as_str()`, the `s` follows.
    pub operands: Vec<Operand>,
    /// The `Job` in `Job::clone(&job)`.
    pub qualifier: Option<String>,
    /// The variable of `let y = x.clone();`, if all its uses are known.
    pub variable: Option<Variable>,
}

pub struct Variable {
    /// Where its type starts, if that is written.
    pub annotation: Option<u32>,
    /// Those in a format string are left out, as a reference prints the same.
    pub uses: Vec<Expression>,
}

pub struct Expression {
    /// Without parentheses.
    pub span: Span,
    pub setting: Setting,
}

#[derive(Clone)]
pub struct Setting {
    /// The outermost of those that hold nothing else.
    pub parentheses: Option<Span>,
    pub slot: Slot,
}

/// What an expression is to the code around it.
#[derive(Clone)]
pub enum Slot {
    Argument,
    /// The first argument in `String::len(&s)`, which no view can stand for.
    Owner,
    /// An element or a result.
    Value,
    /// What is assigned to the place that is written there.
    Assigned(Span),
    /// The value of the field whose name is there.
    Field(Span),
    /// What `let name =` is given.
    Initializer,
    /// What a pattern takes apart, or the `..base` of a struct.
    Matched,
    /// What `if`, `while` or `for` is given.
    Head,
    Compared,
    /// An argument that a macro formats.
    Formatted,
    /// That of any other operator.
    Operand,
    Borrowed(Box<Around>),
    Dereferenced(Box<Around>),
    /// The receiver of a method such as `as_str`.
    Viewed(Box<Around>),
    /// The receiver of another method, whose call ends there.
    Receiver {
        method: String,
        end: u32,
    },
    /// It has a field or an index after it.
    Projected,
    Called,
    /// It has `?` or `.await` after it.
    Postfix,
    /// No edit is offered here.
    Fixed,
}

/// The expression around another.
#[derive(Clone)]
pub struct Around {
    /// What it adds, before or after.
    pub tokens: Span,
    pub setting: Setting,
}

/// An expression with no `&`, `*` or parentheses around it.
#[derive(Clone, Copy)]
pub struct Operand {
    pub span: Span,
    pub form: Form,
    pub is_parenthesized: bool,
    pub root: Root,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Name,
    Field,
    Index,
    /// A `format!` or a `vec!`.
    Macro,
    /// Any other that needs no parentheses anywhere, such as a call or a literal.
    Tight,
    /// One that may, such as a sum, a block or a struct.
    Loose,
}

/// What an operand's fields and indices start from.
#[derive(Clone, Copy)]
pub enum Root {
    Name,
    /// A temporary, with its parentheses.
    Value(Span),
    Macro,
}

impl Expression {
    /// With its parentheses.
    pub fn whole(&self) -> Span {
        self.setting.parentheses.unwrap_or(self.span)
    }

    pub fn within(&self, around: &Around) -> Self {
        let inner = self.whole();
        Self {
            span: Span {
                start: inner.start.min(around.tokens.start),
                end: inner.end.max(around.tokens.end),
            },
            setting: around.setting.clone(),
        }
    }
}

impl Slot {
    /// Whether it takes any expression without parentheses.
    pub fn is_open(&self) -> bool {
        matches!(
            self,
            Self::Argument
                | Self::Owner
                | Self::Value
                | Self::Assigned(_)
                | Self::Field(_)
                | Self::Initializer
                | Self::Formatted
        )
    }

    /// Whether what follows it binds more tightly than `*` and `&` do.
    pub fn is_postfix(&self) -> bool {
        matches!(
            self,
            Self::Viewed(_)
                | Self::Receiver { .. }
                | Self::Projected
                | Self::Called
                | Self::Postfix
        )
    }
}
