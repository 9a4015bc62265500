//! Tables of interned values, and the schema that names the tables.

mod database;
mod schema;
mod symbols;
mod table;
mod typed;
mod value;

pub use database::Database;
pub use schema::{Column, Schema, Signature, TableId};
pub use symbols::Symbols;
pub use table::Table;
pub use typed::{InputRow, TypedRow};
pub use value::{Kind, Value};
