mod mutants;
mod random;
mod rejected;
mod samples;

use std::sync::LazyLock;

use ownlog::compiler::{Analyser, Source};

use super::ir::Program;
use crate::compile;

const TOUR: &str = include_str!("../samples/tour.toy");
const MODES: &str = include_str!("../samples/modes.toy");
const SCOPES: &str = include_str!("../samples/scopes.toy");
const LOOPS: &str = include_str!("../samples/loops.toy");
const VARIANTS: &str = include_str!("../samples/variants.toy");
const GUARDS: &str = include_str!("../samples/guards.toy");
const REFERENCES: &str = include_str!("../samples/references.toy");
const SAMPLES: [&str; 7] = [TOUR, MODES, SCOPES, LOOPS, VARIANTS, GUARDS, REFERENCES];

static ANALYSER: LazyLock<Analyser> = LazyLock::new(Analyser::new);

fn try_to_compile(text: &str) -> Result<Program, String> {
    compile(&ANALYSER, &Source::new("test.toy", text)).map_err(|error| error.to_string())
}

fn compiled(text: &str) -> Program {
    try_to_compile(text).unwrap_or_else(|error| panic!("{error}"))
}
