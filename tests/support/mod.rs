//! Running the library, for all the test programs.

#![allow(dead_code, reason = "each test program uses a part")]

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use ownlog::{Body, Facts, RuleSet};

/// The evaluator's default strategy, and those that make small inputs take the paths of large ones.
pub const STRATEGIES: usize = 5;

pub fn builtin(name: &str) -> &'static RuleSet {
    builtin_for(name, STRATEGIES - 1)
}

/// The rule set under a strategy that follows from `case`, any number that varies between cases.
pub fn builtin_for(name: &str, case: usize) -> &'static RuleSet {
    static RULE_SETS: LazyLock<HashMap<&str, [RuleSet; STRATEGIES]>> = LazyLock::new(|| {
        let under = |name, strategy| {
            RuleSet::builtin(name)
                .unwrap_or_else(|error| panic!("{error}"))
                .with_strategy(strategy)
        };
        RuleSet::BUILTIN
            .iter()
            .map(|&(name, _)| (name, std::array::from_fn(|strategy| under(name, strategy))))
            .collect()
    });
    &RULE_SETS[name][case % STRATEGIES]
}

/// Runs `work` on one, two or three threads, by `case`.
pub fn on_threads<T: Send>(case: usize, work: impl FnOnce() -> T + Send) -> T {
    thread_local! {
        static POOLS: [rayon::ThreadPool; 3] = std::array::from_fn(|index| rayon::ThreadPoolBuilder::new().num_threads(index + 1).build().unwrap());
    }
    POOLS.with(|pools| pools[case % 3].install(work))
}

pub fn facts_for(rules: &RuleSet, rows: &[(&str, Vec<String>)]) -> Facts {
    let mut facts = rules.facts();
    for (relation, columns) in rows {
        facts.insert(relation, columns).unwrap();
    }
    facts
}

/// Each row as its relation and then its columns.
pub fn labelled_rows(
    rules: &RuleSet,
    body: impl Into<Body>,
    relations: &[&str],
) -> BTreeSet<Vec<String>> {
    let mut analysis = rules.analyse(body).unwrap();
    let mut rows = BTreeSet::new();
    for &relation in relations {
        let derived = analysis
            .rows(relation)
            .unwrap_or_else(|error| panic!("{error}"))
            .to_vec();
        rows.extend(
            derived
                .into_iter()
                .map(|row| [vec![relation.to_owned()], row].concat()),
        );
    }
    rows
}
