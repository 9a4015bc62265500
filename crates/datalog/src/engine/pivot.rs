//! Finds a column that only rides along in a recursion.
//!
//! In every recursive rule, the head and all the recursive atoms have the same variable in their
//! *pivot* columns, as they do with the live variable in liveness.

use crate::language::{Expr, Literal, Program, Stratum, Term};

/// A pivot column for each relation of the stratum, if there is one.
pub fn find(program: &Program, stratum: &Stratum) -> Option<Vec<usize>> {
    let arity = program[stratum.relations[0]].arity();
    (0..arity).find_map(|column| follow(program, stratum, column))
}

/// The pivots that follow from a pivot of the first relation, unless they contradict each other.
fn follow(program: &Program, stratum: &Stratum, first: usize) -> Option<Vec<usize>> {
    let mut pivots: Vec<Option<usize>> = vec![None; stratum.relations.len()];
    pivots[0] = Some(first);
    // Every relation of a stratum is read, in the end, by the rules of the first.
    let mut pending = vec![stratum.relations[0]];
    while let Some(head) = pending.pop() {
        let head_pivot = pivots[stratum.position(head)]?;
        for &rule in &program[head].rules {
            let rule = &program[rule];
            for literal in &rule.body {
                let Literal::Atom(atom) = literal else {
                    continue;
                };
                if program[atom.relation].stratum != program[head].stratum {
                    continue;
                }
                let column = column_of(&rule.terms[head_pivot], &atom.terms)?;
                let pivot = &mut pivots[stratum.position(atom.relation)];
                if pivot.is_none() {
                    *pivot = Some(column);
                    pending.push(atom.relation);
                } else if *pivot != Some(column) {
                    return None;
                }
            }
        }
    }
    pivots.into_iter().collect()
}

/// Where `terms` has the variable that `carried` is, if it is one.
fn column_of(carried: &Expr, terms: &[Term]) -> Option<usize> {
    let &Expr::Variable(variable) = carried else {
        return None;
    };
    terms
        .iter()
        .position(|&term| term == Term::Variable(variable))
}
