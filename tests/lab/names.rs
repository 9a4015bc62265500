//! A user's file goes on working when the built-in files gain a name that it has too.

use ownlog::RuleSet;
use ownlog_datalog::language::{self, Includes, Program, Unit};
use ownlog_text::{Location, Result, Source};

use crate::support::Sandbox;

const LIBRARY: &str = ".type Id <: symbol .type Mode <: symbol
.decl node(id: Id) .input node
.decl mode_of(id: Id, mode: Mode) overridable .input mode_of
.decl modes(mode: Mode) overridable .output modes .printsize modes
.decl nodes(id: Id) .output nodes
modes(m) :- mode_of(_, m).
nodes(n) :- node(n).";

struct Library;

impl Includes for Library {
    fn find(&self, _: &Unit, name: &str, _: Location) -> Result<Unit> {
        Ok(Unit {
            source: Source::new(name, LIBRARY),
            identity: name.to_owned(),
            is_library: true,
        })
    }
}

/// Compiles `text` with the library included before it, and with the library after it.
fn beside_library(text: &str) -> [Result<Program>; 2] {
    let include = ".include \"library\"";
    [format!("{include} {text}"), format!("{text} {include}")].map(|text| {
        let unit = Unit {
            source: Source::new("mine.dl", text),
            identity: "mine.dl".to_owned(),
            is_library: false,
        };
        language::compile(unit, &Library)
    })
}

#[test]
fn each_side_keeps_its_own_type() {
    let text = ".type Mode <: number .type Fast <: Mode .decl speed(m: Fast) speed(1).";
    for program in beside_library(text) {
        let program = program.unwrap();
        let column = |name: &str| &program[program.require(name).unwrap()].signature.columns[0];
        assert_eq!(column("speed").kind.to_string(), "number");
        assert_eq!(column("modes").kind.to_string(), "symbol");
        let [warning] = program.warnings.as_slice() else {
            panic!("{:?}", program.warnings);
        };
        assert!(warning.message().contains("a type `Mode` too"));
        assert_eq!(warning.location().unwrap().file(), "mine.dl");
    }
}

#[test]
fn what_cannot_be_shadowed_is_an_error_in_the_users_file() {
    let cases = [
        (".type Id <: symbol", "the type `Id` is declared twice"),
        (".type Mode .type Mode", "the type `Mode` is declared twice"),
        (".decl node()", "the relation `node` is declared twice"),
        (".decl nodes()", "the relation `nodes` is declared twice"),
        (".decl modes, modes()", "`modes` is declared twice"),
        (
            ".type Mode .decl mine(m: Mode) mine(m) :- modes(m).",
            "has type `Mode` here and `built-in Mode` elsewhere",
        ),
    ];
    for (text, message) in cases {
        for result in beside_library(text) {
            let error = result.unwrap_err();
            let problem = &error.problems()[0];
            assert!(problem.message().contains(message), "{error}");
            assert_eq!(problem.location().unwrap().file(), "mine.dl");
        }
    }
}

#[test]
fn a_shadowed_output_is_no_output_and_a_shadowed_input_stays_one() {
    for program in beside_library(".decl modes, mode_of(n: number)") {
        let program = program.unwrap();
        let mut asked_for = Vec::new();
        let mut inputs = Vec::new();
        for relation in &program.relations {
            if relation.is_asked_for() {
                asked_for.push(relation.name());
            }
            if !relation.inputs.is_empty() {
                inputs.push(relation.signature.to_string());
            }
        }
        assert_eq!(asked_for, ["nodes"]);
        assert_eq!(inputs, ["node(id: Id)", "mode_of(id: Id, mode: Mode)"]);
        assert!(!program[program.require("modes").unwrap()].is_library);
    }
}

#[test]
fn an_overridable_input_can_be_the_users_own() {
    let rules = ".include \"default\"\n.decl kept_by(n: number) .input kept_by .output kept_by";
    let program = "kept_by { 7 } block B { def(x); consume(x); }";
    let run = Sandbox::with(&[("mine.dl", rules), ("p.own", program)])
        .run("check --rules mine.dl --format tsv p.own")
        .exits(0)
        .complains("keep theirs");
    assert_eq!(run.rows(), ["kept_by 7"]);
}

#[test]
fn only_six_built_in_types_cannot_be_declared_again() {
    let fixed = ["Point", "Origin", "Loan", "Variable", "Place", "Path"];
    for (set, _) in RuleSet::BUILTIN {
        let text = RuleSet::builtin_text(set).unwrap();
        for line in text.lines().filter(|line| line.starts_with(".type ")) {
            let name = line.split_whitespace().nth(1).unwrap();
            let mine = format!(".include \"{set}\" .type {name} <: number");
            let is_refused = RuleSet::parse("mine.dl", &mine).is_err();
            assert_eq!(is_refused, fixed.contains(&name), "{mine}");
        }
    }
}

#[test]
fn a_users_position_is_not_taken_for_a_built_in_one() {
    let rules = ".include \"default\"\n.type Position <: number\n.decl at(n: Position) at(0).";
    Sandbox::with(&[("mine.dl", rules), ("p.own", "block B { def(x); use(x); }")])
        .run("explain --rules mine.dl p.own at")
        .exits(0)
        .prints("at(0)");
}
