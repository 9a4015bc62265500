//! What the library offers on top of the rest: finding and loading bodies, and their analysis.

mod batch;
mod directories;
mod interface;
mod loader;
mod own_file;

pub use batch::run_batch;
pub use interface::{Analysis, Annotator, annotate, annotate_swift, annotator};
pub use loader::Loader;
