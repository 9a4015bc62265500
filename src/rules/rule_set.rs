//! A compiled rule file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use ownlog_datalog::data::{Database, InputRow, Schema, TableId, TypedRow};
use ownlog_datalog::engine::{Budget, Engine, Tuning};
use ownlog_datalog::language::wording::Template;
use ownlog_datalog::language::{self, Program, RelationId, Severity, Unit};
use ownlog_text::{Problem, Result, Source};

use super::gathering::Gathering;
use super::includes::{SearchPath, users_file};
use super::stages::Stages;
use super::users_inputs::{self, UsersInput};
use super::{builtin, inputs, io};
use crate::facts::Facts;
use crate::facts::schema::{
    self, BodyName, CopyRequired, DestroyAfterDef, DestroyAfterUse, DestroyIfHeld, DestroyOnEdge,
};
use crate::files::read::read_source;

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
    pub(crate) users_inputs: Vec<UsersInput>,
    pub(crate) gathering: Gathering,
    /// Whether a body whose facts have no `body_name` is given one.
    pub(crate) wants_body_name: bool,
    /// The severity and the subject of each template, without repeats. Every body asks for them.
    marks: Vec<(Severity, RelationId)>,
    files: Vec<PathBuf>,
    /// What the analysis of one body may cost, and apart from that the rules of a whole program.
    pub budget: Budget,
}

impl RuleSet {
    /// The name of each built-in rule set, and what it derives.
    pub const BUILTIN: [(&'static str, &'static str); builtin::RULE_SETS.len()] =
        builtin::RULE_SETS;

