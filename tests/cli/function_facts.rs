//! Scopes, enums, exclusive loans, holders and calls in fact directories that are written by hand.

use crate::support::{Run, Sandbox};

/// Checks a body with the points `a`, `b` and `c`, the place `p` with two fields, and these files.
fn check(options: &str, files: &[(&str, &str)]) -> Run {
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "a b\nb c\n"),
        ("f/child_path.facts", "p.x p\np.y p\n"),
        ("f/def_at.facts", "p a\n"),
    ]);
    for (relation, rows) in files {
        let suffix = if relation.contains('.') { "" } else { ".facts" };
        sandbox.write(&format!("f/{relation}{suffix}"), rows);
    }
    sandbox.run(&format!("check --format tsv {options} f"))
}

/// The last of `files` is to blame, whatever the rules read.
#[track_caller]
fn refused(files: &[(&str, &str)], line: usize, cause: &str) {
    let position = format!("{}.facts:{line}:", files[files.len() - 1].0);
    for options in ["", "--rules polonius"] {
        check(options, files)
            .exits(2)
            .complains(&position)
            .complains(cause);
    }
}

#[test]
fn ends_and_cases() {
    assert_eq!(
        check("", &[("end_at", "p c 0")]).exits(0).rows(),
        ["destroy_after_use c p"]
    );
    refused(&[("end_at", "c p 0")], 1, "columns 1 and 2 are swapped");
    refused(&[("end_at", "p c 0\np d 0")], 2, "is in no edge");
    refused(&[("end_at", "root point order\np c 0")], 1, "a header row");
    refused(&[("end_at", "p.x c 0")], 1, "only a whole variable");
    refused(
        &[("inout", "q"), ("end_at", "q c 0")],
        1,
        "a parameter that is `inout`",
    );
    refused(
        &[("end_at", "p c 0"), ("use_at", "p b\np c")],
        2,
        "no other effect",
    );
    refused(&[("case_at", "p.x b")], 1, "`p` is not declared as an enum");
    refused(
        &[("is_enum", "p"), ("case_at", "p.x b\np.y b")],
        2,
        "cannot both hold",
    );
}

#[test]
fn parameters_and_calls() {
    let call = [
        ("argument_at", "p b 0 g 0"),
        ("declared_mode", "g 0 borrowed"),
    ];
    assert_eq!(check("", &call).exits(0).rows(), ["destroy_after_use b p"]);
    refused(
        &[("declared_mode", "g 0 Owned")],
        1,
        "did you mean `owned`?",
    );
    refused(
        &[("declared_mode", "owned 0 g")],
        1,
        "are the columns swapped?",
    );
    refused(
        &[("declared_mode", "g 0 owned\ng 0 inout")],
        2,
        "both `owned` and `inout`",
    );
    refused(&[("declared_mode", "g -1 owned")], 1, "counted from 0");
    refused(&[("body_name", "f\nf\ng")], 3, "only one name");
    refused(
        &[("parameter_index", "q 0\nr 0")],
        2,
        "are both parameter 0",
    );
    refused(
        &[("parameter_index", "q 0"), ("owned", "r")],
        1,
        "leaves it out",
    );
    refused(
        &[("call_at", "g b"), ("argument_at", "g b 0 p 0")],
        1,
        "are the columns swapped?",
    );
    refused(
        &[("argument_at", "p b 0 g 0\np b 0 g 1")],
        2,
        "another with that number",
    );
    refused(
        &[("consume_at", "p b 0"), ("argument_at", "p b 0 g 0")],
        1,
        "another with that number",
    );
    refused(
        &[
            ("reference", "r"),
            ("declared_mode", "g 0 inout"),
            ("argument_at", "r b 0 g 0"),
        ],
        1,
        "a shared reference",
    );
}

#[test]
fn loans_and_holders() {
    let issued = ("loan_issued_at", "'r L b");
    let exclusive = ("exclusive_loan", "L");
    refused(
        &[issued, exclusive, ("borrowed", "q"), ("loan_of", "L q")],
        1,
        "a `borrowed` parameter",
    );
    refused(
        &[issued, exclusive, ("reference", "p.x")],
        1,
        "must be a whole variable",
    );
    refused(
        &[issued, ("loan_of", "L p"), ("holder", "p.x")],
        1,
        "must be a whole variable",
    );
    check("", &[issued, ("loan_of", "L p"), ("exclusive_loan", "M")])
        .exits(0)
        .complains("exclusive_loan.facts:1: `M` is in no row of `loan_issued_at`");
    let holder = [issued, ("loan_of", "L p"), ("holder", "g")];
    check("", &holder)
        .exits(0)
        .complains("holder.facts:1: with no rows of `start_point`");
    check("", &[&holder[..], &[("start_point", "a")]].concat())
        .exits(0)
        .complains("holder.facts:1: `g` is in no row of `use_of_var_derefs_origin`");
}

#[test]
fn slips() {
    check("", &[("is_enum", "q")])
        .exits(0)
        .complains("`q`, which no statement mentions");
    let island = [
        ("cfg_edge", "a b\nc d"),
        ("entry", "a"),
        ("end_at", "p d 0"),
    ];
    check("", &island)
        .exits(0)
        .complains("`d` cannot be reached");
    check("", &[("end_at.tsv", "p c 0")])
        .exits(2)
        .complains("name it `end_at.facts`");
    assert_eq!(
        check("", &[("reference.txt", "see the manual")])
            .exits(0)
            .stderr,
        ""
    );
}
