//! The tokens of a rule file. Soufflé's features outside the dialect are refused here, by name,
//! where one token gives them away.

use logos::Logos;
use ownlog_text::Span;
use ownlog_text::syntax::{Fault, block_comment};

use super::ast::{Direction, OperatorKind};
use crate::language::program::{Aggregator, Comparison, Functor, Severity};

const PREPROCESSOR: &str = "preprocessor directives other than `#include`";

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\f\u{a0}\u{feff}]+")]
pub enum Token<'s> {
    #[regex(r"[\p{XID_Start}_?][\p{XID_Continue}?]*")]
    Name(&'s str),
    #[regex(r"[0-9]+|0[xX][0-9a-fA-F]+|0[bB][01]+")]
    Number(&'s str),
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    String(&'s str),
    #[token("_", priority = 10)]
    Wildcard,
    #[token(".")]
    Dot,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token(":-")]
    If,
    #[token("<:")]
    Subtype,
    #[token("|")]
    Bar,
    #[token("!")]
    Not,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("=")]
    Equal,
    #[token("<=")]
    AtMost,
    #[token("!=", |_| Comparison::NotEqual)]
    #[token("<", |_| Comparison::Less)]
    #[token(">", |_| Comparison::Greater)]
    #[token(">=", |_| Comparison::AtLeast)]
    Compare(Comparison),
    #[token("-")]
    Minus,
    #[token("+", |_| Functor::Add)]
    #[token("*", |_| Functor::Multiply)]
    #[token("/", |_| Functor::Divide)]
    #[token("%", |_| Functor::Remainder)]
    #[token("bshl", |_| Functor::ShiftLeft)]
    #[token("bshr", |_| Functor::ShiftRight)]
    #[token("bshru", |_| Functor::ShiftRightUnsigned)]
    #[token("band", |_| Functor::BitAnd)]
    #[token("bxor", |_| Functor::BitXor)]
    #[token("bor", |_| Functor::BitOr)]
    #[token("land", |_| Functor::And)]
    #[token("lxor", |_| Functor::Xor)]
    #[token("lor", |_| Functor::Or)]
    Infix(Functor),
    #[token("^")]
    Power,
    #[token("bnot", |_| Functor::BitNot)]
    #[token("lnot", |_| Functor::Not)]
    Prefix(Functor),
    #[token("cat", |_| Functor::Cat)]
    #[token("ord", |_| Functor::Ord)]
    #[token("strlen", |_| Functor::Strlen)]
    #[token("substr", |_| Functor::Substr)]
    #[token("to_number", |_| Functor::ToNumber)]
    #[token("to_string", |_| Functor::ToString)]
    Functor(Functor),
    #[token("contains", |_| Functor::Contains)]
    #[token("match", |_| Functor::Match)]
    Predicate(Functor),
    #[token("min", |_| Aggregator::Min)]
    #[token("max", |_| Aggregator::Max)]
    Extreme(Aggregator),
    #[token("sum")]
    Sum,
    #[token("count")]
    Count,
    #[token("as")]
    As,
    #[token("true", |_| true)]
    #[token("false", |_| false)]
    Truth(bool),
    #[regex("inline|no_inline|magic|no_magic|brie|btree|btree_delete", |_| Qualifier::Hint)]
    #[token("overridable", |_| Qualifier::Overridable)]
    Qualifier(Qualifier),
    #[token("#include")]
    Include,
    #[regex(r"[0-9]+\.[0-9]+", |_| "floats")]
    #[regex(r"to_float|mean", |_| "floats")]
    #[regex(r"[0-9]+u|0x[0-9a-fA-F]+u|0b[01]+u|to_unsigned", |_| "unsigned numbers")]
    #[token("nil", |_| "records")]
    #[token("$", |_| "algebraic data types (ADTs) and the counter `$`")]
    #[token("@", |_| "user-defined functors")]
    #[token("choice-domain", |_| "choice domains")]
    #[token("eqrel", |_| "`eqrel` relations")]
    #[token("autoinc", |_| "`autoinc` counters")]
    #[token("recursive_iteration_cnt", |_| "iteration counters")]
    #[regex(r"#[ \t]*(define|if|ifdef|ifndef|undef|pragma)", |_| PREPROCESSOR)]
    Unsupported(&'s str),
    /// The start of a line comment, which may be wording. A block comment is skipped.
    #[token("//")]
    #[token("/*", block_comment)]
    Comment,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,

    // The lexer makes these from a dot or a mark, and the word after it.
    Decl,
    Type,
    LegacyType(&'s str),
    Io(Direction),
    Override,
    Operator(OperatorKind),
    Plan,
    Pragma,
    Severity(Severity),
    Also,
    Label,
    Help,
    Per,
    Summary,
    Aside,
    Gather,
}

/// A word after the columns of a `.decl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Qualifier {
    Overridable,
    /// It cannot change the rows.
    Hint,
}

/// The token of a dot with this word after it.
pub fn directive(word: &str) -> Option<Token<'static>> {
    Some(match word {
        "decl" => Token::Decl,
        "type" => Token::Type,
        "symbol_type" => Token::LegacyType("symbol"),
        "number_type" => Token::LegacyType("number"),
        "input" => Token::Io(Direction::Input),
        "output" => Token::Io(Direction::Output),
        "printsize" => Token::Io(Direction::PrintSize),
        "include" => Token::Include,
        "override" => Token::Override,
        "chains" => Token::Operator(OperatorKind::Chains),
        "successor" => Token::Operator(OperatorKind::Successor),
        "plan" => Token::Plan,
        "pragma" | "once" => Token::Pragma,
        "comp" | "init" => Token::Unsupported("components"),
        "functor" => Token::Unsupported("user-defined functors"),
        "limitsize" => Token::Unsupported("`.limitsize` directives"),
        "lattice" => Token::Unsupported("lattices"),
        _ => return None,
    })
}

