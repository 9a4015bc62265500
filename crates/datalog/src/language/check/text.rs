//! The texts of wording, in which `{x}` stands for the value of a variable.

use ownlog_text::Result;

use crate::language::program::VariableInfo;
use crate::language::program::wording::{Piece, Text};
use crate::language::syntax::include::Placed;
use crate::language::syntax::mark::first_word;

/// The slot of the variable called `name`.
pub fn slot(placed: &Placed<'_>, name: &str, slots: &[VariableInfo]) -> Result<usize> {
    let found = slots.iter().position(|slot| slot.name == name);
    found.ok_or_else(|| {
        placed
            .error(placed.item.span, format!("unknown variable `{name}`"))
            .suggest(name, slots.iter().map(|slot| slot.name.as_str()))
    })
}

/// Splits a text at each `{variable}`. Other braces are text.
pub fn parse(placed: &Placed<'_>, written: &str, slots: &[VariableInfo]) -> Result<Text> {
    let mut pieces = Vec::new();
    let mut copied = 0;
    for (brace, _) in written.match_indices('{') {
        let inside = &written[brace + 1..];
        let name = first_word(inside);
        if !name.is_empty()
            && let Some(rest) = inside[name.len()..].strip_prefix('}')
        {
            pieces.push(Piece::Literal(written[copied..brace].to_owned()));
            pieces.push(Piece::Slot(slot(placed, name, slots)?));
            copied = written.len() - rest.len();
        }
    }
    pieces.push(Piece::Literal(written[copied..].to_owned()));
    Ok(pieces)
}
