//! What one rule set has gathered from the bodies of a program, and derived from that.

use std::mem::take;
use std::sync::OnceLock;

use itertools::Itertools;
use ownlog_datalog::data::{Database, Kind, Symbols, Table, Value};
use ownlog_datalog::engine::{Evaluation, Supplied};
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Contributions;
use super::pass::{Contribution, Pass, Symbol, translate};
use crate::rules::RuleSet;
use crate::rules::stages::{Key, Need, Stage};

/// The rows of a program, in symbols of its own. All is in the order of the bodies, so the number
/// of threads never shows.
#[derive(Default)]
pub struct Link {
    pub(super) symbols: Symbols,
    pub(super) gathered: Vec<Gathered>,
    /// The names of the bodies that gave rows, once for each stage.
    pub(super) givers: Vec<String>,
    /// For each body that gave anonymous symbols, the value here of each of them.
    pub(super) anonymous: FxHashMap<String, FxHashMap<Value, Value>>,
    /// What bodies read. Without it, a body takes all that is gathered, and derives that itself.
    pub(super) handouts: Option<Vec<Handout>>,
}

/// A gathered relation.
pub(super) struct Gathered {
    pub relation: RelationId,
    pub rows: Table,
    /// For each row, the index of its body among the givers.
    pub givers: Vec<u32>,
    /// The numbers of the rows in the order of their values. Only an explanation needs it.
    pub sorted: OnceLock<Vec<usize>>,
}

/// A relation of the program that bodies read.
pub(super) struct Handout {
    pub relation: RelationId,
    pub rows: Table,
    /// With none, each body gets all the rows.
    pub indexes: Option<Vec<Index>>,
}

/// The number of each row after its value in the column of a key, sorted.
pub(super) struct Index {
    pub key: Key,
    pub entries: Vec<(Value, usize)>,
}

impl Link {
    /// For several bodies, of which each is to be handed its part.
    pub fn of_several(rules: &RuleSet, each: impl Fn(&Pass<'_>) -> Contributions) -> Result<Self> {
        let stages = rules.stages();
        let mut link = Self::default();
        for stage in &stages.gathering {
            link.derive(rules, &stage.needs)?;
            let pass = Pass::new(rules, stage, &link);
            let results = each(&pass);
            pass.check_memory()?;
            let contributions = all_or_errors(results)?;
            link.add(rules.datalog(), stage, &contributions)?;
            link.refuse_namesakes(rules.datalog(), &contributions)?;
        }
        link.derive(rules, &stages.last_needs)?;
        Ok(link)
    }

    /// For a body that is all of its program.
    pub fn of_one(rules: &RuleSet, facts: &Database, name: &str) -> Result<Self> {
        let mut link = Self::default();
        for stage in &rules.stages().gathering {
            let pass = Pass::new(rules, stage, &link);
            let contribution = pass.gather(facts.clone(), name.to_owned())?;
            link.add(rules.datalog(), stage, &[contribution])?;
        }
        Ok(link)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.givers.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        let tables = self.gathered.iter().map(|it| size_of_val(it.rows.cells()));
        self.symbols.size() + tables.sum::<usize>()
    }

    fn add(&mut self, program: &Program, stage: &Stage, all: &[Contribution]) -> Result<()> {
        let first = self.gathered.len();
        for gather in &stage.gathers {
            self.gathered.push(Gathered {
                relation: gather.result,
                rows: Table::new(program[gather.result].arity()),
                givers: Vec::new(),
                sorted: OnceLock::new(),
            });
        }
        for contribution in all.iter().filter(|it| !it.tables.is_empty()) {
            let values = self.values_of(contribution)?;
            for (gathered, table) in self.gathered[first..].iter_mut().zip(&contribution.tables) {
                let signature = &program[gathered.relation].signature;
                for row in table.rows() {
                    let row = translate(signature, row, |index| values[index as usize]);
                    gathered.rows.push_from(row);
                    gathered.givers.push(self.givers.len() as u32);
                }
            }
            self.givers.push(contribution.name.clone());
        }
        Ok(())
    }

    /// The value here of each symbol of a contribution.
    fn values_of(&mut self, contribution: &Contribution) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(contribution.symbols.len());
        for symbol in &contribution.symbols {
            values.push(match symbol {
                Symbol::Named(name) => self.symbols.parse(Kind::Symbol, name)?,
                Symbol::Anonymous(own) => {
                    let known = self.anonymous.entry(contribution.name.clone()).or_default();
                    *known
                        .entry(*own)
                        .or_insert_with(|| self.symbols.anonymous())
                }
            });
        }
        Ok(values)
    }

