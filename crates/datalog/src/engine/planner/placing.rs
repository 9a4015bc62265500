//! Turns each literal, as the agenda hands it out, into the lookups and tests of a stage.

use std::cmp::Reverse;

use super::agenda::{Agenda, BodyAtom, Step, gives};
use super::scope::Scope;
use super::stages::Stages;
use crate::engine::plan::{Aggregation, Bound, Code, Order, Plan, Search, Target, Test};
use crate::language::{
    Aggregate, Aggregator, Atom, Expr, Functor, Literal, Program, Rule, Term, Variable,
};

/// Where the first bindings come from.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// The rows of the positive atom at this position of the body.
    Atom(usize),
    /// The caller's rows, with these variables as columns.
    Given(&'a [Variable]),
}

/// A plan from each recursive atom of the rule, or else one from its first atom.
pub fn plan_rule(program: &Program, rule: &Rule) -> Vec<Plan> {
    let plan_from = |start| plan(program, rule, &rule.body, &rule.terms, start);
    let mut plans = Vec::new();
    for (position, literal) in rule.body.iter().enumerate() {
        if let Literal::Atom(atom) = literal
            && is_recursive(program, rule, atom)
        {
            plans.push(plan_from(Start::Atom(position)));
        }
    }
    if plans.is_empty() {
        let first = rule
            .body
            .iter()
            .position(|literal| matches!(literal, Literal::Atom(_)));
        plans.push(plan_from(first.map_or(Start::Given(&[]), Start::Atom)));
    }
    plans
}

/// A plan that gives `head` wherever `body` holds. Both use the variables of `rule`.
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
        agenda: Agenda::new(body, head, rule.variables.len()),
        scope: Scope::new(rule.variables.len()),
        stages: Stages::default(),
        start_position: 0,
    };
    planner.start(start);
    while let Some(step) = planner.agenda.next(&planner.scope) {
        match step {
            Step::Filter(position) => planner.filter(position),
            Step::Join(atom) => planner.join(atom),
            Step::Aggregate(position, aggregate) => planner.aggregate(position, aggregate),
        }
    }
    let output = head.iter().map(|expr| planner.scope.code(expr)).collect();
    planner.stages.close(output);
    Plan {
        makes_symbols: makes_symbols(body, head),
        ..planner.stages.plan
    }
}

struct Planner<'a> {
    program: &'a Program,
    rule: &'a Rule,
    agenda: Agenda<'a>,
    scope: Scope,
    stages: Stages,
    /// Atoms before this position see only the rows of earlier rounds, so that no two plans of a
    /// rule make the same match.
    start_position: usize,
}

