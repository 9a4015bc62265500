//! What the front ends share: one way to build the facts of a body, and one judge of their form.
//!
//! A front end lays out its blocks and statements in a [`Layout`], and fills them through a
//! [`Builder`]. Whatever made the facts, [`validate`] refuses the rows that cannot be right, and
//! [`slips`] finds those that are probably not meant. Both name the table and the row, so that each
//! front end can point into its own source.

mod builder;
mod calls;
mod declarations;
mod effect;
mod finding;
mod flows;
mod holders;
mod known;
mod layout;
mod lending;
mod misuse;
pub mod slips;
mod unread;
mod validate;

pub use builder::{Builder, Built};
pub use effect::{Access, Effect, Function, Mode, Property, operands};
pub use finding::{Finding, RowId};
pub use layout::{BlockId, Layout, Statement};
pub use lending::NewLoan;
pub use misuse::{Culprit, Misuse, MisusedEffect};
pub use unread::{Unread, hidden_input};
pub use validate::{LEFT_OUT, validate, validate_edges, validate_with_names};
