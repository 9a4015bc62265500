//! Whatever checks can be exported, and reads back with the same rows.
//!
//! These programs are not those of the generator, which keeps to the rules of the language. They
//! mix effects with bare facts, over few names, so that many are refused and the rest come close.

use fastrand::Rng;
use itertools::Itertools;

use crate::random::seeds;
use crate::rows::{compare, results};
use crate::{SEEDS, engine, is_a_full_run};

/// Some read like the titles of columns, and some like rustc's names.
const PLACES: [&str; 10] = [
    "x", "y", "p", "p.a", "p.a.b", "child", "parent", "place", "_1", "mp0",
];
const REFERENCES: [&str; 2] = ["r", "x"];
const LOANS: [&str; 4] = ["L", "loan", "x", "\"r@A[0]\""];
const VARIABLES: [&str; 6] = ["v", "var", "mp0", "_1", "\"\"", "\"a\\t\\\"b\\\" c\""];
const ORIGINS: [&str; 3] = ["'a", "'b", "'?0"];
const BLOCKS: [&str; 3] = ["A", "bb0", "Entry"];
const POINTS: [&str; 3] = ["\"Start(A[0])\"", "\"Mid(A[0])\"", "\"Mid(bb0[0])\""];

/// In these forms, each capital after a `$` stands for a name of the kind that starts with it.
const HEADERS: [&str; 17] = [
    "move_only { $P }",
    "has_deinit { $P }",
    "owned { $P }",
    "borrowed { $P }",
    "inout { $P }",
    "fields { $P }",
    "child_path { ($P, $P) }",
    "path_is_var { ($P, $V) }",
    "loan_of { ($L, $P) }",
    "def_at { ($P, $A) }",
    "cfg_edge { ($A, $A) }",
    "entry { $A }",
    "dead_end { $A }",
    "placeholders { $O }",
    "use_of_var_derefs_origin { ($V, $O) }",
    "kept_by { ($P, $V) }",
    "assume_copyable { () }",
];
const EFFECTS: [&str; 16] = [
    "def($P)",
    "use($P)",
    "consume($P, $P)",
    "copy($P)",
    "destroy($P)",
    "borrow($R, $P)",
    "use($R, $O)",
    "def_at($P)",
    "consume_at($P, -1)",
    "loan_issued_at($O, $L)",
    "loan_invalidated_at($L)",
    "outlives($O: $O)",
    "var_defined_at($V)",
    "var_dropped_at($V)",
    "path_moved_at_base($P)",
    "origin_live_on_entry($O)",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.u32(..choices.len() as u32) as usize]
}

/// Up to `most` of `forms`, filled in.
fn some(rng: &mut Rng, forms: &[&str], most: u32) -> Vec<String> {
    let mut texts = Vec::new();
    for _ in 0..rng.u32(..=most) {
        let mut pieces = pick(rng, forms).split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (kind, rest) = piece.split_at(1);
            let names: &[&str] = match kind {
                "P" => &PLACES,
                "R" => &REFERENCES,
                "L" => &LOANS,
                "V" => &VARIABLES,
                "O" => &ORIGINS,
                "A" => &POINTS,
                "B" => &BLOCKS,
                _ => panic!("no such kind: {kind}"),
            };
            text += pick(rng, names);
            text += rest;
        }
        texts.push(text);
    }
    texts
}

fn program(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut lines = some(rng, &HEADERS, 3);
    for block in BLOCKS {
        let count = rng.u32(..3);
        let statements = (0..count).map(|_| some(rng, &EFFECTS, 2).join(", ") + ";");
        let statements = statements.collect_vec().join(" ");
        let end = some(rng, &["goto $B;", "goto $B, $B;", "unreachable;"], 1).concat();
        lines.push(format!("block {block} {{ {statements} {end} }}"));
    }
    lines.join("\n")
}

/// Whether `program` is accepted. If so, its export must be too.
#[track_caller]
fn survives_if_accepted(program: &str, case: &str) -> bool {
    let Some((rows, of_export)) = engine::rows_and_rows_of_export(program, &results()) else {
        return false;
    };
    let of_export = of_export.map_err(|error| error.to_string());
    if let Err(failure) = of_export.and_then(|of_export| compare(&rows, &of_export)) {
        panic!("{case}\n\n{program}\n\n{failure}");
    }
    true
}

#[test]
fn a_program_that_checks_reads_back_with_the_same_rows() {
    let mut accepted = 0;
    let mut refused = 0;
    for seed in seeds(SEEDS) {
        if survives_if_accepted(&program(seed), &format!("seed {seed}")) {
            accepted += 1;
        } else {
            refused += 1;
        }
    }
    assert!(
        (accepted >= SEEDS / 2 && refused >= SEEDS / 10) || !is_a_full_run(),
        "{accepted} are accepted and {refused} refused"
    );
}

#[test]
fn names_that_look_like_a_slip_in_a_fact_file_read_back() {
    for program in [
        "child_path { (child, parent) } block A { }",
        "path_is_var { (path, var) } block A { }",
        "path_is_var { (p.a, v) } block A { }",
        "block A { } block bb0 { }",
    ] {
        assert!(survives_if_accepted(program, "a fixed case"), "{program}");
    }
}