impl Planner<'_> {
    fn start(&mut self, start: Start<'_>) {
        let terms: Vec<Term> = match start {
            Start::Given(variables) => variables.iter().copied().map(Term::Variable).collect(),
            Start::Atom(position) => {
                let Literal::Atom(atom) = self.agenda.literal(position) else {
                    unreachable!("a plan starts from a positive atom")
                };
                self.agenda.cross_off(position);
                self.stages.plan.source = Some(atom.relation);
                self.start_position = position;
                atom.terms.clone()
            }
        };
        self.stages.columns = terms.len();
        self.stages.require_width(terms.len());
        let ignored = terms
            .iter()
            .rev()
            .take_while(|&&term| term == Term::Any)
            .count();
        if ignored > 0 {
            self.stages.plan.source_prefix = Some(terms.len() - ignored);
        }
        for (column, term) in terms.into_iter().enumerate() {
            let code = Code::Binding(column);
            match term {
                Term::Variable(variable) => self.scope.bind(variable, code),
                Term::Constant(id) => self.stages.require_equal(code, Code::Constant(id)),
                Term::Any => {}
            }
        }
    }

    /// Places a test or an assignment.
    fn filter(&mut self, position: usize) {
        match self.agenda.literal(position) {
            Literal::Atom(atom) => self.test_for_row(BodyAtom { position, atom }, true),
            Literal::Negated(atom) => self.test_for_row(BodyAtom { position, atom }, false),
            Literal::Compare(_, _, Expr::Variable(variable), value)
            | Literal::Compare(_, _, value, Expr::Variable(variable))
                if !self.scope.is_bound(*variable) =>
            {
                // Substituting one computed value into another could double the code each time.
                if self.scope.needs_computed(value) {
                    self.close_stage(&[]);
                }
                self.scope.bind(*variable, self.scope.code(value));
            }
            Literal::Compare(comparison, kind, left, right) => {
                let left = self.scope.code(left);
                let right = self.scope.code(right);
                self.stages.compare(*comparison, *kind, left, right);
            }
            Literal::Aggregate(_) => unreachable!("an aggregate is a step of its own"),
        }
        self.agenda.cross_off(position);
    }

    fn test_for_row(&mut self, atom: BodyAtom<'_>, present: bool) {
        let target = self.target(atom, &[]);
        let lookup = self.stages.lookup(target, self.key(atom.atom));
        self.stages.test(Test::Lookup { lookup, present });
    }

    /// Joins `atom`, and with it every other that gives the same variables.
    fn join(&mut self, atom: &Atom) {
        let mentions = self.agenda.mentions();
        let stage = &self.stages.current;
        // Rows that repeat once a column is dropped would each be joined again. A column that is
        // only there for a guard is taken to have one value.
        let drops_columns =
            self.scope.live(&mentions).len() + stage.guards.len() < self.stages.columns;
        if drops_columns || !stage.proposers.is_empty() {
            self.close_stage(&atom.variables().collect::<Vec<_>>());
        }

        // Only the first proposed column can be searched by a range.
        let mut new: Vec<Variable> = gives(atom, &self.scope, &mentions).collect();
        new.sort_by_key(|&variable| Reverse(self.agenda.bounds_on(variable, &self.scope).len()));
        for (comparison, limit) in self.agenda.bounds_on(new[0], &self.scope) {
            let limit = self.scope.code(limit);
            self.stages.current.bounds.push(Bound { comparison, limit });
        }
        let proposers = self.agenda.atoms_giving(&new, &self.scope, &mentions);
        for &proposer in &proposers {
            let target = self.target(proposer, &new);
            self.stages
                .proposer(target, self.key(proposer.atom), new.len());
            self.agenda.cross_off(proposer.position);
        }
        self.bind_proposal(&new);
        if proposers
            .iter()
            .all(|proposer| self.is_recursive(proposer.atom))
        {
            self.look_ahead(&new);
        }
    }

    /// A growing relation is often far larger than a finished one that is joined after it. Then
    /// most of its proposals lead nowhere, and are dropped here if the finished one lacks them.
    fn look_ahead(&mut self, new: &[Variable]) {
        let is_next = |pending: &BodyAtom<'_>| {
            let mut variables = pending.atom.variables();
            !self.is_recursive(pending.atom) && variables.any(|variable| new.contains(&variable))
        };
        let Some(next) = self.agenda.atoms().find(is_next) else {
            return;
        };
        // An atom that gives nothing becomes a test in any case.
        if gives(next.atom, &self.scope, &self.agenda.mentions()).count() > 0 {
            self.test_for_row(next, true);
        }
    }

    /// An aggregate starts a stage, whose one proposer has the result for each group.
    fn aggregate(&mut self, position: usize, aggregate: &Aggregate) {
        self.close_stage(&[]);
        self.agenda.cross_off(position);

        let columns = match_columns(aggregate);
        let start = Start::Given(&aggregate.outer);
        let matches = plan(self.program, self.rule, &aggregate.body, &columns, start);
        self.stages
            .require_width(matches.width.max(aggregate.outer.len() + 1));
        self.stages.plan.searches.extend(matches.searches);

        let outer = aggregate.outer.iter();
        let key: Vec<Code> = outer
            .map(|&outer| self.scope.code(&Expr::Variable(outer)))
            .collect();
        self.stages.current.aggregation = Some(Box::new(Aggregation {
            aggregator: aggregate.aggregator,
            group: key.iter().cloned().collect(),
            stages: matches.stages,
            match_len: columns.len(),
        }));
        self.stages.proposer(Target::Aggregation, key, 1);
        // An equation may have given the result a value already.
        if let Some(expected) = self.scope.get(aggregate.result) {
            self.stages
                .require_equal(expected.clone(), Code::Proposal(0));
        }
        self.bind_proposal(&[aggregate.result]);
    }

    /// The values of the columns of `atom` that are known.
    fn key(&self, atom: &Atom) -> Vec<Code> {
        let terms = atom.terms.iter();
        terms
            .filter_map(|&term| self.scope.code_of_term(term))
            .collect()
    }

    /// An index of the atom's relation by the columns of its key, and then by those of `new`.
    fn target(&mut self, BodyAtom { position, atom }: BodyAtom<'_>, new: &[Variable]) -> Target {
        let mut order = Order::new();
        for (column, &term) in atom.terms.iter().enumerate() {
            if self.scope.code_of_term(term).is_some() {
                order.push(column as u8);
            }
        }
        for &variable in new {
            let column = atom
                .terms
                .iter()
                .position(|&term| term == Term::Variable(variable));
            order.push(column.expect("a proposer gives all the new variables") as u8);
        }
        self.stages.require_width(atom.terms.len());
        Target::Relation {
            search: Search {
                relation: atom.relation,
                order,
                is_test: new.is_empty(),
            },
            old_only: position < self.start_position,
        }
    }

    fn bind_proposal(&mut self, variables: &[Variable]) {
        self.stages.columns += variables.len();
        for (column, &variable) in variables.iter().enumerate() {
            self.scope.bind(variable, Code::Proposal(column));
        }
    }

    fn close_stage(&mut self, next_key: &[Variable]) {
        let output = self.scope.next_stage(&self.agenda.mentions(), next_key);
        self.stages.close(output);
    }

    fn is_recursive(&self, atom: &Atom) -> bool {
        is_recursive(self.program, self.rule, atom)
    }
}

fn is_recursive(program: &Program, rule: &Rule, atom: &Atom) -> bool {
    program[atom.relation].stratum == program[rule.head].stratum
}

/// The outer variables, the target, and, where repeats count, all else that tells matches apart.
fn match_columns(aggregate: &Aggregate) -> Vec<Expr> {
    let mut columns: Vec<Expr> = aggregate
        .outer
        .iter()
        .copied()
        .map(Expr::Variable)
        .collect();
    columns.extend(aggregate.target.clone());
    if matches!(aggregate.aggregator, Aggregator::Min | Aggregator::Max) {
        return columns;
    }
    for literal in &aggregate.body {
        let Literal::Atom(atom) = literal else {
            continue;
        };
        for column in atom.variables().map(Expr::Variable) {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
    }
    columns
}

fn makes_symbols(body: &[Literal], head: &[Expr]) -> bool {
    let in_expr = |expr: &Expr| expr.applies(Functor::makes_symbols);
    let in_literal = |literal: &Literal| match literal {
        Literal::Compare(_, _, left, right) => in_expr(left) || in_expr(right),
        Literal::Aggregate(inner) => makes_symbols(&inner.body, inner.target.as_slice()),
        Literal::Atom(_) | Literal::Negated(_) => false,
    };
    head.iter().any(in_expr) || body.iter().any(in_literal)
}
