//! Faults that show only across rows, and that the rules would pass over in silence.
//!
//! Every front end, and `reduce`, has its facts judged here. So what one accepts, the reader of its
//! export accepts too.

mod calls;
mod edges;
mod fields;
mod names;
mod ownership;
mod places;
mod scopes;

pub use calls::LEFT_OUT;
pub use edges::validate_edges;
use ownlog_datalog::data::Database;
use places::Places;

use super::finding::Finding;
use crate::facts::Nesting;
use crate::facts::schema::Place;

/// Fails at the first row that cannot be right.
///
/// It takes for granted that each point is in an edge. A [`Builder`](super::Builder) makes no
/// other, and a reader sees it row by row, without a second pass over the largest tables.
pub fn validate(facts: &Database) -> Result<(), Finding> {
    validate_with_names(facts, &|place| format!("`{}`", facts.symbols.name(place.0)))
}

/// As [`validate`], with the caller's words for a place.
pub fn validate_with_names(
    facts: &Database,
    name: &dyn Fn(Place) -> String,
) -> Result<(), Finding> {
    validate_edges(facts)?;
    names::validate(facts)?;
    let nesting = Nesting::of(facts);
    fields::validate(facts, &nesting, name)?;
    let places = Places::of(facts, &nesting, name)?;
    ownership::validate(facts, &places)?;
    scopes::validate(facts, &places)?;
    calls::validate(facts, &places)
}
