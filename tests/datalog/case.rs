//! One random program with its expected rows, and the comparison with ownlog.

use fastrand::Rng;

use crate::ast::{Program, RelationId, Row};
use crate::generate::{self, Size};
use crate::naive::{self, Outcome};
use crate::random::{Fact, Rows, Verdict, catching, listing, same_rows, shrink};
use crate::{engine, print};

pub struct Case {
    seed: u64,
    budget: usize,
    program: Program,
    pub outcome: Outcome,
}

impl Case {
    /// The first program of this seed that derives enough rows, and does so quickly.
    pub fn random(seed: u64, size: Size) -> Case {
        let (budget, fewest_rows) = match size {
            Size::Small => (20_000, 1),
            Size::Large => (300_000, 2000),
        };
        let mut rng = Rng::with_seed(seed);
        loop {
            let program = generate::program(&mut rng, size);
            let outcome = naive::evaluate(&program, budget);
            if let Some(outcome) = outcome.filter(|outcome| outcome.derived >= fewest_rows) {
                return Case {
                    seed,
                    budget,
                    program,
                    outcome,
                };
            }
        }
    }

    /// Panics, with a shrunk program, unless ownlog gives the expected rows.
    pub fn check(&self) {
        let Err(first) = self.compare(&self.program, &self.outcome) else {
            return;
        };
        let mut program = self.program.clone();
        program.rules = shrink(program.rules.clone(), |rules| {
            let rules = rules.to_vec();
            self.failure(&Program {
                rules,
                ..program.clone()
            })
            .is_some()
        });
        program.facts = shrink(program.facts.clone(), |facts| {
            let facts = facts.to_vec();
            self.failure(&Program {
                facts,
                ..program.clone()
            })
            .is_some()
        });
        panic!(
            "OWNLOG_SEED={}, shrunk:\n{}with the facts\n{}{}",
            self.seed,
            print::program(&program, self.seed),
            listing(&facts(&program)),
            self.failure(&program).unwrap_or(first),
        );
    }

    fn failure(&self, program: &Program) -> Option<String> {
        let outcome = naive::evaluate(program, self.budget)?;
        self.compare(program, &outcome).err()
    }

    fn compare(&self, program: &Program, outcome: &Outcome) -> Verdict {
        let mut outputs = Vec::new();
        let mut expected = Rows::new();
        for (id, rows) in outcome.relations.iter().enumerate() {
            if program.relations[id].output {
                outputs.push(print::name(id));
                expected.extend(rows.iter().map(|row| {
                    let (name, mut columns) = fact(program, id, row);
                    columns.insert(0, name.to_owned());
                    columns
                }));
            }
        }
        let text = print::program(program, self.seed);
        catching(|| same_rows(&expected, &engine::rows(&text, &facts(program), &outputs)))
    }
}

pub fn facts(program: &Program) -> Vec<Fact> {
    let facts = program.facts.iter();
    facts.map(|(id, row)| fact(program, *id, row)).collect()
}

pub fn fact(program: &Program, relation: RelationId, row: &Row) -> Fact {
    let typed = program.relations[relation].columns.iter().zip(row);
    let columns = typed.map(|(&kind, &value)| print::value(kind, value));
    (print::name(relation), columns.collect())
}
