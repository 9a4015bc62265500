//! What statements do to places, and what is declared of them.

use ownlog_datalog::data::{InputRow, TableId};

use crate::facts::schema::{Borrowed, HasDeinit, Inout, MoveOnly, Owned};

/// What a statement does to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect<P> {
    /// The place gets a new owned value.
    Def(P),
    /// A use that does not end the value's lifetime.
    Use(P),
    /// A use that ends it, or that of a copy if the value is still needed.
    Consume(P),
    /// A consume of a copy that the program makes itself.
    Copy(P),
    /// The end of the value's lifetime. No copy can stand in for it.
    Destroy(P),
    /// `reference` becomes a reference to `place`, or to what `place` refers to if it is one.
    Borrow {
        /// A variable that only `Borrow` sets.
        reference: P,
        /// What it refers to.
        place: P,
    },
}

impl<P> Effect<P> {
    /// The place that the effect is about: for a borrow, the reference.
    pub(crate) fn subject(self) -> P {
        match self {
            Self::Def(place)
            | Self::Use(place)
            | Self::Consume(place)
            | Self::Copy(place)
            | Self::Destroy(place) => place,
            Self::Borrow { reference, .. } => reference,
        }
    }

    fn is_operand(&self) -> bool {
        matches!(self, Self::Use(_) | Self::Consume(_) | Self::Copy(_))
    }

    pub(crate) fn map<Q>(self, mut f: impl FnMut(P) -> Q) -> Effect<Q> {
        match self {
            Self::Def(place) => Effect::Def(f(place)),
            Self::Use(place) => Effect::Use(f(place)),
            Self::Consume(place) => Effect::Consume(f(place)),
            Self::Copy(place) => Effect::Copy(f(place)),
            Self::Destroy(place) => Effect::Destroy(f(place)),
            Self::Borrow { reference, place } => Effect::Borrow {
                reference: f(reference),
                place: f(place),
            },
        }
    }
}

/// What is true of a place throughout a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// It may not be copied. Nor may a place that contains it.
    MoveOnly,
    /// It lives and dies whole.
    HasDeinit,
    /// A parameter that holds an owned value on entry.
    Owned,
    /// A parameter that the caller keeps.
    Borrowed,
    /// A parameter that holds a value on entry, and must hold one when the body returns.
    Inout,
}

impl Property {
    /// The kinds of parameter.
    pub(crate) const PARAMETERS: [Self; 3] = [Self::Owned, Self::Borrowed, Self::Inout];

    /// The input that lists the places which have it.
    pub(crate) fn table(self) -> TableId {
        match self {
            Self::MoveOnly => MoveOnly::TABLE,
            Self::HasDeinit => HasDeinit::TABLE,
            Self::Owned => Owned::TABLE,
            Self::Borrowed => Borrowed::TABLE,
            Self::Inout => Inout::TABLE,
        }
    }
}

/// For each effect of a statement, its operand number if it has one. Destroys are numbered after
/// all the others, so that writing one in renumbers nothing.
pub fn operands<P>(effects: &[Effect<P>]) -> impl Iterator<Item = Option<i32>> {
    let count = effects.iter().filter(|effect| effect.is_operand()).count();
    let mut operands = 0..;
    let mut destroys = count as i32..;
    effects.iter().map(move |effect| match effect {
        Effect::Destroy(_) => destroys.next(),
        _ if effect.is_operand() => operands.next(),
        _ => None,
    })
}
