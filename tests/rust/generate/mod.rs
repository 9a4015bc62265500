//! Random functions that are well typed, and may or may not pass the borrow checker.

mod holders;
mod places;
mod subjects;
mod templates;

use fastrand::Rng;
pub use templates::{NEEDS_SOURCE, expand};

/// The items that the functions use.
pub const PRELUDE: &str = include_str!("prelude.txt");

/// A function called `seed_N`, with one statement a line.
pub fn function(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let text = match rng.u8(..20) {
        0..6 => places::function(rng),
        6..11 => holders::function(rng),
        11..15 => templates::choose(include_str!("paths.txt"), rng),
        15..17 => templates::choose(include_str!("lifetimes.txt"), rng),
        _ => templates::choose(include_str!("corners.txt"), rng),
    };
    templates::expand(&text, rng).replace("NAME", &format!("seed_{seed}")) + "\n"
}
