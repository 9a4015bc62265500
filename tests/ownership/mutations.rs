//! The checker is worth something only if it notices a wrong rule. Here rules are broken on purpose.

use crate::checker::check_rows;
use crate::generate::{MOSTLY_VALID, generate};
use crate::rows::{PLACEMENTS, has_errors};
use crate::{SEEDS, engine, reference};

/// A piece of the default rules, what replaces it, and the verdict that some program must then get.
const MUTATIONS: [(&str, &str, &str); 12] = [
    // Too few copies.
    (
        "kept(p, x, k) :- consumption(x, p, k), leaf_of(x, c), live_after(c, p), !defines(c, p).",
        "",
        "unsafe",
    ),
    (
        "consumption(x, p, later), k < later.",
        "consumption(x, p, later), k < later, k > later.",
        "unsafe",
    ),
    (
        r#"clash(p, x, k, "consumed_and_used") :- consumption(x, p, k), leaf_of(x, c), reads(c, p)."#,
        "",
        "unsafe",
    ),
    (
        r#"clash(p, x, k, "borrowed_consumed") :- borrowed(v), within(v, x), consumption(x, p, k)."#,
        "",
        "unsafe",
    ),
    (
        r#"clash(p, x, k, "partial_consume_of_deinit") :- part_of(x, _), consumption(x, p, k)."#,
        "",
        "unsafe",
    ),
    (
        "kept(p, x, k) ; enclosed(p, x, k).",
        "kept(p, x, k).",
        "unsafe",
    ),
    // Too many.
    (
        "live_after(c, p), !defines(c, p).\nenclosed",
        "live_after(c, p).\nenclosed",
        "needless copy",
    ),
    (
        "consumption(x, p, later), k < later.",
        "consumption(x, p, later), k != later.",
        "needless copy",
    ),
    // Destroys that are missing, early or of what is not owned.
    (
        r#"dies("edge", p, q, c) :- dies_on_edge(c, p, q)."#,
        "",
        "unsafe",
    ),
    ("needs(c, p), !taken(c, p), ", "needs(c, p), ", "unsafe"),
    (
        "needs(c, p) :- accesses(c, p) ; pinned(c, p).",
        "needs(c, p) :- accesses(c, p).",
        "unsafe",
    ),
    ("exempt(c) :- borrowed(v), leaf_of(v, c).", "", "unsafe"),
];

#[test]
fn checker_fails_when_a_rule_is_broken() {
    let programs: Vec<_> = (0..SEEDS)
        .map(|seed| generate(&MOSTLY_VALID, seed))
        .filter(|program| !has_errors(&reference::rows(program)))
        .collect();
    for (old, new, verdict) in MUTATIONS {
        let rows = engine::edited(old, new);
        let is_caught = programs.iter().any(|program| {
            check_rows(program, &rows(&program.to_string(), &PLACEMENTS))
                .is_err_and(|wrong| wrong.to_string().starts_with(verdict))
        });
        assert!(
            is_caught,
            "no program is \"{verdict}\" with `{new}` for `{old}`"
        );
    }
}
