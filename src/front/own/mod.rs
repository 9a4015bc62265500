//! The `.own` language: from text to [`ir`], and from there to facts.

pub mod lexer;
mod lower;
mod polonius;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/own.rs"
);

use std::sync::Arc;

use itertools::Itertools;
use lalrpop_util::ParseError;
use lexer::{KEYWORDS, Token};
pub use lower::{lower, statement_index};
use rustc_hash::FxHashSet;

use crate::text::syntax::{Fault, word_error};
use crate::text::{Error, Result, Source, Span};
use crate::{ir, limits};

pub fn parse(source: &Arc<Source>) -> Result<ir::Input> {
    let mut recovered = Vec::new();
    let parsed = grammar::FileParser::new().parse(&mut recovered, lexer::tokens(source.text()));
    let (input, fatal) = match parsed {
        Ok(input) => (input, None),
        Err(error) => (ir::Input { bodies: Vec::new() }, Some(error)),
    };
    let errors = recovered
        .into_iter()
        .map(|recovery| recovery.error)
        .chain(fatal)
        .take(limits::SYNTAX_ERRORS);
    Error::join(errors.map(|error| word(source, error))).map_or(Ok(input), Err)
}

fn word(source: &Arc<Source>, mut error: ParseError<usize, Token<'_>, Fault>) -> Error {
    let mut is_late_header = false;
    if let ParseError::UnrecognizedToken { expected, .. }
    | ParseError::UnrecognizedEof { expected, .. } = &mut error
    {
        let wants = |word: &str| {
            expected
                .iter()
                .any(|terminal| terminal.trim_matches('"') == word)
        };
        // Where a name may stand, so may every keyword.
        if wants("name") {
            expected.retain(|terminal| !KEYWORDS.contains(&terminal.trim_matches('"')));
        } else if wants("block") {
            is_late_header = matches!(
                error,
                ParseError::UnrecognizedToken {
                    token: (_, Token::Name(_), _),
                    ..
                }
            );
        }
    }
    // A misspelt keyword is read as a name, so the fault shows at that word or the one after it.
    let misspelt = match error {
        ParseError::UnrecognizedToken {
            token: (start, _, end),
            ..
        } => {
            let words = source.text()[..start]
                .split_whitespace()
                .next_back()
                .into_iter()
                .chain([&source.text()[start..end]]);
            let is_close = |&(word, keyword): &(&str, &str)| {
                word.len() > 2 && strsim::damerau_levenshtein(word, keyword) == 1
            };
            words.cartesian_product(KEYWORDS).find(is_close)
        }
        _ => None,
    };
    let error = word_error(source, error, lexer::describe);
    if let Some((word, keyword)) = misspelt {
        error.help(format!("is `{word}` meant to be `{keyword}`?"))
    } else if is_late_header {
        error.help("headers come before the first block")
    } else {
        error
    }
}

/// The bodies of a file, each with a block and a name of its own.
pub fn bodies(source: &Arc<Source>) -> Result<Vec<ir::Body>> {
    let bodies = parse(source)?.bodies;
    let mut names = FxHashSet::default();
    for body in &bodies {
        let span = body.name.as_ref().map_or(Span::default(), |name| name.span);
        if body.blocks.is_empty() {
            return Err(
                Error::at(source.at(span), "no body here: expected at least one block")
                    .help("a block looks like `block B0 { def(x); }`"),
            );
        }
        if let Some(name) = body.name.as_ref().filter(|name| !names.insert(&name.text)) {
            return Err(Error::at(
                source.at(span),
                format!("the function `{}` is defined twice", name.text),
            ));
        }
    }
    Ok(bodies)
}
