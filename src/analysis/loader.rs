//! From paths to bodies.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use ownlog_datalog::data::InputRow;
use ownlog_text::{Error, Problem, Result};
use rayon::prelude::*;

use crate::facts::schema::{AssumeCopyable, LacksRequirements, RustcError, WRITTEN_BY_RUSTC};
use crate::files::read::read_source;
use crate::front::body::Unread;
use crate::front::discover::{Input, InputKind, discover};
use crate::front::rust::CargoOptions;
use crate::front::walk::Survey;
use crate::front::{Body, directory, own, rust, swift, unsupplied};
use crate::rules::{RuleSet, UsersInput};

/// How many names are offered in the place of one that no body has.
const NEAREST_NAMES: usize = 3;

/// For telling a result of the built-in rules from a misspelt input. Few runs come to need it.
static DEFAULT_RULES: LazyLock<Option<RuleSet>> =
    LazyLock::new(|| RuleSet::builtin("default").ok());

/// Finds and reads inputs for a rule set.
pub struct Loader<'r> {
    rules: &'r RuleSet,
    /// For each table of the schema, whether to read its file.
    needed: Vec<bool>,
    /// The dumps of MIR beside the fact directories that have been read.
    beside: rust::Beside,
    /// Adds the fact `assume_copyable()` to every body.
    pub assume_copyable: bool,
    /// The edition of a `.rs` file. It is 2021 at first.
    pub edition: String,
    /// Whether a directory that holds a `Cargo.toml` is compiled as a package, rather than walked.
    pub packages: bool,
    /// What to check of a package.
    pub cargo: CargoOptions,
    /// The program that cargo calls in the place of rustc. It must start with
    /// [`wrap_rustc`](crate::wrap_rustc). Without one, a small one is compiled for each build.
    pub wrapper: Option<PathBuf>,
}

/// What became of one body of an input.
enum Visit<T> {
    Done(T),
    /// Another is wanted. This is its name.
    Skipped(Option<String>),
}

impl<'r> Loader<'r> {
    /// A loader that reads every input relation.
    pub fn new(rules: &'r RuleSet) -> Self {
        Self {
            rules,
            needed: vec![true; rules.schema.table_count()],
            beside: rust::Beside::default(),
            assume_copyable: false,
            edition: "2021".to_owned(),
            packages: false,
            cargo: CargoOptions::default(),
            wrapper: None,
        }
    }

    /// A loader that skips the files on which neither these relations nor any diagnostic depends.
    pub fn for_relations(rules: &'r RuleSet, relations: &[&str]) -> Result<Self> {
        let mut wanted = Vec::new();
        for name in relations {
            wanted.push(rules.datalog().require(name)?);
        }
        Ok(Self {
            needed: rules.tables_needed_for(&wanted),
            ..Self::new(rules)
        })
    }

    /// The inputs at and below `path`, in the order of their names, with an error in the place of
    /// each that cannot be reached. Finding nothing is an error too.
    pub fn discover(&self, path: &Path) -> Vec<Result<Input>> {
        self.survey(path).inputs
    }

    /// As [`discover`](Self::discover), with what the search passed over.
    pub fn survey(&self, path: &Path) -> Survey {
        discover(path, &self.rules.schema, self.packages)
    }

    /// A warning for each `.input` of the rules that one of these inputs can never supply.
    pub fn unsupplied(&self, inputs: &[Input]) -> Vec<Problem> {
        unsupplied::warnings(self.rules, inputs.iter().map(|input| input.kind))
    }

    /// All the bodies of `input`.
    pub fn bodies(&self, input: &Input) -> Result<Vec<Body>> {
        self.each_body(input, |body, _| body)?.into_iter().collect()
    }

    /// Reads `input`, and calls `work` with each of its bodies and their number, on all cores.
    pub fn each_body<T: Send>(
        &self,
        input: &Input,
        work: impl Fn(Body, usize) -> T + Sync,
    ) -> Result<Vec<Result<T>>> {
        let visits = self.read(input, |body, count| {
            let body = self.prepared(body?);
            Ok(match &input.only {
                Some(name) if !body.is_called(name) => Visit::Skipped(body.name),
                _ => Visit::Done(work(body, count)),
            })
        })?;
        let mut results = Vec::new();
        let mut skipped = Vec::new();
        for visit in visits {
            match visit {
                Ok(Visit::Done(result)) => results.push(Ok(result)),
                Ok(Visit::Skipped(name)) => skipped.extend(name),
                Err(error) => results.push(Err(error)),
            }
        }
        match &input.only {
            Some(name) if results.is_empty() => {
                Err(no_such_body(name, skipped).in_file(&input.path))
            }
            _ => Ok(results),
        }
    }

