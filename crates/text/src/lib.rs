//! Source text, positions in it, and the errors that point into it.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod error;
mod snippet;
mod source;
pub mod syntax;
mod words;

pub use error::{Detail, Error, Problem, Result};
pub use snippet::{Marker, Style, render};
pub use source::{Location, Source, Span};
pub use words::{counted, nearest, printable};
