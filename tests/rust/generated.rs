//! Random functions: ownlog's verdict on each against rustc's, from source and from bare facts.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Run, Sandbox};
use crate::{generate, random, rustc};

const FUNCTIONS: u64 = 600;

/// What ownlog says of a function and the closures in it.
#[derive(Default)]
struct Finding {
    has_error: bool,
    is_undecided: bool,
    lines: BTreeSet<usize>,
}

/// By the seed in the function's name.
fn findings(run: &Run) -> BTreeMap<u64, Finding> {
    let mut findings = BTreeMap::<u64, Finding>::new();
    for body in run.json() {
        let Some((_, name)) = body["body"].as_str().unwrap().split_once("seed_") else {
            continue;
        };
        let finding = findings
            .entry(name.split('-').next().unwrap().parse().unwrap())
            .or_default();
        for diagnostic in body["diagnostics"].as_array().unwrap() {
            finding.has_error |= diagnostic["severity"] == "error";
            finding.is_undecided |= diagnostic["severity"] == "warning";
            let labels = diagnostic["labels"].as_array().unwrap().iter();
            let labels = labels.filter(|label| label["role"] != "definition");
            finding
                .lines
                .extend(labels.filter_map(|label| Some(label["line"].as_u64()? as usize)));
        }
    }
    findings
}

#[test]
fn each_function_gets_the_verdict_of_rustc() {
    let mut source = generate::PRELUDE.to_owned();
    let mut functions = Vec::new();
    let mut line = source.lines().count() + 1;
    for seed in random::seeds(FUNCTIONS) {
        let text = generate::function(&format!("seed_{seed}"), seed);
        let lines = line..line + text.lines().count();
        line = lines.end;
        source += &text;
        functions.push((seed, lines, text));
    }
    let sandbox = Sandbox::with(&[("all.rs", &source)]);
    let rejections = rustc::rejections(&sandbox, "all.rs");
    let [from_source, bare] = ["all.rs", "bare"].map(|input| {
        let run = sandbox.run(&format!("check --format json {input}"));
        assert!(run.status < 2, "{}", run.stderr);
        findings(&run)
    });

    let (mut tally, mut wrong) = (BTreeMap::<String, usize>::new(), String::new());
    for (seed, lines, text) in &functions {
        let own: Vec<_> = rejections
            .iter()
            .filter(|error| lines.contains(&error.lines[0]))
            .collect();
        let codes: BTreeSet<_> = own
            .iter()
            .map(|error| error.code.as_deref().unwrap_or("lifetime"))
            .collect();
        let (found, bare, is_rejected) = (&from_source[seed], &bare[seed], !own.is_empty());
        let is_marked = own
            .iter()
            .flat_map(|error| &error.lines)
            .any(|line| found.lines.contains(line));
        let faults = [
            (
                found.has_error != is_rejected || found.is_undecided,
                "the verdict from source",
            ),
            // rustc blames any one link of a chain of lifetimes, and any one use of an unset variable.
            (
                codes
                    .iter()
                    .any(|&code| !["lifetime", "E0381"].contains(&code))
                    && !is_marked,
                "the lines marked",
            ),
            (
                bare.has_error != is_rejected && (bare.has_error || !bare.is_undecided),
                "the bare verdict",
            ),
        ];
        for (_, what) in faults.iter().filter(|(is_wrong, _)| *is_wrong) {
            wrong += &format!("OWNLOG_SEED={seed}: {what}, where rustc gives {codes:?}\n{text}\n");
        }
        let on_bare_facts = match bare {
            Finding {
                has_error: true, ..
            } => "error",
            Finding {
                is_undecided: true, ..
            } => "undecided",
            _ => "clean",
        };
        let verdict = if is_rejected { "rejected" } else { "accepted" };
        let keys = [
            verdict.to_owned(),
            format!("{verdict}, on bare facts {on_bare_facts}"),
        ];
        for key in keys
            .into_iter()
            .chain(codes.iter().map(|code| format!("with {code}")))
        {
            *tally.entry(key).or_default() += 1;
        }
    }
    tally
        .iter()
        .for_each(|(key, count)| println!("{count:5} {key}"));
    assert!(wrong.is_empty(), "{wrong}");
    // Agreement means little unless both verdicts are common.
    if functions.len() > 1 {
        assert!(tally["accepted"].min(tally["rejected"]) > functions.len() / 4);
    }
}
