//! The edits that turn a written copy into a move or a borrow. They leave every comment in place.

use ownlog_text::Span;

use super::copies::{Form, WrittenCopy};
use super::lexer::tokens;

/// A span of the program, and the text that takes its place.
pub type Replacement = (Span, String);

/// `text` is that of the whole program.
impl WrittenCopy {
    /// What a diagnostic marks.
    pub fn span(&self, text: &str) -> Span {
        match self.form {
            Form::Wrapped => self.wrapper(text).unwrap_or(self.value),
            Form::Bare { is_first, is_last } if !(is_first && is_last) => self.value,
            Form::Bare { .. } | Form::Bound { .. } => self.effect,
        }
    }

    pub fn as_move(&self, text: &str) -> Option<Vec<Replacement>> {
        let rename = (self.effect_name, "consume".to_owned());
        let (is_first, is_last) = match self.form {
            Form::Wrapped => return self.unwrapped(text),
            Form::Bound { .. } => return Some(vec![rename]),
            Form::Bare { is_first, is_last } => (is_first, is_last),
        };
        // The other places stay copies, each side in an effect of its own.
        let mut edits = Vec::new();
        if is_first {
            edits.push(rename);
        } else {
            let comma = with_blanks(text, self.tokens_before(text).pop()?);
            edits.push((comma, "), consume(".to_owned()));
        }
        if !is_last {
            let comma = with_blanks(text, self.token_after(text)?);
            edits.push((comma, "), copy(".to_owned()));
        }
        Some(edits)
    }

    pub fn as_borrow(&self, text: &str) -> Option<Vec<Replacement>> {
        match self.form {
            Form::Wrapped => self.unwrapped(text),
            Form::Bare { .. } => None,
            Form::Bound {
                duplicate,
                definition,
            } => {
                let before_value = Span {
                    end: self.value.start,
                    ..self.value
                };
                let mut edits = deletions(text, definition);
                edits.push((self.effect_name, "borrow".to_owned()));
                edits.push((before_value, format!("{}, ", &text[duplicate.range()])));
                Some(edits)
            }
        }
    }

    /// From `copy(x)` to `x`.
    fn unwrapped(&self, text: &str) -> Option<Vec<Replacement>> {
        let Span { start, end } = self.wrapper(text)?;
        let opening = Span {
            start,
            end: self.value.start,
        };
        let closing = Span {
            start: self.value.end,
            end,
        };
        Some([deletions(text, opening), deletions(text, closing)].concat())
    }

    /// All of the argument `copy(x)`.
    fn wrapper(&self, text: &str) -> Option<Span> {
        let [.., keyword, _bracket] = self.tokens_before(text)[..] else {
            return None;
        };
        Some(keyword.to(self.token_after(text)?))
    }

    fn tokens_before(&self, text: &str) -> Vec<Span> {
        let end = self.value.start;
        tokens_in(text, Span { end, ..self.around }).collect()
    }

    fn token_after(&self, text: &str) -> Option<Span> {
        let start = self.value.end;
        let rest = Span {
            start,
            ..self.around
        };
        tokens_in(text, rest).next()
    }
}

fn tokens_in(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let base = span.start as usize;
    let found = tokens(&text[span.range()]).flatten();
    found.map(move |(start, _, end)| Span::new(base + start, base + end))
}

fn with_blanks(text: &str, token: Span) -> Span {
    let rest = text[token.end as usize..].trim_start_matches(' ');
    Span::new(token.start as usize, text.len() - rest.len())
}

/// Deletes the tokens of `span`, and each gap beside them that has no comment.
fn deletions(text: &str, span: Span) -> Vec<Replacement> {
    let is_blank = |start: u32, end: u32| text[start as usize..end as usize].trim().is_empty();
    let mut runs = Vec::new();
    let mut run = Span {
        end: span.start,
        ..span
    };
    for token in tokens_in(text, span) {
        if is_blank(run.end, token.start) {
            run.end = token.end;
        } else {
            runs.push(std::mem::replace(&mut run, token));
        }
    }
    if is_blank(run.end, span.end) {
        run.end = span.end;
    }
    runs.push(run);
    runs.retain(|run| run.start < run.end);
    runs.into_iter().map(|run| (run, String::new())).collect()
}