/// The token of a `//@` with this word after it.
pub fn wording(word: &str) -> Option<Token<'static>> {
    Some(match word {
        "error" => Token::Severity(Severity::Error),
        "warning" => Token::Severity(Severity::Warning),
        "note" => Token::Severity(Severity::Note),
        "list" => Token::Severity(Severity::Listing),
        "also" => Token::Also,
        "label" => Token::Label,
        "help" => Token::Help,
        "per" => Token::Per,
        "summary" => Token::Summary,
        "aside" => Token::Aside,
        "gather" => Token::Gather,
        _ => return None,
    })
}

/// The fault of using a feature, named in the plural, that the dialect lacks.
pub fn unsupported(span: Span, feature: &str) -> Fault {
    Fault::new(span, format!("{feature} are not supported"))
}

/// The value of a number token. Hexadecimal and binary numbers give their 32 bits.
pub fn number(token: &str, span: Span) -> Result<i64, Fault> {
    let bits = |radix: u32| {
        u32::from_str_radix(&token[2..], radix)
            .ok()
            .map(|bits| i64::from(bits as i32))
    };
    let value = match token.as_bytes().get(1) {
        Some(b'x' | b'X') => bits(16),
        Some(b'b' | b'B') => bits(2),
        _ => token.parse::<u32>().ok().map(i64::from),
    };
    value.ok_or_else(|| Fault::new(span, "this number does not fit in 32 bits"))
}

/// The words for a terminal of `grammar/datalog.lalrpop`.
pub fn describe(terminal: &str) -> Option<String> {
    let words = match terminal.trim_matches('"') {
        "name" => "a name",
        "number" | "string" | "_" | "functor" | "prefix" | "extreme" | "sum" | "count" | "as" => {
            "a value"
        }
        "compare" | "<=" => "a comparison",
        "infix" | "^" => "an operator",
        ".decl" | ".type" | "legacy type" | "io" | ".include" | ".override" | "operator"
        | ".plan" | ".pragma" => "a directive",
        "end of line" => "the end of the line",
        "-" | "[" | "predicate" | "truth" | "qualifier" | "severity" | "also" | "label"
        | "help" | "per" | "summary" | "aside" | "gather" => {
            return None;
        }
        punctuation => return Some(format!("`{punctuation}`")),
    };
    Some(words.to_owned())
}
