//! What counts against a budget, and whom its failure names.

use std::sync::Arc;
use std::time::Duration;

use index_vec::index_vec;
use ownlog_text::{Error, Result};

use super::compile;
use crate::data::{Database, Schema};
use crate::engine::{Budget, Culprit, Engine, Evaluation, Limit, Overrun};

const MEGABYTE: usize = 1 << 20;
const SMALL: Budget = Budget {
    time: Duration::MAX,
    memory: 4 * MEGABYTE,
};

/// `rules` start on line 2. They may read `n`, which has the numbers below 1,000.
fn engine(rules: &str) -> Engine {
    let numbers = ".decl n(x: number) n(0). n(x + 1) :- n(x), x < 999.";
    let program = compile(&format!("{numbers}\n{rules}"));
    let inputs = index_vec![None; program.relations.len()];
    Engine::new(program, inputs)
}

fn start(engine: &Engine, budget: Budget) -> Evaluation<'_> {
    let schema = Arc::new(Schema::with_fixed([]));
    Evaluation::new(engine, Database::new(&schema), budget)
}

fn count(evaluation: &mut Evaluation<'_>, name: &str) -> Result<usize> {
    evaluation.count(evaluation.program().require(name)?)
}

fn overrun(error: &Error) -> &Overrun {
    error.detail().unwrap_or_else(|| panic!("{error}"))
}

/// Why `r` does not fit in the small budget.
fn culprit(rules: &str) -> Option<Culprit> {
    let error = count(&mut start(&engine(rules), SMALL), "r").unwrap_err();
    assert_eq!(overrun(&error).limit, Limit::Memory(SMALL.memory));
    overrun(&error).culprit.clone()
}

#[test]
fn a_recursion_that_makes_new_values_may_never_stop() {
    for rules in [
        ".decl r(x: symbol) r(\"ab\").\nr(cat(x, x)) :- r(x).",
        ".decl r(x: number) r(1).\nr(2 * x), r(2 * x + 1) :- r(x).",
        ".decl r(x: number) r(1).\nr(y) :- r(x), n(k), y = 1000 * x + k.",
        ".decl r, s(x: number) r(1). r(x) :- s(x).\ns(1000 * x + k) :- r(x), n(k).",
    ] {
        let culprit = culprit(rules);
        assert!(
            matches!(culprit, Some(Culprit::Endless(rule)) if rule.line() == 3),
            "{rules}"
        );
    }
}

#[test]
fn any_other_rule_is_only_busy() {
    for rules in [
        ".decl r(x: number, y: number)\nr(x, y) :- n(x), n(y).",
        ".decl r(x: symbol)\nr(to_string(1000 * x + y)) :- n(x), n(y).",
        ".decl r(x: number)\nr(c) :- c = count : { n(x), n(y), x != y }.",
        ".decl r(x: number, y: number) r(x, x) :- n(x).\nr(x, z) :- r(x, y), n(z), z != y + 1.",
    ] {
        let culprit = culprit(rules);
        assert!(
            matches!(culprit, Some(Culprit::Busy(rule)) if rule.line() == 3),
            "{rules}"
        );
    }
}

#[test]
fn strings_are_refused_before_they_are_made() {
    let engine = engine(".decl r(x: symbol) r(\"ab\"). r(cat(x, x)) :- r(x).");
    let mut evaluation = start(&engine, SMALL);
    count(&mut evaluation, "r").unwrap_err();
    let made = evaluation.facts().symbols.size();
    assert!((MEGABYTE..=SMALL.memory).contains(&made), "{made}");
}

/// 200,000 rows of eight bytes, which fit in the small budget twice and not three times.
const TRIPLES: &str = ".decl t(x: number, y: number, z: number)
    t(x, y, z) :- n(x), n(y), n(z), x < 100, y < 100, z < 20.";

#[test]
fn indexes_count() {
    let engine = engine(&format!(
        "{TRIPLES} .decl r(x: number)
        r(1) :- n(y), t(x, y, z), x < z.
        r(2) :- n(z), t(x, y, z), x < y."
    ));
    let mut evaluation = start(&engine, SMALL);
    assert_eq!(count(&mut evaluation, "t").unwrap(), 200_000);
    let error = count(&mut evaluation, "r").unwrap_err();
    assert_eq!(overrun(&error).limit, Limit::Memory(SMALL.memory));
}

#[test]
fn rows_that_cannot_be_widened_stay_as_they_are() {
    let engine = engine(&format!(
        "{TRIPLES} .decl r(a: number, b: number, c: number, d: number, e: number)
        r(x, x, x, x, 0 - x) :- n(x)."
    ));
    let mut evaluation = start(&engine, SMALL);
    assert_eq!(count(&mut evaluation, "t").unwrap(), 200_000);
    let error = count(&mut evaluation, "r").unwrap_err();
    assert_eq!(overrun(&error).limit, Limit::Memory(SMALL.memory));
    let last = evaluation.piece(engine.program.require("t").unwrap(), 199_999..200_000);
    assert_eq!(last.cells(), [99, 99, 19]);
}

#[test]
fn an_unpacked_table_counts() {
    // A row takes eight bytes packed, and 24 unpacked.
    let engine = engine(
        ".decl r(a: number, b: number, c: number, d: number, e: number, f: number)
        r(x, y, x, y, x, y) :- n(x), n(y), y < 150.",
    );
    let mut evaluation = start(&engine, SMALL);
    assert_eq!(count(&mut evaluation, "r").unwrap(), 150_000);
    let error = evaluation
        .table(engine.program.require("r").unwrap())
        .unwrap_err();
    assert_eq!(overrun(&error).limit, Limit::Memory(SMALL.memory));
}

#[test]
fn what_failed_and_what_a_caller_held_is_given_back() {
    let engine = engine(".decl r(x: number, y: number) r(x, y) :- n(x), n(y).");
    let mut evaluation = start(&engine, SMALL);
    count(&mut evaluation, "r").unwrap_err();
    for _ in 0..2 {
        let mut work = evaluation.start_work();
        work.hold(3 * MEGABYTE).unwrap();
        let error = work.hold(2 * MEGABYTE).unwrap_err();
        assert_eq!(overrun(&error).limit, Limit::Memory(SMALL.memory));
    }
}

#[test]
fn only_work_takes_time() {
    let time = Duration::from_millis(1);
    let engine = engine("");
    let evaluation = start(&engine, Budget { time, ..SMALL });
    std::thread::sleep(2 * time);
    evaluation.check_time().unwrap();

    let work = evaluation.start_work();
    drop(evaluation.start_work());
    std::thread::sleep(2 * time);
    let error = evaluation.check_time().unwrap_err();
    assert_eq!(overrun(&error).limit, Limit::Time(time));
    drop(work);
    evaluation.check_time().unwrap_err();
}

#[test]
fn a_join_that_derives_nothing_meets_the_time_limit() {
    let time = Duration::from_millis(10);
    let engine = engine(".decl r() r() :- n(a), n(b), n(c), n(d), n(e), a + b + c + d + e < 0.");
    let error = count(&mut start(&engine, Budget { time, ..SMALL }), "r").unwrap_err();
    assert_eq!(overrun(&error).limit, Limit::Time(time));
}
