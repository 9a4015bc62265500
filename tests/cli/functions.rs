//! Scopes, enums, exclusive borrows, holders and calls, from a program and from its export.

use crate::support::Sandbox;

/// The rows of `relation`, or of all outputs, with `B[2]` for `Mid(B[2])`. The export must have the
/// same.
#[track_caller]
fn rows(program: &str, relation: Option<&str>) -> Vec<String> {
    let sandbox = Sandbox::with(&[("p.own", program)]);
    let show = relation.map_or(String::new(), |name| format!("--show {name}"));
    let direct = sandbox.run(&format!("check --format tsv {show} p.own"));
    assert!(
        direct.status < 2 && direct.stderr.is_empty(),
        "{program}\n{}",
        direct.stderr
    );
    sandbox.run("facts p.own -o export").exits(0);
    let exported = sandbox.run(&format!("check --format tsv {show} export"));
    assert_eq!(exported.stderr, "", "{program}");
    assert_eq!(
        exported.exits(direct.status).rows(),
        direct.rows(),
        "{program}"
    );
    let rows = direct.rows().into_iter();
    rows.map(|row| row.replace("Mid(", "").replace(')', ""))
        .collect()
}

#[track_caller]
fn has_rows(program: &str, expected: &[&str]) {
    assert_eq!(rows(program, None), expected, "{program}");
}

#[track_caller]
fn has_errors(program: &str, expected: &[&str]) {
    let found = rows(program, Some("errors"));
    let expected: Vec<_> = expected.iter().map(|row| format!("errors {row}")).collect();
    assert_eq!(found, expected, "{program}");
}

#[test]
fn a_scoped_variable_dies_at_its_end() {
    has_rows(
        "block B { def(g); def(d); use(d); end(g); }",
        &["destroy_after_use B[2] d", "destroy_after_use B[3] g"],
    );
    has_rows("block B { def(g); consume(g); end(g); }", &[]);
    has_rows(
        "block B { def(g); goto T, J; } block T { consume(g); goto J; } block J { end(g); }",
        &["destroy_if_held J[0] g"],
    );
    has_rows(
        "fields { g.b }
         block B { def(g); goto T, J; } block T { consume(g.a); goto J; } block J { end(g); }",
        &["destroy_after_use J[0] g.b", "destroy_if_held J[0] g.a"],
    );
    has_rows(
        "block B { def(g); def(g); end(g); }",
        &["destroy_after_use B[1] g", "destroy_after_use B[2] g"],
    );
    has_rows(
        "block B { def(g); goto T, J; } block T { consume(g); goto J; }
         block J { destroy_if_held(g); }",
        &[],
    );
}

#[test]
fn a_case_says_which_variant_holds() {
    has_rows(
        "owned { res }  move_only { res }  enum { res }
         block B   { goto Ok, Err; }
         block Ok  { case(res.Ok);  consume(res.Ok.v); }
         block Err { case(res.Err); use(res.Err.e); }",
        &["destroy_after_use Err[1] res"],
    );
    let guess = "borrowed { e } enum { e } block B { case(e.None); use(e.Some); }";
    has_rows(guess, &["variant_errors B[1] e.Some"]);
}

#[test]
fn an_exclusive_loan_excludes_other_accesses() {
    let check = |rest: &str, errors| has_errors(&format!("block B {{ def(x); {rest} }}"), errors);
    check("borrow_mut(r, x); use(x); use(r);", &["B[2] r@B[1]"]);
    check("borrow_mut(r, x); use(r); use(x);", &[]);
    check("borrow(s, x); borrow_mut(r, x); use(s);", &["B[2] s@B[1]"]);
    check("borrow_mut(r, x.a); borrow_mut(s, x.b); use(r, s);", &[]);
    check("borrow_mut(r, x); borrow_mut(r, r); use(r);", &[]);
    check(
        "borrow_mut(r, x); borrow_mut(s, r); use(r); use(s);",
        &["B[3] s@B[2]"],
    );
    check("borrow_mut(r, x); borrow(s, r); use(r); use(s);", &[]);
    check(
        "borrow_mut(r, x); borrow(s, r); use(x); use(s);",
        &["B[3] r@B[1]"],
    );
}

#[test]
fn a_statement_can_give_a_reference_several_loans() {
    for overwritten in ["a", "b"] {
        let program = format!(
            "block B {{ def(a, b); borrow(r, a), borrow(r, b); def({overwritten}); use(r); }}"
        );
        has_errors(&program, &["B[2] r@B[1]"]);
    }
    // The loan of `s` dies when `s` is set, and that of `b` must not die with it.
    let start = "def(a, b, c); borrow_mut(s, a); borrow_mut(r, s), borrow_mut(r, b);";
    has_errors(
        &format!("block B {{ {start} borrow_mut(s, c); use(s); use(b); use(r); }}"),
        &["B[5] r@B[2]#2"],
    );
}

#[test]
fn a_holder_keeps_alive_what_it_borrows() {
    let guarded =
        |rest: &str| format!("block B {{ def(m); borrow(r, m); def(g), holds(g, r); {rest} }}");
    has_rows(
        &guarded("use(g);"),
        &["destroy_after_use B[3] g", "destroy_after_use B[3] m"],
    );
    has_errors(&guarded("end(m); end(g);"), &["B[3] r@B[1]"]);
    has_errors(&guarded("end(g, m);"), &[]);
    has_errors(&guarded("end(m, g);"), &["B[3] r@B[1]"]);
    // A new value has no loans, but a new part leaves the others theirs.
    has_errors(&guarded("def(g); def(m); use(g);"), &[]);
    has_errors(&guarded("def(g.a); def(m); use(g.b);"), &["B[4] r@B[1]"]);
    has_errors(&guarded("borrow(s, g); def(m); use(s);"), &["B[4] r@B[1]"]);
    has_errors(
        &guarded("def(h), holds(h, g); def(m); use(h);"),
        &["B[4] r@B[1]"],
    );
    // The loans that `g` gets later are not those of `h`.
    let later =
        "def(h), holds(h, g); def(n); borrow(s, n); def(g.a), holds(g.a, s); def(n); use(h);";
    has_errors(&guarded(later), &[]);
}

