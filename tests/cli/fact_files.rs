//! What the reader of fact directories tolerates, and what it refuses.

use crate::support::Sandbox;

/// It has a loan error and a subset error, and would have other rows without any one of the five
/// relations that were renamed. The points are named as rustc names them.
const PROGRAM: &str = "
    placeholders { 'a, 'b, 'c }
    known_subsets { 'a: 'c }
    block bb0 {
        loan_issued_at('r, bw0), loan_issued_at('r, bw1), outlives('r: 's);
        loan_killed_at(bw1);
        loan_invalidated_at(bw0), loan_invalidated_at(bw1) / use('s);
        outlives('a: 'c), outlives('a: 'b);
    }";
const ROWS: [&str; 2] = [
    "errors Start(bb0[2]) bw0",
    "subset_errors Mid(bb0[3]) 'a 'b",
];

/// With the facts of [`PROGRAM`] in `f/`.
fn clean() -> Sandbox {
    let sandbox = Sandbox::with(&[("p.own", PROGRAM)]);
    sandbox.run("facts p.own -o f").exits(0);
    sandbox
}

#[test]
fn the_form_of_a_file_does_not_change_its_rows() {
    type Change = fn(&str) -> String;
    let changes: [(&str, Change); 10] = [
        ("CRLF", |text| text.replace('\n', "\r\n")),
        ("byte-order mark", |text| format!("\u{feff}{text}")),
        ("blank lines", |text| {
            format!("\n{}", text.replace('\n', "\n\n \t\n"))
        }),
        ("no last newline", |text| text.trim_end().to_owned()),
        ("trailing blanks", |text| text.replace('\n', " \t\n")),
        ("padding", |text| text.replace('\t', "   ")),
        ("no quotes", |text| text.replace('"', "")),
        ("no quotes or tabs", |text| {
            text.replace('"', "").replace('\t', " ")
        }),
        ("escaped origins", |text| text.replace('\'', "\\'")),
        ("duplicates", |text| text.repeat(3)),
    ];
    let sandbox = clean();
    for (what, change) in changes {
        // Changing every other file mixes the two forms.
        for step in [1, 2] {
            for (index, (name, text)) in sandbox.files("f").into_iter().enumerate() {
                sandbox.write(
                    &format!("g/{name}"),
                    if index % step == 0 {
                        change(&text)
                    } else {
                        text
                    },
                );
            }
            assert_eq!(
                sandbox.run("check --format tsv g").exits(1).rows(),
                ROWS,
                "{what}"
            );
        }
    }
}

#[test]
fn the_old_file_names_are_read() {
    let sandbox = clean();
    for (old, new) in [
        ("borrow_region", "loan_issued_at"),
        ("killed", "loan_killed_at"),
        ("outlives", "subset_base"),
        ("invalidates", "loan_invalidated_at"),
        ("known_subset", "known_placeholder_subset"),
    ] {
        let [old, new] = [old, new].map(|name| sandbox.path(&format!("f/{name}.facts")));
        std::fs::rename(new, old).unwrap();
    }
    assert_eq!(sandbox.run("check --format tsv f").rows(), ROWS);
    sandbox.write("f/loan_killed_at.facts", "");
    sandbox
        .run("check f")
        .exits(2)
        .complains("hold the same relation");
}

#[test]
fn a_fault_is_reported_with_its_file_line_and_cause() {
    let cases: [(&str, &[u8], &str); 15] = [
        (
            "loan_killed_at",
            b"bw1 Mid(bb0[1])\nbw0\n",
            ":2: wrong number of columns: expected 2 columns, found 1",
        ),
        (
            "loan_killed_at",
            b"bw1,Mid(bb0[1])\n",
            ":1: wrong number of columns",
        ),
        (
            "loan_killed_at",
            b"\nloan\tpoint\n",
            ":2: this looks like a header row",
        ),
        (
            "loan_killed_at",
            b"bw1 Mid(bb0[9])\n",
            ":1: the point `Mid(bb0[9])` in column 2 is in no edge",
        ),
        (
            "loan_killed_at",
            b"\n\nb\xe9 Mid(bb0[1])\n",
            ":3: the text is not valid UTF-8",
        ),
        (
            "loan_killed_at",
            b"bw1 \"Mid(bb0[1])\n",
            ":1: a value has no closing quote",
        ),
        (
            "loan_invalidated_at",
            b"bw0 Start(bb0[2])\n",
            ":1: columns 1 and 2 are swapped",
        ),
        (
            "loan_issued_at",
            b"bw0 'r Mid(bb0[0])\n",
            ":1: columns 1 and 2 are swapped",
        ),
        (
            "cfg_edge",
            b"Mid(bb0[0]) Start(bb0[0])\n",
            ":1: columns 1 and 2 are swapped",
        ),
        ("cfg_edge", b"", ":1: there are no edges"),
        (
            "child_path",
            b"a b\nc d\nd c\n",
            ":2: a cycle in `child_path`",
        ),
        (
            "child_path",
            b"p p.a\n",
            ":1: `p` cannot be a field of `p.a`",
        ),
        (
            "consume_at",
            b"x Mid(bb0[0]) first\n",
            ":1: expected a 32-bit number",
        ),
        (
            "loan_kiled_at",
            b"",
            ": no rule set declares a relation `loan_kiled_at`",
        ),
        ("Def_At", b"", ": no rule set declares a relation `Def_At`"),
    ];
    for (name, contents, message) in cases {
        let sandbox = clean();
        sandbox.write(&format!("f/{name}.facts"), contents);
        sandbox
            .run("check f")
            .exits(2)
            .complains(&format!("f/{name}.facts{message}"));
    }
}

#[test]
fn titles_over_the_edges_are_a_header_unless_they_are_points() {
    let sandbox = Sandbox::with(&[("f/cfg_edge.facts", "from\tto\na\tb\n")]);
    sandbox
        .run("check f")
        .exits(2)
        .complains("cfg_edge.facts:1: this looks like a header row");
    sandbox.write("f/cfg_edge.facts", "from\tto\nto\tb\n");
    sandbox.run("check f").exits(0);
}

#[test]
fn a_misnamed_file_gets_the_right_name() {
    for (name, advice) in [
        ("def_ta.facts", "did you mean `def_at`?"),
        ("def_at.facts.txt", "name it `def_at.facts`"),
    ] {
        let sandbox = Sandbox::with(&[
            ("f/cfg_edge.facts", "a b\n"),
            (&format!("f/{name}"), "x a\n"),
        ]);
        sandbox.run("check f").exits(2).complains(advice);
    }
}

#[test]
fn missing_files_are_named() {
    let sandbox = clean();
    let remove =
        |name: &str| std::fs::remove_file(sandbox.path(&format!("f/{name}.facts"))).unwrap();
    remove("subset_base");
    remove("var_used_at");
    sandbox
        .run("check f")
        .exits(2)
        .complains("eighteen files: subset_base.facts, var_used_at.facts");
    remove("cfg_edge");
    sandbox
        .run("check f")
        .exits(2)
        .complains("`cfg_edge.facts` is missing");
}

#[test]
fn a_graph_that_is_all_loop_needs_its_entry_named() {
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "a b\nb a\n"),
        ("f/def_at.facts", "x b\n"),
    ]);
    sandbox
        .run("check f")
        .exits(2)
        .complains("name it in `entry.facts`");
    sandbox.write("f/entry.facts", "a\n");
    assert_eq!(
        sandbox.run("check --format tsv f").rows(),
        ["destroy_after_def b x"]
    );
}

