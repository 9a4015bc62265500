//! Programs in Soufflé's syntax, with literals, rules and the sides of comparisons in any order.

use fastrand::Rng;

use crate::ast::{
    Aggregate, Atom, Comparison, Function, Literal, Operator, Program, RelationId, Rule, Term,
    Type, Value,
};

/// More than any generated program needs.
const NAMES: [&str; 26] = [
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s",
    "t", "u", "v", "w", "x", "y", "z",
];

pub fn name(relation: RelationId) -> &'static str {
    NAMES[relation]
}

/// A value as it stands in facts and results. Some symbols look like numbers.
pub fn value(kind: Type, value: Value) -> String {
    match (kind, value % 4) {
        (Type::Number, _) | (Type::Symbol, 1) => value.to_string(),
        (Type::Symbol, 3) => format!("größe {value}"),
        (Type::Symbol, _) => format!("s{value}"),
    }
}

/// Each rule's text depends only on the rule and `seed`, so shrinking leaves the others alone.
pub fn program(program: &Program, seed: u64) -> String {
    let mut text = String::new();
    for (id, relation) in program.relations.iter().enumerate() {
        let column = |(index, kind): (usize, &Type)| match kind {
            Type::Number => format!("c{index}: number"),
            Type::Symbol => format!("c{index}: symbol"),
        };
        let columns = list(relation.columns.iter().enumerate().map(column));
        let this = name(id);
        text += &format!(".decl {this}({columns})\n");
        if relation.input {
            text += &format!(".input {this}\n");
        }
        if relation.output {
            text += &format!(".output {this}\n");
        }
        if let Some(source) = relation.successor_of {
            text += &format!(".successor {this}({})\n", name(source));
        }
    }
    for each in &program.rules {
        text += &rule(each, &mut Rng::with_seed(seed));
    }
    text
}

fn rule(rule: &Rule, rng: &mut Rng) -> String {
    let heads = list(rule.heads.iter().map(atom));
    match &rule.body[..] {
        [] => format!("{heads}.\n"),
        [Literal::Or(branches)] => format!("{heads} :- {}.\n", disjunction(branches, rng)),
        body => format!("{heads} :- {}.\n", conjunction(body, rng)),
    }
}

fn disjunction(branches: &[Vec<Literal>], rng: &mut Rng) -> String {
    let branches: Vec<_> = branches.iter().map(|body| conjunction(body, rng)).collect();
    branches.join(" ; ")
}

fn conjunction(body: &[Literal], rng: &mut Rng) -> String {
    let mut literals: Vec<_> = body.iter().map(|each| literal(each, rng)).collect();
    rng.shuffle(&mut literals);
    literals.join(", ")
}

fn literal(literal: &Literal, rng: &mut Rng) -> String {
    let (left, comparison, right) = match literal {
        Literal::Atom(inner) => return atom(inner),
        Literal::Not(inner) => return format!("!{}", atom(inner)),
        Literal::Or(branches) => return format!("({})", disjunction(branches, rng)),
        Literal::Compare(left, comparison, right) => (term(left), comparison, term(right)),
        Literal::Aggregate(left, comparison, right) => {
            (term(left), comparison, aggregate(right, rng))
        }
    };
    let (sign, mirrored) = match comparison {
        Comparison::Equal => ("=", "="),
        Comparison::NotEqual => ("!=", "!="),
        Comparison::Less => ("<", ">"),
        Comparison::LessOrEqual => ("<=", ">="),
        Comparison::Greater => (">", "<"),
        Comparison::GreaterOrEqual => (">=", "<="),
    };
    if rng.bool() {
        format!("{left} {sign} {right}")
    } else {
        format!("{right} {mirrored} {left}")
    }
}

fn aggregate(aggregate: &Aggregate, rng: &mut Rng) -> String {
    let function = match &aggregate.function {
        Function::Count => "count".to_owned(),
        Function::Sum(target) => format!("sum {}", term(target)),
        Function::Min(target) => format!("min {}", term(target)),
        Function::Max(target) => format!("max {}", term(target)),
    };
    match &aggregate.body[..] {
        [Literal::Atom(only)] if rng.bool() => format!("{function} : {}", atom(only)),
        body => format!("{function} : {{ {} }}", conjunction(body, rng)),
    }
}

fn atom(atom: &Atom) -> String {
    let terms = list(atom.terms.iter().map(term));
    format!("{}({terms})", name(atom.relation))
}

fn term(term: &Term) -> String {
    operand(term, 0)
}

/// In parentheses only if it binds less tightly than `tightness`.
fn operand(term: &Term, tightness: u8) -> String {
    let (own, text) = match term {
        Term::Variable(variable) => (4, format!("x{variable}")),
        Term::Wildcard => (4, "_".to_owned()),
        Term::Constant(Type::Symbol, index) => (4, format!("\"{}\"", value(Type::Symbol, *index))),
        Term::Constant(Type::Number, number) => (3, number.to_string()),
        Term::Negative(inner) => (3, format!("-{}", operand(inner, 4))),
        Term::Binary(left, operator, right) => {
            let (own, sign) = match operator {
                Operator::Add => (1, '+'),
                Operator::Subtract => (1, '-'),
                Operator::Multiply => (2, '*'),
                Operator::Divide => (2, '/'),
                Operator::Remainder => (2, '%'),
            };
            let (left, right) = (operand(left, own), operand(right, own + 1));
            (own, format!("{left} {sign} {right}"))
        }
    };
    if own < tightness {
        format!("({text})")
    } else {
        text
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
