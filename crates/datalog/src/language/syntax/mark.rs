//! Tells the `//@` that starts a line of wording from an ordinary comment.
//!
//! Wording that is taken for a comment switches a check off, and a comment that is taken for
//! wording stops a program from loading. So `//@ ` is always wording, and a mark that comes close
//! is wording if the rest of its line is.

/// An `@` at the start of a comment, with the word after it.
pub struct Mark<'s> {
    /// Whether it is written `//@` and a space or a tab.
    pub is_exact: bool,
    pub word: &'s str,
    /// The rest of the file.
    pub after_word: &'s str,
}

impl<'s> Mark<'s> {
    /// The mark at the start of `comment`, which is the text after a `//`.
    pub fn of(comment: &'s str) -> Option<Self> {
        // A fourth slash makes `//` and `//@`, which is wording that was commented out.
        let text = comment.strip_prefix(['/', '!']).unwrap_or(comment);
        let text = text.trim_start_matches(is_blank).strip_prefix('@')?;
        let text = text.trim_start_matches('@').trim_start_matches(is_blank);
        let word = first_word(text);
        Some(Self {
            is_exact: comment.starts_with("@ ") || comment.starts_with("@\t"),
            word,
            after_word: &text[word.len()..],
        })
    }

    /// Whether it starts as the heading of an error does, if only roughly: `@errors: r(`.
    pub fn resembles_error(&self) -> bool {
        let text = self.after_word.trim_start_matches(':');
        let text = text.trim_start_matches(is_blank);
        let relation = first_word(text);
        let has_atom = !relation.is_empty() && text[relation.len()..].starts_with('(');
        (has_atom || text.starts_with('[')) && ownlog_text::nearest(self.word, ["error"]).is_some()
    }
}

/// White space within a line, with the kinds that come from pasting and cannot be seen.
fn is_blank(c: char) -> bool {
    match c {
        '\n' | '\r' => false,
        '\u{200b}' | '\u{2060}' | '\u{feff}' => true,
        _ => c.is_whitespace(),
    }
}

/// The letters, digits and underscores that `text` starts with.
pub fn first_word(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    &text[..text.len() - rest.len()]
}

/// What follows the `//@` that `line` starts with, if it is indented as a continuation is.
pub fn indented(line: &str) -> Option<&str> {
    let text = line.trim_start_matches([' ', '\t']).strip_prefix("//@  ")?;
    Some(text.trim_start_matches([' ', '\t']))
}

/// The first line of `text`, with the lines that are indented as its continuations.
pub fn logical_line(text: &str) -> &str {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        match indented(rest.trim_start_matches(['\n', '\r'])) {
            Some(continuation) => rest = continuation,
            None => return &text[..text.len() - rest.len()],
        }
    }
}
