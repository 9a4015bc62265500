//! Programs that misuse scopes, enums, exclusive borrows, holders, calls or positions.

use crate::support::on_program;

/// The fault is at the `^`, which is no part of the program.
#[track_caller]
fn refused(marked: &str, cause: &str) {
    let column = marked.find('^').unwrap() + 1;
    let run = on_program("check", &marked.replace('^', "")).exits(2);
    run.complains(&format!("p.own:1:{column}\n"))
        .complains(cause);
}

#[test]
fn ends() {
    for (program, cause) in [
        (
            "block B { def(p); end(^p.a); }",
            "only a whole variable has a scope",
        ),
        (
            "block B { def(x); borrow(r, x); end(^r); }",
            "`r` is a reference",
        ),
        (
            "block B { def(x); borrow_mut(r, x); end(^r); }",
            "`r` is a reference",
        ),
        (
            "borrowed { x } block B { end(^x); }",
            "a parameter that is `borrowed`",
        ),
        (
            "inout { x } block B { end(^x); }",
            "a parameter that is `inout`",
        ),
        ("block B { def(x); end(x, ^x); }", "`x` ends twice"),
        ("block B { def(y), end(^x); }", "a statement of its own"),
        (
            "block B { borrow(r, y); end(^x), use(r); }",
            "a statement of its own",
        ),
        (
            "block B { end(^x), destroy_if_held(y); }",
            "a statement of its own",
        ),
        (
            "block B { end(x), use_at(^y); }",
            "it can have no other effect",
        ),
        ("block B { ^end(); }", "needs at least one place"),
        ("block B { ^end(x) / ; }", "cannot stand before a `/`"),
        (
            "borrowed { p } block B { destroy_if_held(^p.a); }",
            "a parameter that is `borrowed`",
        ),
        (
            "has_deinit { p } block B { def(p); destroy_if_held(^p.a); }",
            "`p` has a deinit",
        ),
    ] {
        refused(program, cause);
    }
}

#[test]
fn enums() {
    for (program, cause) in [
        ("enum { e } block B { case(^e); }", "not a field of an enum"),
        ("block B { case(^e.A); }", "`e` is not declared as an enum"),
        (
            "enum { e } block B { case(^e.A.x); }",
            "`e.A` is not declared as an enum",
        ),
        (
            "enum { e } block B { case(e.A), case(^e.B); }",
            "cannot both hold",
        ),
        (
            "enum { ^r } block B { borrow(r, x); }",
            "`r` is a reference",
        ),
        ("enum { (^e, f) } block B { }", "lists single names"),
    ] {
        refused(program, cause);
    }
    on_program("check", "enum { reslt } block B { def(result); }")
        .exits(0)
        .complains("`reslt`, which no statement mentions")
        .complains("did you mean `result`?");
}

#[test]
fn borrows_and_holders() {
    for (program, cause) in [
        (
            "block B { borrow(s, x); borrow_mut(r, ^s); }",
            "`s` is a shared reference",
        ),
        (
            "borrowed { p } block B { borrow_mut(r, ^p.a); }",
            "a `borrowed` parameter",
        ),
        (
            "block B { borrow(r, x); borrow_mut(^r, x); }",
            "set by both",
        ),
        (
            "block B { borrow_mut(r, x), borrow(^r, y); }",
            "set by both",
        ),
        (
            "block B { borrow_mut(r, x); consume(^r); }",
            "`r` is a reference",
        ),
        (
            "block B { borrow_mut(^r.a, x); }",
            "a reference must be a whole variable",
        ),
        (
            "block B { ^borrow_mut(r); }",
            "takes a reference and a place",
        ),
        (
            "block B { borrow(r, x); holds(^g, r); }",
            "a statement that defines it",
        ),
        (
            "block B { borrow(r, x); def(g.a), holds(^g.b, r); }",
            "a statement that defines it",
        ),
        (
            "block B { def(x); def(g), holds(g, ^x); }",
            "neither a reference nor a holder",
        ),
        (
            "block B { borrow(r, x); borrow(s, x), holds(^s, r); }",
            "`s` is a reference",
        ),
        ("block B { def(g), ^holds(g); }", "`holds` takes"),
    ] {
        refused(program, cause);
    }
}

