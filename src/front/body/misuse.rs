//! What a body may not say, of the things that its facts would not show.

use std::fmt;

use itertools::Itertools;
use ownlog_text::counted;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::effect::{Access, Effect, Function, Mode};
use super::known::Known;
use crate::facts::schema::Place;

/// Why a place or a function cannot be used as it is. Its text completes a sentence that starts
/// with that.
#[derive(Clone, Copy, Debug)]
pub enum Misuse {
    FieldOfReference,
    ReferenceAsField,
    PropertyOfReference,
    ReferenceAsValue,
    BothKindsOfReference,
    SharedLentExclusively,
    DefinedTwice,
    EndWithOtherEffects,
    HolderNotDefined,
    HasNoLoans,
    UnknownCallee,
    ArgumentCount { expected: usize, found: usize },
    ArgumentOfNoCall,
    CopyForInout,
}

/// What a misuse is said of.
#[derive(Clone, Copy, Debug)]
pub enum Culprit {
    Place(Place),
    Callee(Function),
}

/// A misuse in one effect.
#[derive(Clone, Copy, Debug)]
pub struct MisusedEffect {
    /// The position of the effect in its statement.
    pub index: usize,
    pub culprit: Culprit,
    pub misuse: Misuse,
}

type Verdict = Result<(), MisusedEffect>;

fn refuse(index: usize, culprit: Culprit, misuse: Misuse) -> Verdict {
    Err(MisusedEffect {
        index,
        culprit,
        misuse,
    })
}

/// `effects` are those of one statement.
pub fn check(effects: &[Effect<Place>], known: &Known) -> Verdict {
    for index in 0..effects.len() {
        if let Some((culprit, misuse)) = misuse_at(effects, index, known) {
            return refuse(index, culprit, misuse);
        }
    }
    refuse_second_definitions(effects)?;
    refuse_company_of_ends(effects)?;
    refuse_undefined_holders(effects, known)?;
    refuse_wrong_arguments(effects, known)
}

fn misuse_at(effects: &[Effect<Place>], index: usize, known: &Known) -> Option<(Culprit, Misuse)> {
    let Known { flows, callees, .. } = known;
    let of = |place, misuse| Some((Culprit::Place(place), misuse));
    let effect = effects[index];
    if let Some(borrow) = effect.as_borrow() {
        if flows.access(borrow.reference) != Some(borrow.access) {
            return of(borrow.reference, Misuse::BothKindsOfReference);
        }
        let is_of_shared = flows.access(borrow.place) == Some(Access::Shared);
        if borrow.access == Access::Exclusive && is_of_shared {
            return of(borrow.place, Misuse::SharedLentExclusively);
        }
        return None;
    }
    if let Effect::Call(callee) = effect
        && !callees.contains(callee)
    {
        return Some((Culprit::Callee(callee), Misuse::UnknownCallee));
    }
    let subject = effect.subject()?;
    let takes_references = matches!(effect, Effect::Use(_) | Effect::Argument(_));
    if !takes_references && flows.is_reference(subject) {
        return of(subject, Misuse::ReferenceAsValue);
    }
    let is_of_call =
        |other: &Effect<Place>| other.is_argument() || matches!(other, Effect::Call(_));
    if effect.is_argument() && !effects[..index].last().is_some_and(is_of_call) {
        return of(subject, Misuse::ArgumentOfNoCall);
    }
    if let Effect::Holds { source, .. } = effect {
        let root = known.nesting.root(source);
        if !flows.contains(root) && !known.holders.is_changed_by_a_call(root) {
            return of(source, Misuse::HasNoLoans);
        }
    }
    None
}

