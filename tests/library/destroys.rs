//! The order of destroys, and their conditions.

use ownlog::compiler::{Fault, Moment};

use crate::translate::analysed;

/// Each destroy as its statement, its place and its condition.
fn destroys(text: &str) -> Vec<String> {
    let (ownership, names) = analysed(text);
    assert_eq!(ownership.errors, []);
    let mut all = Vec::new();
    for &destroy in &ownership.destroys {
        let moment = match destroy.moment {
            Moment::AfterUse(at) => names.statement(at),
            Moment::AfterDef(at) => format!("late {}", names.statement(at)),
            Moment::OnEdge { to, .. } => format!("into {}", names.name(to.0)),
            Moment::OnEntry => "entry".to_owned(),
        };
        let mut words = format!("{moment} {}", names.name(destroy.place.0));
        let condition = ownership.condition(destroy);
        if condition.if_held {
            words += " if held";
        }
        if condition.if_variant_holds {
            words += " if its variant holds";
        }
        all.push(words);
    }
    all
}

#[test]
fn an_end_keeps_its_written_order_whatever_the_conditions() {
    let text = "block B { def(a); def(b); def(c); goto T, J; }
        block T { consume(a); goto J; }
        block J { end(b, a, c); }";
    assert_eq!(destroys(text), ["J[0] b", "J[0] a if held", "J[0] c"]);
}

#[test]
fn otherwise_the_youngest_goes_first() {
    assert_eq!(
        destroys("params { p, q } owned { p, q } block B { def(b); def(a); use(a, p, q, b); }"),
        ["B[2] a", "B[2] b", "B[2] q", "B[2] p"]
    );
}

#[test]
fn a_holder_goes_before_what_it_borrows_even_if_it_is_older() {
    assert_eq!(
        destroys("block B { def(g); def(m); borrow(r, m); def(g), holds(g, r); use(g); }"),
        ["B[4] g", "B[4] m", "late B[0] g"]
    );
}

#[test]
fn what_is_left_of_a_variant_goes_if_that_holds() {
    let text = "owned { e } enum { e } fields { e.A.y }
        block S { goto A, B; }
        block A { case(e.A); consume(e.A.x); goto J; }
        block B { case(e.B); goto J; }
        block J { end(e); }";
    assert_eq!(
        destroys(text),
        [
            "J[0] e.A.y if its variant holds",
            "J[0] e.B if its variant holds"
        ]
    );
}

#[test]
fn the_models_of_the_manual_do_what_it_says() {
    let blocks = include_str!("../../docs/library.md")
        .split("```own")
        .skip(1);
    let programs: Vec<&str> = blocks.map(|it| it.split_once("```").unwrap().0).collect();
    let [throwing_call, closure, array_element] = programs[..] else {
        panic!("{programs:?}");
    };
    assert_eq!(
        destroys(throwing_call),
        ["Ok[1] tree", "Ok[1] log", "into Threw log"]
    );
    assert_eq!(destroys(closure), ["B[3] closure", "B[3] total"]);
    let (ownership, names) = analysed(array_element);
    let [Fault::ExclusiveConflict { at, .. }] = ownership.errors[..] else {
        panic!("{:?}", ownership.errors);
    };
    assert_eq!(names.statement(at), "B[2]");
}
