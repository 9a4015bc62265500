//! Reads the declarations that `-emit-silgen` prints, a line at a time.

use super::known::{Declarations, Field};
use crate::front::swift::types;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Value,
    Reference,
    Extension,
}

const KEYWORDS: [(&str, Kind); 5] = [
    ("struct ", Kind::Value),
    ("enum ", Kind::Value),
    ("class ", Kind::Reference),
    ("actor ", Kind::Reference),
    ("extension ", Kind::Extension),
];

impl<'s> Declarations<'s> {
    /// Lines that are no part of a declaration mean nothing.
    pub fn read(&mut self, lines: &[&'s str]) {
        // For each open brace, the struct or enum that it belongs to.
        let mut open: Vec<Option<&'s str>> = Vec::new();
        for &line in lines {
            let is_quoted_by_diagnostic =
                line.starts_with(|c: char| c.is_ascii_digit() || c == '|');
            if is_quoted_by_diagnostic {
                continue;
            }
            let head = line.split_once('{').map_or(line, |(head, _)| head);
            if line.starts_with('}') {
                open.pop();
            } else if line.ends_with('{') {
                open.push(self.read_opening(head));
            } else if let Some(&Some(owner)) = open.last() {
                self.read_member(owner, head);
            }
        }
    }

    /// Reads what stands before a brace. If that declares a struct or an enum, gives its name.
    fn read_opening(&mut self, head: &'s str) -> Option<&'s str> {
        for (keyword, kind) in KEYWORDS {
            if let Some(rest) = after(head, keyword) {
                let name = self.read_type(kind, rest)?;
                return (kind == Kind::Value).then_some(name);
            }
        }
        None
    }

    /// Reads `Name<Generics> : Protocols where Requirements`, and gives the name.
    fn read_type(&mut self, kind: Kind, text: &'s str) -> Option<&'s str> {
        let mut end = text.find([' ', '<', ':']).unwrap_or(text.len());
        let name = types::nominal(&text[..end]).name;
        if text[end..].starts_with('<') {
            end = types::closing(text, end)?;
        }
        let inherited = text[end..].split(" where ").next().unwrap_or_default();
        let inherits = |protocol| inherited.split([' ', ',', ':']).any(|it| it == protocol);
        if kind == Kind::Extension {
            if inherits("Copyable") {
                self.conditional.insert(name);
            }
        } else if inherits("~Copyable") {
            self.noncopyable.insert(name);
        } else {
            self.copyable.insert(name);
        }
        Some(name)
    }

    fn read_member(&mut self, owner: &'s str, head: &'s str) {
        if head.split_whitespace().any(|word| word == "deinit") {
            self.with_deinit.insert(owner);
        } else if head.contains("@_hasStorage") && after(head, "static ").is_none() {
            let fields = self.fields.entry(owner).or_default();
            if let Some(rest) = after(head, "var ").or(after(head, "let "))
                && let Some((name, ty)) = rest.split_once(": ")
            {
                fields.push(Field { name, ty });
            }
        }
    }
}

/// What follows `keyword`, where that starts a word of `head`.
fn after<'s>(head: &'s str, keyword: &str) -> Option<&'s str> {
    for (at, _) in head.match_indices(keyword) {
        if at == 0 || head[..at].ends_with(' ') {
            return Some(head[at + keyword.len()..].trim());
        }
    }
    None
}
