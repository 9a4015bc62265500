//! Chooses the order of a rule's literals, and cuts it into stages.
//!
//! A plan starts from the new rows of a recursive atom, or else from the first atom. Tests come as
//! early as they can. The next atom to join is the one with the most variables known, and among
//! equals the first written. Anything that can fail, such as a division, waits for every atom and
//! test that might rule its arguments out.

use std::cmp::Reverse;

use itertools::Itertools;

use super::plan::*;
use crate::data::Kind;
use crate::language::{
    Aggregate, Aggregator, Atom, Comparison, Expr, Functor, Literal, Program, RelationId, Rule,
    Term, Variable,
};

/// Where the first bindings come from.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// The rows of the atom at this position of the body.
    Atom(usize),
    Given(&'a [Variable]),
}

pub fn plan_rule(program: &Program, rule: &Rule) -> Vec<Plan> {
    let atoms = || {
        rule.body.iter().enumerate().filter_map(|(at, literal)| {
            if let Literal::Atom(atom) = literal {
                Some((at, atom))
            } else {
                None
            }
        })
    };
    let recursive =
        atoms().filter(|(_, atom)| program[atom.relation].stratum == program[rule.head].stratum);
    let mut starts: Vec<Start<'_>> = recursive.map(|(at, _)| Start::Atom(at)).collect();
    if starts.is_empty() {
        starts.push(
            atoms()
                .next()
                .map_or(Start::Given(&[]), |(at, _)| Start::Atom(at)),
        );
    }
    starts
        .into_iter()
        .map(|start| plan(program, rule, &rule.body, &rule.terms, start))
        .collect()
}

pub fn plan(
    program: &Program,
    rule: &Rule,
    body: &[Literal],
    head: &[Expr],
    start: Start<'_>,
) -> Plan {
    let mut planner = Planner {
        program,
        rule,
        head,
        pending: body.iter().enumerate().collect(),
        start_at: 0,
        known: vec![None; rule.variables.len()],
        columns: 0,
        stage: Stage::default(),
        plan: Plan {
            source: None,
            source_prefix: None,
            stages: Vec::new(),
            width: head.len(),
            makes_symbols: false,
        },
    };
    planner.plan.makes_symbols = makes_symbols(body, head);
    planner.start(start);
    while planner.step() {}
    let head = head.iter().map(|expr| planner.code(expr)).collect();
    planner.push_stage(head);
    planner.plan
}

fn makes_symbols(body: &[Literal], terms: &[Expr]) -> bool {
    terms
        .iter()
        .any(|term| term.applies(Functor::makes_symbols))
        || body.iter().any(|literal| match literal {
            Literal::Compare(_, _, left, right) => {
                left.applies(Functor::makes_symbols) || right.applies(Functor::makes_symbols)
            }
            Literal::Aggregate(aggregate) => {
                makes_symbols(&aggregate.body, aggregate.target.as_slice())
            }
            Literal::Atom(_) | Literal::Negated(_) => false,
        })
}