#[test]
fn parameters_and_declarations() {
    for (program, cause) in [
        ("params { x, ^x } block B { }", "listed twice"),
        ("params { x } params { ^x } block B { }", "listed twice"),
        ("params { ^p.a } block B { }", "must be a whole variable"),
        (
            "params { ^r } block B { borrow(r, x); }",
            "`r` is a reference",
        ),
        ("params { x } owned { ^y } block B { }", "leaves it out"),
        ("params { } inout { ^y } block B { }", "leaves it out"),
        (
            "fn f { params { x, ^y } owned { x } } fn g { block B { } }",
            "`y` needs a mode",
        ),
        (
            "fn f { params { x } owned { x } inout { ^x } } fn g { block B { } }",
            "two kinds",
        ),
        (
            "fn f { ^parms { x } } fn g { block B { } }",
            "did you mean `params`?",
        ),
        (
            "fn ^f { } fn g { block B { } }",
            "expected at least one block",
        ),
        ("fn ^f { params { } }", "expected at least one block"),
        ("fn f { params { } } fn ^f { block B { } }", "defined twice"),
    ] {
        refused(program, cause);
    }
}

#[test]
fn calls() {
    let declarations = "fn push { params { v, x } inout { v } owned { x } } fn odd { owned { x } }";
    for (statements, cause) in [
        ("call(^psuh, v, x);", "did you mean `push`?"),
        ("call(^zzz);", "unknown function `zzz`"),
        (
            "call(^push, v);",
            "`push` takes 2 arguments, but the call has 1",
        ),
        (
            "call(^push, v, x, y);",
            "`push` takes 2 arguments, but the call has 3",
        ),
        ("call(^odd, x);", "its parameters have no order"),
        ("^call();", "`call` takes a function"),
        ("^call(copy(push), v, x);", "`call` takes a function"),
        ("call(push, v, ^'a);", "expected a place"),
        ("call(push, copy(^v), x);", "changes its argument in place"),
        ("call(push, ^p.a, x);", "a `borrowed` parameter"),
        (
            "borrow(r, v); call(push, ^r, x);",
            "it is a shared reference",
        ),
        (
            "borrow(r, x); call(push, v, ^r);",
            "a reference, which owns nothing",
        ),
        (
            "borrow_mut(r, x); call(push, v, ^r);",
            "a reference, which owns nothing",
        ),
        (
            "borrow(r, x); call(push, v, copy(^r));",
            "`r` is a reference",
        ),
    ] {
        let program =
            format!("{declarations} fn main {{ borrowed {{ p }} block B {{ {statements} }} }}");
        refused(&program, cause);
    }
}

#[test]
fn positions() {
    for (effects, cause) in [
        (r#"^at("a.toy", 1)"#, "a file, a line and a column"),
        (r#"at(^a.toy, 1, 1)"#, "in double quotes"),
        (r#"^at("", 1, 1)"#, "needs the name of a file"),
        (r#"^at("a.toy", 0, 1)"#, "counted from 1"),
        (r#"at("a.toy", 1, ^-1)"#, "expected a line or a column"),
        (
            r#"at("a.toy", ^99999999999, 1)"#,
            "expected a line or a column",
        ),
        (r#"^at("a.toy", 2, 5, 2, 4)"#, "ends before it starts"),
        (r#"at("a.toy", 1, 1), ^at("a.toy", 2, 1)"#, "only one `at`"),
        // Bad input is a fault of the program, wherever its statement came from.
        (r#"end(^p.a), at("a.toy", 1, 1)"#, "only a whole variable"),
    ] {
        refused(&format!("block B {{ {effects}; }}"), cause);
    }
}
