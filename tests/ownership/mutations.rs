//! The checker is worth something only if it notices a wrong rule. Here some are broken on purpose.

use crate::checker::check_rows;
use crate::generate::{MOSTLY_VALID, generate};
use crate::rows::{PLACEMENTS, has_errors};
use crate::{SEEDS, engine, reference};

/// A piece of the default rules, what replaces it, and the verdict that some program must then get.
const MUTATIONS: [(&str, &str, &str); 12] = [
    // Too few copies.
    (
        "kept(point, place, operand) :- consumption(place, point, operand), \
         live_afterwards(place, point).",
        "",
        "unsafe",
    ),
    (
        "operand < other_operand.",
        "operand < other_operand, operand > other_operand.",
        "unsafe",
    ),
    (
        r#"clash(point, place, operand, "consumed_and_used") :-"#,
        r#"clash(point, place, operand, "consumed_and_used") :- false,"#,
        "unsafe",
    ),
    (
        r#"clash(point, place, operand, "borrowed_consumed") :-"#,
        r#"clash(point, place, operand, "borrowed_consumed") :- false,"#,
        "unsafe",
    ),
    (
        r#"clash(point, place, operand, "partial_consume_of_deinit") :-"#,
        r#"clash(point, place, operand, "partial_consume_of_deinit") :- false,"#,
        "unsafe",
    ),
    (
        "kept(point, place, operand) ; enclosed(point, place, operand).",
        "kept(point, place, operand).",
        "unsafe",
    ),
    // Too many.
    (
        "live_after(leaf, point),\n    !defines(leaf, point).",
        "live_after(leaf, point).",
        "needless copy",
    ),
    (
        "operand < other_operand.",
        "operand != other_operand.",
        "needless copy",
    ),
    // Destroys that are missing, early or of what is not owned.
    (
        r#"expires("edge", from, to, leaf) :- dies_on_edge(leaf, from, to)."#,
        "",
        "unsafe",
    ),
    (
        "needs(leaf, point), !taken(leaf, point), ",
        "needs(leaf, point), ",
        "unsafe",
    ),
    (
        "needs(leaf, point) :- accesses(leaf, point) ; pinned(leaf, point).",
        "needs(leaf, point) :- accesses(leaf, point).",
        "unsafe",
    ),
    (
        "exempt(leaf) :- callers(root), leaf_of(root, leaf).",
        "",
        "unsafe",
    ),
];

#[test]
fn checker_fails_when_a_rule_is_broken() {
    // It asks for some program that fails, so no one seed can stand for it, and more add nothing.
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
