//! `ownlog graph`, by the text that it writes. `browser` looks at the page.

use crate::support::Sandbox;

/// The consume in `close` reaches the use in `check` through `retry`. `early` is on no such path.
pub const RETRY: &str = "move_only { file }
block open { def(file, name); goto check, early; }
block early { }
block check { use(file, name); goto close, done; }
block close { consume(file); goto retry, done; }
block retry { goto check; }
block done { }
";

const HOSTILE: &str = r#"</script><script>document.title='run'</script><img src=x onerror="document.title='run'">\N&"#;

/// A fact directory whose place and one of whose points have that name.
pub fn hostile() -> Sandbox {
    let name = format!("\"{}\"", HOSTILE.replace('\\', "\\\\").replace('"', "\\\""));
    Sandbox::with(&[
        ("d/cfg_edge.facts", &format!("a\t{name}\n{name}\tc\n")),
        ("d/def_at.facts", &format!("{name}\ta\n")),
        ("d/consume_at.facts", &format!("{name}\t{name}\t0\n")),
        ("d/use_at.facts", &format!("{name}\tc\n")),
    ])
}

/// Over 10,000 points, with one error in the middle.
pub fn large() -> String {
    let diamond = |i| {
        let fault = if i == 700 {
            "consume(x); use(x); def(x);"
        } else {
            "use(x);"
        };
        format!(
            "block D{i} {{ use(x); use(x); goto L{i}, R{i}; }}\nblock L{i} {{ {fault} goto D{0}; }}\nblock R{i} {{ goto D{0}; }}\n",
            i + 1
        )
    };
    format!(
        "move_only {{ x }}\nblock B {{ def(x); goto D0; }}\n{}block D1400 {{ }}\n",
        (0..1400).map(diamond).collect::<String>()
    )
}

