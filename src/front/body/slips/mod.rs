//! Valid rows that switch a check off, and that a person has probably not meant.
//!
//! They are warnings, since a program that writes facts has reasons for them. The front ends for
//! what a person writes ask for them, and those for what a compiler writes do not.

mod idle;
mod unmentioned;
mod unreached;

pub use idle::idle_rows;
pub use unmentioned::unmentioned_places;
pub use unreached::{Reach, ownership_effects, unreached_effects};
