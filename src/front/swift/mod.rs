//! Swift: from ownership SIL, as it stands before the compiler's move-only checker, to facts.
//!
//! [`parse`] turns the text into [`syntax`], a function at a time and on all cores. Then, for each
//! function, [`operands`] says what its instructions do, [`values`] which of its copies can be
//! looked through, [`effects`] what happens to which of its [`places`], and [`lower`] writes that
//! down as facts.

mod annotation;
mod compiler;
mod declarations;
mod effects;
mod hazards;
mod input;
mod lower;
mod module;
mod names;
mod opcodes;
mod operand_ownership;
mod operands;
mod parse;
mod places;
mod signature;
mod sites;
mod syntax;
mod types;
mod values;
mod visit;

pub use annotation::{files_to_annotate, named_places};
pub use input::Bodies;
pub use operand_ownership::sil_operand_ownership;
