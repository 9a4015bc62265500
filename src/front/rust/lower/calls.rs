//! Each call, with its callee, its arguments and its destination.

use ownlog_datalog::data::Database;

use super::accesses::value_of;
use super::paths::Paths;
use super::places::Places;
use super::targets::{Callee, Owner};
use crate::facts::schema::{Function, MirArgument, MirCall, MirCallee, MirTarget};
use crate::front::rust::mir::lexer::Token;
use crate::front::rust::mir::text::{outer_tokens, split, without_lifetimes};
use crate::front::rust::mir::{Place, StatementKind};
use crate::front::rust::points::{Points, Step};

pub struct Call<'m, 't> {
    pub step: Step<'m, 't>,
    /// As `mir_callee` has them. Both are empty for a call through a pointer.
    pub owner: String,
    pub method: &'t str,
    /// Nothing for a constant.
    pub arguments: Vec<Option<&'m Place<'t>>>,
    pub destination: &'m Place<'t>,
    /// As the dump writes it.
    function: &'t str,
}

pub fn add<'m, 't>(
    points: &Points<'m, 't>,
    places: &Places<'t>,
    paths: &Paths<'_, 't>,
    facts: &mut Database,
) -> Vec<Call<'m, 't>> {
    let mut calls = Vec::new();
    for &step in points.blocks.iter().filter_map(|steps| steps.last()) {
        let Some(mut call) = Call::at(step) else {
            continue;
        };
        call.add_facts(places, paths, facts);
        calls.push(call);
    }
    calls
}

impl<'m, 't> Call<'m, 't> {
    /// A block that ends in an assignment ends in a call.
    fn at(step: Step<'m, 't>) -> Option<Self> {
        let statement = step.statement;
        if statement.kind != StatementKind::Assign {
            return None;
        }
        let (function, operands) = function_and_operands(value_of(statement.code)?)?;
        let mut places = statement.mentions.iter().map(|mention| &mention.place);
        let destination = places.next()?;
        if is_place(function) {
            places.next();
        }
        let mut arguments = Vec::new();
        for operand in split(operands, ",").into_iter().filter(|it| !it.is_empty()) {
            arguments.push(if is_place(operand) {
                places.next()
            } else {
                None
            });
        }
        Some(Self {
            step,
            owner: String::new(),
            method: "",
            arguments,
            destination,
            function,
        })
    }

    fn add_facts(&mut self, places: &Places<'t>, paths: &Paths<'_, 't>, facts: &mut Database) {
        let point = self.step.mid;
        let callee = facts.symbols.intern(&without_lifetimes(self.function));
        if let Some(destination) = places.symbol(self.destination) {
            facts.add(MirCall {
                point,
                callee,
                destination,
            });
        }
        for (index, argument) in (0..).zip(&self.arguments) {
            if let Some(place) = argument.and_then(|place| places.symbol(place)) {
                facts.add(MirArgument {
                    point,
                    index,
                    place,
                });
            }
        }
        let Some(parsed) = Callee::parse(self.function).filter(|_| !is_place(self.function)) else {
            return;
        };
        let Owner { name, target } = parsed.resolve(paths);
        self.owner = name;
        self.method = parsed.method;
        let row = MirCallee {
            callee,
            owner: facts.symbols.intern(&self.owner),
            method: facts.symbols.intern(self.method),
        };
        facts.add(row);
        if let Some(target) = target {
            let callee = Function(facts.symbols.intern(&target));
            facts.add(MirTarget { point, callee });
        }
    }
}

fn is_place(operand: &str) -> bool {
    operand.starts_with("move ") || operand.starts_with("copy ")
}

/// The `f` and the `a, b` of `f(a, b) -> [return: bb1, unwind: bb2]`.
fn function_and_operands(value: &str) -> Option<(&str, &str)> {
    let tokens = Vec::from_iter(outer_tokens(value));
    let arrow = tokens.iter().rposition(|(it, _)| *it == Token::Arrow)?;
    match &tokens[..arrow] {
        [.., (Token::Open, open), (Token::Close, close)] => {
            Some((&value[..open.start], &value[open.end..close.start]))
        }
        _ => None,
    }
}
