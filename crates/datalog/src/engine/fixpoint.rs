//! Runs the recursive rules of a stratum semi-naively, in a datafrog iteration.
//!
//! Often one column only rides along: in every recursive rule, the head and all the recursive atoms
//! have the same variable there, as the variable does in liveness. Rows that differ in that *pivot*
//! never meet. So a large recursion is split by it into small ones, which run on all cores and stay in
//! the cache.

use datafrog::{Iteration, Relation, Variable};
use itertools::Itertools;
use rayon::prelude::*;

use super::join::Growing;
use super::known::Known;
use super::plan::{Order, Plan};
use super::row::Row;
use super::runner::{Runner, Source};
use super::sink::{Sink, relation};
use super::store::{Store, natural, reorder};
use super::tuning::{PARTS, ROUNDS_BETWEEN_CHECKS};
use super::{Context, Halt};
use crate::data::Value;
use crate::language::{Expr, Literal, Program, RelationId, RuleId, Stratum, Term};

/// The rows of each relation of a stratum.
type Rows<R> = Vec<Relation<R>>;

pub fn complete<R: Row>(
    store: &mut Store<R>,
    context: &mut Context<'_>,
    stratum: &Stratum,
    seeds: Rows<R>,
) -> Result<Rows<R>, Halt> {
    let engine = context.engine;
    let rules = stratum
        .recursive
        .iter()
        .filter(|&&rule| store.may_fire(&engine.program[rule]));
    let plans: Vec<(RuleId, &Plan)> = rules
        .flat_map(|&rule| engine.plans(rule).iter().map(move |plan| (rule, plan)))
        .collect();
    plans
        .iter()
        .try_for_each(|(_, plan)| store.prepare(context, plan))?;

    let held = context.meter.held();
    let recursion = Recursion {
        runner: Runner::new(store, context),
        stratum,
        plans,
    };
    let rows = recursion.solve(seeds);
    drop(recursion);
    context.meter.set_held(held);
    rows
}

struct Recursion<'a, R: Row> {
    runner: Runner<'a, R>,
    stratum: &'a Stratum,
    plans: Vec<(RuleId, &'a Plan)>,
}

/// An index that rules search while it grows.
struct Searched<R: Row> {
    relation: RelationId,
    order: Order,
    variable: Variable<R>,
    /// Whether `variable` is not the relation's own, so that each round must fill it.
    is_copy: bool,
}

