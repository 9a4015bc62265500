//! `ownlog rules NAME` prints a file that stands for the rule set.

use ownlog::RuleSet;

use crate::sorted_lines;
use crate::support::Sandbox;

/// A required copy and a needless one, a destroy, a use after a move, an invalidated loan and an
/// undeclared bound.
const FACTS: &[(&str, &str)] = &[
    ("body/cfg_edge.facts", "a\tb\nb\tc\nc\td\n"),
    ("body/def_at.facts", "x\ta\n"),
    ("body/consume_at.facts", "x\tb\t0\n"),
    ("body/use_at.facts", "x\tc\n"),
    ("body/owned.facts", "y\n"),
    ("body/copy_at.facts", "y\tc\n"),
    ("body/path_is_var.facts", "m\tw\n"),
    ("body/path_moved_at_base.facts", "m\ta\n"),
    ("body/path_accessed_at_base.facts", "m\tc\n"),
    ("body/loan_issued_at.facts", "o\tl\ta\n"),
    ("body/loan_invalidated_at.facts", "b\tl\n"),
    ("body/var_used_at.facts", "v\td\n"),
    ("body/use_of_var_derefs_origin.facts", "v\to\n"),
    ("body/universal_region.facts", "r\ns\n"),
    ("body/subset_base.facts", "r\ts\td\n"),
];

#[test]
fn a_printed_rule_set_gives_the_same_rows() {
    for (name, _) in RuleSet::BUILTIN {
        let sandbox = Sandbox::with(FACTS);
        let text = sandbox.run(&format!("rules {name}")).exits(0).stdout;
        assert!(
            !text.lines().any(|line| line.starts_with(".include")),
            "{name}"
        );
        sandbox.write("copy.dl", text);

        let (status, row) = match name {
            "copies" => (0, "needless_copy c y last_use"),
            _ => (1, "errors b l"),
        };
        let expected = sandbox
            .run(&format!("check --rules {name} --format tsv body"))
            .exits(status)
            .rows();
        assert!(expected.contains(&row.to_owned()), "{name}: {expected:?}");
        assert_eq!(
            sandbox
                .run("check --rules copy.dl --format tsv body")
                .exits(status)
                .rows(),
            expected,
            "{name}"
        );

        assert_eq!(
            sandbox.run("run copy.dl -F body -D out").exits(0).stderr,
            "",
            "{name}"
        );
        let mut written = String::new();
        for (file, rows) in sandbox.files("out") {
            written.extend(
                rows.lines()
                    .map(|row| format!("{} {row}\n", file.trim_end_matches(".csv"))),
            );
        }
        assert_eq!(sorted_lines(&written), expected, "{name}");
    }
}

#[test]
fn the_naive_rule_sets_stay_within_souffle() {
    for name in ["polonius-naive", "ownership-naive"] {
        let text = RuleSet::builtin_text(name).unwrap();
        // Soufflé 2.5 reads `///` and `//!` as annotations, and its preprocessor joins lines at a
        // `\`.
        for foreign in [".chains", ".successor", ".override", "///", "//!", "\\\n"] {
            assert!(!text.contains(foreign), "{name} has {foreign:?}");
        }
        let rules = RuleSet::parse("copy.dl", &text).unwrap();
        assert!(
            rules.warnings().is_empty(),
            "{name}: {:?}",
            rules.warnings()
        );
    }
}

#[test]
fn the_edge_into_the_entry_comes_from_no_point_of_the_body() {
    // Nothing needs the parameter, so it dies on the way to the first point.
    for (edges, expected) in [
        ("a\tb\n", "destroy_on_edge Entry a x"),
        ("Entry'\tb\n", "destroy_on_edge Entry Entry' x"),
        ("Entry\tb\n", "destroy_on_edge Entry' Entry x"),
        ("a\tEntry\n", "destroy_on_edge Entry' a x"),
        ("Entry'\tEntry\n", "destroy_on_edge Entry'' Entry' x"),
        ("Entry\tEntry''\n", "destroy_on_edge Entry' Entry x"),
    ] {
        let sandbox = Sandbox::with(&[("body/cfg_edge.facts", edges), ("body/owned.facts", "x\n")]);
        for name in ["default", "ownership-naive"] {
            let run = sandbox.run(&format!("check --rules {name} --format tsv body"));
            assert_eq!(run.exits(0).rows(), [expected], "{name}");
        }
    }
}
