//! Has rustc write the facts and the MIR of a file, or through cargo those of a package.

mod build;
mod file;
mod folder;
mod members;
mod message;
mod options;
mod outcome;
mod package;
mod plain;
mod report;
mod toolchain;
mod wrapper;

pub use build::{Build, Unit};
pub use file::compile_file;
pub use message::{Reason, Rejection, RustcErrors};
pub use options::CargoOptions;
pub use outcome::not_compiling;
pub use package::{compile_package, metadata_of};
pub use plain::{errors_in_file, errors_in_package};
pub use wrapper::{Layout, flags_for_regions, flags_to_stop_at, wrap_rustc};
