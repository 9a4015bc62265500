//! Gives each value its place, and each instruction its effects on places.
//!
//! [`recorder`] has the few things that can be done to a place. [`walk`] goes through a function,
//! and hands each instruction to the file for its kind.

mod aliases;
mod by_roles;
mod effect;
mod parts;
mod recorder;
mod walk;

pub use effect::{Action, Effect, Effects, LentCopy, Moment};
