//! The oracle: in each stratum, run every rule on all rows until nothing new appears.
//!
//! Literals run from left to right. The only shortcut is a hash table for finding the rows of an
//! atom by its known columns.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::ast::{
    Aggregate, Atom, Comparison, Function, Literal, Operator, Program, RelationId, Row, Rule, Term,
    Value,
};

pub struct Outcome {
    pub relations: Vec<BTreeSet<Row>>,
    /// For each rule, whether its body ever held.
    pub fired: Vec<bool>,
    /// The most rounds that added rows to one stratum.
    pub rounds: usize,
    /// How many rows the rules added.
    pub derived: usize,
}

/// Gives `None` if the program needs to look at more than `budget` rows.
pub fn evaluate(program: &Program, budget: usize) -> Option<Outcome> {
    let mut outcome = Outcome {
        relations: vec![BTreeSet::new(); program.relations.len()],
        fired: vec![false; program.rules.len()],
        rounds: 0,
        derived: 0,
    };
    for (relation, row) in &program.facts {
        outcome.relations[*relation].insert(row.clone());
    }
    let budget = Cell::new(budget);
    let strata: BTreeSet<_> = program.relations.iter().map(|r| r.stratum).collect();
    for stratum in strata {
        for (id, relation) in program.relations.iter().enumerate() {
            if let Some(source) = relation
                .successor_of
                .filter(|_| relation.stratum == stratum)
            {
                outcome.relations[id] = successors(&outcome.relations[source]);
            }
        }
        let mut rounds = 0;
        while run_round(program, stratum, &budget, &mut outcome)? {
            rounds += 1;
        }
        outcome.rounds = outcome.rounds.max(rounds);
    }
    Some(outcome)
}

fn successors(rows: &BTreeSet<Row>) -> BTreeSet<Row> {
    let neighbours = rows.iter().zip(rows.iter().skip(1));
    neighbours
        .filter_map(|(row, next)| {
            let (&greater, group) = next.split_last()?;
            row.starts_with(group)
                .then(|| [row, &[greater][..]].concat())
        })
        .collect()
}

/// Runs the rules whose lowest head is in `stratum`, and tells whether they added a row.
fn run_round(
    program: &Program,
    stratum: usize,
    budget: &Cell<usize>,
    outcome: &mut Outcome,
) -> Option<bool> {
    let lowest = |rule: &Rule| {
        let heads = rule.heads.iter();
        heads
            .map(|head| program.relations[head.relation].stratum)
            .min()
    };
    let round = Round {
        relations: &outcome.relations,
        indexes: RefCell::default(),
        budget,
    };
    let mut rows = Vec::new();
    for (rule, fired) in program.rules.iter().zip(&mut outcome.fired) {
        if lowest(rule) != Some(stratum) {
            continue;
        }
        for bindings in round.solve(&rule.body, vec![None; rule.variables])? {
            *fired = true;
            for head in &rule.heads {
                let row = head.terms.iter().map(|term| known(term, &bindings));
                rows.push((head.relation, row.collect()));
            }
        }
    }
    drop(round);
    let before = outcome.derived;
    for (relation, row) in rows {
        outcome.derived += usize::from(outcome.relations[relation].insert(row));
    }
    Some(outcome.derived > before)
}

type Bindings = Vec<Option<Value>>;
type Index<'a> = HashMap<Row, Vec<&'a Row>>;
type KeyColumns = Vec<usize>;

struct Round<'a> {
    relations: &'a [BTreeSet<Row>],
    indexes: RefCell<HashMap<(RelationId, KeyColumns), Rc<Index<'a>>>>,
    budget: &'a Cell<usize>,
}

impl<'a> Round<'a> {
    /// One result for each choice of rows for the atoms, which is what aggregates count.
    fn solve(&self, body: &[Literal], start: Bindings) -> Option<Vec<Bindings>> {
        let mut partial = vec![start];
        for literal in body {
            let mut extended = Vec::new();
            for bindings in partial {
                self.spend(1)?;
                extended.extend(self.extend(literal, bindings)?);
            }
            partial = extended;
        }
        Some(partial)
    }

    fn extend(&self, literal: &Literal, bindings: Bindings) -> Option<Vec<Bindings>> {
        Some(match literal {
            Literal::Atom(atom) => self.matches(atom, &bindings)?,
            Literal::Not(atom) => {
                let absent = self.matches(atom, &bindings)?.is_empty();
                Vec::from_iter(absent.then_some(bindings))
            }
            Literal::Compare(left, comparison, right) => {
                let right = known(right, &bindings);
                Vec::from_iter(compare(left, *comparison, right, bindings))
            }
            Literal::Aggregate(left, comparison, aggregate) => {
                let mut matches = self.solve(&aggregate.body, bindings.clone())?;
                if !counts_rows(aggregate) {
                    matches = BTreeSet::from_iter(matches).into_iter().collect();
                }
                let right = fold(aggregate, &matches);
                Vec::from_iter(right.and_then(|right| compare(left, *comparison, right, bindings)))
            }
            Literal::Or(branches) => {
                let solve = |branch: &Vec<_>| self.solve(branch, bindings.clone());
                let results: Option<Vec<_>> = branches.iter().map(solve).collect();
                results?.concat()
            }
        })
    }

