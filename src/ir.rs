//! Programs in the `.own` language, as they are written.
//!
//! The tree gives no name a meaning: which headers and effects exist depends on the rule set.
//!
//! ```
//! let input = ownlog::parse_input("move_only { x } block B0 { def(x); consume(x); }")?;
//! let body = &input.bodies[0];
//! assert_eq!(body.headers[0].name.text, "move_only");
//! assert_eq!(body.blocks[0].statements[1].at_mid[0].name.text, "consume");
//! # Ok::<(), ownlog::ParseError>(())
//! ```

pub use ownlog_text::Span;

/// A file.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// One body, or one for each `fn`.
    pub bodies: Vec<Body>,
}

/// A function.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// The name after `fn`, if there is one.
    pub name: Option<Name>,
    /// The headers, in written order.
    pub headers: Vec<Header>,
    /// The blocks. The first is the entry.
    pub blocks: Vec<Block>,
}

/// An identifier, an origin, a place, a number or a string, with no blanks, comments or quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// Such as `x`, `'a` or `p.0.b`.
    pub text: String,
    /// Where it is written.
    pub span: Span,
}

impl Name {
    pub(crate) fn is_origin(&self) -> bool {
        self.text.starts_with('\'')
    }
}

/// Facts about the whole body, such as `move_only { x, y }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    /// The name before the brace.
    pub name: Name,
    /// Each `x`, `'a: 'b` or `(a, b)`.
    pub rows: Vec<Vec<Name>>,
}

/// Statements that run one after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The name after `block`.
    pub name: Name,
    /// The statements as written. A block with none runs one empty statement.
    pub statements: Vec<Statement>,
    /// What follows them.
    pub terminator: Terminator,
    /// From `block` to the closing brace.
    pub span: Span,
    /// What lies between the braces.
    pub inside: Span,
}

impl Block {
    /// The blocks that its `goto` names.
    pub fn targets(&self) -> &[Name] {
        match &self.terminator {
            Terminator::Goto(targets) => targets,
            Terminator::Return | Terminator::Unreachable => &[],
        }
    }
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Terminator {
    /// The body returns.
    Return,
    /// `unreachable;`
    Unreachable,
    /// `goto A, B;`
    Goto(Vec<Name>),
}

/// Effects that happen together.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The effects before a `/`.
    pub at_start: Vec<Effect>,
    /// The others.
    pub at_mid: Vec<Effect>,
    /// The statement with its `;`.
    pub span: Span,
}

/// Such as `consume(x, y)` or `outlives('a: 'b)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The name before the bracket.
    pub name: Name,
    /// What the brackets hold.
    pub arguments: Vec<Argument>,
    /// From the name to the closing bracket.
    pub span: Span,
}

/// An argument of an effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The argument itself.
    pub value: Name,
    /// Whether it is written `copy(value)`.
    pub is_copy: bool,
}
