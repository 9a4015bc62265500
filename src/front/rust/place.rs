//! The places in a statement of MIR, such as `((*_1).0: String)`.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Projection<'t> {
    Deref,
    Field(&'t str),
    /// A variant, or a change of type.
    Cast(&'t str),
    Index(&'t str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<'t> {
    /// Such as `_1`.
    pub local: &'t str,
    pub projections: Vec<Projection<'t>>,
}

impl<'t> Place<'t> {
    pub fn depth(&self) -> usize {
        self.projections.len()
    }

    /// The place that has only the first `depth` projections.
    pub fn prefix(&self, depth: usize) -> Self {
        Self {
            local: self.local,
            projections: self.projections[..depth].into(),
        }
    }

    /// Which elements of an array this is, if it is one at a fixed index or a run of them.
    pub fn elements(&self) -> Option<Range<usize>> {
        let Projection::Index(index) = self.projections.last()? else {
            return None;
        };
        match index.split_once(" of ") {
            Some((offset, _)) => offset.parse().ok().map(|offset| offset..offset + 1),
            None => index
                .split_once("..")
                .and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?)),
        }
    }

    pub fn lies_in(&self, other: &Self) -> bool {
        self.local == other.local && self.projections.starts_with(&other.projections)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Write,
    Move,
    SharedBorrow,
    MutableBorrow,
    RawMutableBorrow,
    /// Its storage begins or ends, or it is dropped.
    Storage,
    Read,
}

pub struct Mention<'t> {
    pub place: Place<'t>,
    pub access: Access,
}

/// Every place in a statement, from left to right.
pub fn mentions(text: &str) -> Vec<Mention<'_>> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    let is_word = |at: usize| {
        bytes
            .get(at)
            .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii())
    };
    while at < bytes.len() {
        let digits = || {
            bytes[at + 1..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()
        };
        at = match bytes[at] {
            b'"' => end_of_quoted(bytes, at),
            b'\'' if text[..at].ends_with("const ") => end_of_quoted(bytes, at),
            b'_' if digits() > 0
                && !is_word(at + 1 + digits())
                && (at == 0 || b" (*&[{".contains(&bytes[at - 1])) =>
            {
                let (place, start, end) = grow(text, at, at + 1 + digits());
                found.push(Mention {
                    place,
                    access: access(&text[..start], &text[end..]),
                });
                end
            }
            _ => at + 1,
        };
    }
    found
}

fn end_of_quoted(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes.get(at).is_some_and(|&byte| byte != bytes[start]) {
        at += 1 + usize::from(bytes[at] == b'\\');
    }
    at + 1
}

/// The place around the local at `start..end`, and its extent.
fn grow(text: &str, mut start: usize, mut end: usize) -> (Place<'_>, usize, usize) {
    let mut place = Place {
        local: &text[start..end],
        projections: Vec::new(),
    };
    loop {
        let (before, after) = (&text[..start], &text[end..]);
        // The bracket that closes the one before the place, past the type that may stand between.
        let closing = || {
            let mut depth = 1;
            after.bytes().position(|byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            })
        };
        let (projection, opening, length) = if let Some((index, _)) = after
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
        {
            (Projection::Index(index), 0, index.len() + 2)
        } else if before.ends_with("(*") && after.starts_with(')') {
            (Projection::Deref, 2, 1)
        } else if let Some(close) = (before.ends_with('(')
            && (after.starts_with('.') || after.starts_with(" as ")))
        .then(closing)
        .flatten()
        {
            let inside = &after[..close];
            (
                inside.strip_prefix(" as ").map_or_else(
                    || Projection::Field(inside[1..].split(':').next().unwrap_or_default()),
                    Projection::Cast,
                ),
                1,
                close + 1,
            )
        } else {
            return (place, start, end);
        };
        place.projections.push(projection);
        (start, end) = (start - opening, end + length);
    }
}

fn access(before: &str, after: &str) -> Access {
    const BY_PREFIX: [(&str, Access); 9] = [
        ("move ", Access::Move),
        ("&raw mut ", Access::RawMutableBorrow),
        ("&mut ", Access::MutableBorrow),
        ("&", Access::SharedBorrow),
        ("&fake shallow ", Access::SharedBorrow),
        ("&fake ", Access::SharedBorrow),
        ("StorageLive(", Access::Storage),
        ("StorageDead(", Access::Storage),
        ("drop(", Access::Storage),
    ];
    let by_prefix = BY_PREFIX
        .iter()
        .find(|(prefix, _)| before.ends_with(prefix))
        .map(|&(_, access)| access);
    if before.is_empty() && after.starts_with(" = ") {
        Access::Write
    } else {
        by_prefix.unwrap_or(Access::Read)
    }
}
