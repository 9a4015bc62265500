//! The headers and effects that the language gives a meaning. Any other names an input relation.

use ownlog_datalog::data::Schema;

use crate::front::body::Property;
use crate::ir;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderWord {
    Property(Property),
    Params,
    Fields,
    Placeholders,
    KnownSubsets,
}

pub const HEADERS: [(&str, HeaderWord); 10] = [
    ("move_only", HeaderWord::Property(Property::MoveOnly)),
    ("has_deinit", HeaderWord::Property(Property::HasDeinit)),
    ("owned", HeaderWord::Property(Property::Owned)),
    ("borrowed", HeaderWord::Property(Property::Borrowed)),
    ("inout", HeaderWord::Property(Property::Inout)),
    ("enum", HeaderWord::Property(Property::Enum)),
    ("params", HeaderWord::Params),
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
    End,
    DestroyIfHeld,
    Case,
    Borrow,
    BorrowMut,
    Holds,
    Call,
    At,
    Outlives,
    OriginLiveOnEntry,
}

pub const EFFECTS: [(&str, EffectWord); 15] = [
    ("def", EffectWord::Def),
    ("use", EffectWord::Use),
    ("consume", EffectWord::Consume),
    ("copy", EffectWord::Copy),
    ("destroy", EffectWord::Destroy),
    ("end", EffectWord::End),
    ("destroy_if_held", EffectWord::DestroyIfHeld),
    ("case", EffectWord::Case),
    ("borrow", EffectWord::Borrow),
    ("borrow_mut", EffectWord::BorrowMut),
    ("holds", EffectWord::Holds),
    ("call", EffectWord::Call),
    ("at", EffectWord::At),
    ("outlives", EffectWord::Outlives),
    ("origin_live_on_entry", EffectWord::OriginLiveOnEntry),
];

impl HeaderWord {
    pub fn of(header: &ir::Header, schema: &Schema) -> Option<Self> {
        let &(text, word) = HEADERS.iter().find(|(text, _)| *text == header.name.text)?;
        let is_hidden = word.yields_to_an_input() && schema.find(text).is_some();
        (!is_hidden).then_some(word)
    }

    /// Whether a rule file can take the word for a relation of its own.
    fn yields_to_an_input(self) -> bool {
        matches!(self, Self::Params | Self::Property(Property::Enum))
    }
}

impl EffectWord {
    pub fn of(effect: &ir::Effect, schema: &Schema) -> Option<Self> {
        let &(text, word) = EFFECTS.iter().find(|(text, _)| *text == effect.name.text)?;
        let is_hidden = word.yields_to_an_input() && schema.find(text).is_some();
        (!is_hidden).then_some(word)
    }

    /// Whether a rule file can take the word for a relation of its own.
    fn yields_to_an_input(self) -> bool {
        !matches!(
            self,
            Self::Def
                | Self::Use
                | Self::Consume
                | Self::Copy
                | Self::Destroy
                | Self::Borrow
                | Self::Outlives
        )
    }

    /// Those arguments of `effect` that are operands, unless they are origins.
    pub fn operands(self, effect: &ir::Effect) -> &[ir::Argument] {
        match self {
            Self::Call => effect.arguments.get(1..).unwrap_or_default(),
            Self::Use | Self::Consume | Self::Copy => &effect.arguments,
            _ => &[],
        }
    }
}
