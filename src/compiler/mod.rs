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

mod analyser;
mod body;
mod ids;
mod lower;
mod raise;
mod results;

pub use analyser::Analyser;
pub use body::{Block, BlockBuilder, Body, Place, Statement};
pub use results::{Destroy, Fault, Moment, Ownership, RequiredCopy, WordingId};

pub use crate::diagnose::faults::{MoveOnlyKind, Wording};
pub use crate::front::body::{Effect, Function, Mode, Property};
