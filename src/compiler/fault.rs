//! What is wrong with a body: row by row, and as a person sees it.

use super::body::{Place, Statement};
use super::results::WordingId;
use crate::diagnose::Diagnostic;
use crate::diagnose::faults::MoveOnlyKind;

/// An error in the analysed body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A consume needs a copy, and may not have one.
    MoveOnly {
        /// The consume.
        at: Statement,
        /// The place as it names it.
        place: Place,
        /// Why it needs the copy. There is a fault for each kind that applies.
        kind: MoveOnlyKind,
    },
    /// On some path, a leaf holds no value when it is accessed.
    NoValue {
        /// The access.
        at: Statement,
        /// The leaf.
        leaf: Place,
    },
    /// A place is defined while a reference to it is still needed.
    AssignedWhileBorrowed {
        /// The definition.
        at: Statement,
        /// The statement that borrowed the place.
        borrow: Statement,
        /// The reference that it set.
        reference: Place,
    },
    /// A place is accessed while a loan of it lives, and the loan or the access is exclusive.
    ExclusiveConflict {
        /// The access.
        at: Statement,
        /// The statement that borrowed the place.
        borrow: Statement,
        /// The reference, or the holder, that it set.
        reference: Place,
    },
    /// The scope of a variable ends while a loan of it is still needed.
    EndedWhileBorrowed {
        /// The end of the scope.
        at: Statement,
        /// The statement that borrowed the variable.
        borrow: Statement,
        /// The reference, or the holder, that it set.
        reference: Place,
    },
    /// An `inout` parameter holds a loan when the body returns.
    LoanEscapes {
        /// The last statement.
        at: Statement,
        /// The statement that issued the loan.
        borrow: Statement,
        /// The reference, or the holder, that it set.
        reference: Place,
    },
    /// Values die at one moment, and no order of their destroys suits all the loans between them.
    NoDestroyOrder {
        /// Where they die.
        at: Statement,
        /// The statement that issued one of the loans.
        borrow: Statement,
        /// The reference, or the holder, that it set.
        reference: Place,
    },
    /// An access is to or within a variant that is not known to hold.
    UnknownVariant {
        /// The access.
        at: Statement,
        /// The place as it names it. For a `Case`, the inner enum.
        place: Place,
    },
    /// An `inout` argument overlaps another operand.
    OverlappingInout {
        /// The call.
        at: Statement,
        /// The argument.
        place: Place,
    },
    /// Any other row that is an error, such as one of a relation that your own rules add.
    Other {
        /// The statement of the row's first point, if it has one.
        at: Option<Statement>,
        /// The row's first place, if it has one.
        place: Option<Place>,
        /// Its relation and its message: see [`Ownership::wording`](super::Ownership::wording).
        wording: WordingId,
    },
}

/// One mistake, however many [`Fault`]s it causes, with all that explains it.
///
/// ```
/// use ownlog::compiler::{Analyser, Block, Body, Definition, Effect, Place, Property, Source, Span};
///
/// let source = Source::new("main.toy", "f = open()\nclose(f)\nread(f)\n");
/// let at = |start, end| source.at(Span::new(start, end));
/// let f = Place(0);
/// let mut body = Body::new();
/// body.name(f, "f");
/// body.declare(f, Property::MoveOnly);
/// let mut block = body.block(Block(0));
/// let open = block.statement_at(at(0, 10), &[Effect::Def(f)]);
/// block.statement_at(at(11, 19), &[Effect::Consume(f)]);
/// let read = block.statement_at(at(20, 27), &[Effect::Use(f)]);
///
/// let ownership = Analyser::new().analyse(&body)?;
/// let [mistake] = &ownership.mistakes[..] else { unreachable!() };
/// assert_eq!(mistake.definition, Some(Definition::At(open)));
/// assert_eq!(mistake.later_use, Some(read));
/// assert_eq!(mistake.diagnostic.message, "`f` is used after it was consumed");
/// assert!(ownership.render(false).contains("--> main.toy:3:1"));
/// # Ok::<(), ownlog::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The one of its faults that says most.
    pub fault: Fault,
    /// The place that it is about. For a loan, that is what is borrowed.
    pub place: Option<Place>,
    /// Where the place got its value, if it has had one.
    pub definition: Option<Definition>,
    /// What still needs the value or the loan, and so makes this a mistake.
    pub later_use: Option<Statement>,
    /// A shortest way that shows it, such as from a consume to the later use: its two ends, and
    /// between them a statement for each branch or join. It is empty if the rules search for none.
    pub path: Vec<Statement>,
    /// Its message, labels and advice, with the names and locations that the body was given.
    pub diagnostic: Diagnostic,
}

/// The labels are left out: they follow from the rest, and from where the body is written.
impl PartialEq for Mistake {
    fn eq(&self, other: &Self) -> bool {
        self.fault == other.fault
            && self.place == other.place
            && self.definition == other.definition
            && self.later_use == other.later_use
            && self.path == other.path
            && self.diagnostic.message == other.diagnostic.message
    }
}

impl Eq for Mistake {}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// This statement defines it.
    At(Statement),
    /// The caller gives it.
    Parameter,
}
