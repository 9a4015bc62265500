//! Random programs, some of whose types show each clone and each drop.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Finding, behaviour, check, findings, fix};
use crate::generate::expand;
use crate::random;
use crate::rustc::rejections_with;
use crate::support::Sandbox;

/// So many are generated for one program. Most pass the borrow checker.
const FUNCTIONS: u64 = 200;

const PRELUDE: &str = include_str!("prelude.txt");
const STATEMENTS: &str = include_str!("statements.txt");
const PLAIN: &str =
    "«String ¦ String ¦ Plain ¦ Vec<String> ¦ Box<Plain> ¦ Pair<Plain> ¦ Either<String>»";
const TELLING: &str = "«LoudClone ¦ LoudDrop ¦ Aging ¦ Counter ¦ Shared ¦ Hidden»";

/// A variable that a function may have, and the places in it that have the function's type `T`.
struct Subject {
    declaration: &'static str,
    places: &'static [&'static str],
}

const fn subject(declaration: &'static str, places: &'static [&'static str]) -> Subject {
    Subject {
        declaration,
        places,
    }
}

/// By the name of the variable, which the statements use too.
const SUBJECTS: [(&str, Subject); 10] = [
    ("a", subject("let mut a: T = new(1);", &["a"])),
    ("b", subject("let mut b: T = new(2);", &["b"])),
    (
        "p",
        subject("let mut p: Pair<T> = new(3);", &["p.left", "p.right"]),
    ),
    ("bx", subject("let mut bx: Box<T> = new(5);", &["(*bx)"])),
    ("v", subject("let mut v: Vec<T> = new(6);", &["v[0]"])),
    ("e", subject("let mut e: Either<T> = new(«8 ¦ 9»);", &[])),
    ("g", subject("let mut g = Guard(new::<T>(10));", &["g.0"])),
    (
        "w",
        subject("let mut w: (T, LoudDrop) = (new(11), new(12));", &["w.0"]),
    ),
    ("r", subject("let r: &T = &given.left;", &["(*r)"])),
    ("m", subject("let m: &mut T = &mut given.right;", &["(*m)"])),
];

struct Generator {
    rng: Rng,
    /// Only a few, so that the statements get in each other's way.
    places: Vec<&'static str>,
}

impl Generator {
    fn block(&mut self, depth: usize) -> String {
        let count = match depth {
            0 => self.rng.usize(1..4),
            1 => self.rng.usize(0..3),
            _ => self.rng.usize(0..2),
        };
        let mut text = String::new();
        for _ in 0..count {
            text += &self.statement(depth);
            // It shows when a drop happens.
            text += " keep(NUMBER); ";
        }
        text
    }

    fn statement(&mut self, depth: usize) -> String {
        let fits = |line: &&str| depth < 2 || !line.contains("BLOCK");
        let templates: Vec<&str> = STATEMENTS.lines().filter(fits).collect();
        let template = self.rng.choice(templates).unwrap();
        let text = expand(template, &mut self.rng);
        let text = self.fill(&text, "BLOCK", |it| it.block(depth + 1));
        let copy = "«PLACE.clone() ¦ PLACE.clone() ¦ PLACE.to_owned() ¦ Clone::clone(&PLACE)»";
        let text = self.fill(&text, "COPY", |it| expand(copy, &mut it.rng));
        self.fill(&text, "PLACE", |it| {
            (*it.rng.choice(&it.places).unwrap()).to_owned()
        })
    }

    /// Puts something new in the place of each such word.
    fn fill(
        &mut self,
        text: &str,
        word: &str,
        mut make: impl FnMut(&mut Self) -> String,
    ) -> String {
        let mut pieces = text.split(word);
        let mut filled = pieces.next().unwrap().to_owned();
        for piece in pieces {
            filled += &make(self);
            filled += piece;
        }
        filled
    }
}

/// It is one line, and is well typed.
fn function(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut places = vec!["a"];
    for _ in 0..rng.usize(..3) {
        places.extend(SUBJECTS[rng.usize(..SUBJECTS.len())].1.places);
    }
    let mut generator = Generator { rng, places };
    let body = generator.block(0);
    let body = generator.fill(&body, "NUMBER", |it| it.rng.u32(20..100).to_string());
    let words: BTreeSet<&str> = body.split(|c: char| !c.is_alphanumeric()).collect();
    let used = SUBJECTS.iter().filter(|(name, _)| words.contains(name));
    let declarations: String = used.map(|(_, it)| it.declaration).collect();
    let sample =
        format!("«{PLAIN} ¦ {PLAIN} ¦ {PLAIN} ¦ {TELLING} ¦ «Vec ¦ Pair ¦ Either»<{TELLING}>»");
    let inner = if generator.rng.u8(..10) == 0 {
        format!(
            "fn run<T: Sample>(given: &mut Pair<T>) {{ {declarations} {body} }} run::<{sample}>"
        )
    } else {
        format!("type T = {sample}; fn run(given: &mut Pair<T>) {{ {declarations} {body} }} run")
    };
    let text = format!("fn seed_{seed}() {{ {inner}(&mut new(13)) }}");
    expand(&text, &mut generator.rng)
}

/// The functions that compile, and their list.
fn program(seeds: &[u64]) -> String {
    let mut functions: Vec<(u64, String)> = seeds.iter().map(|&it| (it, function(it))).collect();
    let source = |functions: &[(u64, String)]| {
        let lines = functions.iter().map(|(_, text)| format!("{text}\n"));
        let names = functions.iter().map(|(seed, _)| format!("seed_{seed}, "));
        let list = format!("const ALL: &[fn()] = &[{}];\n", names.collect::<String>());
        PRELUDE.to_owned() + &lines.collect::<String>() + &list
    };
    let sandbox = Sandbox::with(&[("all.rs", &source(&functions))]);
    let mut rejected = BTreeSet::new();
    for rejection in rejections_with(&sandbox, "all.rs", &[]) {
        let code = rejection.code.as_deref().unwrap_or("E05");
        let is_of_borrows = ["E038", "E0499", "E05", "E0716"]
            .iter()
            .any(|it| code.starts_with(it));
        let index = rejection.lines[0] - PRELUDE.lines().count() - 1;
        assert!(
            is_of_borrows && code != "E0599",
            "{code}: {}",
            functions[index].1
        );
        rejected.insert(functions[index].0);
    }
    functions.retain(|(seed, _)| !rejected.contains(seed));
    source(&functions)
}

/// With a move in the place of each of these copies.
fn with_moves(program: &str, copies: &[&Finding]) -> String {
    let mut lines: Vec<String> = program.lines().map(str::to_owned).collect();
    let mut positions: Vec<_> = copies.iter().map(|it| (it.line, it.column)).collect();
    positions.sort();
    for &(line, column) in positions.iter().rev() {
        let line = &mut lines[line - 1];
        let (before, from_name) = line.split_at(column - 1);
        let (_, arguments) = from_name.split_once('(').unwrap();
        *line = match before.strip_suffix("Clone::") {
            Some(before) => format!("{before}Moved::moved({}", &arguments[1..]),
            None => format!("{before}moved({arguments}"),
        };
    }
    lines.join("\n")
}

#[derive(Debug, Default)]
struct Counts {
    functions: usize,
    last_uses: usize,
    moves_made: usize,
    borrows_made: usize,
    left: usize,
}

fn check_program(seeds: &[u64], counts: &mut Counts) {
    let program = program(seeds);
    let sandbox = Sandbox::with(&[("a.rs", &program)]);
    let found = findings(&sandbox, "a.rs");
    let last_uses: Vec<&Finding> = found.iter().filter(|it| it.kind == "last_use").collect();
    sandbox.write("moved.rs", with_moves(&program, &last_uses));
    check(&sandbox, "moved.rs");

    let before = behaviour(&sandbox, "a.rs");
    fix(&sandbox, "a.rs");
    let after = behaviour(&sandbox, "a.rs");
    let fixed = sandbox.read("a.rs");
    let both_forms = |line: usize| {
        let [old, new] = [&program, &fixed].map(|text| text.lines().nth(line).unwrap());
        format!("{old}\n{new}")
    };
    let outputs = before.output.split("== ").zip(after.output.split("== "));
    for (index, (old, new)) in outputs.skip(1).enumerate() {
        assert!(
            old == new,
            "{}\n{old}\n{new}",
            both_forms(PRELUDE.lines().count() + index)
        );
    }
    if let Some((lint, line)) = after.warnings.difference(&before.warnings).next() {
        panic!("{lint}\n{}", both_forms(*line as usize - 1));
    }

    let made = |kind| {
        found
            .iter()
            .filter(|it| it.has_fix && it.kind == kind)
            .count()
    };
    let fixable = made("last_use") + made("only_read");
    let copies = |text: &str| ["clone(", "to_owned(", "to_vec("].map(|it| text.matches(it).count());
    let removed = copies(&program).iter().sum::<usize>() - copies(&fixed).iter().sum::<usize>();
    assert!(removed >= fixable, "{removed} of {fixable}");
    counts.functions += program.matches("\nfn seed_").count();
    counts.last_uses += last_uses.len();
    counts.moves_made += made("last_use");
    counts.borrows_made += made("only_read");
    counts.left += found.len() - fixable;
}

#[test]
fn fixes_change_nothing_that_a_program_prints() {
    let seeds: Vec<u64> = random::seeds(FUNCTIONS).collect();
    let mut counts = Counts::default();
    for seeds in seeds.chunks(FUNCTIONS as usize) {
        check_program(seeds, &mut counts);
    }
    println!("{counts:?}");
    let least = seeds.len() / 10;
    let is_enough =
        counts.moves_made >= least && counts.borrows_made >= least && counts.left >= least;
    assert!(is_enough, "{counts:?}");
}
