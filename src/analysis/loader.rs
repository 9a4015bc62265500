//! From paths to bodies.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use ownlog_datalog::data::InputRow;
use ownlog_datalog::language::RelationId;
use ownlog_text::{Error, Problem, Result};

use super::directories::{LinkedTrees, Threads};
use super::own_file::OwnFile;
use crate::facts::schema::{AssumeCopyable, RustcError};
use crate::files::read::read_source;
use crate::front::body::Unread;
use crate::front::discover::{Input, InputKind, discover};
use crate::front::rust::{CargoOptions, Needs};
use crate::front::tree::Surroundings;
use crate::front::walk::Survey;
use crate::front::{Body, rust, swift, unsupplied};
use crate::rules::RuleSet;
use crate::whole::{Contribution, Whole};

/// How many names are offered in the place of one that no body has.
const NEAREST_NAMES: usize = 3;

/// Finds and reads inputs for a rule set.
pub struct Loader<'r> {
    pub(super) rules: &'r RuleSet,
    /// For each table of the schema, whether to read its file.
    pub(super) needed: Vec<bool>,
    /// The relations that are asked for beside the diagnostics, unless any may be.
    wanted: Option<Vec<RelationId>>,
    /// The dumps of MIR beside the fact directories that have been read.
    pub(super) beside: rust::Beside,
    /// Whether the bodies of those get the inputs of their statements.
    pub(super) with_statements: OnceLock<bool>,
    pub(super) unread: Unread<'r>,
    pub(super) trees: LinkedTrees,
    /// Whether each of rustc's errors that the rules do not report becomes a warning.
    pub(crate) warns_of_rejections: bool,
    /// The rule sets that will analyse the bodies, and so gather from each program as it is read.
    /// At first that is just the loader's own.
    pub gathering: Vec<&'r RuleSet>,
    /// Makes the inputs that no rule reads too, as an export needs them.
    pub all_inputs: bool,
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

