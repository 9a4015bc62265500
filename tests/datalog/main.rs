//! The Datalog evaluator against a naive one, on random programs.

mod ast;
mod case;
mod chains;
mod corners;
mod engine;
mod generate;
mod naive;
mod print;
#[path = "../random/mod.rs"]
mod random;
#[path = "../support/mod.rs"]
mod support;
mod whole;

use case::Case;
use generate::Size;
use random::seeds;

#[test]
fn small_programs_give_the_naive_rows() {
    for seed in seeds(8000) {
        Case::random(seed, Size::Small).check();
    }
}

#[test]
fn programs_with_thousands_of_rows_give_the_naive_rows() {
    for seed in seeds(80) {
        Case::random(seed, Size::Large).check();
    }
}

/// Agreement means little if the rules seldom fire or seldom recurse.
#[test]
fn random_programs_do_real_work() {
    let sample = |size, count| -> Vec<_> {
        let outcome = |seed| Case::random(seed, size).outcome;
        (0..count).map(outcome).collect()
    };
    let expect = |what: &str, least: usize, part: usize, whole: usize| {
        let percent = part * 100 / whole;
        println!("{what}: {percent}%");
        assert!(percent >= least, "{what}: only {percent}%");
    };

    let small = sample(Size::Small, 500);
    let rules = small.iter().flat_map(|outcome| &outcome.fired);
    let fired = rules.clone().filter(|&&fired| fired).count();
    expect("rules that fire", 50, fired, rules.count());
    let deep = small.iter().filter(|outcome| outcome.rounds >= 4).count();
    expect("programs of four rounds or more", 15, deep, small.len());

    let large = sample(Size::Large, 20);
    let deep = large.iter().filter(|outcome| outcome.rounds >= 4).count();
    expect(
        "large programs of four rounds or more",
        10,
        deep,
        large.len(),
    );
}
