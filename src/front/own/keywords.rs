//! The headers and effects that the language gives a meaning. Any other names an input relation.

use crate::front::body::Property;
use crate::ir;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderWord {
    Property(Property),
    Fields,
    Placeholders,
    KnownSubsets,
}

pub const HEADERS: [(&str, HeaderWord); 8] = [
    ("move_only", HeaderWord::Property(Property::MoveOnly)),
    ("has_deinit", HeaderWord::Property(Property::HasDeinit)),
    ("owned", HeaderWord::Property(Property::Owned)),
    ("borrowed", HeaderWord::Property(Property::Borrowed)),
    ("inout", HeaderWord::Property(Property::Inout)),
    ("fields", HeaderWord::Fields),
    ("placeholders", HeaderWord::Placeholders),
    ("known_subsets", HeaderWord::KnownSubsets),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectWord {
    Def,
    Use,
    Consume,
    Copy,
    Destroy,
    Borrow,
    Outlives,
    OriginLiveOnEntry,
}

pub const EFFECTS: [(&str, EffectWord); 8] = [
    ("def", EffectWord::Def),
    ("use", EffectWord::Use),
    ("consume", EffectWord::Consume),
    ("copy", EffectWord::Copy),
    ("destroy", EffectWord::Destroy),
    ("borrow", EffectWord::Borrow),
    ("outlives", EffectWord::Outlives),
    ("origin_live_on_entry", EffectWord::OriginLiveOnEntry),
];

impl HeaderWord {
    pub fn of(header: &ir::Header) -> Option<Self> {
        let found = HEADERS.iter().find(|(text, _)| *text == header.name.text);
        found.map(|&(_, word)| word)
    }
}

impl EffectWord {
    pub fn of(effect: &ir::Effect) -> Option<Self> {
        let found = EFFECTS.iter().find(|(text, _)| *text == effect.name.text);
        found.map(|&(_, word)| word)
    }

    /// Whether the places among its arguments are operands of their statement.
    pub fn has_operands(self) -> bool {
        matches!(self, Self::Use | Self::Consume | Self::Copy)
    }
}
