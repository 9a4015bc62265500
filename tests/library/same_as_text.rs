//! The library gives the rows that the same program gives as text.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use ownlog::compiler::Effect::Def;
use ownlog::compiler::{Analyser, Block, Fault, Mode, Moment, Ownership, Place, Statement};
use ownlog::{RuleSet, ir};

use crate::straight;
use crate::support::{builtin, labelled_rows};
use crate::translate::{Names, body_of};

const RESULTS: [&str; 11] = [
    "copy_required",
    "move_only_errors",
    "destroy_after_use",
    "destroy_after_def",
    "destroy_on_edge",
    "destroy_if_held",
    "move_errors",
    "errors",
    "variant_errors",
    "exclusivity_errors",
    "parameter_mode",
];

/// Scopes, enums, exclusive borrows, holders and calls.
const PROGRAMS: [&str; 16] = [
    "block B { def(g); def(d); use(d); end(g); }",
    "block B { def(g); consume(g); end(g); }",
    "block B { def(g); goto T, J; } block T { consume(g); goto J; } block J { end(g); }",
    "fields { g.b }
     block B { def(g); goto T, J; } block T { consume(g.a); goto J; } block J { end(g); }",
    "block B { def(g); def(g); end(g); }",
    "owned { res } move_only { res } enum { res }
     block B { goto Ok, Err; }
     block Ok { case(res.Ok); consume(res.Ok.v); }
     block Err { case(res.Err); use(res.Err.e); }",
    "owned { e } enum { e } fields { e.B } block B { use(e.A.x); }",
    "block B { def(x); borrow_mut(r, x); use(x); use(r); }",
    "block B { def(x); borrow_mut(r, x); use(r); use(x); }",
    "block B { def(x); borrow(s, x); borrow_mut(r, x); use(s); }",
    "block B { def(x); borrow_mut(r, x.a); borrow_mut(s, x.b); use(r, s); }",
    "block B { def(m); borrow(r, m); def(g), holds(g, r); use(g); }",
    "block B { def(m); borrow(r, m); def(g), holds(g, r); end(m); end(g); }",
    "inout { out } block B { def(m); borrow(r, m); def(out), holds(out, r); }",
    "fn len { params { xs } block B { use(xs); } }
     fn wrap { params { xs } block B { call(len, xs); } }
     fn walk {
         params { xs }
         block B { use(xs); goto R, N; } block R { call(walk, xs); } block N { }
     }
     fn store { params { x } block B { consume(x); } }
     fn relay { params { x } block B { call(store, x); } }
     fn log { params { x } block B { call(store, x); use(x); } }",
    "fn swap { params { a, b } inout { a, b } }
     fn keep { params { a, b } owned { a } borrowed { b } }
     fn main {
         block B { def(x, y); call(swap, x, y); call(keep, copy(y), y); call(swap, x, x); }
     }",
];

/// The example programs that have only ownership effects.
fn stored_programs() -> Vec<String> {
    let mut paths = Vec::new();
    for topic in ["diamond", "errors", "programs"] {
        let entries = std::fs::read_dir(format!("facts/{topic}")).unwrap();
        paths.extend(entries.map(|entry| entry.unwrap().path()));
    }
    paths.retain(|path| path.is_file());
    paths.sort();
    let texts = paths.iter().map(std::fs::read_to_string);
    texts.map(Result::unwrap).collect()
}

/// Writes results as the rows of the text interface, with spaces between the columns.
struct Speller<'a> {
    names: &'a Names,
    program: &'a ir::Body,
}

