//! The tokens of a rule file. Soufflé's features outside the dialect are refused here, by name,
//! where one token gives them away.

use logos::{FilterResult, Logos};

use super::ast::{Direction, OperatorKind};
use super::program::{Aggregator, Comparison, Functor, Severity};
use crate::limits;
use ownlog_text::Span;
use ownlog_text::syntax::{Fault, block_comment, line_comment};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\f\u{a0}\u{feff}]+")]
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
    #[regex(r"#[ \t]*(define|if|ifdef|ifndef|undef|pragma)", |_| "preprocessor directives other than `#include`")]
    Unsupported(&'s str),
    #[token("//", comment_or_wording)]
    #[token("/*", block_comment)]
    WordingStart,
    #[token("\n")]
    LineEnd,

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
    Aside,
}

/// A word after the columns of a `.decl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Qualifier {
    Overridable,
    /// It cannot change the rows.
    Hint,
}

fn comment_or_wording<'s>(lexer: &mut logos::Lexer<'s, Token<'s>>) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    if rest.starts_with("@ ") || rest.starts_with("@\t") {
        lexer.bump(1);
        return FilterResult::Emit(());
    }
    line_comment(lexer)
}

fn directive(word: &str) -> Option<Token<'static>> {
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

fn wording(word: &str) -> Option<Token<'static>> {
    Some(match word {
        "error" => Token::Severity(Severity::Error),
        "warning" => Token::Severity(Severity::Warning),
        "note" => Token::Severity(Severity::Note),
        "list" => Token::Severity(Severity::Listing),
        "also" => Token::Also,
        "label" => Token::Label,
        "help" => Token::Help,
        "per" => Token::Per,
        "aside" => Token::Aside,
        _ => return None,
    })
}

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

/// The tokens that the grammar sees: a dot and a directive's name are one, and the end of a line
/// counts only on a `//@` line.
pub struct Tokens<'s> {
    lexer: logos::Lexer<'s, Token<'s>>,
    in_wording: bool,
    after_also: bool,
    in_type: bool,
    nesting: usize,
}

impl<'s> Tokens<'s> {
    pub fn new(text: &'s str) -> Self {
        Self {
            lexer: Token::lexer(text),
            in_wording: false,
            after_also: false,
            in_type: false,
            nesting: 0,
        }
    }

    /// Takes the next word, after `blanks`, if `keyword` knows it.
    fn keyword(
        &mut self,
        blanks: &[char],
        keyword: fn(&str) -> Option<Token<'static>>,
    ) -> Option<Token<'s>> {
        let rest = self.lexer.remainder();
        let from_word = rest.trim_start_matches(blanks);
        let after_word = from_word.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        // `a(1).input(2).` is two facts.
        let token = keyword(&from_word[..from_word.len() - after_word.len()])
            .filter(|_| !after_word.starts_with('('))?;
        self.lexer.bump(rest.len() - after_word.len());
        Some(token)
    }

    /// Steps over the `//@` of the next line if that goes on with this one: it is indented after the
    /// mark, and starts with no keyword.
    fn enter_continuation(&mut self) -> bool {
        let rest = self.lexer.remainder();
        let Some(text) = rest.trim_start_matches([' ', '\t']).strip_prefix("//@  ") else {
            return false;
        };
        let text = text.trim_start_matches([' ', '\t']);
        let after_word = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let word = &text[..text.len() - after_word.len()];
        if wording(word).is_some() && !after_word.starts_with('(') {
            return false;
        }
        self.lexer.bump(rest.len() - text.len());
        true
    }

    fn refine(&mut self, token: Token<'s>) -> Result<Token<'s>, Fault> {
        let token = match token {
            Token::Dot => self.keyword(&[], directive).unwrap_or(token),
            Token::Name(word) if self.after_also => wording(word).unwrap_or(token),
            Token::Name("range") if self.lexer.remainder().trim_start().starts_with('(') => {
                Token::Unsupported("`range` generators")
            }
            Token::OpenBracket if !self.in_wording => Token::Unsupported("records"),
            Token::OpenBrace if self.in_type => Token::Unsupported("algebraic data types (ADTs)"),
            Token::WordingStart => {
                self.in_wording = true;
                let expected = "expected `error`, `warning`, `note`, `list`, `also`, `label`, `help`, `per` or `aside` after `//@`";
                self.keyword(&[' ', '\t'], wording)
                    .ok_or_else(|| Fault::new(self.span(), expected))?
            }
            _ => token,
        };
        self.after_also = token == Token::Also;
        use Token::*;
        self.in_type = token == Type || (self.in_type && matches!(token, Name(_) | Equal | Bar));
        match token {
            Unsupported(feature) => return Err(unsupported(self.span(), feature)),
            Dot | LineEnd => self.nesting = 0,
            Close | CloseBrace => self.nesting = self.nesting.saturating_sub(1),
            Open | OpenBrace | Not | Minus | Infix(_) | Power | Prefix(_) | Extreme(_) | Sum
            | Count => self.nesting += 1,
            _ => {}
        }
        if self.nesting > limits::RULE_NESTING {
            let message = format!(
                "this rule is over the limit of {} operators and nested brackets",
                limits::RULE_NESTING
            );
            return Err(Fault::new(self.span(), message));
        }
        Ok(token)
    }

    fn span(&self) -> Span {
        Span::new(self.lexer.span().start, self.lexer.span().end)
    }
}

impl<'s> Iterator for Tokens<'s> {
    type Item = Result<(usize, Token<'s>, usize), Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let token = loop {
            match self.lexer.next() {
                Some(Ok(Token::LineEnd)) if self.in_wording && self.enter_continuation() => {}
                None | Some(Ok(Token::LineEnd)) if std::mem::take(&mut self.in_wording) => {
                    break Token::LineEnd;
                }
                Some(Ok(Token::LineEnd)) => {}
                Some(Ok(token)) => break token,
                Some(Err(())) => return Some(Err(Fault::stray(self.span(), self.lexer.slice()))),
                None => return None,
            }
        };
        Some(
            self.refine(token)
                .map(|token| (self.lexer.span().start, token, self.lexer.span().end)),
        )
    }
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
        | "help" | "per" | "aside" => {
            return None;
        }
        punctuation => return Some(format!("`{punctuation}`")),
    };
    Some(words.to_owned())
}
