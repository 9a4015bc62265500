//! A position that the facts spell as `FILE:LINE:COLUMN`.

use std::sync::Arc;

use ownlog_text::{Location, Source, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Site {
    /// A text of another form is taken for the name of a file.
    pub fn parse(text: &str) -> Self {
        let parts = || {
            let (rest, column) = text.rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            Some((file, line.parse().ok()?, column.parse().ok()?))
        };
        let (file, line, column) = parts().unwrap_or((text, 1, 1));
        let file = file.to_owned();
        Self { file, line, column }
    }

    /// The word that starts here, if the text of the file is known.
    pub fn locate(&self, source: Option<Arc<Source>>) -> Location {
        if let Some(source) = source
            && let Some(start) = source.offset((self.line, self.column))
        {
            let text = source.text();
            let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '#';
            let rest = text[start as usize..].trim_start_matches(is_in_word);
            return source.at(Span::new(start as usize, text.len() - rest.len()));
        }
        Location::without_text(self.file.clone(), self.line, self.column)
    }
}