    /// The outputs of the default rules that ask for a copy.
    pub const COPIES: &'static [&'static str] = &[CopyRequired::NAME];

    /// The outputs of the default rules that place a destroy.
    pub const DESTROYS: &'static [&'static str] = &[
        DestroyAfterUse::NAME,
        DestroyAfterDef::NAME,
        DestroyOnEdge::NAME,
        DestroyIfHeld::NAME,
    ];

    /// Those of [`Self::DESTROYS`] whose rows need a run-time flag.
    pub const CONDITIONAL_DESTROYS: &'static [&'static str] = &[DestroyIfHeld::NAME];

    /// One of [`Self::BUILTIN`].
    pub fn builtin(name: &str) -> Result<Self> {
        Self::for_bodies(builtin::as_run(name)?)
    }

    /// The text of a built-in rule set, as one file that runs as it is.
    pub fn builtin_text(name: &str) -> Result<String> {
        language::flatten(builtin::rule_set(name)?, &SearchPath::default())
    }

    /// A built-in rule set by its name, or else a rule file by its path.
    pub fn load(name_or_path: &Path) -> Result<Self> {
        let is_name = name_or_path.extension().is_none() && name_or_path.components().count() == 1;
        match builtin::as_run(&name_or_path.to_string_lossy()) {
            Ok(unit) => Self::for_bodies(unit),
            Err(error) if is_name && !name_or_path.is_file() => Err(error),
            Err(_) => Self::for_bodies(users_file(read_source(name_or_path)?)),
        }
    }

    /// Rules from memory. `file` names them in messages, and `.include` looks beside it.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        Self::for_bodies(users_file(Source::new(file, text)))
    }

    fn for_bodies(unit: Unit) -> Result<Self> {
        let (program, files) = compile(unit)?;
        inputs::require_builtin_columns(&program)?;
        Self::new(program, files)
    }

    /// Any Datalog program. It need not be about bodies, so its inputs may have any names.
    pub(crate) fn standalone(path: &Path) -> Result<Self> {
        let (program, files) = compile(users_file(read_source(path)?))?;
        let mut rules = Self::new(program, files)?;
        rules.wants_body_name &= rules.declares_schema();
        Ok(rules)
    }

    fn new(program: Program, files: Vec<PathBuf>) -> Result<Self> {
        io::check(&program)?;
        let mut schema = schema::BUILTIN.clone();
        let tables = inputs::bind(&program, &mut schema)?;
        let engine = Engine::new(program, tables);
        let users_inputs = users_inputs::of(&engine, &schema)?;
        let is_body_name = |id| engine.input(id) == Some(BodyName::TABLE);
        let templates = engine.program.templates.iter();
        let marks = templates.map(|template| (template.severity, template.subject));
        Ok(Self {
            marks: marks.unique().collect(),
            gathering: Gathering::of(&engine, &users_inputs)?,
            wants_body_name: engine.program.relations.indices().any(is_body_name),
            users_inputs,
            engine,
            schema: Arc::new(schema),
            files,
            budget: Budget::default(),
        })
    }

    /// Lets both rule sets run on the same facts, by giving each the inputs of the other.
    pub(crate) fn share_inputs(mut self, other: Self) -> Result<[Self; 2]> {
        let mut schema = (*self.schema).clone();
        let tables = inputs::bind(other.datalog(), &mut schema)?;
        let engine = Engine::new(other.engine.program, tables);
        self.users_inputs = users_inputs::shared(&self.engine, &engine, &schema)?;
        self.schema = Arc::new(schema);
        self.gathering = Gathering::of(&self.engine, &self.users_inputs)?;
        let other = Self {
            gathering: Gathering::of(&engine, &self.users_inputs)?,
            wants_body_name: other.wants_body_name,
            engine,
            users_inputs: self.users_inputs.clone(),
            schema: Arc::clone(&self.schema),
            marks: other.marks,
            files: other.files,
            budget: other.budget,
        };
        Ok([self, other])
    }

    /// The checked program.
    pub(crate) fn datalog(&self) -> &Program {
        &self.engine.program
    }

    /// The passes that gather from the bodies of a program.
    pub(crate) fn stages(&self) -> &Stages {
        self.gathering.stages(&self.engine)
    }

    /// Whether this relation belongs to the whole program: it depends on a gathered relation, and
    /// on no input but through that.
    pub fn belongs_to_program(&self, relation: &str) -> bool {
        let id = self.datalog().find(relation);
        id.is_some_and(|id| self.gathering.belongs_to_program(id))
    }

    /// Whether a relation of the whole program is an output or has wording.
    pub fn reports_on_program(&self) -> bool {
        let program = self.datalog();
        let outputs = program.relations().filter(|(_, it)| !it.outputs.is_empty());
        let worded = program.templates.iter().map(|template| template.subject);
        let mut reported = outputs.map(|(id, _)| id).chain(worded);
        reported.any(|id| self.gathering.belongs_to_program(id))
    }

    /// For each table of the schema, whether one of `relations` or some diagnostic depends on it.
    pub(crate) fn tables_needed_for(&self, relations: &[RelationId]) -> Vec<bool> {
        let program = self.datalog();
        let worded = program.templates.iter().flat_map(Template::reads);
        let is_needed = program.needed_for(worded.chain(relations.iter().copied()));
        let mut tables = vec![false; self.schema.table_count()];
        for (id, _) in program.relations() {
            if let Some(table) = self.engine.input(id) {
                tables[table.index()] |= is_needed[id];
            }
        }
        tables
    }

    /// Whether some diagnostic depends on this input.
    pub(crate) fn reports_on(&self, table: TableId) -> bool {
        self.tables_needed_for(&[])[table.index()]
    }

    /// For each table of the schema, whether it is an output, or any rule or diagnostic reads it.
    pub(crate) fn tables_read(&self) -> Vec<bool> {
        let program = self.datalog();
        let mut readers: Vec<RelationId> = program.relations.indices().collect();
        readers.retain(|&id| self.engine.input(id).is_none() || !program[id].outputs.is_empty());
        self.tables_needed_for(&readers)
    }

    /// Whether an `.input` of the rules stands for this table.
    pub(crate) fn declares(&self, table: TableId) -> bool {
        let mut relations = self.datalog().relations.indices();
        relations.any(|id| self.engine.input(id) == Some(table))
    }

    /// Whether the rules declare the schema, as those do that include it.
    pub(crate) fn declares_schema(&self) -> bool {
        inputs::declares_schema(self.datalog())
    }

    /// For tests: makes small inputs take one of the paths of large ones, if `index` is below 4.
    #[doc(hidden)]
    pub fn with_strategy(mut self, index: usize) -> Self {
        self.engine.tuning = Tuning::extremes().get(index).copied().unwrap_or_default();
        self
    }

    /// The rule file and those that it includes, but for the built-in ones.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The `filename` of each `.input` that has one.
    pub fn input_filenames(&self) -> impl Iterator<Item = &str> {
        let files = self.users_inputs.iter().map(|input| &input.file);
        files.filter_map(|file| file.name.as_deref())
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
        let marks = self.marks.iter().filter(move |mark| mark.0 == severity);
        marks.map(|&(_, relation)| relation)
    }

    /// Empty facts, to fill and [`analyse`](Self::analyse).
    pub fn facts(&self) -> Facts {
        Facts {
            database: Database::new(&self.schema),
        }
    }
}

/// The program, and the user's files that it is made of.
fn compile(unit: Unit) -> Result<(Program, Vec<PathBuf>)> {
    let mut files = Vec::new();
    if !unit.is_library {
        files.push(PathBuf::from(unit.source.name()));
    }
    let search_path = SearchPath {
        main: files.first().cloned(),
        ..SearchPath::default()
    };
    let program = language::compile(unit, &search_path)?;
    files.extend(search_path.included.into_inner());
    Ok((program, files))
}
