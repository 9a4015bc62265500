//! Fact directories: a file `RELATION.facts` for each relation.

mod cells;
mod complete;
mod contents;
mod inventory;
mod listing;
mod positions;
mod reader;
mod rows;
pub mod source_file;
mod titles;
mod values;

pub use inventory::Inventory;
pub use listing::{is_input_file, table_of_file};
pub use reader::Reader;
pub use rows::{RowReader, header_row_in};
