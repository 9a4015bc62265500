//! The expected events are reasoned from the samples, and not copied from a run.

use ownlog::compiler::Mode;

use super::{GUARDS, LOOPS, MODES, REFERENCES, SCOPES, TOUR, VARIANTS, compiled};
use crate::toy_compiler::listing::listing;
use crate::toy_compiler::machine::run;

/// `expected` has the events, with a `;` after each.
#[track_caller]
fn assert_runs(text: &str, copies: usize, destroys: usize, expected: &str) {
    let program = compiled(text);
    let run = run(&program);
    let expected: Vec<&str> = expected.split_terminator(';').map(str::trim).collect();
    assert_eq!(run.events, expected, "{}", listing(&program));
    assert_eq!(
        (run.failure, run.copies, run.destroys),
        (None, copies, destroys)
    );
}

#[test]
fn the_tour() {
    // Each round copies the letter. The guard outlives the parts that `send` does not keep.
    let expected = "destroy log;
        copy ada; copy hello; lock log; print ada; destroy ada; unlock log;
        print hello; destroy hello;
        copy ada; copy hello; lock log; print ada; destroy ada; destroy hello; unlock log;
        destroy ada; destroy hello; destroy log;";
    assert_runs(TOUR, 4, 10, expected);
}

#[test]
fn a_list_is_measured_and_reversed_without_a_copy() {
    let expected = "print 2; print #1(a, #1(b, #0())); destroy a; destroy b;
        copy c; destroy c; print c; destroy c;";
    assert_runs(MODES, 1, 4, expected);
}

#[test]
fn modes_are_owned_only_for_a_reason() {
    use Mode::{Borrowed, Inout, Owned};
    let functions = compiled(MODES).functions;
    let modes = |index: usize| {
        functions[index]
            .modes
            .iter()
            .flatten()
            .copied()
            .collect::<Vec<_>>()
    };
    let expected = [
        vec![Borrowed],
        vec![Owned, Owned],
        vec![Borrowed],
        vec![Inout, Owned],
    ];
    assert_eq!([0, 1, 2, 3].map(modes), expected);
}

#[test]
fn scopes_end_youngest_first_and_by_their_flags() {
    let expected = "print 0; destroy left; destroy right; destroy first;
        destroy left; print 1; destroy late; destroy right; destroy first;";
    assert_runs(SCOPES, 0, 7, expected);
    let code = listing(&compiled(SCOPES));
    let at_the_end = "    destroy late if late?
    late? = 0
    destroy pair.left if pair.left?
    pair.left? = 0
    destroy pair.right
    destroy first
";
    assert!(code.contains(at_the_end), "{code}");
}

#[test]
fn every_way_out_of_a_round_ends_its_scopes() {
    let expected =
        "destroy mark; destroy x; destroy mark; destroy mark; print xmark; destroy xmark;";
    assert_runs(LOOPS, 0, 5, expected);
}

#[test]
fn only_what_is_left_of_the_variant_that_holds_is_destroyed() {
    let expected = "destroy value; print 0; destroy note; print reason; print 0; destroy reason;";
    assert_runs(VARIANTS, 0, 3, expected);
}

#[test]
fn a_mutex_outlives_its_guards() {
    // The first is the text that names the mutex.
    let expected =
        "destroy m; lock m; print 1; unlock m; lock m; print 2; unlock m; destroy m; print 3;";
    assert_runs(GUARDS, 0, 4, expected);
}

#[test]
fn a_reference_keeps_its_referent_alive() {
    // `drop` gets a copy, as `view` still needs the pair. The right half dies at once.
    let expected =
        "destroy a; copy b; copy c; destroy b; destroy c; destroy c; print b; destroy b;";
    assert_runs(REFERENCES, 2, 5, expected);
}

#[test]
fn a_struct_can_be_set_field_by_field() {
    let text = r#"struct Pair { a: Text, b: Text }
        fn main() { let p: Pair; p.b = "b"; p.a = "a"; print(p); }"#;
    assert_runs(text, 0, 2, "print (a, b); destroy a; destroy b;");
}
