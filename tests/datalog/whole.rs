//! `//@ gather` against its definition: every body runs all the rules on all that is gathered.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use ownlog::{Body, RuleSet};

use crate::ast::{Literal, Program, Relation, RelationId, Row};
use crate::case::{fact, facts};
use crate::generate::{self, Size};
use crate::random::{Rows, same_rows, seeds};
use crate::support::{STRATEGIES, facts_for, labelled_rows, on_threads};
use crate::{naive, print};

const BUDGET: usize = 20_000;

/// A random program, of which some inputs have become gathered relations.
struct Whole {
    /// The rules, with the facts of each body.
    bodies: Vec<Program>,
    /// The source of each gathered relation.
    sources: BTreeMap<RelationId, RelationId>,
}

impl Whole {
    fn random(rng: &mut Rng) -> Self {
        let mut program = generate::program(rng, Size::Small);
        let mut sources = BTreeMap::new();
        for id in 0..program.relations.len() {
            if program.relations[id].stratum == 0 && rng.bool() {
                sources.insert(id, source_for(&mut program, id, rng));
                program.relations[id].input = false;
            }
        }
        let all = std::mem::take(&mut program.facts);
        let mut bodies = vec![program; rng.usize(1..=4)];
        for (id, row) in all {
            let id = sources.get(&id).copied().unwrap_or(id);
            let index = rng.usize(..bodies.len());
            if bodies[index].relations[id].input {
                bodies[index].facts.push((id, row));
            }
        }
        Self { bodies, sources }
    }

    /// All that a relation depends on, through rules and gatherings.
    fn needs(&self, root: RelationId) -> BTreeSet<RelationId> {
        let program = &self.bodies[0];
        let mut found = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let mut reads = Vec::from_iter(self.sources.get(&id).copied());
            reads.extend(program.relations[id].successor_of);
            for rule in &program.rules {
                if rule.heads.iter().any(|head| head.relation == id) {
                    add_reads(&rule.body, &mut reads);
                }
            }
            pending.extend(reads.into_iter().filter(|&read| found.insert(read)));
        }
        found
    }

    /// The gathered relations that this one is made with: those that it needs, but for its cycle.
    fn earlier(&self, id: RelationId) -> Vec<RelationId> {
        let is_earlier = |other: &RelationId| {
            self.sources.contains_key(other) && !self.needs(*other).contains(&id)
        };
        self.needs(id).into_iter().filter(is_earlier).collect()
    }

    /// All relations of each body, where these gathered relations have their rows.
    fn evaluate(&self, filled: &[RelationId]) -> Option<Vec<Vec<BTreeSet<Row>>>> {
        let mut gathered = Vec::new();
        for &id in filled {
            for relations in self.evaluate(&self.earlier(id))? {
                let rows = &relations[self.sources[&id]];
                gathered.extend(rows.iter().map(|row| (id, row.clone())));
            }
        }
        let mut all = Vec::new();
        for body in &self.bodies {
            let mut body = body.clone();
            body.facts.extend_from_slice(&gathered);
            all.push(naive::evaluate(&body, BUDGET)?.relations);
        }
        Some(all)
    }

    fn text(&self, seed: u64) -> String {
        let mut text = print::program(&self.bodies[0], seed);
        for (&id, &source) in &self.sources {
            text += &format!(
                "//@ gather {} from {}\n",
                print::name(id),
                print::name(source)
            );
        }
        text
    }
}

/// A relation with the columns of `id`, which may depend on it, or else a new input.
fn source_for(program: &mut Program, id: RelationId, rng: &mut Rng) -> RelationId {
    let relations = &mut program.relations;
    let is_alike =
        |&other: &RelationId| other != id && relations[other].columns == relations[id].columns;
    let alike: Vec<RelationId> = (0..relations.len()).filter(is_alike).collect();
    if let Some(other) = rng.choice(alike) {
        return other;
    }
    relations.push(Relation {
        input: true,
        ..relations[id].clone()
    });
    relations.len() - 1
}

fn add_reads(body: &[Literal], reads: &mut Vec<RelationId>) {
    for literal in body {
        match literal {
            Literal::Atom(atom) | Literal::Not(atom) => reads.push(atom.relation),
            Literal::Aggregate(_, _, aggregate) => add_reads(&aggregate.body, reads),
            Literal::Or(branches) => {
                for branch in branches {
                    add_reads(branch, reads);
                }
            }
            Literal::Compare(..) => {}
        }
    }
}

fn labelled(program: &Program, relations: &[BTreeSet<Row>]) -> Rows {
    let mut all = Rows::new();
    for (id, rows) in relations.iter().enumerate() {
        for row in rows {
            let (name, columns) = fact(program, id, row);
            all.insert([vec![name.to_owned()], columns].concat());
        }
    }
    all
}

fn check(whole: &Whole, expected: &[Vec<BTreeSet<Row>>], seed: u64) {
    let text = whole.text(seed);
    let rules = RuleSet::parse("test.dl", &text).unwrap_or_else(|error| panic!("{error}"));
    let rules = rules.with_strategy(seed as usize % STRATEGIES);
    let mut bodies = Vec::new();
    for (index, program) in whole.bodies.iter().enumerate() {
        let mut body = Body::from(facts_for(&rules, &facts(program)));
        body.name = Some(format!("body {index}"));
        bodies.push(body);
    }
    rules.link(&mut bodies).unwrap();
    // Asking for a relation of the program shows a body all of it, so its own come first.
    let mut names: Vec<&str> = (0..expected[0].len()).map(print::name).collect();
    names.sort_by_key(|name| rules.belongs_to_program(name));
    for (index, body) in bodies.into_iter().enumerate() {
        let program = &whole.bodies[index];
        let derived = labelled_rows(&rules, body, &names);
        if let Err(difference) = same_rows(&labelled(program, &expected[index]), &derived) {
            panic!("OWNLOG_SEED={seed}, body {index} of\n{text}{difference}");
        }
    }
}

#[test]
fn each_body_has_the_rows_of_the_definition() {
    let (mut checked, mut with_stages, mut with_cycles) = (0, 0, 0);
    for seed in seeds(1000) {
        let whole = Whole::random(&mut Rng::with_seed(seed));
        let gathered: Vec<RelationId> = whole.sources.keys().copied().collect();
        let Some(expected) = whole.evaluate(&gathered) else {
            continue;
        };
        on_threads(seed as usize, || check(&whole, &expected, seed));
        checked += 1;
        with_stages += usize::from(gathered.iter().any(|&id| !whole.earlier(id).is_empty()));
        with_cycles += usize::from(gathered.iter().any(|id| whole.needs(*id).contains(id)));
    }
    println!("{checked} programs, {with_stages} with stages, {with_cycles} with cycles");
    assert!(checked < 100 || with_stages.min(with_cycles) > checked / 20);
}
