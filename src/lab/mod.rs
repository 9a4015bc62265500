//! For people who change rules: explain a row, compare, reduce and profile.

mod absence;
mod diff;
mod explain;
mod goal;
mod instances;
mod pattern;
mod positions;
mod profile;
mod proof;
mod reduce;

pub use diff::{Disagreement, RulePair, WordedDifference};
pub use explain::explain;
pub use goal::has_row;
pub use pattern::RowPattern;
pub use profile::Profile;
pub use reduce::{reduce, reduce_program};
