//! The rule files that are embedded in the library.

use std::sync::Arc;

use crate::text::Source;

/// The name of each built-in rule set, and what it derives.
pub const RULE_SETS: [(&str, &str); 5] = [
    (
        "default",
        "Copies, destroys, move-only errors and loans, as right as the input allows",
    ),
    (
        "ownership-naive",
        "The rows of `default` by the plainest rules, point by point",
    ),
    (
        "polonius",
        "Exactly Polonius' errors, subset_errors and move_errors, fast",
    ),
    (
        "polonius-naive",
        "The rows of `polonius` by the rules of the Polonius book",
    ),
    (
        "polonius-insensitive",
        "Polonius' location-insensitive approximation",
    ),
];

/// What the name of an embedded file starts with, where a real file has its directory.
pub(super) const PREFIX: &str = "<built-in>/";

macro_rules! embed {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../../rules/", $name, ".dl")))),*] };
}

const FILES: &[(&str, &str)] = &embed![
    "schema",
    "default",
    "ownership-naive",
    "polonius",
    "polonius-naive",
    "polonius-insensitive",
    "parts/chains",
    "parts/paths",
    "parts/moves-naive",
    "parts/moves-sparse",
    "parts/liveness-naive",
    "parts/liveness-sparse",
    "parts/loans-naive",
    "parts/loans-sparse",
    "parts/polonius-wording",
    "parts/loan-wording",
    "parts/rustc",
    "parts/swift",
    "parts/places",
    "parts/ownership",
    "parts/flow-naive",
    "parts/flow-sparse",
    "parts/ownership-wording",
];

/// The embedded file with this path under `rules/`. The extension may be left out.
pub fn builtin(name: &str) -> Option<Arc<Source>> {
    let stem = name.strip_suffix(".dl").unwrap_or(name);
    let (_, text) = FILES.iter().find(|(file, _)| *file == stem)?;
    Some(Source::new(format!("{PREFIX}{stem}.dl"), *text))
}