    /// Two bodies may share a name only while no gathered row has it.
    fn refuse_namesakes(&self, program: &Program, all: &[Contribution]) -> Result<()> {
        let mut repeated = all.iter().duplicates_by(|it| &it.name).peekable();
        if repeated.peek().is_none() {
            return Ok(());
        }
        let mentioned = self.mentioned_symbols(program);
        let is_mentioned = |body: &&Contribution| {
            let value = self.symbols.find(body.name.as_bytes());
            value.is_some_and(|value| mentioned.contains(&value))
        };
        let Some(Contribution { name, path, .. }) = repeated.find(is_mentioned) else {
            return Ok(());
        };
        let cause = format!("two bodies are called `{name}`, and the rules gather that name");
        if path.is_none() {
            return Err(Error::new(cause).help("give each body a name of its own"));
        }
        let namesakes = all.iter().filter(|it| it.name == *name).take(2);
        let places = namesakes.map(Contribution::label).join(" and ");
        Err(Error::new(format!("{cause}: {places}")).help(
            "if they are of different programs, give each program's directory as a path of its \
             own, or put an empty file `.whole-program` in it",
        ))
    }

    fn mentioned_symbols(&self, program: &Program) -> FxHashSet<Value> {
        let mut mentioned = FxHashSet::default();
        for Gathered { relation, rows, .. } in &self.gathered {
            for (index, column) in program[*relation].signature.columns.iter().enumerate() {
                if column.kind == Kind::Symbol {
                    mentioned.extend(rows.rows().map(|row| row[index]));
                }
            }
        }
        mentioned
    }

    /// Runs the rules of the program on what is gathered so far.
    fn derive(&mut self, rules: &RuleSet, needs: &[Need]) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let mut facts = Database::new(&rules.schema);
        facts.symbols = take(&mut self.symbols);
        let mut evaluation = Evaluation::new(&rules.engine, facts, rules.budget);
        let gathered = self.gathered.iter().map(|it| Supplied {
            relation: it.relation,
            rows: it.rows.clone(),
        });
        evaluation.supply(gathered.collect());
        let mut handouts = Vec::new();
        for need in needs {
            let rows = evaluation.table(need.relation);
            let rows = rows.map_err(|error| error.in_body("the whole program"))?;
            handouts.push(Handout::new(need, rows));
        }
        self.handouts = Some(handouts);
        self.symbols = evaluation.into_facts().symbols;
        Ok(())
    }
}

impl Handout {
    fn new(need: &Need, rows: Table) -> Self {
        let index = |&key: &Key| {
            let values = rows.rows().map(|row| row[key.column]);
            let entries = values.zip(0..).sorted_unstable().collect();
            Index { key, entries }
        };
        Self {
            relation: need.relation,
            indexes: need.keys.as_ref().map(|it| it.iter().map(index).collect()),
            rows,
        }
    }
}

/// What one body would have given may change the rows of any other, so all fail if one does.
fn all_or_errors(results: Contributions) -> Result<Vec<Contribution>> {
    let (contributions, mut errors): (Vec<_>, Vec<Error>) = results.into_iter().partition_result();
    if !errors.is_empty() && !contributions.is_empty() {
        let cause = "no other body of this program is analysed, as the rules gather from all";
        errors.push(Error::new(cause));
    }
    Error::join(errors).map_or(Ok(contributions), Err)
}
