//! What the front ends share: one way to build the facts of a body, and one judge of their form.
//!
//! A front end lays out its blocks and statements in a [`Layout`], and fills them through a
//! [`Builder`]. Whatever made the facts, [`validate`] refuses the rows that cannot be right, and
//! [`slips`] finds those that are probably not meant. Both name the table and the row, so that each
//! front end can point into its own source.

mod builder;
mod declarations;
mod effect;
mod finding;
mod layout;
mod references;
pub mod slips;
mod validate;

pub use builder::{Builder, Built, Culprit, Misuse, MisusedEffect, NewLoan};
pub use effect::{Access, Effect, Function, Mode, Property, operands};
pub use finding::{Finding, RowId};
pub use layout::{BlockId, Layout, Statement};
pub use validate::{validate, validate_edges, validate_with_names};