#[test]
fn holds_lends_an_exclusive_reference() {
    let lent =
        |rest: &str| format!("block B {{ def(m); borrow_mut(r, m); def(g), holds(g, r); {rest} }}");
    has_errors(&lent("use(r); use(g);"), &["B[3] g@B[2]"]);
    has_errors(&lent("use(g); use(r);"), &[]);
    let copies = rows(&lent("consume(g); use(g);"), Some("move_only_errors"));
    assert_eq!(copies, ["move_only_errors B[3] g used_after_consume"]);
}

#[test]
fn a_parameter_is_owned_only_for_a_reason() {
    let program = "
        fn len   { params { len }   block B { use(len); } }
        fn wrap  { params { wrap }  block B { call(len, wrap); } }
        fn walk  { params { walk }  block B { use(walk); goto R, N; }
                   block R { call(walk, walk); } block N { } }
        fn store { params { store } block B { consume(store); } }
        fn relay { params { relay } block B { call(store, relay); } }
        fn log   { params { log }   block B { call(store, log); use(log); } }";
    assert_eq!(
        rows(program, Some("parameter_mode")),
        [
            "parameter_mode len borrowed",
            "parameter_mode log borrowed",
            "parameter_mode relay owned",
            "parameter_mode store owned",
            "parameter_mode walk borrowed",
            "parameter_mode wrap borrowed",
        ]
    );
}

const DECLARATIONS: &str = "
    fn push { params { list, item } inout { list } owned { item } }
    fn find { params { list, item } inout { list } borrowed { item } }
    fn swap { params { a, b } inout { a, b } }
    fn now  { params { } }";

fn calling(statements: &str) -> String {
    format!("{DECLARATIONS} fn main {{ block B {{ {statements} }} }}")
}

#[test]
fn arguments_are_operands_in_the_mode_of_their_parameters() {
    has_rows(
        &calling("call(now), def(v, x, y); use(y), call(push, v, x); call(find, v, x);"),
        &[
            "copy_required B[1] x 2",
            "destroy_after_use B[1] y",
            "destroy_after_use B[2] v",
            "destroy_after_use B[2] x",
        ],
    );
    has_rows(
        &calling("def(v, w, x); call(push, v, copy(x)), call(push, w, x); consume(v, w);"),
        &[],
    );
    let overlap = calling("def(v); call(find, v, v.first);");
    assert_eq!(
        rows(&overlap, Some("exclusivity_errors")),
        ["exclusivity_errors B[1] v"]
    );
    has_errors(
        &calling("def(v, x); borrow(r, v); call(push, v, x); use(r);"),
        &["B[2] r@B[1]"],
    );
}

#[test]
fn an_inout_argument_gains_loans() {
    let with_guard = |rest: &str| {
        calling(&format!(
            "def(m, v, w); borrow(s, m); def(g), holds(g, s); {rest}"
        ))
    };
    has_errors(
        &with_guard("call(push, v, g); def(m); use(v);"),
        &["B[4] s@B[1]"],
    );
    has_errors(
        &with_guard("call(push, v, copy(g)); def(m); use(v);"),
        &["B[4] s@B[1]"],
    );
    has_errors(&with_guard("call(find, v, g); def(m); use(v);"), &[]);
    has_errors(
        &with_guard("borrow_mut(r, v); call(push, r, g); def(m); use(v);"),
        &["B[5] s@B[1]"],
    );
    // The text has the call that gives `v` its loans after the one that passes them on.
    has_errors(
        &format!(
            "{DECLARATIONS} fn main {{
                block B {{ def(m, v, w); borrow(s, m); def(g), holds(g, s); goto First; }}
                block Second {{ call(push, w, v); def(m); use(w); }}
                block First {{ call(push, v, g); goto Second; }} }}"
        ),
        &["Second[1] s@B[1]"],
    );
    let swapped = "borrow_mut(p, g); borrow_mut(q, v); call(swap, p, q); def(m); use(v);";
    has_errors(&with_guard(swapped), &["B[6] s@B[1]"]);
    let unlinked = "borrow_mut(p, v); borrow_mut(q, w); call(swap, p, q); use(w); use(p); use(g);";
    has_errors(&with_guard(unlinked), &[]);
}

#[test]
fn a_declaration_is_no_body() {
    let sandbox = Sandbox::with(&[("p.own", &calling("call(now);"))]);
    sandbox.run("check p.own").exits(0).prints("checked 1 body");
}

#[test]
fn a_label_marks_the_argument() {
    let program = "fn take { params { a, b } owned { a, b } }\n\
                   fn main { move_only { x } block B { def(x, y);\n\
                   call(take, y, x);\n\
                   use(x); } }";
    let sandbox = Sandbox::with(&[("p.own", program)]);
    let bodies = sandbox.run("check --format json p.own").exits(1).json();
    let labels = bodies[0]["diagnostics"][0]["labels"].as_array().unwrap();
    let consume = labels
        .iter()
        .find(|label| label["role"] == "consume")
        .unwrap();
    assert_eq!([&consume["line"], &consume["column"]], [3, 15]);
}
