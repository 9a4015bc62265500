//! Every row of a random program has a proof, and no proof rests on a derived row.

use fastrand::Rng;
use ownlog::RuleSet;

fn program(rng: &mut Rng) -> String {
    let header = [
        "",
        "move_only { x }",
        "owned { x } borrowed { y }",
        "inout { x }",
        "has_deinit { s }",
    ];
    let mut text = format!("{}\n", header[rng.usize(..header.len())]);
    let blocks = rng.usize(1..5);
    for block in 0..blocks {
        text += &format!("block B{block} {{");
        for _ in 0..rng.usize(..5) {
            let effect = ["def", "def", "use", "consume", "consume"][rng.usize(..5)];
            text += &format!(
                " {effect}({});",
                ["x", "x", "y", "s", "s.a", "s.b"][rng.usize(..6)]
            );
        }
        if block + 1 < blocks {
            text += &format!(" goto B{}, B{};", block + 1, rng.usize(..blocks));
        }
        text += " }\n";
    }
    text
}

#[test]
fn every_derived_row_has_a_proof() {
    for name in ["default", "ownership-naive"] {
        let (rules, mut proofs) = (RuleSet::builtin(name).unwrap(), 0);
        let text = RuleSet::builtin_text(name).unwrap();
        let after = |directive: &'static str| {
            text.lines()
                .filter_map(move |line| line.strip_prefix(directive))
        };
        let name_in = |line: &str| line.split('(').next().unwrap().trim().to_owned();
        let given: Vec<String> = after(".input ")
            .flat_map(|line| line.split(','))
            .chain(after(".chains "))
            .chain(after(".successor "))
            .map(name_in)
            .collect();
        for seed in 0..60 {
            let source = program(&mut Rng::with_seed(seed));
            // A program may break a rule of the language, such as by assigning to what is borrowed.
            let Ok(mut bodies) = rules.program("p.own", &source) else {
                continue;
            };
            let mut analysis = rules.analyse(bodies.remove(0)).unwrap();
            for relation in rules.outputs() {
                for row in analysis.rows(relation).unwrap().to_vec() {
                    let row = format!("{relation}({})", row.join(", "));
                    let proof = analysis.explain(&row.parse().unwrap()).unwrap();
                    assert!(
                        proof.starts_with(&format!("{row}  [")),
                        "{name}, seed {seed}:\n{source}{proof}"
                    );
                    for leaf in proof.lines().filter(|line| line.contains("  [given")) {
                        let leaf = name_in(leaf.trim_start_matches(['│', '├', '└', '─', ' ']));
                        assert!(
                            given.contains(&leaf),
                            "{name}, seed {seed}:\n{source}{proof}"
                        );
                    }
                    proofs += 1;
                }
            }
        }
        assert!(proofs > 100, "{name}: only {proofs} rows");
    }
}