const FIRST_EDGE: &str = "\"Start(bb0[0])\"\t\"Mid(bb0[0])\"\n";

#[test]
fn a_few_of_rustcs_files_are_not_a_body() {
    let issued = "\"'?4\"\t\"bw0\"\t\"Mid(bb0[0])\"\n";
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", FIRST_EDGE),
        ("f/loan_issued_at.facts", issued),
    ]);
    sandbox
        .run("check f")
        .exits(2)
        .complains("lacks some of its eighteen files");
}

#[test]
fn any_row_before_rustcs_first_edge_is_a_header() {
    let sandbox = Sandbox::with(&[("f/cfg_edge.facts", &format!("P\tQ\n{FIRST_EDGE}"))]);
    sandbox.run("check f").exits(2).complains("header row");
}

#[test]
fn a_known_name_needs_no_quotes_when_it_is_alone() {
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "a\tb\nb\tc\n"),
        ("f/def_at.facts", "my file\ta\n"),
        ("f/consume_at.facts", "my file\tb\t0\n"),
        ("f/use_at.facts", "my file\tc\n"),
        ("f/move_only.facts", "my file\n"),
    ]);
    sandbox.run("check f").exits(1).prints("my file");
}

#[test]
fn a_slip_that_switches_a_check_off_is_named() {
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "a b\nc d\n"),
        ("f/entry.facts", "a\n"),
        ("f/def_at.facts", "timer a\nrequest a\n"),
        ("f/use_at.facts", "timer b\ntimer c\n"),
        ("f/move_only.facts", "timer\n\nreqest\n"),
    ]);
    sandbox
        .run("check f")
        .exits(0)
        .complains("f/move_only.facts:3: `move_only` lists `reqest`")
        .complains("did you mean `request`?")
        .complains("f/use_at.facts:2: the point `c` cannot be reached");
    sandbox.write("f/move_only.facts", "timer,request\n");
    let run = sandbox.run("check f").exits(2);
    run.complains("f/move_only.facts:1: `timer,request` is 2 places in one row");
}

/// The first line of a file is read with care, the second as a plain one, and then a line that
/// differs from the last only in an expected point is not parsed at all.
#[test]
fn rows_that_are_repeated_for_each_point_keep_their_values_and_lines() {
    let mut rows = Vec::new();
    let mut text = String::new();
    for (origin, points) in [
        ("'a", "pqrs"),
        ("'b", "pqrs"),
        ("'c", "pqsr"),
        ("'d", "pqr"),
    ] {
        for point in points.chars() {
            rows.push(format!("subset_base {origin} 'z {point}"));
            text += &format!("\"{origin}\"\t\"'z\"\t\"{point}\"\n");
        }
    }
    rows.sort();
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "p q\nq r\nr s\n"),
        ("f/subset_base.facts", &text),
    ]);
    let command = "check --format tsv --show subset_base f";
    assert_eq!(sandbox.run(command).exits(0).rows(), rows);
    sandbox.write("f/subset_base.facts", text + "\"'d\"\t\"'z\"\t\"qq\"\n");
    let run = sandbox.run(command).exits(2);
    run.complains("subset_base.facts:16: the point `qq`");
}
