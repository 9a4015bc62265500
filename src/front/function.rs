//! What every front end gives: one function's facts, with the way back to its source.

use std::sync::Arc;

use ownlog_datalog::data::Database;
use ownlog_text::{Problem, Result};

use super::own::WrittenCopy;
use super::rustc_names::has_origins_of_rustc;
use super::source_map::SourceMap;
use crate::facts::Facts;
use crate::facts::schema::{BodyName, FromRustc, Function, has_calls};
use crate::rules::RuleSet;
use crate::whole::{Contribution, Pass, Standing, UNNAMED, Whole, each_index, name_in};

/// One function, ready to be analysed.
#[derive(Clone, Debug)]
pub struct Body {
    /// Its name within its file, if it has one.
    pub name: Option<String>,
    /// Its input facts.
    pub facts: Facts,
    pub(crate) map: SourceMap,
    /// For a `.own` text, its copies.
    pub(crate) written_copies: Vec<WrittenCopy>,
    /// What is doubtful in the input, such as a `goto` to a block that is not defined.
    pub warnings: Vec<Problem>,
    /// Whether one of the warnings is of other code in its input, which could not be checked.
    pub leaves_code_unchecked: bool,
    /// The name of its file or directory, if it has none of its own.
    pub(crate) name_by_path: Option<String>,
    pub(crate) standing: Standing,
}

impl Body {
    /// A body of which only the facts are known.
    pub(crate) fn unnamed(mut database: Database) -> Self {
        if !database.has::<FromRustc>() && has_origins_of_rustc(&database) {
            database.add(FromRustc {});
        }
        Self {
            name: None,
            facts: Facts { database },
            map: SourceMap::default(),
            written_copies: Vec::new(),
            warnings: Vec::new(),
            leaves_code_unchecked: false,
            name_by_path: None,
            standing: Standing::Alone,
        }
    }

    /// Whether its statements point into more than one file, as those of a program with `at` do.
    pub fn has_several_sources(&self) -> bool {
        self.map.files.len() > 1
    }

    /// Whether `name` is its name, or what the source calls it, with or without Swift's argument
    /// labels.
    pub fn is_called(&self, name: &str) -> bool {
        let title = self.map.title.as_deref();
        let without_labels = title.and_then(|title| title.split(['(', '<']).next());
        [self.name.as_deref(), title, without_labels].contains(&Some(name))
    }
}

/// The body as a part of its program.
impl Body {
    /// What the rules see as its `body_name`: the row in its facts, or else its [name](Self::name),
    /// or that of its file or directory, or `main`.
    pub fn function_name(&self) -> &str {
        let own = name_in(&self.facts.database).or(self.name.as_deref());
        own.or(self.name_by_path.as_deref()).unwrap_or(UNNAMED)
    }

    /// The program that it is one of several bodies of. The analysis of that reports the relations
    /// which [belong to the program](RuleSet::belongs_to_program). A body that is all of its
    /// program reports them itself.
    pub fn program(&self) -> Option<Self> {
        let Standing::Member(whole) = &self.standing else {
            return None;
        };
        let facts = Database::new(&self.facts.database.schema);
        Some(Self::unnamed(facts).standing_for(whole))
    }

    /// Whether it stands for a [program](Self::program), and so has no facts.
    pub fn is_program(&self) -> bool {
        matches!(self.standing, Standing::Program(_))
    }

    /// Whether `rules` can gather anything from it or from another body of its program.
    pub fn is_gathered_by(&self, rules: &RuleSet) -> bool {
        match &self.standing {
            Standing::Alone => rules.gathering.can_gather(has_calls(&self.facts.database)),
            Standing::Member(whole) | Standing::Program(whole) => whole.is_gathered_by(rules),
        }
    }

    /// The same body with other facts, as a program by itself.
    pub fn with_facts(&self, facts: Facts) -> Self {
        Self {
            name: Some(self.function_name().to_owned()),
            ..facts.into()
        }
    }

    /// Makes it one of the bodies of `whole`.
    pub(crate) fn within(mut self, whole: &Arc<Whole>) -> Self {
        self.standing = Standing::Member(Arc::clone(whole));
        self
    }

    /// What stands for `whole` itself.
    pub(crate) fn of_program(whole: &Arc<Whole>, rules: &RuleSet) -> Self {
        Self::from(rules.facts()).standing_for(whole)
    }

    fn standing_for(mut self, whole: &Arc<Whole>) -> Self {
        self.standing = Standing::Program(Arc::clone(whole));
        self
    }

    /// Gives it a row of `body_name` if it has none, and says whether it did.
    pub(crate) fn add_name(&mut self) -> bool {
        if self.facts.database.has::<BodyName>() {
            return false;
        }
        let name = self.function_name().to_owned();
        let facts = &mut self.facts.database;
        let function = Function(facts.symbols.intern(&name));
        facts.add(BodyName { function });
        true
    }

    /// What the rules gather from it in one pass.
    pub(crate) fn contribute(mut self, pass: &Pass<'_>) -> Result<Contribution> {
        if pass.rules().wants_body_name {
            self.add_name();
        }
        let name = self.function_name().to_owned();
        pass.gather(self.facts.database, name)
    }
}

/// Makes `bodies` one program, for each of these rule sets.
pub fn link(rule_sets: &[&RuleSet], bodies: &mut [Body]) -> Result<()> {
    if let [only] = bodies {
        only.standing = Standing::Alone;
        return Ok(());
    }
    let whole = Whole::new(bodies.iter().any(|body| has_calls(&body.facts.database)));
    for rules in rule_sets {
        whole.gather(rules, |pass| {
            each_index(bodies.len(), |index| {
                let body = &bodies[index];
                body.with_facts(body.facts.clone()).contribute(pass)
            })
        })?;
    }
    let whole = Arc::new(whole);
    for body in bodies {
        body.standing = Standing::Member(Arc::clone(&whole));
    }
    Ok(())
}

impl From<Facts> for Body {
    fn from(facts: Facts) -> Self {
        Self::unnamed(facts.database)
    }
}
