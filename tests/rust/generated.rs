//! Random functions: the verdict of each borrow checker in the rules against that of rustc.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::thread;

use crate::rustc::{self, Rejection};
use crate::support::Sandbox;
use crate::{generate, random};

/// So many are compiled as one crate, too.
const FUNCTIONS: u64 = 600;

/// The errors of rustc's borrow checker that are not about flow, and that the functions can have.
const OUT_OF_SCOPE: [&str; 5] = ["E0384", "E0507", "E0594", "E0596", "E0700"];

/// What a rule set says of a function and the closures in it.
#[derive(Default)]
struct Finding {
    /// An error of the rules' own.
    has_error: bool,
    is_undecided: bool,
    is_proved_safe: bool,
    /// The messages of the errors that are passed on from rustc.
    from_net: Vec<String>,
    lines: BTreeSet<usize>,
}

/// What rustc says of a function.
#[derive(Debug, Default)]
struct Verdict {
    codes: BTreeSet<String>,
    lines: BTreeSet<usize>,
}

impl Verdict {
    fn of(rejections: &[Rejection], lines: &Range<usize>) -> Self {
        let mut verdict = Self::default();
        for error in rejections.iter().filter(|it| lines.contains(&it.lines[0])) {
            let code = error.code.as_deref().unwrap_or("lifetime");
            verdict.codes.insert(code.to_owned());
            verdict.lines.extend(&error.lines);
        }
        verdict
    }

    fn rejects(&self) -> bool {
        !self.codes.is_empty()
    }

    fn has_code_beyond(&self, codes: &[&str]) -> bool {
        self.codes.iter().any(|it| !codes.contains(&it.as_str()))
    }

    fn rejects_in_scope(&self) -> bool {
        self.has_code_beyond(&OUT_OF_SCOPE)
    }
}

/// A function with everybody's verdict on it.
struct Case {
    seed: u64,
    text: String,
    stable: Verdict,
    next: Verdict,
    legacy: Verdict,
    default: Finding,
    bare: Finding,
    nll: Finding,
    alpha: Finding,
}

/// By the seed in the function's name.
fn findings(sandbox: &Sandbox, arguments: &str) -> BTreeMap<u64, Finding> {
    let run = sandbox.run(&format!("check --format json {arguments}"));
    assert!(run.status < 2, "{}", run.stderr);
    let mut findings = BTreeMap::<u64, Finding>::new();
    for body in run.json() {
        let Some((_, name)) = body["body"].as_str().unwrap().split_once("seed_") else {
            continue;
        };
        let seed = name.split('-').next().unwrap().parse().unwrap();
        let finding = findings.entry(seed).or_default();
        for diagnostic in body["diagnostics"].as_array().unwrap() {
            let text = |field: &str| diagnostic[field].as_str().unwrap();
            match (text("severity"), text("kind")) {
                ("error", "rustc") => finding.from_net.push(text("message").to_owned()),
                ("error", _) => finding.has_error = true,
                ("warning", _) => finding.is_undecided = true,
                (_, "proved_safe") => finding.is_proved_safe = true,
                _ => {}
            }
            for label in diagnostic["labels"].as_array().unwrap() {
                if label["role"] != "definition"
                    && let Some(line) = label["line"].as_u64()
                {
                    finding.lines.insert(line as usize);
                }
            }
        }
    }
    findings
}

/// `-Zpolonius=legacy` is slow and can crash, so it sees only the functions that are called safe.
/// They keep their lines.
fn legacy_rejections(
    sandbox: &Sandbox,
    seeds: &[u64],
    default: &BTreeMap<u64, Finding>,
) -> Vec<Rejection> {
    let mut source = generate::PRELUDE.to_owned();
    for seed in seeds {
        let mut text = generate::function(*seed);
        if !default[seed].is_proved_safe {
            text.retain(|character| character == '\n');
        }
        source += &text;
    }
    sandbox.write("safe.rs", source);
    rustc::rejections_with(sandbox, "safe.rs", &["-Zpolonius=legacy"])
}

fn cases(seeds: &[u64]) -> Vec<Case> {
    let texts: Vec<String> = seeds.iter().map(|&seed| generate::function(seed)).collect();
    let source = generate::PRELUDE.to_owned() + &texts.concat();
    let sandbox = &Sandbox::with(&[("all.rs", &source)]);
    let (stable, next) = thread::scope(|scope| {
        scope.spawn(|| sandbox.run("facts all.rs -o facts").exits(0));
        let stable = rustc::rejections(sandbox, "all.rs");
        let next = rustc::rejections_with(sandbox, "all.rs", &["-Zpolonius=next"]);
        (stable, next)
    });
    let mut default = findings(sandbox, "facts");
    let legacy = legacy_rejections(sandbox, seeds, &default);
    let mut bare = findings(sandbox, "bare");
    let mut nll = findings(sandbox, "facts --rules nll");
    let mut alpha = findings(sandbox, "facts --rules polonius-alpha");

    let mut cases = Vec::new();
    let mut line = generate::PRELUDE.lines().count() + 1;
    for (&seed, text) in seeds.iter().zip(texts) {
        let lines = line..line + text.lines().count();
        line = lines.end;
        cases.push(Case {
            seed,
            text,
            stable: Verdict::of(&stable, &lines),
            next: Verdict::of(&next, &lines),
            legacy: Verdict::of(&legacy, &lines),
            default: default.remove(&seed).unwrap(),
            bare: bare.remove(&seed).unwrap(),
            nll: nll.remove(&seed).unwrap(),
            alpha: alpha.remove(&seed).unwrap(),
        });
    }
    cases
}