/// What a compiler has made of an input.
enum Compiled<'b> {
    Rust(rust::Bodies<'b>),
    Swift(swift::Bodies),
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
            wanted: None,
            beside: rust::Beside::default(),
            with_statements: OnceLock::new(),
            unread: Unread::of(rules),
            trees: LinkedTrees::default(),
            warns_of_rejections: true,
            gathering: vec![rules],
            all_inputs: false,
            assume_copyable: false,
            edition: "2021".to_owned(),
            packages: false,
            cargo: CargoOptions::default(),
            wrapper: None,
        }
    }

    /// A loader that skips the files on which neither these relations nor any diagnostic depends.
    /// A body of Rust that can have no row of them gets no facts.
    pub fn for_relations(rules: &'r RuleSet, relations: &[&str]) -> Result<Self> {
        let mut wanted = Vec::new();
        for name in relations {
            wanted.push(rules.datalog().require(name)?);
        }
        Ok(Self {
            needed: rules.tables_needed_for(&wanted),
            wanted: Some(wanted),
            ..Self::new(rules)
        })
    }

    /// A loader that reads all of a fact directory, but gives no facts to a body of Rust that can
    /// have no row of these relations and no diagnostic.
    pub(crate) fn asking_rust_for(rules: &'r RuleSet, wanted: Vec<RelationId>) -> Self {
        Self {
            wanted: Some(wanted),
            ..Self::new(rules)
        }
    }

    /// The inputs at and below `path`, in the order of their names, with an error in the place of
    /// each that cannot be reached. Finding nothing is an error too.
    pub fn discover(&self, path: &Path) -> Vec<Result<Input>> {
        self.survey(path).inputs
    }

    /// As [`discover`](Self::discover), with what the search passed over.
    pub fn survey(&self, path: &Path) -> Survey {
        self.survey_all(&[path]).remove(0)
    }

    /// The survey of each path. Those within one marked directory share its program.
    pub fn survey_all(&self, paths: &[impl AsRef<Path>]) -> Vec<Survey> {
        let mut around = Surroundings::default();
        let schema = &self.rules.schema;
        let mut surveys = Vec::new();
        for path in paths {
            surveys.push(discover(path.as_ref(), schema, self.packages, &mut around));
        }
        surveys
    }

    /// Gathers from the fact directories of the program of `input` now, on all cores. Otherwise
    /// that is done on one, when the first of them is read. Either way it is done once, so
    /// discover them again after a change.
    pub fn link(&self, input: &Input) -> Result<()> {
        self.whole_of(input, Threads::All).map(drop)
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
            let body = body?;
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

    pub(super) fn prepared(&self, mut body: Body) -> Body {
        let facts = &mut body.facts.database;
        if self.assume_copyable {
            facts.add(AssumeCopyable {});
        }
        if self.warns_of_rejections
            && facts.has::<RustcError>()
            && !self.rules.reports_on(RustcError::TABLE)
        {
            for RustcError { message, .. } in facts.rows() {
                let name = body.name.as_deref().unwrap_or("this body");
                let note = format!("rustc rejects `{name}`: {}", facts.symbols.name(message));
                body.warnings.extend_from_slice(Error::new(note).problems());
            }
        }
        body
    }

    /// Hands `input` to its front end, as often as the rules need to see its bodies.
    fn read<T: Send>(
        &self,
        input: &Input,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let Input { path, kind, .. } = input;
        match kind {
            InputKind::Facts => Ok(vec![work(Ok(self.read_member(input)?), 1)]),
            InputKind::Rust => {
                let build = rust::compile_file(path, &self.edition, self.cargo.target.as_deref())?;
                self.read_compiled(&Compiled::Rust(rust::Bodies::of(&build)), work)
            }
            InputKind::Package => {
                let build = rust::compile_package(path, &self.cargo, self.wrapper.as_deref())?;
                self.read_compiled(&Compiled::Rust(rust::Bodies::of(&build)), work)
            }
            InputKind::Sil => {
                self.read_compiled(&Compiled::Swift(swift::Bodies::of_sil(path)?), work)
            }
            InputKind::Swift => {
                self.read_compiled(&Compiled::Swift(swift::Bodies::of_swift(path)?), work)
            }
            InputKind::Program => {
                let file = OwnFile::parse(&read_source(path)?, self.rules, self.assume_copyable)?;
                let whole = file.link(&self.gathering)?;
                Ok(file.each(whole.as_ref(), work))
            }
        }
    }

    fn read_compiled<T: Send>(
        &self,
        compiled: &Compiled<'_>,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let whole = Arc::new(Whole::new(false));
        for rules in &self.gathering {
            whole.gather(rules, |pass| {
                let needs = || Needs::of_rows(rules, &pass.sources().collect_vec());
                self.each_compiled(compiled, needs, |body, _| match body? {
                    // It was left unread, because it can give nothing.
                    body if body.facts.database.is_empty() => {
                        Ok(Contribution::nothing(body.function_name().to_owned()))
                    }
                    body => body.contribute(pass),
                })
            })?;
        }
        Ok(self.each_compiled(
            compiled,
            || self.needs(),
            |body, count| match count {
                1 => work(body, count),
                _ => work(body.map(|body| body.within(&whole)), count),
            },
        ))
    }

    /// What the analysis of a body of Rust needs.
    pub(super) fn needs(&self) -> Needs<'r> {
        match &self.wanted {
            _ if self.all_inputs => Needs::everything(),
            Some(wanted) => Needs::of_report(self.rules, wanted),
            None => Needs::of_rules(self.gathering.iter().copied().chain([self.rules])),
        }
    }

    fn each_compiled<'n, T: Send>(
        &self,
        compiled: &Compiled<'_>,
        needs: impl FnOnce() -> Needs<'n>,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let work = |body: Result<Body>, count| work(body.map(|it| self.prepared(it)), count);
        let bodies = match compiled {
            Compiled::Rust(bodies) => bodies,
            Compiled::Swift(bodies) => return bodies.each(&self.rules.schema, work),
        };
        // Matching the MIR with the facts needs them all.
        let all = vec![true; self.rules.schema.table_count()];
        let read = |directory: Option<&Path>| match directory {
            Some(directory) => Ok(self
                .read_directory(directory, None, &all, &[])?
                .facts
                .database),
            None => Ok(self.rules.facts().database),
        };
        bodies.each(&needs(), read, work)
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
