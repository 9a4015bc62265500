//! Tables of interned values, and the schema that names the tables.

mod database;
mod schema;
mod symbols;
mod table;
mod typed;

pub use database::Database;
pub use schema::{Column, Kind, Schema, Signature, TableId};
pub use symbols::{Symbols, Value};
pub use table::Table;
pub use typed::{InputRow, TypedRow};
