//! What the first lines of a dump say of its body. They can be read without the rest.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::dump::Mir;

/// The lines from the first to the declaration of the result.
pub struct Heading(String);

impl Heading {
    pub fn read(dump: &Path) -> Option<Self> {
        Self::from_lines(BufReader::new(File::open(dump).ok()?))
    }

    pub fn of(text: &str) -> Option<Self> {
        Self::from_lines(text.as_bytes())
    }

    fn from_lines(dump: impl BufRead) -> Option<Self> {
        let mut text = String::new();
        for line in dump.lines() {
            let line = line.ok()?;
            if !line.starts_with('|') {
                text += &line;
                text.push('\n');
            }
            if line.starts_with("    let ") {
                return Some(Self(text));
            }
        }
        None
    }

    /// The body with its parameters and its result, and no statement.
    pub fn signature(&self) -> Option<Mir<'_>> {
        Mir::parse(&self.0).ok()
    }
}
