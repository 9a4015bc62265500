//! Where two rule sets disagree on one body.

use std::time::{Duration, Instant};

use itertools::{Itertools, izip};
use ownlog_datalog::data::Table;
use ownlog_datalog::language::RelationId;
use ownlog_text::{Error, Result};

use super::goal::Goal;
use super::pattern::RowPattern;
use crate::facts::{Facts, Rows};
use crate::front::Body;
use crate::query::Results;
use crate::report::{Difference, difference};
use crate::rules::RuleSet;

/// Two rule sets that read the same facts, and the relations in which they are compared.
#[derive(Debug)]
pub struct RulePair {
    /// The two. Either loads bodies for both.
    pub rules: [RuleSet; 2],
    /// Each as the two rule sets number it.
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

/// What one of the two made of a body.
struct Run<'r> {
    results: Results<'r>,
    /// One for each relation that is compared.
    tables: Vec<Table>,
    time: Duration,
}

impl RulePair {
    /// Compares `relations`, or if there are none the outputs that both have with the same columns.
    pub fn new(first: RuleSet, second: RuleSet, relations: &[&str]) -> Result<Self> {
        let rules = first.share_inputs(second)?;
        let mut compared = Vec::new();
        for name in relations.iter().unique() {
            compared.push(counterparts(&rules, name)?);
        }
        if relations.is_empty() {
            let [first, second] = &rules;
            for name in first.outputs() {
                if second.outputs().contains(name)
                    && let Ok(ids) = counterparts(&rules, name)
                {
                    compared.push(ids);
                }
            }
        }
        if compared.is_empty() {
            return Err(Error::new("the two rule sets have no output in common")
                .help("name a relation that both declare with `--show`"));
        }
        Ok(Self { rules, compared })
    }

    /// The outputs of one of the two that are not compared.
    pub fn not_compared(&self, side: usize) -> Vec<&str> {
        let rules = &self.rules[side];
        let compared = || self.compared.iter().map(|ids| &rules.datalog()[ids[side]]);
        let is_left_out = |name: &&str| compared().all(|relation| relation.name() != *name);
        rules.outputs().filter(is_left_out).collect()
    }

    /// Runs both on `body`. With a pattern, only the rows that match it count.
    pub fn compare(
        &self,
        body: impl Into<Body>,
        pattern: Option<&RowPattern>,
    ) -> Result<Disagreement<'_>> {
        let first = self.run(0, body.into())?;
        // The second goes on with the symbols of the first, so equal values mean equal names.
        let mut second = self.run(1, first.results.into_body())?;
        let goal = match pattern {
            Some(pattern) => Some(Goal::new(&mut second.results, pattern)?),
            None => None,
        };
        let mut only = Vec::new();
        for (&[_, relation], a, b) in izip!(&self.compared, &first.tables, &second.tables) {
            let sides = [a.without(b), b.without(a)];
            let sides = match &goal {
                Some(goal) if goal.relation != relation => continue,
                Some(goal) => sides.map(|rows| goal.select(&rows)),
                None => sides,
            };
            if !sides.iter().all(Table::is_empty) {
                only.push((relation, sides));
            }
        }
        Ok(Disagreement {
            times: [first.time, second.time],
            only,
            second: second.results,
        })
    }

    fn run(&self, side: usize, body: Body) -> Result<Run<'_>> {
        let start = Instant::now();
        let mut results = Results::new(&self.rules[side], body)?;
        let mut tables = Vec::new();
        for ids in &self.compared {
            tables.push(results.table(ids[side])?);
        }
        Ok(Run {
            results,
            tables,
            time: start.elapsed(),
        })
    }
}

/// The relation of this name in each of the two, if they have the same columns.
fn counterparts([first, second]: &[RuleSet; 2], name: &str) -> Result<[RelationId; 2]> {
    let in_first = first.datalog().require(name)?;
    let in_second = second.datalog().require(name)?;
    let left = &first.datalog()[in_first].signature;
    let right = &second.datalog()[in_second].signature;
    if !left.has_columns_of(right) {
        let message = format!("`{left}` cannot be compared with `{right}`");
        return Err(Error::new(message));
    }
    Ok([in_first, in_second])
}

impl Disagreement<'_> {
    /// Whether the two agree.
    pub fn is_empty(&self) -> bool {
        self.only.is_empty()
    }

    /// For each relation that differs, the rows that only the first derives, and only the second.
    pub fn rows(&self) -> impl Iterator<Item = [Rows<'_>; 2]> {
        let program = self.second.program();
        let symbols = &self.second.facts().symbols;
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
