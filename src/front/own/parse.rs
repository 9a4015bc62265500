//! From text to the tree of a program, or to its syntax errors.

use std::sync::Arc;

use itertools::Itertools;
use lalrpop_util::ParseError;
use ownlog_text::syntax::{Fault, word_error};
use ownlog_text::{Error, Result, Source, Span};
use rustc_hash::FxHashSet;

use super::lexer::{self, KEYWORDS, Token};
use crate::{ir, limits};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/own.rs"
);

type SyntaxError<'s> = ParseError<usize, Token<'s>, Fault>;

pub fn parse(source: &Arc<Source>) -> Result<ir::Input> {
    let mut recovered = Vec::new();
    let parsed = grammar::FileParser::new().parse(&mut recovered, lexer::tokens(source.text()));
    let mut errors: Vec<_> = recovered.into_iter().map(|it| it.error).collect();
    let input = parsed.unwrap_or_else(|fatal| {
        errors.push(fatal);
        ir::Input { bodies: Vec::new() }
    });
    errors.truncate(limits::SYNTAX_ERRORS);
    match Error::join(errors.into_iter().map(|error| word(source, error))) {
        Some(error) => Err(error),
        None => Ok(input),
    }
}

/// The bodies of a file, each with a block and a name of its own.
pub fn bodies(source: &Arc<Source>) -> Result<Vec<ir::Body>> {
    let mut functions = functions(source)?;
    functions.retain(|function| !function.blocks.is_empty());
    Ok(functions)
}

/// As [`bodies`], with the declarations: the functions that have headers and no block.
pub fn functions(source: &Arc<Source>) -> Result<Vec<ir::Body>> {
    let functions = parse(source)?.bodies;
    let has_a_body = functions.iter().any(|it| !it.blocks.is_empty());
    let mut names = FxHashSet::default();
    for function in &functions {
        let name = function.name.as_ref();
        let span = name.map_or(Span::default(), |name| name.span);
        if !has_a_body || (function.blocks.is_empty() && function.headers.is_empty()) {
            let help = if has_a_body {
                "a block looks like `block B0 { def(x); }`, and a declaration like `params { }`"
            } else {
                "a block looks like `block B0 { def(x); }`"
            };
            let error = Error::at(source.at(span), "no body here: expected at least one block");
            return Err(error.help(help));
        }
        if let Some(name) = name
            && !names.insert(&name.text)
        {
            let message = format!("the function `{}` is defined twice", name.text);
            return Err(Error::at(source.at(span), message));
        }
    }
    Ok(functions)
}

fn word(source: &Arc<Source>, mut error: SyntaxError<'_>) -> Error {
    let help = advice(source.text(), &error);
    if let ParseError::UnrecognizedToken { expected, .. }
    | ParseError::UnrecognizedEof { expected, .. } = &mut error
        && has_terminal(expected, "name")
    {
        // Where a name may stand, so may every keyword.
        expected.retain(|terminal| !KEYWORDS.contains(&terminal.trim_matches('"')));
    }
    let error = word_error(source, error, lexer::describe);
    match help {
        Some(help) => error.help(help),
        None => error,
    }
}

fn has_terminal(expected: &[String], wanted: &str) -> bool {
    let mut terminals = expected.iter().map(|terminal| terminal.trim_matches('"'));
    terminals.contains(&wanted)
}

fn advice(text: &str, error: &SyntaxError<'_>) -> Option<String> {
    let ParseError::UnrecognizedToken {
        token: (start, token, end),
        expected,
    } = error
    else {
        return None;
    };
    // A misspelt keyword is read as a name, so the fault shows at that word or the one after it.
    let previous = text[..*start].split_whitespace().next_back();
    for word in previous.into_iter().chain([&text[*start..*end]]) {
        let is_close = |keyword: &&str| strsim::damerau_levenshtein(word, keyword) == 1;
        if word.len() > 2
            && let Some(keyword) = KEYWORDS.into_iter().find(is_close)
        {
            return Some(format!("is `{word}` meant to be `{keyword}`?"));
        }
    }
    let wants_a_block = has_terminal(expected, "block") && !has_terminal(expected, "name");
    if wants_a_block && matches!(token, Token::Name(_)) {
        return Some("headers come before the first block".to_owned());
    }
    None
}
