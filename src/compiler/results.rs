//! What a compiler must insert into a body, and what it must reject.

use rustc_hash::FxHashMap;

use super::body::{Block, Place, Statement};
use super::fault::{Fault, Mistake};
use crate::diagnose::Diagnostic;
use crate::diagnose::faults::Wording;
use crate::front::body::Mode;
use crate::report::render_diagnostics;

/// The results for one body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ownership {
    /// The consumes that must pass a copy.
    pub copies: Vec<RequiredCopy>,
    /// Where values that nothing takes must be destroyed. Those of one moment are adjacent, in the
    /// order in which they must run. In a body with scopes or enums, each has a
    /// [`condition`](Self::condition).
    pub destroys: Vec<Destroy>,
    /// One for each row that the rules mark as an error. If there is any, the program is wrong.
    pub errors: Vec<Fault>,
    /// The same errors as a person counts them, in the order of the statements. It is empty only if
    /// `errors` is.
    pub mistakes: Vec<Mistake>,
    /// The mode of each [`parameter`](super::Body::parameter), written or inferred.
    pub modes: Vec<Mode>,
    /// Those that are not [`Condition::ALWAYS`].
    pub(super) conditions: FxHashMap<Destroy, Condition>,
    wordings: Vec<Wording>,
    /// What a message that has no source calls the body.
    pub(super) title: String,
}

/// What [`Ownership::wording`] takes. The words stay there, so that a [`Fault`] can be `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordingId(usize);

impl Ownership {
    /// When one of these [`destroys`](Self::destroys) applies.
    pub fn condition(&self, destroy: Destroy) -> Condition {
        self.conditions.get(&destroy).copied().unwrap_or_default()
    }

    /// The [`mistakes`](Self::mistakes) in the style of rustc, with or without colour.
    pub fn render(&self, colour: bool) -> String {
        let mistakes = self.mistakes.iter();
        let diagnostics: Vec<Diagnostic> = mistakes.map(|it| it.diagnostic.clone()).collect();
        render_diagnostics(&diagnostics, &self.title, colour)
    }

    /// The relation and the message of a [`Fault::Other`] among these [`errors`](Self::errors).
    ///
    /// # Panics
    ///
    /// It may, if `id` is from the results of another body.
    pub fn wording(&self, id: WordingId) -> &Wording {
        &self.wordings[id.0]
    }

    pub(super) fn add_wording(&mut self, wording: Wording) -> WordingId {
        self.wordings.push(wording);
        WordingId(self.wordings.len() - 1)
    }
}

/// A consume that cannot give its value away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequiredCopy {
    /// The statement.
    pub at: Statement,
    /// The place as the consume names it.
    pub place: Place,
    /// Which of the statement's operands it is.
    pub operand: usize,
}

/// The end of a value's lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Destroy {
    /// When.
    pub moment: Moment,
    /// The largest place all of whose leaves die then.
    pub place: Place,
}

/// Where a destroy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// Before the first block is entered for the first time.
    OnEntry,
    /// After the statement's operands, and before its definitions.
    AfterUse(Statement),
    /// After the statement's definitions.
    AfterDef(Statement),
    /// On the way from one block to another.
    OnEdge {
        /// The block that is left.
        from: Block,
        /// The block that is entered.
        to: Block,
    },
}

/// What must be true at run time for a destroy to apply. The default is nothing: it always does.
///
/// Only an `End` or an `Enum` leads to any other. If both are set, test the flag first.
///
/// ```
/// use ownlog::compiler::{Analyser, Block, Body, Effect, Mode, Place};
///
/// let (file, [entry, close, exit]) = (Place(0), [0, 1, 2].map(Block));
/// let mut body = Body::new();
/// body.parameter(file, Some(Mode::Owned));
/// body.block(entry).goto(&[close, exit]);
/// let mut block = body.block(close);
/// block.statement(&[Effect::Consume(file)]);
/// block.goto(&[exit]);
/// body.block(exit).statement(&[Effect::End(file)]);
///
/// let ownership = Analyser::new().analyse(&body)?;
/// assert!(ownership.condition(ownership.destroys[0]).if_held);
/// # Ok::<(), ownlog::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    /// The place must have a value, which takes a flag. Set that where the place, or one around it,
    /// gets a value, and clear it where one is taken or destroyed.
    pub if_held: bool,
    /// Each variant that the place is, or lies in, must be the one that its enum has.
    pub if_variant_holds: bool,
}

impl Condition {
    /// The destroy is certain.
    pub const ALWAYS: Self = Self {
        if_held: false,
        if_variant_holds: false,
    };
}
