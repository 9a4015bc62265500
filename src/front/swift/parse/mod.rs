//! From the text of SIL to its syntax.

mod builder;
mod edges;
mod lexer;
mod split;

use std::sync::Arc;

use builder::Builder;
use lexer::Lexer;
use ownlog_text::syntax::word_error;
use ownlog_text::{Result, Source};
use split::Piece;
pub use split::{DUMP_HEADING, outline};

use super::syntax::Function;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/sil.rs"
);

pub fn parse_function<'s>(source: &'s Arc<Source>, piece: &Piece<'s>) -> Result<Function<'s>> {
    let mut builder = Builder::default();
    let tokens = Lexer::new(source.text(), piece.range.clone());
    grammar::FunctionParser::new()
        .parse(&mut builder, tokens)
        .map_err(|error| word_error(source, error, lexer::describe))?;
    let mut function = builder.finish().map_err(|fault| fault.into_error(source))?;
    function.title = piece.title;
    Ok(function)
}
