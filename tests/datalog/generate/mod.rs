//! Random programs that are well typed, grounded, stratified and finite.
//!
//! This file lays out the relations and their facts; its modules write the rules.

mod domain;
mod literal;
mod rule;
mod term;

use fastrand::Rng;

use crate::ast::{Program, Relation, RelationId, Type};
use domain::Domain;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// Tens of facts.
    Small,
    /// Thousands of facts, and fewer, shorter rules.
    Large,
}

/// What a program may use. Each leaves some features out, since one feature can hide another:
/// a single wide relation or negative number decides how all rows are packed.
struct Features {
    size: Size,
    widest: usize,
    symbols: bool,
    arithmetic: bool,
    negation: bool,
    aggregates: bool,
    disjunction: bool,
}

pub fn program(rng: &mut Rng, size: Size) -> Program {
    let features = Features {
        size,
        widest: if rng.bool() { 3 } else { rng.usize(2..=9) },
        symbols: chance(rng, 0.6),
        arithmetic: chance(rng, 0.6),
        negation: chance(rng, 0.7),
        aggregates: chance(rng, 0.5),
        disjunction: chance(rng, 0.4),
    };
    let domain = Domain::random(rng, size);
    let mut program = Program::default();
    declare_relations(rng, &features, &mut program.relations);

    for (id, relation) in program.relations.iter().enumerate() {
        if relation.input {
            for _ in 0..row_count(rng, size, relation) {
                let row = relation.columns.iter().map(|&kind| domain.pick(rng, kind));
                program.facts.push((id, row.collect()));
            }
        }
        if relation.stratum > 0 && relation.successor_of.is_none() {
            let more = rng.usize(0..=if size == Size::Small { 3 } else { 1 });
            // The first rule reads only lower strata, which gives recursion something to start on.
            for may_recurse in (0..=more).map(|index| index > 0) {
                let writer = rule::Writer::new(rng, &features, &domain, &program.relations, id);
                program.rules.push(writer.rule(may_recurse));
            }
        }
    }
    rng.shuffle(&mut program.rules);
    rng.shuffle(&mut program.facts);
    program
}

fn declare_relations(rng: &mut Rng, features: &Features, relations: &mut Vec<Relation>) {
    let most = if features.size == Size::Small { 3 } else { 2 };
    for stratum in 0..=rng.usize(1..=most) {
        for _ in 0..rng.usize(1..=most) + usize::from(stratum == 0) {
            relations.push(Relation {
                columns: columns(rng, features),
                stratum: stratum * 2,
                input: stratum == 0 || chance(rng, 0.15),
                output: stratum > 0,
                successor_of: None,
            });
        }
        let source: RelationId = rng.usize(..relations.len());
        let columns = &relations[source].columns;
        let fits = columns.last() == Some(&Type::Number) && columns.len() < features.widest;
        if fits && chance(rng, 0.3) {
            relations.push(Relation {
                columns: [columns, &[Type::Number][..]].concat(),
                stratum: stratum * 2 + 1,
                input: false,
                output: true,
                successor_of: Some(source),
            });
        }
    }
    // Asking for only some relations lets the engine drop the rules of the others.
    if chance(rng, 0.25) {
        for relation in relations.iter_mut().rev().skip(1) {
            relation.output = chance(rng, 0.3);
        }
    }
}

fn columns(rng: &mut Rng, features: &Features) -> Vec<Type> {
    let arity = match rng.u8(..20) {
        0 => 0,
        1..=4 => 1,
        5..=12 => 2,
        13..=16 => features.widest.min(3),
        17 => rng.usize(1..=features.widest),
        _ => features.widest,
    };
    let column = |_| {
        if features.symbols && chance(rng, 0.35) {
            Type::Symbol
        } else {
            Type::Number
        }
    };
    (0..arity).map(column).collect()
}

fn row_count(rng: &mut Rng, size: Size, relation: &Relation) -> usize {
    let arity = relation.columns.len();
    match size {
        _ if chance(rng, 0.03) => 0,
        _ if relation.stratum > 0 || arity == 0 => rng.usize(1..=4),
        Size::Small => rng.usize(2..=8 * arity.min(3)),
        Size::Large => rng.usize(100..=1000 * arity.min(3)),
    }
}

fn chance(rng: &mut Rng, odds: f32) -> bool {
    rng.f32() < odds
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}