/// In the facts, a second definition would only be a repeated row.
fn refuse_second_definitions(effects: &[Effect<Place>]) -> Verdict {
    let mut definitions: SmallVec<[(Place, usize); 8]> = SmallVec::new();
    for (index, &effect) in effects.iter().enumerate() {
        if let Effect::Def(place) = effect {
            definitions.push((place, index));
        }
    }
    definitions.sort_unstable();
    for (&(earlier, _), &(place, index)) in definitions.iter().tuple_windows() {
        if earlier == place {
            return refuse(index, Culprit::Place(place), Misuse::DefinedTwice);
        }
    }
    Ok(())
}

/// The use of a shared reference has no ownership row, by which the validator could tell.
fn refuse_company_of_ends(effects: &[Effect<Place>]) -> Verdict {
    for (index, effect) in effects.iter().enumerate() {
        if let Effect::End(place) | Effect::DestroyIfHeld(place) = *effect {
            let kind = std::mem::discriminant(effect);
            if effects
                .iter()
                .all(|other| std::mem::discriminant(other) == kind)
            {
                return Ok(());
            }
            return refuse(index, Culprit::Place(place), Misuse::EndWithOtherEffects);
        }
    }
    Ok(())
}

fn refuse_undefined_holders(effects: &[Effect<Place>], known: &Known) -> Verdict {
    if !effects.iter().any(|it| matches!(it, Effect::Holds { .. })) {
        return Ok(());
    }
    let mut defined = FxHashSet::default();
    let mut around_defined = FxHashSet::default();
    for &effect in effects {
        if let Effect::Def(place) = effect {
            defined.insert(place);
            around_defined.extend(known.nesting.outwards(place));
        }
    }
    for (index, &effect) in effects.iter().enumerate() {
        if let Effect::Holds { holder, .. } = effect
            && !around_defined.contains(&holder)
            && !known
                .nesting
                .outwards(holder)
                .any(|it| defined.contains(&it))
        {
            return refuse(index, Culprit::Place(holder), Misuse::HolderNotDefined);
        }
    }
    Ok(())
}

fn refuse_wrong_arguments(effects: &[Effect<Place>], known: &Known) -> Verdict {
    for call in known.callees.calls_in(effects) {
        let expected = call.callee.modes.len();
        let found = call.written.len();
        if found != expected {
            let misuse = Misuse::ArgumentCount { expected, found };
            return refuse(call.position, Culprit::Callee(call.id), misuse);
        }
        for argument in call.arguments() {
            if argument.is_copy && argument.mode == Some(Mode::Inout) {
                let culprit = Culprit::Place(argument.place);
                return refuse(call.position_of(argument), culprit, Misuse::CopyForInout);
            }
        }
    }
    Ok(())
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::FieldOfReference => "is a field of a reference, which has none",
            Self::ReferenceAsField => "is a field, but a reference must be a whole variable",
            Self::PropertyOfReference => {
                "is a reference, which is not owned: it cannot be a parameter, an enum, move-only \
                 or have a deinit"
            }
            Self::ReferenceAsValue => {
                "is a reference, which is not owned: only a borrow sets it, and it can only be \
                 used, borrowed, held or passed to a call"
            }
            Self::BothKindsOfReference => {
                "is set by both `borrow` and `borrow_mut`, but a reference is of one kind"
            }
            Self::SharedLentExclusively => {
                "is a shared reference, so it cannot be borrowed exclusively"
            }
            Self::DefinedTwice => "is defined twice in one statement",
            Self::EndWithOtherEffects => {
                "cannot end here: an `end` or a `destroy_if_held` is a statement of its own"
            }
            Self::HolderNotDefined => "can only get loans in a statement that defines it",
            Self::HasNoLoans => "has no loans to give: it is neither a reference nor a holder",
            Self::UnknownCallee => "is called, but is not declared",
            Self::ArgumentCount { expected, found } => {
                let expected = counted(expected, "argument");
                return write!(f, "takes {expected}, but the call has {found}");
            }
            Self::ArgumentOfNoCall => "is an argument, but does not directly follow a call",
            Self::CopyForInout => {
                "is passed as a copy, but an `inout` parameter changes its argument in place"
            }
        })
    }
}
