//! What a file tells about its types and closures: from declarations if it has them, and from the
//! bodies of its functions in any case.

mod known;
mod observed;
mod printed;

pub use known::{Declarations, Field};
