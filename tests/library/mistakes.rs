//! One mistake is one `Mistake`, with what explains it.

use ownlog::compiler::Effect::{Consume, Def, Use};
use ownlog::compiler::{Analyser, Definition, Fault, MoveOnlyKind, Place, Property, Source, Span};

use crate::translate::analysed;
use crate::{at, straight};

/// The only mistake of a program: its variant, its place, its definition and its later use.
#[track_caller]
fn only_mistake(text: &str) -> String {
    let (ownership, names) = analysed(text);
    let [mistake] = &ownership.mistakes[..] else {
        panic!("{}", ownership.render(false));
    };
    assert!(ownership.errors.contains(&mistake.fault));
    let fault = format!("{:?}", mistake.fault);
    let mut words = vec![fault.split(' ').next().unwrap().to_owned()];
    words.extend(mistake.place.map(|it| names.name(it.0).to_owned()));
    words.extend(mistake.definition.map(|definition| match definition {
        Definition::At(statement) => format!("from {}", names.statement(statement)),
        Definition::Parameter => "from the caller".to_owned(),
    }));
    words.extend(
        mistake
            .later_use
            .map(|it| format!("until {}", names.statement(it))),
    );
    words.join(" ")
}

#[test]
fn errors_has_every_row_of_a_mistake() {
    let f = Place(3);
    let mut body = straight(&[&[Def(f)], &[Consume(f)], &[Use(f)]]);
    body.declare(f, Property::MoveOnly);
    let ownership = Analyser::new().analyse(&body).unwrap();
    let consume = Fault::MoveOnly {
        at: at(1),
        place: f,
        kind: MoveOnlyKind::UsedAfterConsume,
    };
    assert_eq!(
        ownership.errors,
        [consume, Fault::NoValue { at: at(2), leaf: f }]
    );
    let [mistake] = &ownership.mistakes[..] else {
        panic!()
    };
    assert_eq!(
        (mistake.fault, &mistake.path[..]),
        (consume, &[at(1), at(2)][..])
    );
}

#[test]
fn each_kind_of_mistake_is_one_with_its_definition_and_later_use() {
    let lent = "def(m); borrow(r, m); def(g), holds(g, r);";
    for (text, expected) in [
        (
            "move_only { x } block B { def(x); def(x); consume(x); consume(x); }",
            "MoveOnly x from B[1] until B[3]",
        ),
        (
            "owned { p } move_only { p } fields { p.a, p.b } block B { consume(p); use(p); use(p); }",
            "MoveOnly p from the caller until B[1]",
        ),
        (
            "block B { def(x); borrow(r, x); def(x); use(r); }",
            "AssignedWhileBorrowed x from B[0] until B[3]",
        ),
        (
            "move_only { x } block B { def(x); borrow_mut(r, x); consume(x); use(r); }",
            "ExclusiveConflict x from B[0] until B[3]",
        ),
        (
            &format!("block B {{ {lent} end(m); end(g); }}"),
            "EndedWhileBorrowed m from B[0] until B[4]",
        ),
    ] {
        assert_eq!(only_mistake(text), expected);
    }
    for (text, start) in [
        ("fields { p.a, p.b } block B { use(p); }", "NoValue p.a"),
        (
            &format!("inout {{ g }} block B {{ {lent} }}"),
            "LoanEscapes m",
        ),
        (
            "owned { e } enum { e } fields { e.B } block B { use(e.A); }",
            "UnknownVariant e.A",
        ),
        (
            "fn swap { params { a, b } inout { a, b } } fn f { block B { def(x); call(swap, x, x); } }",
            "OverlappingInout x",
        ),
    ] {
        let mistake = only_mistake(text);
        assert!(mistake.starts_with(start), "{mistake}");
    }
}

#[test]
fn a_path_names_its_turns() {
    let (ownership, names) = analysed(
        "move_only { x }
        block A { def(x); consume(x); goto B, C; }
        block B { def(x); goto D; }
        block C { ; goto D; }
        block D { ; use(x); }",
    );
    let path = ownership.mistakes[0].path.iter();
    let path: Vec<String> = path.map(|&it| names.statement(it)).collect();
    assert_eq!(path, ["A[1]", "C[0]", "D[0]", "D[1]"]);
}

#[test]
fn without_a_source_a_message_has_the_ids() {
    let mut body = straight(&[&[Def(Place(3))], &[Consume(Place(3))], &[Use(Place(3))]]);
    body.declare(Place(3), Property::MoveOnly);
    let text = Analyser::new().analyse(&body).unwrap().render(false);
    for part in [
        "`Place(3)` is used after it was consumed",
        "Block(0)[1]: consumed here",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_label_marks_its_operand_or_else_its_statement_in_any_file() {
    let main = Source::new("main.toy", "pair(é, é)");
    let other = Source::new("macro.toy", "\nlet é = new();");
    let x = Place(0);
    let mut body = straight(&[&[Def(x)], &[Consume(x), Consume(x)]]);
    body.declare(x, Property::MoveOnly);
    body.locate(at(0), other.at(Span::new(1, 16)));
    body.locate(at(1), main.at(Span::new(0, 12)));
    body.locate_effect(at(1), 0, main.at(Span::new(5, 7)));
    body.locate_effect(at(1), 1, main.at(Span::new(9, 11)));
    let ownership = Analyser::new().analyse(&body).unwrap();
    let labels = ownership.mistakes[0].diagnostic.labels.iter();
    let spots: Vec<String> = labels
        .map(|it| it.location.as_ref().unwrap().to_string())
        .collect();
    assert_eq!(spots, ["main.toy:1:9", "main.toy:1:6", "macro.toy:2:1"]);
}
