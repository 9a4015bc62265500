//! The limits of `docs/limits.md`: input at a limit runs, and input past it is refused.

use crate::support::{Run, Sandbox, on_program};

fn on_rules(rules: &str) -> Run {
    let sandbox = Sandbox::with(&[
        ("r.dl", rules),
        ("t/a.own", "block B { }"),
        ("t/b.own", "block B { }"),
    ]);
    sandbox.run("check --format tsv --rules r.dl t")
}

fn on_rule(rule: &str) -> Run {
    on_rules(&format!(
        ".decl one(n: number)\none(1).\n.decl out(n: number)\n.output out\n{rule}"
    ))
}

#[test]
fn depth_of_fields() {
    let check = |depth: usize| {
        on_program(
            "check",
            &format!("block B {{ def(p{}); }}", ".f".repeat(depth)),
        )
    };
    check(64).exits(0).prints("destroy `p` ");
    check(65).exits(2).complains("over the limit of 64 fields");
    check(100_000)
        .exits(2)
        .complains("over the limit of 64 fields");
}

#[test]
fn depth_of_child_path() {
    let check = |depth: usize| {
        let rows: String = (0..depth)
            .rev()
            .map(|index| format!("m{} m{index}\n", index + 1))
            .collect();
        Sandbox::with(&[("f/cfg_edge.facts", "a b\n"), ("f/child_path.facts", &rows)])
            .run("check f")
    };
    check(64).exits(0);
    check(65).exits(2).complains("over the limit of 64 fields");
    check(100_000)
        .exits(2)
        .complains("over the limit of 64 fields");
}

#[test]
fn size_of_a_source_file() {
    let sandbox = Sandbox::new();
    // The file is sparse, and is refused by its length alone.
    std::fs::File::create(sandbox.path("p.own"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    sandbox
        .run("check p.own")
        .exits(2)
        .complains("over the limit of 1073741824 bytes");
}

#[test]
fn length_of_a_fact_line() {
    let check = |length: usize| {
        Sandbox::with(&[(
            "f/cfg_edge.facts",
            &format!("a b\nb {}\n", "c".repeat(length - 2)),
        )])
        .run("check f")
    };
    check(1 << 20).exits(0);
    check((1 << 20) + 1)
        .exits(2)
        .complains("cfg_edge.facts:2: this line is over the limit");
}

#[test]
fn number_of_syntax_errors_shown() {
    let run = on_program(
        "check",
        &format!("block B {{\n{}}}", "def x;\n".repeat(1000)),
    )
    .exits(2);
    assert_eq!(run.stderr.matches("error:").count(), 20);
}

#[test]
fn columns_of_a_relation() {
    let check = |arity: usize| {
        let columns: Vec<String> = (0..arity)
            .map(|index| format!("c{index}: number"))
            .collect();
        on_rules(&format!(
            ".decl r({})\n.output r\nr({}).",
            columns.join(", "),
            vec!["7"; arity].join(", ")
        ))
    };
    assert_eq!(
        check(32).exits(0).rows()[0],
        format!("r{}", " 7".repeat(32))
    );
    check(33).exits(2).complains("over the limit of 32");
}

#[test]
fn nesting_of_a_rule() {
    let shapes: [fn(usize) -> String; 5] = [
        |n| format!("out({}1{}).", "(".repeat(n), ")".repeat(n)),
        |n| format!("out(x{}) :- one(x).", " * x".repeat(n)),
        |n| format!("out({}x) :- one(x).", "- ".repeat(n)),
        |n| format!("out(x) :- {}one(x){}.", "(".repeat(n), ")".repeat(n)),
        |n| {
            format!(
                "out({}x{}) :- one(x).",
                "max(1, ".repeat(n / 2),
                ")".repeat(n / 2)
            )
        },
    ];
    for shape in shapes {
        assert_eq!(
            on_rule(&shape(250)).exits(0).rows(),
            ["out 1"; 2],
            "{}",
            shape(2)
        );
        on_rule(&shape(100_000)).exits(2).complains("256");
    }
}

#[test]
fn literals_and_alternatives_of_a_rule() {
    let check = |literal: &str, count: usize| {
        on_rule(&format!("out(x) :- {}.", vec![literal; count].join(", ")))
    };
    assert_eq!(check("one(x)", 256).exits(0).rows(), ["out 1"; 2]);
    check("one(x)", 257).exits(2).complains("256");
    assert_eq!(check("(one(x) ; out(x))", 12).exits(0).rows(), ["out 1"; 2]);
    check("(one(x) ; out(x))", 40).exits(2).complains("4096");
}

#[test]
fn depth_of_includes() {
    let sandbox = Sandbox::with(&[
        ("p.own", "block B { }"),
        ("0.dl", ".decl r()\n.output r\nr()."),
    ]);
    (1..=65).for_each(|depth| {
        sandbox.write(
            &format!("{depth}.dl"),
            format!(".include \"{}.dl\"", depth - 1),
        )
    });
    assert_eq!(
        sandbox
            .run("check --format tsv --rules 64.dl p.own")
            .exits(0)
            .rows(),
        ["r"]
    );
    sandbox
        .run("check --rules 65.dl p.own")
        .exits(2)
        .complains("over the limit of 64");
}

#[test]
fn consumes_in_a_deep_nest_of_loops_need_little_memory() {
    let level = |i| {
        format!(
            "block H{i} {{ goto H{0}, E{i}; }} block E{0} {{ consume(x); goto H{i}; }}\n",
            i + 1
        )
    };
    let levels: String = (0..3000).map(level).collect();
    let program = format!(
        "move_only {{ x }} block B {{ def(x); goto H0; }} {levels} block H3000 {{ goto E3000; }} block E0 {{ }}"
    );
    let rows = crate::support::on_program("check --format tsv --memory-limit 16", &program)
        .exits(1)
        .rows();
    for kind in ["consumed_in_loop", "consumed_twice"] {
        assert_eq!(rows.iter().filter(|row| row.ends_with(kind)).count(), 3000);
    }
}
