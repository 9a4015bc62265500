//! All that ownlog does to the file system beyond reading it.

pub mod directory;
pub mod paths;
pub mod protected;
pub mod scratch;
pub mod shutdown;
pub mod write;
