//! Where two rule sets disagree on one body.

use std::time::{Duration, Instant};

use itertools::{Itertools, izip};
use ownlog_datalog::data::Table;
use ownlog_datalog::language::RelationId;
use ownlog_text::{Error, Result};

use super::goal::Goal;
use super::pattern::RowPattern;
use crate::diagnose::{Group, group_rows};
use crate::facts::{Facts, Rows};
use crate::front::{Body, link};
use crate::query::Results;
use crate::report::{Difference, difference};
use crate::rules::RuleSet;
use crate::whole::Standing;

/// Two rule sets that read the same facts, and the relations in which they are compared.
#[derive(Debug)]
pub struct RulePair {
    /// The two. Either loads bodies for both, if both are in its
    /// [`gathering`](crate::Loader::gathering).
    pub rules: [RuleSet; 2],
    /// Each as the two rule sets number it.
    compared: Vec<[RelationId; 2]>,
}

/// What a [`RulePair`] makes of one body.
pub struct Disagreement<'r> {
    /// What each rule set took.
    pub times: [Duration; 2],
    differing: Vec<Differing>,
    first: &'r RuleSet,
    second: Results<'r>,
}

/// A relation that differs. Each field is for the first rule set and for the second.
struct Differing {
    relation: [RelationId; 2],
    all: [Table; 2],
    /// The rows that the other lacks.
    only: [Table; 2],
}

/// How a relation differs, by diagnostics rather than by rows.
#[derive(Clone, Debug)]
pub struct WordedDifference {
    /// The name of the relation.
    pub relation: String,
    /// What only the first rule set derives, and only the second, each in its own words.
    pub sides: [Vec<Group>; 2],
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

    /// Makes `bodies` one program for both, as [`RuleSet::link`] does for one.
    pub fn link(&self, bodies: &mut [Body]) -> Result<()> {
        link(&self.rules.each_ref(), bodies)
    }

    /// Whether a relation that is compared belongs to the whole program.
    pub fn compares_program(&self) -> bool {
        self.compared.iter().any(|ids| self.belongs_to_program(ids))
    }

    /// One that is a body's for either of the two is compared in each body.
    fn belongs_to_program(&self, ids: &[RelationId; 2]) -> bool {
        let mut sides = self.rules.iter().zip(ids);
        sides.all(|(rules, &id)| rules.gathering.belongs_to_program(id))
    }

    /// Runs both on `body`. With a pattern, only the rows that match it count.
    pub fn compare(
        &self,
        body: impl Into<Body>,
        pattern: Option<&RowPattern>,
    ) -> Result<Disagreement<'_>> {
        let body = body.into();
        let mut compared = self.compared.clone();
        if !matches!(body.standing, Standing::Alone) {
            compared.retain(|ids| self.belongs_to_program(ids) == body.is_program());
        }
        let first = self.run(0, &compared, body)?;
        // The second goes on with the symbols of the first, so equal values mean equal names.
        let mut second = self.run(1, &compared, first.results.into_body())?;
        let goal = match pattern {
            Some(pattern) => Some(Goal::new(&mut second.results, pattern)?),
            None => None,
        };
        let mut differing = Vec::new();
        for (&relation, a, b) in izip!(&compared, first.tables, second.tables) {
            let only = [a.without(&b), b.without(&a)];
            let only = match &goal {
                Some(goal) if goal.relation != relation[1] => continue,
                Some(goal) => only.map(|rows| goal.select(&rows)),
                None => only,
            };
            if !only.iter().all(Table::is_empty) {
                differing.push(Differing {
                    relation,
                    all: [a, b],
                    only,
                });
            }
        }
        Ok(Disagreement {
            times: [first.time, second.time],
            differing,
            first: &self.rules[0],
            second: second.results,
        })
    }

    fn run(&self, side: usize, compared: &[[RelationId; 2]], body: Body) -> Result<Run<'_>> {
        let start = Instant::now();
        let mut results = Results::new(&self.rules[side], body)?;
        let mut tables = Vec::new();
        for ids in compared {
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

impl Differing {
    /// What only one of the two derives, in the words of its `results`.
    fn groups(&self, side: usize, results: &mut Results<'_>) -> Result<Vec<Group>> {
        let others = &self.all[1 - side];
        group_rows(results, self.relation[side], &self.only[side], others)
    }
}

impl Disagreement<'_> {
    /// Whether the two agree.
    pub fn is_empty(&self) -> bool {
        self.differing.is_empty()
    }

    /// For each relation that differs, the rows that only the first derives, and only the second.
    pub fn rows(&self) -> impl Iterator<Item = [Rows<'_>; 2]> {
        let program = self.second.program();
        let symbols = &self.second.facts().symbols;
        self.differing.iter().map(move |differing| {
            let signature = &program[differing.relation[1]].signature;
            let sides = differing.only.each_ref();
            sides.map(|rows| Rows::borrowed(signature, rows, symbols))
        })
    }

    /// The same for a person. What only the first derives is `missing`.
    pub fn differences(&self) -> impl Iterator<Item = Difference> {
        self.differing.iter().filter_map(|differing| {
            let [first, second] = &differing.only;
            difference(&self.second, differing.relation[1], first, second)
        })
    }

    /// The same with one entry for each diagnostic. This runs the first rule set again, as the
    /// second has taken its facts over.
    pub fn into_worded(mut self) -> Result<Vec<WordedDifference>> {
        let mut worded = Vec::new();
        for differing in &self.differing {
            let groups = differing.groups(1, &mut self.second)?;
            let relation = &self.second.program()[differing.relation[1]];
            worded.push(WordedDifference {
                relation: relation.name().to_owned(),
                sides: [Vec::new(), groups],
            });
        }
        let mut first = Results::new(self.first, self.second.into_body())?;
        for (differing, worded) in self.differing.iter().zip(&mut worded) {
            worded.sides[0] = differing.groups(0, &mut first)?;
        }
        Ok(worded)
    }

    /// Gives the input facts back.
    pub fn into_facts(self) -> Facts {
        self.second.into_body().facts
    }
}
