//! All that ownlog does to the file system beyond reading it.

pub mod write;
