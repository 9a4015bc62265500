//! Where two rule sets disagree on one body.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::pattern::RowPattern;
use crate::datalog::RelationId;
use crate::facts::Rows;
use crate::facts::{Facts, Table};
use crate::front::Body;
use crate::query::Results;
use crate::report::{Difference, difference};
use crate::rules::RuleSet;
use crate::text::{Error, Result};

/// Two rule sets that read the same facts, and the relations in which they are compared.
#[derive(Debug)]
pub struct RulePair {
    /// The two. Either loads bodies for both.
    pub rules: [RuleSet; 2],
    compared: Vec<[RelationId; 2]>,
}

/// What a [`RulePair`] makes of one body.
pub struct Disagreement<'r> {
    /// What each rule set took.
    pub times: [Duration; 2],
    /// For each relation that differs, the rows that only the first derives, and only the second.
    only: Vec<(RelationId, [Table; 2])>,
    second: Results<'r>,
}

impl RulePair {
    /// Compares `relations`, or if there are none the outputs that both have with the same columns.
    pub fn new(first: RuleSet, second: RuleSet, relations: &[&str]) -> Result<Self> {
        let rules = first.share_inputs(second)?;
        let [a, b] = rules.each_ref().map(|rules| &rules.engine.program);
        let both = |name: &str| {
            let ids = [a.require(name)?, b.require(name)?];
            let (left, right) = (&a[ids[0]].signature, &b[ids[1]].signature);
            if left.has_columns_of(right) {
                Ok(ids)
            } else {
                Err(Error::new(format!(
                    "`{left}` cannot be compared with `{right}`"
                )))
            }
        };
        let compared: Vec<[RelationId; 2]> = match relations {
            [] => rules[0]
                .outputs()
                .filter(|name| rules[1].outputs().contains(name))
                .flat_map(both)
                .collect(),
            _ => relations
                .iter()
                .unique()
                .map(|name| both(name))
                .collect::<Result<_>>()?,
        };
        if compared.is_empty() {
            return Err(Error::new("the two rule sets have no output in common")
                .help("name a relation that both declare with `--show`"));
        }
        Ok(Self { rules, compared })
    }

    /// The outputs of one of the two that are not compared.
    pub fn not_compared(&self, side: usize) -> Vec<&str> {
        let program = &self.rules[side].engine.program;
        self.rules[side]
            .outputs()
            .filter(|&name| {
                self.compared
                    .iter()
                    .all(|ids| program[ids[side]].name() != name)
            })
            .collect()
    }

    /// Runs both on `body`. With a pattern, only the rows that match it count.
    pub fn compare(
        &self,
        body: impl Into<Body>,
        pattern: Option<&RowPattern>,
    ) -> Result<Disagreement<'_>> {
        let run = |side: usize, body: Body| {
            let (start, mut analysis) = (Instant::now(), Results::new(&self.rules[side], body)?);
            let tables: Vec<Table> = self
                .compared
                .iter()
                .map(|ids| analysis.table(ids[side]))
                .collect::<Result<_>>()?;
            Ok((analysis, tables, start.elapsed()))
        };
        let (first, first_tables, first_time) = run(0, body.into())?;
        let (mut second, second_tables, second_time) = run(1, first.into_body())?;
        let goal = pattern
            .map(|pattern| pattern.resolve(&mut second))
            .transpose()?;
        let mut only = Vec::new();
        for (&[_, relation], (a, b)) in self
            .compared
            .iter()
            .zip(first_tables.iter().zip(&second_tables))
        {
            let sides = [a.without(b), b.without(a)];
            let sides = match &goal {
                Some(goal) if goal.relation != relation => continue,
                Some(goal) => sides.map(|rows| goal.select(&rows)),
                None => sides,
            };
            only.extend((!sides.iter().all(Table::is_empty)).then_some((relation, sides)));
        }
        Ok(Disagreement {
            times: [first_time, second_time],
            only,
            second,
        })
    }
}

impl Disagreement<'_> {
    /// Whether the two agree.
    pub fn is_empty(&self) -> bool {
        self.only.is_empty()
    }

    /// For each relation that differs, the rows that only the first derives, and only the second.
    pub fn rows(&self) -> impl Iterator<Item = [Rows<'_>; 2]> {
        let (program, symbols) = (self.second.program(), &self.second.facts().symbols);
        self.only.iter().map(move |(relation, sides)| {
            sides
                .each_ref()
                .map(|rows| Rows::borrowed(&program[*relation].signature, rows, symbols))
        })
    }

    /// The same for a person. What only the first derives is `missing`.
    pub fn differences(&self) -> impl Iterator<Item = Difference> {
        self.only.iter().filter_map(|(relation, [first, second])| {
            difference(&self.second, *relation, first, second)
        })
    }

    /// Gives the input facts back.
    pub fn into_facts(self) -> Facts {
        self.second.into_body().facts
    }
}