impl<R: Row> Recursion<'_, R> {
    fn solve(&self, seeds: Rows<R>) -> Result<Rows<R>, Halt> {
        let (tuning, count) = (
            self.runner.tuning,
            seeds.iter().map(|rows| rows.len()).sum::<usize>(),
        );
        let may_split =
            count >= 2 * tuning.part_rows && !self.plans.iter().any(|(_, plan)| plan.makes_symbols);
        let Some(pivots) = may_split
            .then(|| pivots(&self.runner.engine.program, self.stratum))
            .flatten()
        else {
            return Ok(self.iterate(seeds, usize::MAX)?.unwrap_or_default());
        };
        if let Some(rows) = (count < tuning.split_from_rows)
            .then(|| self.iterate(seeds.clone(), tuning.split_from_rows))
            .transpose()?
            .flatten()
        {
            return Ok(rows);
        }

        let pivot = |index: usize, row: &R| row.get(pivots[index], self.runner.layout);
        let values = seeds
            .iter()
            .enumerate()
            .flat_map(|(index, rows)| rows.iter().map(move |row| pivot(index, row)));
        let firsts: Vec<Value> = values
            .sorted_unstable()
            .step_by(tuning.part_rows.max(count / PARTS))
            .dedup()
            .collect();
        let mut parts: Vec<Rows<R>> = vec![vec![relation(Vec::new()); seeds.len()]; firsts.len()];
        for (index, rows) in seeds.into_iter().enumerate() {
            rows.iter().for_each(|row| {
                parts[firsts.partition_point(|&first| first <= pivot(index, row)) - 1][index]
                    .elements
                    .push(*row)
            });
        }
        let solved = parts
            .into_par_iter()
            .with_max_len(1)
            .map(|part| Ok(self.iterate(part, usize::MAX)?.unwrap_or_default()));
        let mut solved: Vec<Rows<R>> = solved.collect::<Result<_, Halt>>()?;
        let whole = |index: usize| {
            let mut rows = Vec::with_capacity(solved.iter().map(|part| part[index].len()).sum());
            solved
                .iter_mut()
                .for_each(|part| rows.extend(std::mem::take(&mut part[index].elements)));
            if pivots[index] == 0 {
                Relation { elements: rows }
            } else {
                relation(rows)
            }
        };
        Ok((0..pivots.len()).map(whole).collect())
    }

    /// Gives nothing once more than `limit` rows are known.
    fn iterate(&self, seeds: Rows<R>, limit: usize) -> Result<Option<Rows<R>>, Halt> {
        let Self {
            runner,
            stratum,
            plans,
        } = self;
        let program = &runner.engine.program;
        let (mut iteration, mut reordering) = (Iteration::new(), Iteration::new());
        let variables: Vec<Variable<R>> = seeds
            .iter()
            .map(|_| iteration.variable_indistinct(""))
            .collect();
        let mut sets: Vec<Known<R>> = stratum
            .relations
            .iter()
            .map(|&relation| Known::new(program[relation].arity(), runner.layout))
            .collect();
        for ((variable, set), mut rows) in variables.iter().zip(&mut sets).zip(seeds) {
            set.add(&mut rows.elements);
            variable.insert(rows);
        }
        let searched = self.searched(&variables, &mut reordering);
        let mut sinks: Vec<Sink<R>> = stratum
            .relations
            .iter()
            .map(|&relation| Sink::new(program[relation].arity()))
            .collect();

        let (mut rounds, mut known, mut counted) = (0, 0, 0);
        while iteration.changed() {
            known += variables
                .iter()
                .map(|variable| variable.recent.borrow().len())
                .sum::<usize>();
            for Searched {
                relation,
                order,
                variable,
                ..
            } in searched.iter().filter(|searched| searched.is_copy)
            {
                let rows = reorder(
                    &variables[stratum.position(*relation)].recent.borrow(),
                    order,
                    runner.layout,
                );
                known += rows.len();
                variable.insert(rows);
            }
            reordering.changed();
            rounds += 1;
            if known > limit {
                return Ok(None);
            } else if rounds % ROUNDS_BETWEEN_CHECKS == 0
                || known - counted > runner.tuning.chunk_rows
            {
                runner
                    .meter
                    .hold((known - std::mem::replace(&mut counted, known)) * size_of::<R>());
                let busy = plans.iter().find(|(_, plan)| {
                    plan.source.is_some_and(|source| {
                        !variables[stratum.position(source)]
                            .recent
                            .borrow()
                            .is_empty()
                    })
                });
                runner
                    .meter
                    .check(0, busy.map(|&(rule, _)| &program[rule].location))?;
            }

            let borrowed: Vec<_> = searched
                .iter()
                .map(|searched| {
                    (
                        searched.variable.stable.borrow(),
                        searched.variable.recent.borrow(),
                    )
                })
                .collect();
            let growing = searched
                .iter()
                .zip(&borrowed)
                .map(|(searched, (stable, recent))| Growing {
                    relation: searched.relation,
                    order: &searched.order,
                    stable,
                    recent,
                });
            let growing: Vec<Growing<'_, R>> = growing.collect();
            for &(rule, plan) in plans {
                let recent = plan
                    .source
                    .map(|source| variables[stratum.position(source)].recent.borrow());
                if let Some(recent) = recent.filter(|recent| !recent.is_empty()) {
                    runner.run_rule(
                        rule,
                        plan,
                        Source::Packed(&recent),
                        &growing,
                        None,
                        &mut sinks[stratum.position(program[rule].head)],
                    )?;
                }
            }
            drop(borrowed);
            for (index, variable) in variables.iter().enumerate() {
                let new = sinks[index].take_new(&mut sets[index]);
                // Rows that no rule searches need no order, and need not be kept past their round.
                if searched.iter().any(|searched| {
                    !searched.is_copy && searched.relation == stratum.relations[index]
                }) {
                    variable.insert(relation(new));
                } else {
                    variable.recent.borrow_mut().elements.clear();
                    variable.insert(Relation { elements: new });
                }
            }
        }
        drop((searched, reordering, sinks, variables, iteration));
        Ok(Some(sets.into_iter().map(Known::into_relation).collect()))
    }

    fn searched(&self, variables: &[Variable<R>], reordering: &mut Iteration) -> Vec<Searched<R>> {
        let mut searched: Vec<Searched<R>> = Vec::new();
        for (_, plan) in &self.plans {
            plan.each_lookup(&mut |relation, lookup| {
                if !self.runner.store.is_pending(relation)
                    || searched
                        .iter()
                        .any(|other| other.relation == relation && lookup.can_use(&other.order))
                {
                    return;
                }
                let own = natural(self.runner.engine.program[relation].arity());
                let (order, variable, is_copy) =
                    match (lookup.can_use(&own), lookup.order.len() == own.len()) {
                        (true, _) => (
                            own,
                            variables[self.stratum.position(relation)].clone(),
                            false,
                        ),
                        (false, true) => (
                            lookup.order.clone(),
                            reordering.variable_indistinct(""),
                            true,
                        ),
                        (false, false) => (lookup.order.clone(), reordering.variable(""), true),
                    };
                searched.push(Searched {
                    relation,
                    order,
                    variable,
                    is_copy,
                });
            });
        }
        searched
    }
}

/// A pivot column for each relation of the stratum, if there is one.
fn pivots(program: &Program, stratum: &Stratum) -> Option<Vec<usize>> {
    (0..program[stratum.relations[0]].arity()).find_map(|first| {
        let mut pivots: Vec<Option<usize>> = vec![None; stratum.relations.len()];
        pivots[0] = Some(first);
        // Every relation of a stratum is read, in the end, by the rules of the first.
        let mut pending = vec![stratum.relations[0]];
        while let Some(head) = pending.pop() {
            for rule in program[head].rules.iter().map(|&rule| &program[rule]) {
                let atoms = rule.body.iter().filter_map(|literal| {
                    if let Literal::Atom(atom) = literal {
                        Some(atom)
                    } else {
                        None
                    }
                });
                for atom in
                    atoms.filter(|atom| program[atom.relation].stratum == program[head].stratum)
                {
                    let Expr::Variable(carried) = rule.terms[pivots[stratum.position(head)]?]
                    else {
                        return None;
                    };
                    let column = atom
                        .terms
                        .iter()
                        .position(|&term| term == Term::Variable(carried))?;
                    match pivots[stratum.position(atom.relation)].replace(column) {
                        None => pending.push(atom.relation),
                        Some(other) if other != column => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        pivots.into_iter().collect()
    })
}
