//! What is malformed is an `Error`, in the caller's own ids.

use ownlog::compiler::Effect::{
    Argument, Borrow, BorrowMut, Call, Case, Consume, Def, End, Holds, Use,
};
use ownlog::compiler::{
    Analyser, Block, Body, Function, Mode, Module, Ownership, Place, Property, Source, Span,
};
use ownlog::{Budget, RuleSet};

use crate::{at, straight};

#[test]
fn malformed_bodies_are_errors() {
    let [x, y, z] = [1, 2, 3].map(Place);
    let changed = |change: &dyn Fn(&mut Body)| {
        let mut body = straight(&[&[Def(x)]]);
        change(&mut body);
        body
    };
    let nested = |order: &[u32]| {
        changed(&|body| {
            order
                .iter()
                .for_each(|&n| body.field(Place(n), Place(n + 1)))
        })
    };
    let cases = [
        (Body::new(), "at least one block"),
        (
            changed(&|body| body.block(Block(0)).unreachable()),
            "Block(0) is defined twice",
        ),
        (
            changed(&|body| body.block(Block(1)).goto(&[Block(2)])),
            "Block(2) is not defined",
        ),
        (changed(&|body| body.field(x, x)), "or of itself"),
        (
            changed(&|body| {
                [(x, y), (y, x)]
                    .into_iter()
                    .for_each(|(a, b)| body.field(a, b))
            }),
            "or of itself",
        ),
        (
            changed(&|body| [x, y].into_iter().for_each(|outer| body.field(outer, z))),
            "a field of two places",
        ),
        (
            changed(&|body| body.declare(x, Property::Borrowed)),
            "Place(1) cannot be defined",
        ),
        (nested(&(0..65).collect::<Vec<_>>()), "over the limit of 64"),
        (
            nested(&(0..65).rev().collect::<Vec<_>>()),
            "over the limit of 64",
        ),
        (
            straight(&[&[Def(x), Def(x)]]),
            "defined twice in one statement",
        ),
        (
            straight(&[
                &[Borrow {
                    reference: y,
                    place: x,
                }],
                &[Consume(y)],
            ]),
            "Place(2) is a reference",
        ),
    ];
    let mut analyser = Analyser::new();
    for (body, message) in cases {
        let error = analyser.analyse(&body).expect_err(message).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn rules_must_have_the_ownership_outputs() {
    let error = Analyser::with_rules(RuleSet::builtin("polonius").unwrap())
        .err()
        .unwrap();
    assert!(error.to_string().contains("copy_required"), "{error}");
}

#[test]
fn a_body_over_the_budget_is_an_error() {
    let mut rules = RuleSet::builtin("ownership-naive").unwrap();
    rules.budget = Budget {
        memory: 1 << 20,
        ..Budget::default()
    };
    let mut analyser = Analyser::with_rules(rules).unwrap();
    let all_live = |count: u32| {
        let effects: Vec<_> = [Def, Consume]
            .iter()
            .flat_map(|effect| (0..count).map(|n| effect(Place(n))))
            .collect();
        straight(&effects.chunks(1).collect::<Vec<_>>())
    };
    assert!(
        analyser
            .analyse(&all_live(1000))
            .unwrap_err()
            .to_string()
            .contains("memory budget")
    );
    assert_eq!(
        analyser.analyse(&all_live(3)).unwrap(),
        Ownership::default()
    );
}

#[test]
fn the_misuse_of_a_new_effect_names_its_statement_and_its_place() {
    let [x, field, r] = [1, 2, 3].map(Place);
    let shared = Borrow {
        reference: r,
        place: x,
    };
    let exclusive = BorrowMut {
        reference: r,
        place: x,
    };
    let holds = Holds {
        holder: x,
        source: r,
    };
    let mut analyser = Analyser::new();
    for (wrong, culprit) in [
        (&[End(field)][..], "Place(2)"),
        (&[End(r)], "Place(3)"),
        (&[End(x), Use(x)], "Place(1)"),
        (&[Case(field)], "Place(2)"),
        (&[exclusive], "Place(3)"),
        (&[holds], "Place(1)"),
        (&[Argument(x)], "Place(1)"),
        (&[Call(Function(9))], "Function(9)"),
    ] {
        let mut body = straight(&[&[Def(x)], &[shared], wrong]);
        body.field(x, field);
        let error = analyser.analyse(&body).expect_err(culprit).to_string();
        assert!(
            error.starts_with("error: Block(0)[2]: ") && error.contains(culprit),
            "{error}"
        );
    }
}

#[test]
fn a_malformed_module_names_the_first_function_that_is_wrong() {
    let [callee, caller] = [7, 8].map(Function);
    let x = Place(0);
    let error = |change: &dyn Fn(&mut Module)| {
        let mut module = Module::new();
        module.declare(callee, &[Mode::Owned]);
        change(&mut module);
        for id in 100..200 {
            module.define(Function(id), Body::new());
        }
        let error = Analyser::new().analyse_module(&module).unwrap_err();
        error.problems()[0].message().to_owned()
    };
    assert_eq!(
        error(&|module| module.define(callee, straight(&[]))),
        "Function(7) is defined or declared twice"
    );
    assert_eq!(
        error(&|_| {}),
        "Function(100): a body needs at least one block"
    );
    for (call, culprit) in [
        (&[Call(Function(9))][..], "Function(9) "),
        (&[Call(callee)], "Function(7) "),
        (&[Call(callee), Argument(x), Argument(x)], "Function(7) "),
    ] {
        let message = error(&|module| module.define(caller, straight(&[&[Def(x)], call])));
        assert!(
            message.starts_with(&format!("Function(8): Block(0)[1]: {culprit}")),
            "{message}"
        );
    }
    let twice = error(&|module| {
        let mut body = straight(&[]);
        body.parameter(x, None);
        body.parameter(x, None);
        module.define(caller, body);
    });
    assert!(twice.starts_with("Function(8): Place(0) "), "{twice}");
}

#[test]
fn bad_input_is_shown_in_the_source_by_its_name() {
    let source = Source::new("main.toy", "fn f(borrowed x) {\n    x = 1;\n}");
    let mut body = straight(&[&[Def(Place(0))]]);
    body.parameter(Place(0), Some(Mode::Borrowed));
    body.name(Place(0), "x");
    body.locate(at(0), source.at(Span::new(23, 28)));
    let error = Analyser::new().analyse(&body).unwrap_err();
    let problem = &error.problems()[0];
    assert_eq!(problem.location().unwrap().to_string(), "main.toy:2:5");
    assert!(
        problem.message().starts_with("`x` cannot be defined"),
        "{error}"
    );
}

#[test]
fn a_location_must_be_of_something_and_within_its_text() {
    let source = Source::new("main.toy", "é");
    let whole = || source.at(Span::new(0, 2));
    let error = |change: &dyn Fn(&mut Body)| {
        let mut body = straight(&[&[Def(Place(0))]]);
        change(&mut body);
        Analyser::new().analyse(&body).unwrap_err().to_string()
    };
    for (start, end) in [(0, 3), (0, 1), (2, 0)] {
        let error = error(&|body| body.locate(at(0), source.at(Span::new(start, end))));
        assert!(
            error.contains(&format!("the bytes {start}..{end} of `main.toy`")),
            "{error}"
        );
    }
    assert_eq!(
        error(&|body| body.locate(at(1), whole())),
        "error: Block(0)[1] has a location, but is not defined"
    );
    assert_eq!(
        error(&|body| body.locate_effect(at(0), 1, whole())),
        "error: Block(0)[0] has no effect 1 to locate"
    );
}

#[test]
fn rules_that_know_no_scopes_are_refused_for_a_body_that_has_one() {
    let text = "
        .decl def_at(place: symbol, point: symbol)
        .input def_at
        .decl copy_required(point: symbol, place: symbol, operand: number)
        .decl destroy_after_use(point: symbol, place: symbol)
        .decl destroy_after_def(point: symbol, place: symbol)
        .decl destroy_on_edge(from: symbol, to: symbol, place: symbol)
        .decl move_only_errors(point: symbol, place: symbol, kind: symbol)
        .decl move_errors(point: symbol, leaf: symbol)
        .decl errors(point: symbol, loan: symbol)
        .output destroy_after_def
        destroy_after_def(point, place) :- def_at(place, point).";
    let mut analyser = Analyser::with_rules(RuleSet::parse("eager.dl", text).unwrap()).unwrap();
    let x = Place(0);
    assert_eq!(
        analyser
            .analyse(&straight(&[&[Def(x)]]))
            .unwrap()
            .destroys
            .len(),
        1
    );
    let error = analyser
        .analyse(&straight(&[&[Def(x)], &[End(x)]]))
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("Block(0)[1]: these rules would misjudge `end`"),
        "{error}"
    );
}
