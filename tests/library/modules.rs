//! Functions that call each other.

use ownlog::RuleSet;
use ownlog::compiler::Effect::{Argument, Call, Consume, Def, Use};
use ownlog::compiler::{Analyser, Effect, Fault, Function, Mode, Module, Place, RequiredCopy};

use crate::support::on_threads;
use crate::{at, straight};

const X: Place = Place(0);

/// Each function passes its parameter to the next, and the last does `last` to it.
fn chain(length: u32, last: &[Effect<Place>]) -> Module {
    let mut module = Module::new();
    for id in 0..length {
        let call = [Call(Function(id + 1)), Argument(X)];
        let mut body = straight(&[if id + 1 < length { &call } else { last }]);
        body.parameter(X, None);
        module.define(Function(id), body);
    }
    module
}

#[test]
fn a_mode_travels_along_ten_thousand_calls() {
    let results = Analyser::new()
        .analyse_module(&chain(10_000, &[Consume(X)]))
        .unwrap();
    assert!(results.iter().map(|(function, _)| function.0).eq(0..10_000));
    for (_, ownership) in results.iter() {
        assert_eq!(ownership.modes, [Mode::Owned]);
        assert!(ownership.copies.is_empty() && ownership.destroys.is_empty());
    }
}

#[test]
fn nothing_in_a_cycle_is_owned_without_a_reason_on_any_number_of_threads() {
    let cycle = chain(100, &[Call(Function(0)), Argument(X)]);
    let analyser = Analyser::new();
    for threads in 0..3 {
        let results = on_threads(threads, || analyser.analyse_module(&cycle)).unwrap();
        assert!(results.iter().all(|(_, it)| it.modes == [Mode::Borrowed]));
    }
}

#[test]
fn arguments_are_operands_and_names_do_not_link() {
    let [keep, look, main] = [5, 6, u32::MAX].map(Function);
    let mut module = Module::new();
    for (function, effect) in [(keep, Consume(X)), (look, Use(X))] {
        let mut body = straight(&[&[effect]]);
        body.parameter(X, None);
        module.define(function, body);
        module.name(function, "overloaded");
    }
    let calls = [Call(look), Argument(X), Call(keep), Argument(X)];
    module.define(main, straight(&[&[Def(X)], &calls]));
    let results = Analyser::new().analyse_module(&module).unwrap();
    assert_eq!(
        results[main].copies,
        [RequiredCopy {
            at: at(1),
            place: X,
            operand: 1
        }]
    );
    assert!(!results.has_errors());
}

#[test]
fn a_declaration_has_no_results() {
    let mut module = Module::new();
    module.declare(Function(0), &[]);
    let results = Analyser::new().analyse_module(&module).unwrap();
    assert!(results.get(Function(0)).is_none() && results.iter().next().is_none());
}

#[test]
fn rules_of_your_own_see_the_whole_module() {
    let text = r#".include "default"
        .decl calls(caller: Function, callee: Function)
        .decl every_call(caller: Function, callee: Function)
        //@ gather every_call from calls
        calls(caller, callee) :- body_name(caller), call_at(callee, _).
        .decl uncalled(function: Function)
        uncalled(function) :- body_name(function), !every_call(_, function).
        //@ error uncalled(function) "nothing calls `{function}`"
        .decl too_many_calls(calls: number)
        too_many_calls(n) :- n = count : { every_call(_, _) }, n > 1.
        //@ error too_many_calls(n) "there are {n} calls"
    "#;
    let analyser = Analyser::with_rules(RuleSet::parse("more.dl", text).unwrap()).unwrap();
    let mut module = chain(3, &[Use(X)]);
    module.name(Function(0), "first");
    let results = analyser.analyse_module(&module).unwrap();
    let counts: Vec<usize> = results.iter().map(|(_, it)| it.errors.len()).collect();
    assert_eq!(counts, [1, 0, 0]);
    assert!(matches!(
        results.of_module().errors[..],
        [Fault::Other { at: None, .. }]
    ));
    let text = results.render(false);
    assert!(
        text.contains("nothing calls `first`") && text.contains("there are 2 calls"),
        "{text}"
    );
}
