//! What statements do to places, and what is declared of them.

use ownlog_datalog::data::{InputRow, TableId};

use crate::facts::schema::{Borrowed, HasDeinit, Inout, IsEnum, MoveOnly, Owned};

/// A function, by the compiler's own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(pub u32);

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
    /// As `Borrow`, but nothing else may reach `place` while the loan lives.
    BorrowMut {
        /// A variable that only `BorrowMut` sets.
        reference: P,
        /// What it refers to.
        place: P,
    },
    /// `holder` gets the loans of `source`, as a closure or a guard does. It is no operand.
    Holds {
        /// A place that the statement defines.
        holder: P,
        /// A reference, or another holder.
        source: P,
    },
    /// The scope of a variable ends. Its statement has no other kind of effect.
    End(P),
    /// As `End`, of any place, where the program itself destroys what the place still holds.
    DestroyIfHeld(P),
    /// Reads all of an enum, and says that this variant is the one that holds. It is no operand.
    Case(P),
    /// A call. Its arguments are the `Argument` and `CopiedArgument` effects that directly follow
    /// it, and its results are the `Def`s of the statement.
    Call(Function),
    /// An operand that is used, consumed or changed in place, as the mode of its parameter says.
    Argument(P),
    /// An argument that is a copy which the program makes itself.
    CopiedArgument(P),
}

impl<P> Effect<P> {
    /// The place that the effect is about: for a borrow the reference, and for `Holds` the holder.
    pub(crate) fn subject(self) -> Option<P> {
        match self {
            Self::Def(place)
            | Self::Use(place)
            | Self::Consume(place)
            | Self::Copy(place)
            | Self::Destroy(place)
            | Self::End(place)
            | Self::DestroyIfHeld(place)
            | Self::Case(place)
            | Self::Argument(place)
            | Self::CopiedArgument(place) => Some(place),
            Self::Borrow { reference, .. } | Self::BorrowMut { reference, .. } => Some(reference),
            Self::Holds { holder, .. } => Some(holder),
            Self::Call(_) => None,
        }
    }

    /// The parts of a `Borrow` or a `BorrowMut`.
    pub(crate) fn as_borrow(&self) -> Option<Borrow<P>>
    where
        P: Copy,
    {
        let (reference, place, access) = match *self {
            Self::Borrow { reference, place } => (reference, place, Access::Shared),
            Self::BorrowMut { reference, place } => (reference, place, Access::Exclusive),
            _ => return None,
        };
        Some(Borrow {
            reference,
            place,
            access,
        })
    }

    pub(crate) fn is_argument(&self) -> bool {
        matches!(self, Self::Argument(_) | Self::CopiedArgument(_))
    }

    fn is_operand(&self) -> bool {
        matches!(self, Self::Use(_) | Self::Consume(_) | Self::Copy(_)) || self.is_argument()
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
            Self::BorrowMut { reference, place } => Effect::BorrowMut {
                reference: f(reference),
                place: f(place),
            },
            Self::Holds { holder, source } => Effect::Holds {
                holder: f(holder),
                source: f(source),
            },
            Self::End(place) => Effect::End(f(place)),
            Self::DestroyIfHeld(place) => Effect::DestroyIfHeld(f(place)),
            Self::Case(place) => Effect::Case(f(place)),
            Self::Call(callee) => Effect::Call(callee),
            Self::Argument(place) => Effect::Argument(f(place)),
            Self::CopiedArgument(place) => Effect::CopiedArgument(f(place)),
        }
    }
}

/// A borrow of either kind.
#[derive(Clone, Copy)]
pub struct Borrow<P> {
    pub reference: P,
    pub place: P,
    pub access: Access,
}

/// The kind of a loan, and of a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Shared,
    Exclusive,
}

/// How a parameter is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// The argument is consumed.
    Owned,
    /// The argument is used, and stays the caller's.
    Borrowed,
    /// The argument is changed in place.
    Inout,
}

impl Mode {
    pub(crate) const ALL: [Self; 3] = [Self::Owned, Self::Borrowed, Self::Inout];

    /// What programs and facts call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Owned => "owned",
            Self::Borrowed => "borrowed",
            Self::Inout => "inout",
        }
    }

    /// The mode of that [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }
}

impl From<Mode> for Property {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Owned => Self::Owned,
            Mode::Borrowed => Self::Borrowed,
            Mode::Inout => Self::Inout,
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
    /// Its direct fields are variants, of which one holds at a time.
    Enum,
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
            Self::Enum => IsEnum::TABLE,
        }
    }

    /// The mode that it gives a parameter, if it is a kind of parameter.
    pub(crate) fn mode(self) -> Option<Mode> {
        Mode::ALL.into_iter().find(|&mode| self == mode.into())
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
