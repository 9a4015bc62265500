//! `ownlog::compiler`, against the text interface.

mod support;

use std::collections::BTreeSet;

use ownlog::compiler::Effect::{Borrow, Consume, Def, Destroy, Use};
use ownlog::compiler::{
    Analyser, Block, Body, Effect, Fault, Moment, Ownership, Place, Property, Statement,
};
use ownlog::{Budget, RuleSet, ir};
use support::{builtin, labelled_rows};

const RESULTS: [&str; 7] = [
    "copy_required",
    "move_only_errors",
    "destroy_after_use",
    "destroy_after_def",
    "destroy_on_edge",
    "move_errors",
    "errors",
];

/// Gives names ids that are neither small nor in order, as a compiler's may be.
#[derive(Default)]
struct Names(Vec<String>);

impl Names {
    fn id(&mut self, name: &str) -> u32 {
        let index = self
            .0
            .iter()
            .position(|other| other == name)
            .unwrap_or_else(|| {
                self.0.push(name.to_owned());
                self.0.len() - 1
            });
        u32::MAX - 1000 * index as u32
    }

    fn name(&self, id: u32) -> &str {
        &self.0[(u32::MAX - id) as usize / 1000]
    }

    fn place(&mut self, name: &str, body: &mut Body) -> Place {
        let place = Place(self.id(name));
        if let Some((outer, _)) = name.rsplit_once('.') {
            let outer = self.place(outer, body);
            body.field(outer, place);
        }
        place
    }

    fn effects(&mut self, statement: &ir::Statement, body: &mut Body) -> Vec<Effect<Place>> {
        let mut effects = Vec::new();
        for ir::Effect {
            name, arguments, ..
        } in &statement.at_mid
        {
            let places: Vec<Place> = arguments
                .iter()
                .map(|argument| self.place(&argument.value.text, body))
                .collect();
            if name.text == "borrow" {
                effects.push(Borrow {
                    reference: places[0],
                    place: places[1],
                });
                continue;
            }
            effects.extend(arguments.iter().zip(places).map(|(argument, place)| {
                match name.text.as_str() {
                    _ if argument.is_copy => Effect::Copy(place),
                    "def" => Def(place),
                    "use" => Use(place),
                    "consume" => Consume(place),
                    "destroy" => Destroy(place),
                    other => panic!("no such effect: {other}"),
                }
            }));
        }
        effects
    }

    fn build(&mut self, program: &ir::Body) -> Body {
        let mut body = Body::new();
        for header in &program.headers {
            for row in &header.rows {
                let place = self.place(&row[0].text, &mut body);
                match header.name.text.as_str() {
                    "move_only" => body.declare(place, Property::MoveOnly),
                    "has_deinit" => body.declare(place, Property::HasDeinit),
                    "owned" => body.declare(place, Property::Owned),
                    "borrowed" => body.declare(place, Property::Borrowed),
                    "inout" => body.declare(place, Property::Inout),
                    other => assert_eq!(other, "fields"),
                }
            }
        }
        for block in &program.blocks {
            let statements: Vec<_> = block
                .statements
                .iter()
                .map(|statement| self.effects(statement, &mut body))
                .collect();
            let mut builder = body.block(Block(self.id(&block.name.text)));
            for effects in statements {
                builder.statement(&effects);
            }
            match &block.terminator {
                ir::Terminator::Return => {}
                ir::Terminator::Unreachable => builder.unreachable(),
                ir::Terminator::Goto(targets) => builder.goto(
                    &targets
                        .iter()
                        .map(|target| Block(self.id(&target.text)))
                        .collect::<Vec<_>>(),
                ),
            }
        }
        body
    }

    /// The results as the rows of the text interface, with spaces between the columns.
    fn rows(&self, program: &ir::Body, ownership: &Ownership) -> BTreeSet<String> {
        let at =
            |statement: Statement| format!("{}[{}]", self.name(statement.block.0), statement.index);
        let last = |block: Block| {
            let found = program
                .blocks
                .iter()
                .find(|other| other.name.text == self.name(block.0))
                .unwrap();
            at(Statement {
                block,
                index: found.statements.len().saturating_sub(1),
            })
        };
        let copies = ownership.copies.iter().map(|copy| {
            format!(
                "copy_required Mid({}) {} {}",
                at(copy.at),
                self.name(copy.place.0),
                copy.operand
            )
        });
        let destroys = ownership.destroys.iter().map(|destroy| {
            let moment = match destroy.moment {
                Moment::OnEntry => {
                    format!("on_edge Entry Start({}[0])", program.blocks[0].name.text)
                }
                Moment::AfterUse(statement) => format!("after_use Mid({})", at(statement)),
                Moment::AfterDef(statement) => format!("after_def Mid({})", at(statement)),
                Moment::OnEdge { from, to } => {
                    format!("on_edge Mid({}) Start({}[0])", last(from), self.name(to.0))
                }
            };
            format!("destroy_{moment} {}", self.name(destroy.place.0))
        });
        let errors = ownership.errors.iter().map(|fault| match *fault {
            Fault::MoveOnly {
                at: statement,
                place,
                kind,
            } => {
                let words = format!("{kind:?}");
                let snake: String = words
                    .chars()
                    .flat_map(|c| {
                        c.is_uppercase()
                            .then_some('_')
                            .into_iter()
                            .chain(c.to_lowercase())
                    })
                    .collect();
                format!(
                    "move_only_errors Mid({}) {} {}",
                    at(statement),
                    self.name(place.0),
                    &snake[1..]
                )
            }
            Fault::NoValue {
                at: statement,
                leaf,
            } => {
                format!("move_errors Mid({}) {}", at(statement), self.name(leaf.0))
            }
            Fault::AssignedWhileBorrowed {
                at: statement,
                borrow,
                reference,
            } => {
                format!(
                    "errors Mid({}) {}@{}",
                    at(statement),
                    self.name(reference.0),
                    at(borrow)
                )
            }
            other => panic!("the default rules give {other:?}"),
        });
        copies.chain(destroys).chain(errors).collect()
    }
}

