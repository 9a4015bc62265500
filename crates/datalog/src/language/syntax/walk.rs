//! Walks over written terms.

use super::ast::{Body, Name, Rule, Term, TermKind};

/// Whether a walk goes into aggregates.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Scope,
    Everything,
}

/// Calls `visit` for `term` and for each term within it.
pub fn walk<'a, 's>(term: &'a Term<'s>, depth: Depth, visit: &mut impl FnMut(&'a Term<'s>)) {
    visit(term);
    match &term.kind {
        TermKind::Apply(_, arguments) => {
            for argument in arguments {
                walk(argument, depth, visit);
            }
        }
        TermKind::Cast(inner, _) => walk(inner, depth, visit),
        TermKind::Aggregate(aggregate) if depth == Depth::Everything => {
            if let Some(target) = &aggregate.target {
                walk(target, depth, visit);
            }
            walk_body(&aggregate.body, depth, visit);
        }
        _ => {}
    }
}

/// Calls `visit` for each term in `body`.
pub fn walk_body<'a, 's>(body: &'a Body<'s>, depth: Depth, visit: &mut impl FnMut(&'a Term<'s>)) {
    match body {
        Body::Atom(atom) => {
            for term in &atom.terms {
                walk(term, depth, visit);
            }
        }
        Body::Compare(_, left, right) => {
            walk(left, depth, visit);
            walk(right, depth, visit);
        }
        Body::Not(inner) => walk_body(inner, depth, visit),
        Body::All(parts) | Body::Any(parts) => {
            for part in parts {
                walk_body(part, depth, visit);
            }
        }
    }
}

/// Calls `visit` for each use of a variable in `term`.
pub fn each_variable<'s>(term: &Term<'s>, depth: Depth, mut visit: impl FnMut(Name<'s>)) {
    walk(term, depth, &mut |term| {
        if let Some(name) = term.as_variable() {
            visit(name);
        }
    });
}

/// Calls `visit` for each use of a variable anywhere in `rule`.
pub fn each_variable_of_rule<'s>(rule: &Rule<'s>, mut visit: impl FnMut(Name<'s>)) {
    for term in rule.heads.iter().flat_map(|head| &head.terms) {
        each_variable(term, Depth::Everything, &mut visit);
    }
    walk_body(&rule.body, Depth::Everything, &mut |term| {
        if let Some(name) = term.as_variable() {
            visit(name);
        }
    });
}