impl Case {
    fn default_fails(&self) -> bool {
        self.default.has_error || !self.default.from_net.is_empty()
    }

    /// Neither of rustc's other checkers is sound. Alpha misses a borrow that escapes through an
    /// `impl Trait`, and `legacy` some drops. `legacy` is no finer than NLL where a function ends.
    fn is_safe_by_rustc(&self) -> bool {
        let is_only_at_end = !self.legacy.has_code_beyond(&["E0515", "E0597"]);
        let hides_type = self.text.contains("impl ");
        !self.legacy.rejects() || (is_only_at_end && !hides_type)
    }

    /// rustc blames any one link of a chain of lifetimes, and any one use of an unset variable.
    fn marks_other_lines(&self) -> bool {
        self.stable.has_code_beyond(&["lifetime", "E0521", "E0381"])
            && self.stable.lines.is_disjoint(&self.default.lines)
    }

    /// The net has only errors that are out of scope, and the rules only others. So no fault is
    /// reported by both.
    fn net_has_error_in_scope(&self) -> bool {
        let is_out_of_scope = |message: &String| OUT_OF_SCOPE.iter().any(|it| message.contains(it));
        !self.default.from_net.iter().all(is_out_of_scope)
    }

    fn faults(&self) -> Vec<&'static str> {
        let is_excepted = self.stable.rejects() && !self.default_fails();
        let checks = [
            (
                self.nll.has_error != self.stable.rejects_in_scope(),
                "`nll` differs from rustc",
            ),
            (
                self.alpha.has_error != self.next.rejects_in_scope(),
                "`polonius-alpha` differs from rustc",
            ),
            (
                self.default.has_error && !self.stable.rejects_in_scope(),
                "`default` has a false error",
            ),
            (self.default.is_undecided, "`default` is undecided"),
            (
                is_excepted && !(self.default.is_proved_safe && self.is_safe_by_rustc()),
                "`default` misses an error",
            ),
            (self.net_has_error_in_scope(), "the net does a rule's work"),
            (self.marks_other_lines(), "other lines are marked"),
            (
                self.bare.has_error && !self.default.has_error && !self.needs_more_than_facts(),
                "bare facts give a false error",
            ),
            (
                self.default.has_error
                    && !(self.bare.has_error || self.bare.is_undecided)
                    && !self.needs_more_than_facts(),
                "bare facts miss an error",
            ),
        ];
        let failed = checks.into_iter().filter(|(is_wrong, _)| *is_wrong);
        failed.map(|(_, what)| what).collect()
    }

    fn needs_more_than_facts(&self) -> bool {
        self.text.contains(generate::NEEDS_SOURCE)
    }

    /// The lines of the tally that it counts towards.
    fn classes(&self) -> Vec<String> {
        let word = |rejects| if rejects { "rejects" } else { "accepts" };
        let mut classes = vec![format!(
            "NLL {}, Alpha {}, `default` {}",
            word(self.stable.rejects()),
            word(self.next.rejects()),
            word(self.default_fails())
        )];
        if self.bare.is_undecided && !self.bare.has_error {
            let verdict = word(self.default.has_error);
            classes.push(format!("undecided on bare facts, `default` {verdict}"));
        }
        classes.extend(self.stable.codes.iter().map(|code| format!("with {code}")));
        classes
    }
}

#[test]
fn each_function_gets_the_verdicts_of_rustc() {
    let seeds: Vec<u64> = random::seeds(FUNCTIONS).collect();
    let mut tally = BTreeMap::<String, usize>::new();
    let mut wrong = String::new();
    for case in seeds.chunks(FUNCTIONS as usize).flat_map(cases) {
        for fault in case.faults() {
            let Case { seed, text, .. } = &case;
            let codes = &case.stable.codes;
            wrong += &format!("OWNLOG_SEED={seed}: {fault}, where rustc gives {codes:?}\n{text}\n");
        }
        for class in case.classes() {
            *tally.entry(class).or_default() += 1;
        }
    }
    for (class, count) in &tally {
        println!("{count:5} {class}");
    }
    assert!(wrong.is_empty(), "{wrong}");
    // Agreement means little unless each way in which the checkers can differ is common.
    if seeds.len() > 1 {
        let share = |class: &str| tally[class] * 100 / seeds.len();
        assert!(share("NLL accepts, Alpha accepts, `default` accepts") >= 25);
        assert!(share("NLL rejects, Alpha rejects, `default` rejects") >= 25);
        assert!(share("NLL rejects, Alpha accepts, `default` accepts") >= 2);
        assert!(share("NLL rejects, Alpha rejects, `default` accepts") >= 2);
    }
}
