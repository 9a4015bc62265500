//! Rule sets: the built-in ones, users' files, and how their inputs meet the schema.

mod builtin;
mod gathering;
mod includes;
mod inputs;
pub(crate) mod io;
mod question;
mod rule_set;
pub(crate) mod stages;
mod users_inputs;

pub(crate) use question::Question;
pub use rule_set::RuleSet;
pub(crate) use users_inputs::UsersInput;