/// The example programs that have only ownership effects.
fn examples() -> Vec<String> {
    let files = ["diamond", "errors", "programs"]
        .map(|topic| std::fs::read_dir(format!("facts/{topic}")).unwrap());
    let mut paths: Vec<_> = files
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .iter()
        .filter(|path| path.is_file())
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

fn straight(statements: &[&[Effect<Place>]]) -> Body {
    let mut body = Body::new();
    let mut block = body.block(Block(0));
    for effects in statements {
        block.statement(effects);
    }
    body
}

#[test]
fn typed_results_are_the_rows_of_the_text_interface() {
    let (rules, mut analyser, mut relations) =
        (builtin("default"), Analyser::new(), BTreeSet::new());
    for text in examples() {
        let programs = ownlog::parse_input(&text).unwrap().bodies;
        for (program, lowered) in programs
            .iter()
            .zip(rules.program("example.own", &text).unwrap())
        {
            let rows = labelled_rows(rules, lowered, &RESULTS);
            relations.extend(rows.iter().map(|row| row[0].clone()));
            let mut names = Names::default();
            let ownership = analyser.analyse(&names.build(program)).unwrap();
            assert_eq!(
                names.rows(program, &ownership),
                rows.iter().map(|row| row.join(" ")).collect(),
                "{text}"
            );
        }
    }
    assert_eq!(relations.len(), RESULTS.len());
}

#[test]
fn an_analyser_keeps_nothing_from_earlier_bodies() {
    let programs = examples()
        .into_iter()
        .flat_map(|text| ownlog::parse_input(&text).unwrap().bodies);
    let bodies: Vec<Body> = programs
        .map(|program| Names::default().build(&program))
        .collect();
    let fresh: Vec<Ownership> = bodies
        .iter()
        .map(|body| Analyser::new().analyse(body).unwrap())
        .collect();
    let malformed = straight(&[&[Def(Place(u32::MAX)), Def(Place(u32::MAX))]]);
    let (mut analyser, mut rng) = (Analyser::new(), fastrand::Rng::with_seed(0));
    for _ in 0..500 {
        let index = rng.usize(..bodies.len());
        assert_eq!(analyser.analyse(&bodies[index]).unwrap(), fresh[index]);
        assert!(rng.u8(..4) > 0 || analyser.analyse(&malformed).is_err());
    }
}

#[test]
fn malformed_bodies_are_errors() {
    let [x, y, z] = [1, 2, 3].map(Place);
    let changed = |change: &dyn Fn(&mut Body)| {
        let mut body = straight(&[&[Def(x)]]);
        change(&mut body);
        body
    };
    let nested = |order: &[u32]| {
        changed(&|body| {
            order
                .iter()
                .for_each(|&n| body.field(Place(n), Place(n + 1)))
        })
    };
    let cases = [
        (Body::new(), "at least one block"),
        (
            changed(&|body| body.block(Block(0)).unreachable()),
            "Block(0) is defined twice",
        ),
        (
            changed(&|body| body.block(Block(1)).goto(&[Block(2)])),
            "Block(2) is not defined",
        ),
        (changed(&|body| body.field(x, x)), "or of itself"),
        (
            changed(&|body| {
                [(x, y), (y, x)]
                    .into_iter()
                    .for_each(|(a, b)| body.field(a, b))
            }),
            "or of itself",
        ),
        (
            changed(&|body| [x, y].into_iter().for_each(|outer| body.field(outer, z))),
            "a field of two places",
        ),
        (
            changed(&|body| body.declare(x, Property::Borrowed)),
            "Place(1) cannot be defined",
        ),
        (nested(&(0..65).collect::<Vec<_>>()), "over the limit of 64"),
        (
            nested(&(0..65).rev().collect::<Vec<_>>()),
            "over the limit of 64",
        ),
        (
            straight(&[&[Def(x), Def(x)]]),
            "defined twice in one statement",
        ),
        (
            straight(&[
                &[Borrow {
                    reference: y,
                    place: x,
                }],
                &[Consume(y)],
            ]),
            "Place(2) is a reference",
        ),
    ];
    let mut analyser = Analyser::new();
    for (body, message) in cases {
        let error = analyser.analyse(&body).expect_err(message).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn rules_must_have_the_ownership_outputs() {
    let error = Analyser::with_rules(RuleSet::builtin("polonius").unwrap())
        .err()
        .unwrap();
    assert!(error.to_string().contains("copy_required"), "{error}");
}

#[test]
fn a_body_over_the_budget_is_an_error() {
    let mut rules = RuleSet::builtin("ownership-naive").unwrap();
    rules.budget = Budget {
        memory: 1 << 20,
        ..Budget::default()
    };
    let mut analyser = Analyser::with_rules(rules).unwrap();
    let all_live = |count: u32| {
        let effects: Vec<_> = [Def, Consume]
            .iter()
            .flat_map(|effect| (0..count).map(|n| effect(Place(n))))
            .collect();
        straight(&effects.chunks(1).collect::<Vec<_>>())
    };
    assert!(
        analyser
            .analyse(&all_live(1000))
            .unwrap_err()
            .to_string()
            .contains("memory budget")
    );
    assert_eq!(
        analyser.analyse(&all_live(3)).unwrap(),
        Ownership::default()
    );
}

/// An analyser with the default rules and `more`.
fn extended(more: &str) -> Analyser {
    let text = format!(".include \"default\"\n{more}");
    Analyser::with_rules(RuleSet::parse("more.dl", &text).unwrap()).unwrap()
}

/// A [`Fault::Other`], with its relation and its message.
type Described = (Option<Statement>, Option<Place>, String, String);

fn described(ownership: &Ownership) -> Vec<Described> {
    let mut described = Vec::new();
    for &fault in &ownership.errors {
        let Fault::Other { at, place, wording } = fault else {
            panic!("{fault:?} has a typed form");
        };
        let wording = ownership.wording(wording).clone();
        described.push((at, place, wording.relation, wording.message));
    }
    described
}

#[test]
fn a_row_of_a_users_error_relation_is_a_fault() {
    let rules = RuleSet::load("examples/linear/linear.dl".as_ref()).unwrap();
    let mut analyser = Analyser::with_rules(rules).unwrap();
    let file = Place(7);
    let mut closed = straight(&[&[Def(file)], &[Consume(file)]]);
    closed.mark(file, "linear");
    assert_eq!(analyser.analyse(&closed).unwrap().errors, []);

    let mut leaked = straight(&[&[Def(file)], &[Use(file)]]);
    leaked.mark(file, "linear");
    let last_use = Statement {
        block: Block(0),
        index: 1,
    };
    let message = "`Place(7)` is linear, and is not consumed";
    assert_eq!(
        described(&analyser.analyse(&leaked).unwrap()),
        [(Some(last_use), Some(file), "leaked".into(), message.into())]
    );
}

#[test]
fn every_error_row_is_a_fault_whatever_its_columns() {
    let x = Place(7);
    let body = straight(&[&[Def(x)], &[Consume(x)]]);
    let first = Some(Statement {
        block: Block(0),
        index: 0,
    });
    for (rules, at, place, relation, message) in [
        (
            ".decl banned() banned() :- def_at(_, _).\n//@ error banned() \"no definitions\"",
            None,
            None,
            "banned",
            "no definitions",
        ),
        (
            "subset_errors(p, \"'a\", \"'b\") :- def_at(_, p).",
            first,
            None,
            "subset_errors",
            "`'a` must outlive `'b`, but that is not declared",
        ),
        // No line words this kind.
        (
            "move_only_errors(p, x, \"mine\") :- def_at(x, p).",
            first,
            Some(x),
            "move_only_errors",
            "move_only_errors(Block(0)[0], Place(7), mine)",
        ),
        (
            "errors(p, \"L\") :- def_at(_, p).",
            first,
            None,
            "errors",
            "the loan `L` is invalidated while it is live",
        ),
        // The number 0 must not be taken for the first symbol, which is a point.
        (
            ".decl sized(x: Place, n: number) sized(x, 0) :- def_at(x, _).\n\
             //@ error sized(x, n) \"{x} has size {n}\"",
            None,
            Some(x),
            "sized",
            "Place(7) has size 0",
        ),
    ] {
        let ownership = extended(rules).analyse(&body).unwrap();
        let expected = (at, place, relation.to_owned(), message.to_owned());
        assert_eq!(described(&ownership), [expected], "{rules}");
    }
}

#[test]
fn a_warning_of_the_rules_is_no_fault() {
    let mut analyser = extended("//@ warning def_at(x, p) \"`{x}` is defined at {p}\"");
    let body = straight(&[&[Def(Place(0))]]);
    assert_eq!(analyser.analyse(&body).unwrap().errors, []);
}

#[test]
fn a_mark_needs_an_input_of_one_place() {
    for (relation, message) in [
        ("linear", "no input relation is called `linear`"),
        ("def_at", "its only column must be a `Place`"),
    ] {
        let mut body = straight(&[]);
        body.mark(Place(0), relation);
        let error = Analyser::new().analyse(&body).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
