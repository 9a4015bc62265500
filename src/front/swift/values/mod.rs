//! Classifies the values of a function by where they come from and by what becomes of them.
//!
//! The copies and destroys in SIL are the compiler's first guess, so the analysis looks through
//! them: a copy stands for its original, unless something that it flows into must own it.

mod calls;
mod fates;
mod origins;
mod owning;
mod table;

use ownlog_text::syntax::Fault;
pub use table::Values;

use super::declarations::Declarations;
use super::syntax::Function;

impl<'s> Values<'s> {
    /// Each pass reads what those before it have found.
    pub fn of(function: &Function<'s>, declarations: &Declarations<'s>) -> Result<Self, Fault> {
        let mut values = Self::as_written(function, calls::own_signature(function)?);
        calls::apply_conventions(&mut values, function, declarations)?;
        origins::infer_types(&mut values, function);
        origins::trace(&mut values, function, declarations);
        fates::trace(&mut values, function);
        Ok(values)
    }
}
