//! Rewrites the text on both sides of an operand. The operand's own text stays as it is, so that it
//! can have edits of its own.

use ownlog_text::Span;

use crate::front::rust::tokens::SourceFile;
use crate::front::rust::written::outline::syntax::{Expression, Form, Operand, Slot};

pub struct Edit {
    pub span: Span,
    pub snippet: String,
}

/// Leaves of the expression only the operand, with the operator before it.
pub fn replace(
    file: &SourceFile,
    at: &Expression,
    operator: &str,
    operand: &Operand,
) -> Option<Vec<Edit>> {
    let text = file.source.text();
    let slot = &at.setting.slot;
    let mut whole = at.whole();
    let written = text.get(operand.span.range())?;
    // Parentheses may be all that keeps a struct's brace from being taken for a block's.
    if matches!(slot, Slot::Fixed) || (at.setting.parentheses.is_some() && written.contains('{')) {
        return None;
    }
    let (mut before, after) = punctuation(slot, operator, operand)?;
    if let Slot::Field(name) = slot
        && before.is_empty()
        && operand.form == Form::Name
        && text[name.range()] == *written
    {
        whole.start = name.start;
    }
    // rustc warns of `x = x`.
    if let Slot::Assigned(target) = slot
        && letters(&text[target.range()]).eq(letters(written))
    {
        return None;
    }
    let first = before.chars().chain(written.chars()).next()?;
    if would_join(
        text[..whole.start as usize].chars().next_back(),
        Some(first),
    ) {
        before.insert(0, ' ');
    }
    let leading = Span {
        end: operand.span.start,
        ..whole
    };
    let replaced = text.get(leading.range())?;
    if has_comment(replaced) || replaced.starts_with('#') {
        return None;
    }
    let trailing = Span {
        start: operand.span.end,
        ..whole
    };
    let leading = Edit {
        span: leading,
        snippet: before,
    };
    let mut edits = vec![leading, trailing_edit(file, trailing, after)?];
    edits.retain(|edit| text[edit.span.range()] != edit.snippet);
    Some(edits)
}

/// What goes before the operand, and what after it.
fn punctuation(slot: &Slot, operator: &str, operand: &Operand) -> Option<(String, String)> {
    let has_operator = !operator.is_empty();
    let needs_inner = match operand.form {
        Form::Loose if !has_operator && slot.is_open() => false,
        Form::Loose if !operand.is_parenthesized => return None,
        // A struct would need them there, and rustc would warn of any others.
        Form::Loose if !has_operator && matches!(slot, Slot::Head | Slot::Matched) => return None,
        Form::Loose => true,
        Form::Field => !has_operator && matches!(slot, Slot::Called),
        _ => false,
    };
    let outer = usize::from(has_operator && slot.is_postfix());
    let inner = usize::from(needs_inner);
    let before = ["(".repeat(outer), operator.to_owned(), "(".repeat(inner)].concat();
    Some((before, ")".repeat(outer + inner)))
}

/// A call on a line of its own takes the line with it. A comment before it stays.
fn trailing_edit(file: &SourceFile, mut span: Span, mut snippet: String) -> Option<Edit> {
    let text = file.source.text();
    let rest = &text[span.end as usize..];
    if has_comment(text.get(span.range())?) {
        let code = file.passage(span).span()?;
        if has_comment(&text[code.range()]) {
            return None;
        }
        let ends_line = rest.lines().next().is_none_or(|it| it.trim().is_empty());
        span.start = if ends_line && snippet.is_empty() {
            text[..code.start as usize].trim_end().len() as u32
        } else {
            code.start
        };
    }
    let last = text[..span.start as usize].chars().next_back();
    if snippet.is_empty() && would_join(last, rest.chars().next()) {
        snippet.push(' ');
    }
    Some(Edit { span, snippet })
}

/// Without blanks, parentheses and `*`.
fn letters(code: &str) -> impl Iterator<Item = char> {
    code.chars()
        .filter(|&c| !c.is_whitespace() && !"()*".contains(c))
}

fn has_comment(code: &str) -> bool {
    code.contains("//") || code.contains("/*")
}

/// Whether the two characters would be read as part of one token.
fn would_join(left: Option<char>, right: Option<char>) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '"';
    match (left, right) {
        (Some('/'), Some('*')) => true,
        (Some(left), Some(right)) => is_word(left) && is_word(right),
        _ => false,
    }
}