impl Speller<'_> {
    fn row(&self, relation: &str, at: Statement, place: Place) -> String {
        format!(
            "{relation} Mid({}) {}",
            self.names.statement(at),
            self.names.name(place.0)
        )
    }

    fn last_point(&self, block: Block) -> String {
        let name = self.names.name(block.0);
        let mut blocks = self.program.blocks.iter();
        let count = blocks
            .find(|it| it.name.text == name)
            .unwrap()
            .statements
            .len();
        format!("Mid({name}[{}])", count.saturating_sub(1))
    }

    fn destroy(&self, moment: Moment, place: Place, if_held: bool) -> String {
        let (from, to) = match moment {
            Moment::AfterUse(at) | Moment::AfterDef(at) if if_held => {
                return self.row("destroy_if_held", at, place);
            }
            Moment::AfterUse(at) => return self.row("destroy_after_use", at, place),
            Moment::AfterDef(at) => return self.row("destroy_after_def", at, place),
            Moment::OnEntry => ("Entry".to_owned(), &*self.program.blocks[0].name.text),
            Moment::OnEdge { from, to } => (self.last_point(from), self.names.name(to.0)),
        };
        format!(
            "destroy_on_edge {from} Start({to}[0]) {}",
            self.names.name(place.0)
        )
    }

    #[rustfmt::skip]
    fn fault(&self, fault: Fault) -> String {
        match fault {
            Fault::MoveOnly { at, place, kind } => {
                let kind = format!("{kind:?}").to_snake_case();
                format!("{} {kind}", self.row("move_only_errors", at, place))
            }
            Fault::NoValue { at, leaf } => self.row("move_errors", at, leaf),
            Fault::UnknownVariant { at, place } => self.row("variant_errors", at, place),
            Fault::OverlappingInout { at, place } => self.row("exclusivity_errors", at, place),
            Fault::AssignedWhileBorrowed { at, borrow, reference }
            | Fault::ExclusiveConflict { at, borrow, reference }
            | Fault::EndedWhileBorrowed { at, borrow, reference }
            | Fault::LoanEscapes { at, borrow, reference }
            | Fault::NoDestroyOrder { at, borrow, reference } => {
                format!("{}@{}", self.row("errors", at, reference), self.names.statement(borrow))
            }
            other => panic!("the default rules give {other:?}"),
        }
    }

    /// The names in the headers that `is_wanted` picks.
    fn listed(&self, is_wanted: fn(&str) -> bool) -> Vec<&str> {
        let headers = self
            .program
            .headers
            .iter()
            .filter(|it| is_wanted(&it.name.text));
        headers
            .flat_map(|it| &it.rows)
            .map(|row| &*row[0].text)
            .collect()
    }

    fn rows(&self, ownership: &Ownership) -> BTreeSet<String> {
        let mut rows = BTreeSet::new();
        for copy in &ownership.copies {
            let row = self.row("copy_required", copy.at, copy.place);
            rows.insert(format!("{row} {}", copy.operand));
        }
        for &destroy in &ownership.destroys {
            let if_held = ownership.condition(destroy).if_held;
            rows.insert(self.destroy(destroy.moment, destroy.place, if_held));
        }
        rows.extend(ownership.errors.iter().map(|&fault| self.fault(fault)));
        let written = self.listed(|name| Mode::named(name).is_some());
        for (name, mode) in self
            .listed(|name| name == "params")
            .iter()
            .zip(&ownership.modes)
        {
            if !written.contains(name) {
                rows.insert(format!("parameter_mode {name} {}", mode.name()));
            }
        }
        rows
    }
}

#[test]
fn typed_results_are_the_rows_of_the_text_interface() {
    for name in ["default", "ownership-naive"] {
        let rules = builtin(name);
        let analyser = Analyser::with_rules(RuleSet::builtin(name).unwrap()).unwrap();
        let mut relations = BTreeSet::new();
        for text in stored_programs()
            .into_iter()
            .chain(PROGRAMS.map(str::to_owned))
        {
            let input = ownlog::parse_input(&text).unwrap();
            let mut names = Names::default();
            let results = analyser.analyse_module(&names.module(&input)).unwrap();
            let bodies = rules.program("example.own", &text).unwrap();
            assert_eq!(bodies.len(), results.iter().count());
            let programs = input.bodies.iter().filter(|it| !it.blocks.is_empty());
            for (program, body) in programs.zip(bodies) {
                let expected = labelled_rows(rules, body, &RESULTS);
                relations.extend(expected.iter().map(|row| row[0].clone()));
                let ownership = &results[names.function(program)];
                let rows = Speller {
                    names: &names,
                    program,
                }
                .rows(ownership);
                // The library knows a loan by its reference and its statement, with no number.
                let spelled = |row: &Vec<String>| row.join(" ").replace("#2", "");
                assert_eq!(rows, expected.iter().map(spelled).collect(), "{text}");
                assert_eq!(
                    ownership.errors.is_empty(),
                    ownership.mistakes.is_empty(),
                    "{text}"
                );
            }
        }
        assert_eq!(relations.len(), RESULTS.len());
    }
}

#[test]
fn an_analyser_keeps_nothing_from_earlier_bodies() {
    let mut texts = stored_programs();
    texts.extend(PROGRAMS.map(str::to_owned));
    texts.retain(|text| !text.contains("call("));
    let bodies: Vec<_> = texts.iter().map(|text| body_of(text)).collect();
    let fresh = bodies.iter().map(|body| Analyser::new().analyse(body));
    let fresh: Vec<Ownership> = fresh.map(Result::unwrap).collect();
    let malformed = straight(&[&[Def(Place(u32::MAX)), Def(Place(u32::MAX))]]);
    let (mut analyser, mut rng) = (Analyser::new(), fastrand::Rng::with_seed(0));
    for _ in 0..500 {
        let index = rng.usize(..bodies.len());
        assert_eq!(analyser.analyse(&bodies[index]).unwrap(), fresh[index]);
        assert!(rng.u8(..4) > 0 || analyser.analyse(&malformed).is_err());
    }
}