struct Planner<'a> {
    program: &'a Program,
    rule: &'a Rule,
    head: &'a [Expr],
    /// The literals still to place, with their positions in the body.
    pending: Vec<(usize, &'a Literal)>,
    start_at: usize,
    /// How the current stage gets the value of each variable.
    known: Vec<Option<Code>>,
    /// The columns in the binding and the proposal of the current stage.
    columns: usize,
    stage: Stage,
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn start(&mut self, start: Start<'_>) {
        let terms: Vec<Term> = match start {
            Start::Given(variables) => variables.iter().copied().map(Term::Variable).collect(),
            Start::Atom(at) => {
                let (_, Literal::Atom(atom)) = self.pending.remove(at) else {
                    unreachable!("a plan starts from a positive atom")
                };
                (self.plan.source, self.start_at) = (Some(atom.relation), at);
                atom.terms.clone()
            }
        };
        self.columns = terms.len();
        self.plan.source_prefix = Some(
            terms
                .iter()
                .rposition(|&term| term != Term::Any)
                .map_or(0, |last| last + 1),
        )
        .filter(|&len| len < terms.len());
        self.plan.width = self.plan.width.max(terms.len());
        for (column, term) in terms.into_iter().enumerate() {
            match term {
                Term::Variable(variable) => {
                    self.known[variable.index()] = Some(Code::Binding(column))
                }
                Term::Constant(id) => self.test(Test::Compare(
                    Comparison::Equal,
                    Kind::Number,
                    Code::Binding(column),
                    Code::Constant(id),
                )),
                Term::Any => {}
            }
        }
    }

    /// Places one literal, or several atoms that give the same variables. False when none is left.
    fn step(&mut self) -> bool {
        if self.place_any(false) {
            return true;
        }
        let atoms =
            self.pending
                .iter()
                .enumerate()
                .filter_map(|(index, (_, literal))| match literal {
                    Literal::Atom(atom) => Some((Reverse(self.connection(atom)), index)),
                    _ => None,
                });
        match atoms.min() {
            Some((Reverse(connection), index)) if connection > 0 => self.join(index),
            _ if self.place_aggregate() => {}
            Some((_, index)) => self.join(index),
            None => return self.place_any(true),
        }
        true
    }

    fn is_known(&self, variable: Variable) -> bool {
        self.known[variable.index()].is_some()
    }

    fn is_ready(&self, expr: &Expr) -> bool {
        expr.all_variables(|variable| self.is_known(variable))
    }

    /// How often the head and the pending literals mention each variable.
    fn mentions(&self) -> Vec<usize> {
        let mut mentions = vec![0; self.known.len()];
        let mut count = |variable: Variable| mentions[variable.index()] += 1;
        self.head
            .iter()
            .for_each(|expr| expr.each_variable(&mut count));
        self.pending
            .iter()
            .for_each(|(_, literal)| literal.each_variable(&mut count));
        mentions
    }

    /// The variables that a pending atom would give, and that something else needs.
    fn gives(&self, atom: &Atom, mentions: &[usize]) -> Vec<Variable> {
        atom.variables()
            .filter(|&variable| !self.is_known(variable) && mentions[variable.index()] > 1)
            .collect()
    }

    /// The pending comparisons of `variable` with known numbers, each with the variable on the left.
    fn bounds_on(&self, variable: Variable) -> impl Iterator<Item = (Comparison, &'a Expr)> {
        use Comparison::*;
        let bounds = self
            .pending
            .iter()
            .filter_map(move |&(_, literal)| match literal {
                Literal::Compare(Equal | NotEqual, ..) => None,
                Literal::Compare(comparison, Kind::Number, left, right)
                    if *left == Expr::Variable(variable) =>
                {
                    Some((*comparison, right))
                }
                Literal::Compare(comparison, Kind::Number, left, right)
                    if *right == Expr::Variable(variable) =>
                {
                    Some((
                        [Equal, NotEqual, Greater, AtLeast, Less, AtMost][*comparison as usize],
                        left,
                    ))
                }
                _ => None,
            });
        bounds.filter(|(_, limit)| self.is_ready(limit) && !limit.applies(Functor::can_fail))
    }

    /// How well what is known narrows the rows of `atom`.
    fn connection(&self, atom: &Atom) -> usize {
        let (known, unknown): (Vec<Variable>, Vec<Variable>) = atom
            .variables()
            .partition(|&variable| self.is_known(variable));
        2 * known.len()
            + usize::from(
                unknown
                    .into_iter()
                    .any(|variable| self.bounds_on(variable).next().is_some()),
            )
    }

    fn code(&self, expr: &Expr) -> Code {
        match expr {
            Expr::Variable(variable) => self.known[variable.index()]
                .clone()
                .expect("the checker has seen that every variable is bound"),
            Expr::Constant(id) => Code::Constant(*id),
            Expr::Apply(functor, arguments) => Code::Apply(
                *functor,
                arguments
                    .iter()
                    .map(|argument| self.code(argument))
                    .collect(),
            ),
        }
    }

    fn test(&mut self, test: Test) {
        if self.stage.proposers.is_empty() {
            &mut self.stage.guards
        } else {
            &mut self.stage.checks
        }
        .push(test);
    }

    /// Places the first test or assignment that is ready.
    fn place_any(&mut self, may_fail: bool) -> bool {
        let mentions = self.mentions();
        let is_placeable = |&(_, literal): &(usize, &Literal)| match literal {
            Literal::Atom(atom) => self.gives(atom, &mentions).is_empty(),
            Literal::Negated(atom) => atom.variables().all(|variable| self.is_known(variable)),
            Literal::Compare(comparison, _, left, right) => {
                let assigns = |side: &Expr| {
                    *comparison == Comparison::Equal && matches!(side, Expr::Variable(_))
                };
                (may_fail || !(left.applies(Functor::can_fail) || right.applies(Functor::can_fail)))
                    && ((self.is_ready(left) && (assigns(right) || self.is_ready(right)))
                        || (self.is_ready(right) && assigns(left)))
            }
            Literal::Aggregate(_) => false,
        };
        let Some(index) = self.pending.iter().position(is_placeable) else {
            return false;
        };
        let (at, literal) = self.pending[index];
        match literal {
            Literal::Atom(atom) | Literal::Negated(atom) => {
                let lookup = self.lookup(at, atom, &[]);
                self.test(Test::Lookup {
                    lookup,
                    present: matches!(literal, Literal::Atom(_)),
                });
            }
            Literal::Compare(comparison, kind, left, right) => match (left, right) {
                (Expr::Variable(variable), value) | (value, Expr::Variable(variable))
                    if !self.is_known(*variable) =>
                {
                    // Substituting one computed value into another could double the code each time.
                    if !value.all_variables(|other| {
                        !matches!(self.known[other.index()], Some(Code::Apply(..)))
                    }) {
                        self.close_stage(&[]);
                    }
                    self.known[variable.index()] = Some(self.code(value));
                }
                _ => {
                    // Equal symbols have equal numbers; only their order needs the text.
                    let kind = if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                        Kind::Number
                    } else {
                        *kind
                    };
                    self.test(Test::Compare(
                        *comparison,
                        kind,
                        self.code(left),
                        self.code(right),
                    ));
                }
            },
            Literal::Aggregate(_) => {}
        }
        self.pending.remove(index);
        true
    }

    /// Adds a lookup of `atom` by its known columns, in an index that continues with `new`.
    fn lookup(&mut self, at: usize, atom: &Atom, new: &[Variable]) -> usize {
        let key = atom
            .terms
            .iter()
            .enumerate()
            .filter_map(|(column, term)| match *term {
                Term::Variable(variable) => self.known[variable.index()]
                    .clone()
                    .map(|code| (column as u8, code)),
                Term::Constant(id) => Some((column as u8, Code::Constant(id))),
                Term::Any => None,
            });
        let (mut order, key): (Order, Vec<Code>) = key.unzip();
        order.extend(
            new.iter()
                .filter_map(|&variable| {
                    atom.terms
                        .iter()
                        .position(|&term| term == Term::Variable(variable))
                })
                .map(|column| column as u8),
        );
        self.plan.width = self.plan.width.max(atom.terms.len());
        self.push_lookup(
            Lookup {
                relation: Some(atom.relation),
                old_only: at < self.start_at,
                order,
                is_test: new.is_empty(),
                key: Recipe::default(),
            },
            key,
            new.len(),
        )
    }

    fn push_lookup(&mut self, lookup: Lookup, key: Vec<Code>, proposed: usize) -> usize {
        let index = self.stage.lookups.len();
        if proposed > 0 {
            let whole = key
                .iter()
                .cloned()
                .chain((0..proposed).map(Code::Proposal))
                .collect();
            self.stage.proposers.push(Proposer {
                lookup: index,
                whole,
            });
        }
        self.stage.lookups.push(Lookup {
            key: key.into_iter().collect(),
            ..lookup
        });
        index
    }

    /// Joins the pending atom at `index`, and with it every other that gives the same variables.
    fn join(&mut self, index: usize) {
        // Rows that repeat once a column is dropped would each be joined again.
        if !self.stage.proposers.is_empty()
            || self.live().len() + self.stage.guards.len() < self.columns
        {
            let mut key = Vec::new();
            self.pending[index]
                .1
                .each_variable(&mut |variable| key.push(variable));
            self.close_stage(&key);
        }
        let mentions = self.mentions();
        let gives = |literal: &Literal| {
            if let Literal::Atom(atom) = literal {
                self.gives(atom, &mentions)
            } else {
                Vec::new()
            }
        };
        let mut new = gives(self.pending[index].1);
        new.sort_by_key(|&variable| Reverse(self.bounds_on(variable).count()));
        let (together, rest): (Vec<_>, Vec<_>) = self
            .pending
            .iter()
            .partition(|(_, literal)| gives(literal).iter().sorted().eq(new.iter().sorted()));
        self.stage.bounds = self
            .bounds_on(new[0])
            .map(|(comparison, limit)| (comparison, self.code(limit)))
            .collect();
        self.pending = rest;
        for (at, literal) in together {
            if let Literal::Atom(atom) = literal {
                self.lookup(at, atom, &new);
            }
        }
        self.propose(&new);
        self.look_ahead(&new);
    }

    /// A growing relation is often far larger than a finished one that is joined after it. Then most of
    /// its proposals lead nowhere, and are dropped here if the finished one has no row for them.
    fn look_ahead(&mut self, new: &[Variable]) {
        let is_growing = |relation: RelationId| {
            self.program[relation].stratum == self.program[self.rule.head].stratum
        };
        if !self.stage.proposers.iter().all(|proposer| {
            self.stage.lookups[proposer.lookup]
                .relation
                .is_some_and(is_growing)
        }) {
            return;
        }
        let mentions = self.mentions();
        let ahead = self
            .pending
            .iter()
            .find_map(|&(at, literal)| match literal {
                Literal::Atom(atom)
                    if !is_growing(atom.relation)
                        && atom.variables().any(|variable| new.contains(&variable)) =>
                {
                    Some((at, atom))
                }
                _ => None,
            });
        if let Some((at, atom)) = ahead.filter(|(_, atom)| !self.gives(atom, &mentions).is_empty())
        {
            let lookup = self.lookup(at, atom, &[]);
            self.test(Test::Lookup {
                lookup,
                present: true,
            });
        }
    }

    fn propose(&mut self, new: &[Variable]) {
        self.columns += new.len();
        for (column, variable) in new.iter().enumerate() {
            self.known[variable.index()] = Some(Code::Proposal(column));
        }
    }

    fn place_aggregate(&mut self) -> bool {
        let ready =
            self.pending
                .iter()
                .enumerate()
                .find_map(|(index, &(_, literal))| match literal {
                    Literal::Aggregate(aggregate)
                        if aggregate
                            .outer
                            .iter()
                            .all(|&variable| self.is_known(variable)) =>
                    {
                        Some((index, aggregate))
                    }
                    _ => None,
                });
        let Some((
            index,
            Aggregate {
                result,
                aggregator,
                target,
                body,
                outer,
            },
        )) = ready
        else {
            return false;
        };
        self.close_stage(&[]);
        self.pending.remove(index);

        let mut columns: Vec<Expr> = outer
            .iter()
            .copied()
            .map(Expr::Variable)
            .chain(target.clone())
            .collect();
        if matches!(aggregator, Aggregator::Count | Aggregator::Sum) {
            let matched = body.iter().filter_map(|literal| {
                if let Literal::Atom(atom) = literal {
                    Some(atom.variables())
                } else {
                    None
                }
            });
            let distinct: Vec<Expr> = matched
                .flatten()
                .unique()
                .map(Expr::Variable)
                .filter(|expr| !columns.contains(expr))
                .collect();
            columns.extend(distinct);
        }
        let matches = plan(self.program, self.rule, body, &columns, Start::Given(outer));
        self.plan.width = self.plan.width.max(matches.width).max(outer.len() + 1);
        let key: Vec<Code> = outer
            .iter()
            .map(|&variable| self.code(&Expr::Variable(variable)))
            .collect();
        self.stage.aggregation = Some(Box::new(Aggregation {
            aggregator: *aggregator,
            group: key.iter().cloned().collect(),
            matches,
        }));
        self.push_lookup(
            Lookup {
                relation: None,
                old_only: false,
                order: Order::new(),
                is_test: false,
                key: Recipe::default(),
            },
            key,
            1,
        );
        // An equation may have given the result a value already.
        if let Some(expected) = self.known[result.index()].take() {
            self.test(Test::Compare(
                Comparison::Equal,
                Kind::Number,
                expected,
                Code::Proposal(0),
            ));
        }
        self.propose(&[*result]);
        true
    }

    /// The known variables that are still needed and are not constants, in the order of their columns.
    fn live(&self) -> Vec<(Variable, Code)> {
        let mentions = self.mentions();
        let known = self
            .known
            .iter()
            .enumerate()
            .filter_map(|(index, code)| Some((Variable::new(index), code.clone()?)));
        let live = known.filter(|(variable, code)| {
            mentions[variable.index()] > 0 && !matches!(code, Code::Constant(_))
        });
        let place = |(_, code): &(Variable, Code)| match *code {
            Code::Binding(column) => (0, column),
            Code::Proposal(column) => (1, column),
            _ => (2, 0),
        };
        live.sorted_by_key(place).collect()
    }

    /// The variables of `key` come first in the next binding, so that sorting it orders the next lookups.
    fn close_stage(&mut self, key: &[Variable]) {
        let mut live = self.live();
        live.sort_by_key(|(variable, _)| !key.contains(variable));
        self.known
            .iter_mut()
            .filter(|code| !matches!(code, Some(Code::Constant(_))))
            .for_each(|code| *code = None);
        let mut output: Vec<Code> = Vec::new();
        for (variable, code) in live {
            if output.last() != Some(&code) {
                output.push(code);
            }
            self.known[variable.index()] = Some(Code::Binding(output.len() - 1));
        }
        self.push_stage(output);
    }

    fn push_stage(&mut self, output: Vec<Code>) {
        let mut stage = std::mem::take(&mut self.stage);
        stage.one_is_enough = !output.iter().any(Code::reads_proposal);
        let is_of_proposal = |test: &Test| matches!(test, Test::Lookup { lookup, .. } if stage.lookups[*lookup].key.from_binding.is_empty() && stage.lookups[*lookup].key.computed.is_empty());
        stage.repeats = stage.proposers.len() == 1
            && stage.bounds.is_empty()
            && stage.checks.iter().all(is_of_proposal);
        stage.projects = output
            .iter()
            .filter(|code| matches!(code, Code::Binding(_) | Code::Proposal(_)))
            .count()
            < self.columns;
        self.columns = output.len();
        self.plan.width = self.plan.width.max(output.len());
        stage.output = output.into_iter().collect();
        self.plan.stages.push(stage);
    }
}
