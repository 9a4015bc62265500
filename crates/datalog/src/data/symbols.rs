//! Strings numbered densely, in the order in which they are first seen.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use ownlog_text::{Error, Result, Span};
use rustc_hash::FxBuildHasher;

use super::value::{Kind, Value};
use crate::limits::SYMBOL_BYTES;

/// An interner that can be emptied without giving up its memory, and can look bytes up before they
/// are known to be UTF-8.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    text: String,
    /// Where the name of each symbol is in `text`.
    spans: Vec<Span>,
    index: HashTable<Value>,
}

fn hash(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

impl Symbols {
    /// The symbol with these bytes, if there is one.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<Value> {
        self.index
            .find(hash(name), |&value| self.bytes(value) == name)
            .copied()
    }

    /// The symbol with this name, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Value {
        self.find(name.as_bytes()).unwrap_or_else(|| self.add(name))
    }

    /// Whether a new name of `len` bytes is within the limit, which keeps every offset in 32 bits.
    #[inline]
    pub fn has_room_for(&self, len: usize) -> bool {
        self.size() + len <= SYMBOL_BYTES
    }

    /// Adds a name that is not there yet.
    pub fn add(&mut self, name: &str) -> Value {
        let value = self.spans.len() as Value;
        let start = self.text.len();
        self.text.push_str(name);
        self.spans.push(Span::new(start, self.text.len()));
        let text = self.text.as_bytes();
        let rehash = |&old: &Value| hash(&text[self.spans[old as usize].range()]);
        // Growing hashes every name again, so it is done seldom.
        if self.index.len() == self.index.capacity() {
            self.index
                .reserve((3 * self.index.len()).clamp(200, 1 << 16), rehash);
        }
        self.index
            .insert_unique(hash(name.as_bytes()), value, rehash);
        value
    }

    /// A symbol with no name, distinct from every other.
    pub fn anonymous(&mut self) -> Value {
        self.spans.push(Span::default());
        self.spans.len() as Value - 1
    }

    /// Whether [`anonymous`](Self::anonymous) made this symbol.
    pub fn is_anonymous(&self, value: Value) -> bool {
        self.bytes(value).is_empty() && self.find(b"") != Some(value)
    }

    /// The value that `text` stands for in a column of this kind.
    pub fn parse(&mut self, kind: Kind, text: &str) -> Result<Value> {
        match kind {
            Kind::Symbol => match self.find(text.as_bytes()) {
                Some(known) => Ok(known),
                None if self.has_room_for(text.len()) => Ok(self.add(text)),
                None => Err(Error::new(format!(
                    "the names so far are over the limit of {SYMBOL_BYTES} bytes"
                ))),
            },
            Kind::Number => match text.parse::<i32>() {
                Ok(number) => Ok(number as Value),
                Err(_) => Err(Error::new(format!(
                    "expected a 32-bit number, found `{text}`"
                ))),
            },
        }
    }

    /// The name of a symbol.
    #[inline]
    pub fn name(&self, value: Value) -> &str {
        &self.text[self.spans[value as usize].range()]
    }

    /// The same, as bytes.
    #[inline]
    pub fn bytes(&self, value: Value) -> &[u8] {
        &self.text.as_bytes()[self.spans[value as usize].range()]
    }

    /// The text of a value in a column of this kind.
    pub fn show(&self, kind: Kind, value: Value) -> Cow<'_, str> {
        match kind {
            Kind::Symbol => Cow::Borrowed(self.name(value)),
            Kind::Number => Cow::Owned((value as i32).to_string()),
        }
    }

    /// The number of symbols.
    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are no symbols.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Whether `holds` is true of any byte of any name.
    pub fn any_byte(&self, holds: impl Fn(u8) -> bool) -> bool {
        self.text.bytes().any(holds)
    }

    /// The bytes in all names.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// Removes all symbols, and keeps the memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.index.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_past_the_limit_is_refused() {
        // Zeroes that are never written take no memory.
        let mut symbols = Symbols {
            text: String::from_utf8(vec![0; SYMBOL_BYTES - 2]).unwrap(),
            ..Symbols::default()
        };
        let last = symbols.parse(Kind::Symbol, "ab").unwrap();
        assert_eq!(symbols.parse(Kind::Symbol, "ab").unwrap(), last);
        let error = symbols.parse(Kind::Symbol, "c").unwrap_err();
        assert!(error.to_string().contains("over the limit"), "{error}");
    }
}
