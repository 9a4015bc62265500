//! A compiled rule file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::Analysis;
use crate::datalog::{self, RULE_SETS, RelationId, Severity};
use crate::engine::{Budget, Engine, Evaluation, Tuning};
use crate::facts::{Facts, Schema, Signature};
use crate::front::Body;
use crate::text::{Error, Problem, Result, Source};

/// The relations of `rules/schema.dl`. Front ends fill them whether or not the rules read them.
static BUILTIN_SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let program = datalog::builtin("schema")
        .and_then(|source| datalog::compile(source).ok())
        .expect("rules/schema.dl is valid");
    let mut schema = Schema::default();
    Engine::new(program, &mut schema);
    schema
});

/// Rules that are parsed and checked. One rule set serves any number of bodies and threads.
///
/// ```
/// let rules = ownlog::RuleSet::builtin("default")?;
/// let body = rules.program("example.own", "block B0 { def(x); consume(x); use(x); }")?.remove(0);
/// let mut analysis = rules.analyse(body)?;
/// assert_eq!(analysis.rows("copy_required")?.to_vec(), [["Mid(B0[1])", "x", "0"]]);
/// # Ok::<(), ownlog::Error>(())
/// ```
#[derive(Debug)]
pub struct RuleSet {
    pub(crate) engine: Engine,
    pub(crate) schema: Arc<Schema>,
    /// What the analysis of one body may cost.
    pub budget: Budget,
}

impl RuleSet {
    /// The name of each built-in rule set, and what it derives.
    pub const BUILTIN: [(&'static str, &'static str); 5] = RULE_SETS;

    fn builtin_source(name: &str) -> Result<Arc<Source>> {
        let names = RULE_SETS.map(|(name, _)| name);
        datalog::builtin(name)
            .filter(|_| names.contains(&name))
            .ok_or_else(|| {
                let error = Error::new(format!("no rule set is called `{name}`"))
                    .help(format!("give a `.dl` file, or one of {}", names.join(", ")));
                error.suggest(name, names)
            })
    }

    /// One of [`Self::BUILTIN`].
    pub fn builtin(name: &str) -> Result<Self> {
        // Each of them starts with the schema, which therefore need not be parsed twice.
        let rules = Self::compile(Self::builtin_source(name)?, Schema::default())?;
        debug_assert!(rules.has_builtin_schema());
        Ok(rules)
    }

    /// The text of a built-in rule set, as one file that runs as it is.
    pub fn builtin_text(name: &str) -> Result<String> {
        datalog::flatten(Self::builtin_source(name)?)
    }

    /// A built-in rule set by its name, or else a rule file by its path.
    pub fn load(name_or_path: &Path) -> Result<Self> {
        let is_name = name_or_path.extension().is_none() && name_or_path.components().count() == 1;
        match Self::builtin_source(&name_or_path.to_string_lossy()) {
            Err(error) if is_name && !name_or_path.is_file() => Err(error),
            Err(_) => Self::compile(Source::read(name_or_path)?, BUILTIN_SCHEMA.clone()),
            Ok(_) => Self::builtin(&name_or_path.to_string_lossy()),
        }
    }

    /// Rules from memory. `file` names them in messages, and `.include` looks beside it.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        Self::compile(Source::new(file, text), BUILTIN_SCHEMA.clone())
    }

    /// The schema of the result is `schema`, followed by the other inputs of the rules.
    pub(crate) fn compile(source: Arc<Source>, mut schema: Schema) -> Result<Self> {
        let engine = Engine::new(datalog::compile(source)?, &mut schema);
        for (id, relation) in engine.program.relations() {
            let Some(given) = engine.input(id).map(|table| &schema[table]) else {
                continue;
            };
            if !given.has_columns_of(&relation.signature) {
                return Err(Error::at(
                    relation.location.clone(),
                    format!("this input must have the columns of `{given}`"),
                ));
            }
        }
        Ok(Self {
            engine,
            schema: Arc::new(schema),
            budget: Budget::default(),
        })
    }

    /// Lets both rule sets run on the same facts, by giving each the inputs of the other.
    pub(crate) fn share_inputs(self, other: Self) -> Result<[Self; 2]> {
        let mut schema = (*self.schema).clone();
        for (_, signature) in other.schema.iter() {
            let table = schema.add(signature);
            if !schema[table].has_columns_of(signature) {
                return Err(Error::new(format!(
                    "one rule set reads `{}` and the other `{signature}`",
                    schema[table]
                )));
            }
        }
        let engines = [self, other]
            .map(|rules| (Engine::new(rules.engine.program, &mut schema), rules.budget));
        let schema = Arc::new(schema);
        Ok(engines.map(|(engine, budget)| Self {
            engine,
            schema: Arc::clone(&schema),
            budget,
        }))
    }

    /// Whether the schema starts with all the built-in relations, as the front ends need.
    pub(crate) fn has_builtin_schema(&self) -> bool {
        let is_same = |((_, own), (_, builtin)): ((_, &Signature), (_, &Signature))| {
            own.name == builtin.name && own.has_columns_of(builtin)
        };
        self.schema.find("start_point").is_some()
            && self.schema.len() >= BUILTIN_SCHEMA.len()
            && self.schema.iter().zip(BUILTIN_SCHEMA.iter()).all(is_same)
    }

    /// For tests: makes small inputs take one of the paths of large ones, if `index` is below 4.
    #[doc(hidden)]
    pub fn with_strategy(mut self, index: usize) -> Self {
        self.engine.tuning = Tuning::extremes().get(index).copied().unwrap_or_default();
        self
    }

    /// What is doubtful in the rules, such as a variable that is used once.
    pub fn warnings(&self) -> &[Problem] {
        &self.engine.program.warnings
    }

    /// The names of the `.output` relations, in the order of their declarations.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.engine
            .program
            .relations
            .iter()
            .filter(|relation| !relation.outputs.is_empty())
            .map(|relation| relation.name())
    }

    /// Fails, with a suggestion, unless the rules declare this relation.
    pub fn require(&self, relation: &str) -> Result<()> {
        self.engine.program.require(relation).map(drop)
    }

    /// The relations that a `//@` line marks with this severity.
    pub(crate) fn marked(&self, severity: Severity) -> impl Iterator<Item = RelationId> {
        self.engine
            .program
            .templates
            .iter()
            .filter(move |template| template.severity == severity)
            .map(|template| template.subject)
            .unique()
    }

    /// Empty facts, to fill and [`analyse`](Self::analyse).
    pub fn facts(&self) -> Facts {
        Facts::new(&self.schema)
    }

    /// The bodies of a program in the `.own` language. `file` names it in messages.
    pub fn program(&self, file: &str, text: &str) -> Result<Vec<Body>> {
        let source = Source::new(file, text);
        crate::front::own::bodies(&source)?
            .iter()
            .map(|body| crate::front::own::lower(&source, body, &self.schema))
            .collect()
    }

    /// Starts the analysis of a [`Body`], or of bare [`Facts`].
    pub fn analyse(&self, body: impl Into<Body>) -> Result<Analysis<'_>> {
        let Body { mut facts, map, .. } = body.into();
        facts.conform(&self.schema)?;
        Ok(Analysis {
            rules: self,
            evaluation: Evaluation::new(&self.engine, facts, self.budget),
            map,
        })
    }
}