#[test]
fn dot_has_a_node_for_each_straight_run_and_the_results() {
    let run = Sandbox::with(&[("p.own", RETRY)])
        .run("graph p.own")
        .exits(0);
    assert_eq!(
        (
            run.stdout.matches("[label=<<table").count(),
            run.stdout.matches(" -> ").count()
        ),
        (6, 7)
    );
    run.prints("error: `file` used here")
        .prints("live: file, name")
        .prints(r##"n0 -> n1 [label=<<font color="#2e7d32">destroy `name`<"##);
}

#[test]
fn the_extension_chooses_the_format() {
    let sandbox = Sandbox::with(&[("p.own", RETRY)]);
    for (file, start) in [
        ("g.dot", "digraph"),
        ("g.svg", "<svg"),
        ("out/g.HTML", "<!DOCTYPE html>"),
    ] {
        sandbox.run(&format!("graph p.own -o {file}")).exits(0);
        assert!(sandbox.read(file).starts_with(start), "{file}");
    }
    sandbox
        .run("graph p.own -o p.own")
        .exits(2)
        .complains("`.dot`, `.svg` or `.html`");
    assert_eq!(sandbox.read("p.own"), RETRY);
}

#[test]
fn names_stay_text() {
    let sandbox = hostile();
    for file in ["g.dot", "g.svg", "g.html"] {
        sandbox.run(&format!("graph d -o {file}")).exits(0);
        let text = sandbox.read(file);
        assert!(
            text.contains("&lt;/script&gt;") && !text.contains("<img") && !text.contains("\\N"),
            "{file}"
        );
        assert_eq!(
            text.matches("<script").count(),
            usize::from(file == "g.html")
        );
    }
}

#[test]
fn a_large_body_is_shown_around_its_finding() {
    let sandbox = Sandbox::with(&[("p.own", &large())]);
    let run = sandbox
        .run("graph p.own")
        .exits(0)
        .prints("L700[1]")
        .prints("40 of 4201 straight runs");
    assert!(run.stdout.len() < 50_000 && !run.stdout.contains("L1200["));
    sandbox
        .run("graph p.own --around Mid(L1200[0])")
        .exits(0)
        .prints("L1200[0]");
    sandbox
        .run("graph p.own --around nowhere")
        .exits(2)
        .complains("not a point");
}

#[test]
fn a_long_straight_line_is_folded() {
    let program = format!(
        "block B {{ def(x); consume(x); {} use(x); }}",
        "use(y); ".repeat(5000)
    );
    let sandbox = Sandbox::with(&[(
        "p.own",
        &format!("move_only {{ x }} borrowed {{ y }} {program}"),
    )]);
    sandbox
        .run("graph p.own")
        .exits(0)
        .prints("… 4996 statements …")
        .prints("B[5002]");
}

#[test]
fn any_shape_can_be_laid_out() {
    let shapes = [
        "block A { goto A; }",
        "block A { }",
        "block A { def(x); goto B, C; } block B { use(x); goto B, C; } block C { goto B, A; } block D { goto D; }",
    ];
    for program in shapes {
        let sandbox = Sandbox::with(&[("p.own", program)]);
        sandbox.run("graph p.own -o g.svg").exits(0);
        assert!(
            sandbox.read("g.svg").contains("A[0]") && !sandbox.read("g.svg").contains("NaN"),
            "{program}"
        );
    }
}

#[test]
fn of_several_bodies_the_one_with_an_error_or_the_named_one_is_drawn() {
    let sandbox = Sandbox::with(&[(
        "p.own",
        "fn good { block G { } } fn bad { block B { use(x); } }",
    )]);
    sandbox.run("graph p.own").exits(0).prints("p.own::bad");
    sandbox.run("graph p.own::good").exits(0).prints("G[0]");
}

#[test]
fn a_dense_graph_is_drawn_in_part() {
    let all = (0..30)
        .map(|block| format!("B{block}"))
        .collect::<Vec<_>>()
        .join(", ");
    let blocks: String = (0..30)
        .map(|block| format!("block B{block} {{ use(x); goto {all}; }}\n"))
        .collect();
    let sandbox = Sandbox::with(&[(
        "p.own",
        &format!("block A {{ def(x); goto {all}; }}\n{blocks}"),
    )]);
    sandbox.run("graph p.own -o p.svg").exits(0);
    assert!(sandbox.read("p.svg").contains("70 of 930 edges are drawn"));
}

/// The source lines that the first finding of a file lights up on its page.
fn lines_on_the_path(file: &str, text: &str) -> Vec<usize> {
    let sandbox = Sandbox::with(&[(file, text)]);
    sandbox.run(&format!("graph {file} -o page.html")).exits(0);
    let mut numbers = Vec::new();
    for line in sandbox.read("page.html").lines() {
        if let Some((_, rest)) = line.split_once(r#"data-path="0"><i>"#) {
            numbers.push(rest.split_once('<').unwrap().0.parse().unwrap());
        }
    }
    numbers
}

#[test]
fn the_path_from_a_consume_crosses_no_definition() {
    let program = "move_only { x }
        block start { def(x); consume(x); goto short, long; }
        block short { def(x); goto end; }
        block long { goto left, right; }
        block left { goto end; }
        block right { def(x); goto end; }
        block end { use(x); }";
    assert_eq!(lines_on_the_path("p.own", program), [2, 4, 5, 7]);
}

#[test]
fn the_path_around_a_loop_is_whole() {
    let program = "move_only { x }
        block start { def(x); goto first; }
        block first { consume(x); goto second; }
        block second { goto first; }";
    assert_eq!(lines_on_the_path("p.own", program), [3, 4]);
}

/// The search goes backwards here, from the use. The shorter way is through the assignment.
#[test]
fn the_path_from_a_move_crosses_no_assignment() {
    let program = include_str!("../rust/crates/path_avoids_assignment.rs");
    let lines = lines_on_the_path("a.rs", program);
    assert_eq!(lines.first(), Some(&5), "{lines:?}");
    assert!(!lines.contains(&7), "{lines:?}");
    assert!([9, 13, 15].iter().all(|it| lines.contains(it)), "{lines:?}");
}

#[test]
fn a_backtick_in_a_name_does_not_cut_it_short() {
    Sandbox::with(&[
        ("d/cfg_edge.facts", "a\tb\nb\tc\n"),
        ("d/def_at.facts", "x`y\ta\n"),
        ("d/consume_at.facts", "x`y\tb\t0\n"),
        ("d/use_at.facts", "x`y\tc\n"),
    ])
    .run("graph d")
    .exits(0)
    .prints("note: `x`y` copied here");
}

#[test]
fn variables_that_a_front_end_made_up_have_no_live_range() {
    let program = "block B { def(x); borrow(r, x); use(r); use('a); }";
    let run = Sandbox::with(&[("p.own", program)])
        .run("graph p.own")
        .exits(0);
    let live = run.stdout.split("live: ").skip(1);
    let names: Vec<&str> = live.map(|rest| rest.split_once('<').unwrap().0).collect();
    assert_eq!(names, ["x", "x, r"]);
}
