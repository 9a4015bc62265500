//! Text with choices in it. `«a ¦ b»` stands for `a` or `b`, and choices may nest.

use fastrand::Rng;

/// The comment on a function that bare facts are known to get wrong.
pub const NEEDS_SOURCE: &str = "// Bare facts do not decide this.";

/// One of a file's templates, which blank lines separate.
pub fn choose(file: &str, rng: &mut Rng) -> String {
    let templates: Vec<&str> = file.trim().split("\n\n").collect();
    templates[rng.usize(..templates.len())].to_owned()
}

/// Makes each choice, from the innermost outwards.
pub fn expand(template: &str, rng: &mut Rng) -> String {
    let mut text = template.to_owned();
    while let Some((before, after)) = text.split_once('»') {
        let (before, choices) = before.rsplit_once('«').unwrap();
        let choices: Vec<&str> = choices.split('¦').collect();
        let choice = choices[rng.usize(..choices.len())].trim();
        text = format!("{before}{choice}{after}");
    }
    text
}
