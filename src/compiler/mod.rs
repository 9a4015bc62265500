//! For a compiler: build a body in memory with your own integer ids, and get typed results.
//!
//! ```
//! use ownlog::compiler::{Analyser, Block, Body, Effect, Place, RequiredCopy};
//!
//! let x = Place(7);
//! let mut body = Body::new();
//! let mut entry = body.block(Block(0));
//! entry.statement(&[Effect::Def(x)]);
//! let first = entry.statement(&[Effect::Consume(x)]);
//! entry.statement(&[Effect::Consume(x)]);
//!
//! let ownership = Analyser::new().analyse(&body)?;
//! assert_eq!(ownership.copies, [RequiredCopy { at: first, place: x, operand: 0 }]);
//! assert!(ownership.destroys.is_empty() && ownership.errors.is_empty());
//! # Ok::<(), ownlog::Error>(())
//! ```
//!
//! Functions that call each other go in a [`Module`]. A [`Mistake`] is shown in your own source.

mod analyser;
mod body;
mod fault;
mod ids;
mod locations;
mod lower;
mod module;
mod raise;
mod raise_faults;
mod results;

pub use analyser::Analyser;
pub use body::{Block, BlockBuilder, Body, Place, Statement};
pub use fault::{Definition, Fault, Mistake};
pub use module::{Module, ModuleOwnership};
pub use ownlog_text::{Source, Span};
pub use results::{Condition, Destroy, Moment, Ownership, RequiredCopy, WordingId};

pub use crate::diagnose::faults::{MoveOnlyKind, Wording};
pub use crate::front::body::{Effect, Function, Mode, Property};
