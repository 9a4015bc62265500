//! The order of the destroys of one moment, as `check` and `graph` show it.

use serde_json::json;

use crate::support::{Sandbox, on_program};

/// The first name in backticks of each line that has `destroy` before it.
fn destroyed(text: &str) -> Vec<&str> {
    let rests = text.split("destroy `").skip(1);
    rests.filter_map(|rest| rest.split('`').next()).collect()
}

/// A person's lines, JSON and the picture must all have this order.
#[track_caller]
fn check(program: &str, order: &[&str]) {
    let sandbox = Sandbox::with(&[("p.own", program)]);
    let human = sandbox.run("check p.own").exits(0).stdout;
    assert_eq!(destroyed(&human), order, "{human}");
    let json = sandbox.run("check --format json p.own").json();
    let listed = json[0]["destroys"].as_array().unwrap().iter();
    let listed: Vec<_> = listed.map(|it| it["place"].as_str().unwrap()).collect();
    assert_eq!(listed, order);
    let picture = sandbox.run("graph p.own").exits(0).stdout;
    assert_eq!(destroyed(&picture), order);
}

#[test]
fn the_variable_that_is_first_defined_last_goes_first() {
    check(
        "block B { def(a); def(b, c); use(b, a, c); }",
        &["c", "b", "a"],
    );
    // Neither a mention nor a second definition counts.
    check(
        "move_only { b } block B { def(a); def(b); consume(a), def(a); use(a, b); }",
        &["b", "a"],
    );
    // The text decides, and not the flow of control.
    check(
        "block E { goto B; } block A { def(a); use(a, b); } block B { def(b); goto A; }",
        &["b", "a"],
    );
}

#[test]
fn parameters_count_as_defined_first_and_in_their_order() {
    check(
        "owned { b, a } params { a, b } block B { def(c); use(a, b, c); }",
        &["c", "b", "a"],
    );
    check("owned { a, b } block B { }", &["b", "a"]);
}

#[test]
fn an_edge_has_the_same_order() {
    check(
        "block B { def(a); def(b); goto T, F; } block T { consume(a, b); } block F { }",
        &["b", "a"],
    );
}

#[test]
fn fields_go_together_in_the_order_of_their_first_mention() {
    check(
        "fields { p.a.x, p.b, p.a.y, p.a.z } block B { def(q, p); use(p.b, q, p.a.y, p.a.x), consume(p.a.z); }",
        &["p.a.x", "p.a.y", "p.b", "q"],
    );
}

#[test]
fn an_end_keeps_its_written_order_and_goes_before_the_rest_of_a_return() {
    check(
        "block B { def(a); def(b); def(c); end(a, b); } block Dead { end(c); }",
        &["a", "b", "c"],
    );
}

#[test]
fn a_holder_goes_before_what_it_borrows() {
    // By their definitions alone it would be `d`, `m`, `g`.
    check(
        "block B { def(g); def(m); def(d); borrow(r, m); consume(g), def(g), holds(g, r); use(g, d); }",
        &["d", "g", "m"],
    );
    // `h` is no part of the `end`, and must come between its two variables.
    check(
        "block B { def(m); borrow(r, m); def(h), holds(h, r); borrow(s, h); def(g), holds(g, s); end(g, m); }",
        &["g", "h", "m"],
    );
}

const FLAGGED: &str = "block B { def(a, b, c); goto T, J; }
block T { consume(b); goto J; }
block J { end(a, b, c); }";

#[test]
fn conditional_destroys_are_in_the_same_list() {
    check(FLAGGED, &["a", "b", "c"]);
    let run = on_program("check", FLAGGED);
    run.prints("0 errors, 3 destroys (1 conditional)\n");
    assert_eq!(
        on_program("check --format json", FLAGGED).json()[0]["destroys"][1],
        json!({
            "moment": "after_use", "point": "Mid(J[0])", "place": "b",
            "needs_flag": true, "in_unknown_variant": false,
        })
    );
}

#[test]
fn an_export_keeps_the_order_and_its_picture_names_the_effects() {
    let sandbox = Sandbox::with(&[("p.own", FLAGGED)]);
    sandbox.run("facts p.own -o d").exits(0);
    let picture = sandbox.run("graph d").prints("end(a), end(b), end(c)");
    assert_eq!(destroyed(&picture.stdout), ["a", "b", "c"]);
}

#[test]
fn a_relation_of_the_users_is_no_destroy_for_having_the_name() {
    let rules = r#".include "default"
        .decl destroy_if_held(point: Point, place: Place)
        destroy_if_held(point, place) :- def_at(place, point)."#;
    let sandbox = Sandbox::with(&[("p.own", "block B { def(x); use(x); }"), ("r.dl", rules)]);
    let run = sandbox.run("annotate --rules r.dl p.own").exits(0);
    assert_eq!(run.stdout, "block B { def(x); use(x); destroy(x); }");
}

#[test]
fn a_printed_copy_of_the_rules_gives_the_same_list() {
    let sandbox = Sandbox::with(&[("p.own", FLAGGED)]);
    sandbox.write("copy.dl", sandbox.run("rules default").stdout);
    let run = sandbox.run("annotate --rules copy.dl p.own").exits(0);
    run.prints("destroy(a); destroy_if_held(b); destroy(c); end(a, b, c);");
}

#[test]
fn a_destroy_in_an_unknown_variant_says_so() {
    let program = "owned { e } enum { e } block B { goto L, R; }
        block L { case(e.L); consume(e.L); goto J; } block R { case(e.R); goto J; }
        block J { end(e); }";
    on_program("check", program).prints("destroy `e.R` if its variant holds\n");
    on_program("graph", program).prints("destroy `e.R` if its variant holds<");
    let json = on_program("check --format json", program).json();
    assert_eq!(json[0]["destroys"][0]["in_unknown_variant"], true);
}
