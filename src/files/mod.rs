//! Reading and writing files.

pub mod directory;
pub mod lines;
pub mod paths;
pub mod protected;
pub mod read;
pub mod scratch;
pub mod shutdown;
pub mod tentative;
pub mod write;