    fn prepared(&self, mut body: Body) -> Body {
        let facts = &mut body.facts.database;
        if self.assume_copyable {
            facts.add(AssumeCopyable {});
        }
        if facts.has::<RustcError>() && !self.rules.reports_on(RustcError::TABLE) {
            for RustcError { message, .. } in facts.rows() {
                let name = body.name.as_deref().unwrap_or("this body");
                let note = format!("rustc rejects `{name}`: {}", facts.symbols.name(message));
                body.warnings.extend_from_slice(Error::new(note).problems());
            }
        }
        body
    }

    /// Hands `input` to its front end.
    fn read<T: Send>(
        &self,
        input: &Input,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let Input { path, kind, .. } = input;
        let schema = &self.rules.schema;
        match kind {
            InputKind::Facts => Ok(vec![work(Ok(self.read_facts(input)?), 1)]),
            InputKind::Rust => {
                let build = rust::compile_file(path, &self.edition, self.cargo.target.as_deref())?;
                Ok(self.read_build(&build, work))
            }
            InputKind::Package => {
                let build = rust::compile_package(path, &self.cargo, self.wrapper.as_deref())?;
                Ok(self.read_build(&build, work))
            }
            InputKind::Sil => swift::each_sil_body(path, schema, work),
            InputKind::Swift => swift::each_swift_body(path, schema, work),
            InputKind::Program => {
                let source = read_source(path)?;
                let (program, bodies) = own::read(&source, self.rules)?;
                let count = bodies.len();
                let lowered = bodies.into_par_iter().map(|body| program.lower(&body));
                Ok(lowered.map(|body| work(body, count)).collect())
            }
        }
    }

    /// Reads a fact directory, and the MIR of its body if rustc has left that beside it.
    fn read_facts(&self, input: &Input) -> Result<Body> {
        let read = |needed: &[bool]| {
            let inventory = input.inventory.as_ref();
            self.read_directory(&input.path, inventory, needed, &self.rules.users_inputs)
        };
        let mut body = read(&self.needed)?;
        let dumps = self.beside.dumps_of(&input.path, &body);
        if dumps.is_empty() {
            return Ok(body);
        }
        // Matching the MIR with the facts needs all of rustc's.
        let mut needed = self.needed.clone();
        for table in WRITTEN_BY_RUSTC {
            needed[table.index()] = true;
        }
        if needed != self.needed {
            body = read(&needed)?;
        }
        let can_lack_requirements = || self.rules.reports_on(LacksRequirements::TABLE);
        self.beside
            .add_mir(&mut body, &input.path, dumps, can_lack_requirements);
        Ok(body)
    }

    fn read_build<T: Send>(
        &self,
        build: &rust::Build,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        // Matching the MIR with the facts needs them all.
        let all = vec![true; self.rules.schema.table_count()];
        let read = |directory: Option<&Path>| match directory {
            Some(directory) => Ok(self
                .read_directory(directory, None, &all, &[])?
                .facts
                .database),
            None => Ok(self.rules.facts().database),
        };
        rust::each_body(build, read, work)
    }

    fn read_directory(
        &self,
        path: &Path,
        inventory: Option<&directory::Inventory>,
        needed: &[bool],
        inputs: &[UsersInput],
    ) -> Result<Body> {
        let is_result = |name: &str| {
            let declares = |rules: &RuleSet| rules.datalog().find(name).is_some();
            declares(self.rules) || DEFAULT_RULES.as_ref().is_some_and(declares)
        };
        let reader = directory::Reader {
            schema: &self.rules.schema,
            inputs,
            needed,
            is_result: &is_result,
            unread: &Unread::of(self.rules),
        };
        reader.read(path, inventory)
    }
}

fn no_such_body(name: &str, mut others: Vec<String>) -> Error {
    let error = Error::new(format!("there is no body `{name}`"));
    if others.is_empty() {
        return error;
    }
    others.sort_by_cached_key(|other| strsim::levenshtein(name, other));
    let nearest = others
        .iter()
        .take(NEAREST_NAMES)
        .map(|other| format!("`{other}`"));
    error.help(format!("the nearest names are {}", nearest.format(", ")))
}