    fn matches(&self, atom: &Atom, bindings: &Bindings) -> Option<Vec<Bindings>> {
        let terms = atom.terms.iter().enumerate();
        let (columns, key): (KeyColumns, Row) = terms
            .filter_map(|(column, term)| Some((column, value(term, bindings)?)))
            .unzip();
        let index = self.index(atom.relation, columns);
        let rows = index.get(&key).map_or(&[][..], Vec::as_slice);
        self.spend(rows.len())?;
        let unified = rows.iter().filter_map(|row| unify(atom, row, bindings));
        Some(unified.collect())
    }

    fn index(&self, relation: RelationId, columns: KeyColumns) -> Rc<Index<'a>> {
        let mut indexes = self.indexes.borrow_mut();
        let entry = indexes.entry((relation, columns));
        Rc::clone(entry.or_insert_with_key(|(_, columns)| {
            let mut index = Index::new();
            for row in &self.relations[relation] {
                let key = columns.iter().map(|&column| row[column]).collect();
                index.entry(key).or_default().push(row);
            }
            Rc::new(index)
        }))
    }

    fn spend(&self, rows: usize) -> Option<()> {
        self.budget.set(self.budget.get().checked_sub(rows)?);
        Some(())
    }
}

/// Soufflé tells matches apart by their wildcards only in a lone atom that repeats no variable.
fn counts_rows(aggregate: &Aggregate) -> bool {
    fn variables(term: &Term) -> Vec<usize> {
        match term {
            Term::Variable(variable) => vec![*variable],
            Term::Negative(inner) => variables(inner),
            Term::Binary(left, _, right) => [variables(left), variables(right)].concat(),
            _ => Vec::new(),
        }
    }
    let is_match =
        |literal: &&Literal| matches!(literal, Literal::Atom(_) | Literal::Aggregate(..));
    let [Literal::Atom(atom)] = aggregate.body.iter().filter(is_match).collect::<Vec<_>>()[..]
    else {
        return false;
    };
    let named: Vec<_> = atom.terms.iter().flat_map(variables).collect();
    BTreeSet::from_iter(&named).len() == named.len()
}

/// Binds first and checks afterwards, as arithmetic may use a variable of a later column.
fn unify(atom: &Atom, row: &Row, bindings: &Bindings) -> Option<Bindings> {
    let mut bindings = bindings.clone();
    for (term, &stored) in atom.terms.iter().zip(row) {
        if let Term::Variable(variable) = term {
            bindings[*variable].get_or_insert(stored);
        }
    }
    let agrees =
        |(term, &stored)| matches!(term, &Term::Wildcard) || known(term, &bindings) == stored;
    atom.terms.iter().zip(row).all(agrees).then_some(bindings)
}

fn compare(
    left: &Term,
    comparison: Comparison,
    right: Value,
    mut bindings: Bindings,
) -> Option<Bindings> {
    if let (Term::Variable(variable), Comparison::Equal) = (left, comparison) {
        bindings[*variable].get_or_insert(right);
    }
    let left = known(left, &bindings);
    let holds = match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::LessOrEqual => left <= right,
        Comparison::Greater => left > right,
        Comparison::GreaterOrEqual => left >= right,
    };
    holds.then_some(bindings)
}

fn fold(aggregate: &Aggregate, matches: &[Bindings]) -> Option<Value> {
    let values = |target| matches.iter().map(move |bindings| known(target, bindings));
    match &aggregate.function {
        Function::Count => Some(matches.len() as Value),
        Function::Sum(target) => Some(values(target).fold(0, Value::wrapping_add)),
        Function::Min(target) => values(target).min(),
        Function::Max(target) => values(target).max(),
    }
}

fn known(term: &Term, bindings: &Bindings) -> Value {
    value(term, bindings).expect("the generator binds variables before it uses them")
}

fn value(term: &Term, bindings: &Bindings) -> Option<Value> {
    match term {
        Term::Variable(variable) => bindings[*variable],
        Term::Constant(_, constant) => Some(*constant),
        Term::Wildcard => None,
        Term::Negative(operand) => Some(value(operand, bindings)?.wrapping_neg()),
        Term::Binary(left, operator, right) => {
            let (left, right) = (value(left, bindings)?, value(right, bindings)?);
            Some(match operator {
                Operator::Add => left.wrapping_add(right),
                Operator::Subtract => left.wrapping_sub(right),
                Operator::Multiply => left.wrapping_mul(right),
                Operator::Divide => left / right,
                Operator::Remainder => left % right,
            })
        }
    }
}
