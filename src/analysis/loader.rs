//! From paths to bodies.

use std::path::Path;
use std::sync::LazyLock;

use itertools::{Either, Itertools};
use rayon::prelude::*;

use super::RuleSet;
use crate::front::discover::{Input, InputKind, discover};
use crate::front::walk::Survey;
use crate::front::{Body, directory, own, rust, swift, unsupplied};
use crate::rules::UsersInput;
use crate::text::{Error, Problem, Result};

/// For telling a result of the built-in rules from a misspelt input. Few runs get as far as needing it.
static DEFAULT_RULES: LazyLock<Option<RuleSet>> =
    LazyLock::new(|| RuleSet::builtin("default").ok());

/// Finds and reads inputs for a rule set.
pub struct Loader<'r> {
    rules: &'r RuleSet,
    needed: Vec<bool>,
    /// Adds the fact `assume_copyable()` to every body.
    pub assume_copyable: bool,
    /// The edition of a `.rs` file. It is 2021 at first.
    pub edition: String,
    /// Whether a directory that holds a `Cargo.toml` is compiled as a package, rather than walked.
    pub packages: bool,
}

impl<'r> Loader<'r> {
    /// A loader that reads every input relation.
    pub fn new(rules: &'r RuleSet) -> Self {
        Self {
            rules,
            needed: vec![true; rules.schema.table_count()],
            assume_copyable: false,
            edition: "2021".to_owned(),
            packages: false,
        }
    }

    /// A loader that skips the files on which neither these relations nor any diagnostic depends.
    pub fn for_relations(rules: &'r RuleSet, relations: &[&str]) -> Result<Self> {
        let program = &rules.engine.program;
        let mut roots = relations
            .iter()
            .map(|name| program.require(name))
            .collect::<Result<Vec<_>>>()?;
        roots.extend(
            program
                .templates
                .iter()
                .flat_map(|template| template.reads()),
        );
        let (is_needed, mut loader) = (program.needed_for(roots), Self::new(rules));
        loader.needed.fill(false);
        for table in program
            .relations()
            .filter(|(id, _)| is_needed[id.index()])
            .filter_map(|(id, _)| rules.engine.input(id))
        {
            loader.needed[table.index()] = true;
        }
        Ok(loader)
    }

    /// The inputs at and below `path`, in the order of their names, with an error in the place of each
    /// that cannot be reached. Finding nothing is an error too.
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

    /// Reads `input`, and calls `work` with each of its bodies and the number of them, on all cores.
    pub fn each_body<T: Send>(
        &self,
        input: &Input,
        work: impl Fn(Body, usize) -> T + Sync,
    ) -> Result<Vec<Result<T>>> {
        let schema = &self.rules.schema;
        let work = |body: Result<Body>, count: usize| {
            let mut body = body?;
            if self.assume_copyable {
                body.facts
                    .database
                    .add(crate::facts::schema::AssumeCopyable {});
            }
            if input
                .only
                .as_ref()
                .is_some_and(|name| !body.is_called(name))
            {
                return Ok(Either::Right(body.name));
            }
            Ok(Either::Left(work(body, count)))
        };
        let results: Vec<Result<Either<T, Option<String>>>> = match input.kind {
            InputKind::Facts => vec![work(
                Ok(self.read_directory(
                    &input.path,
                    input.inventory.as_ref(),
                    &self.needed,
                    &self.rules.users_inputs,
                )?),
                1,
            )],
            InputKind::Rust | InputKind::Package => {
                let compiled = if input.kind == InputKind::Rust {
                    rust::compile_file(&input.path, &self.edition)
                } else {
                    rust::compile_package(&input.path)
                }?;
                // Matching the MIR with the facts needs them all.
                let all = vec![true; schema.table_count()];
                let lower = |dump: &rust::Dump| {
                    compiled.body(
                        dump,
                        self.read_directory(&dump.facts, None, &all, &[])?
                            .facts
                            .database,
                    )
                };
                let mut results: Vec<Result<_>> = compiled
                    .dumps
                    .par_iter()
                    .map(|dump| work(lower(dump), compiled.dumps.len()))
                    .collect();
                results.extend(compiled.failures.iter().cloned().map(Err));
                results
            }
            InputKind::Sil => swift::each_sil_body(&input.path, schema, work)?,
            InputKind::Swift => swift::each_swift_body(&input.path, schema, work)?,
            InputKind::Program => {
                let source = crate::files::read::read_source(&input.path)?;
                let bodies = own::bodies(&source)?;
                let count = bodies.len();
                let lower = |body: crate::ir::Body| own::lower(&source, &body, schema);
                bodies
                    .into_par_iter()
                    .map(|body| work(lower(body), count))
                    .collect()
            }
        };
        let (wanted, others): (Vec<Result<T>>, Vec<Option<String>>) =
            results.into_iter().partition_map(|result| {
                result.map_or_else(|error| Either::Left(Err(error)), |body| body.map_left(Ok))
            });
        match input.only.as_ref().filter(|_| wanted.is_empty()) {
            Some(name) => {
                let names = others
                    .iter()
                    .flatten()
                    .sorted_by_cached_key(|other| strsim::levenshtein(name, other));
                let nearest = names
                    .take(3)
                    .format_with(", ", |other, f| f(&format_args!("`{other}`")));
                let error = Error::new(format!("there is no body `{name}`")).in_file(&input.path);
                Err(if others.iter().any(Option::is_some) {
                    error.help(format!("the nearest names are {nearest}"))
                } else {
                    error
                })
            }
            None => Ok(wanted),
        }
    }

    fn read_directory(
        &self,
        path: &Path,
        inventory: Option<&directory::Inventory>,
        needed: &[bool],
        inputs: &[UsersInput],
    ) -> Result<Body> {
        let declares = |rules: &RuleSet, name: &str| rules.engine.program.find(name).is_some();
        let is_result = |name: &str| {
            declares(self.rules, name)
                || DEFAULT_RULES
                    .as_ref()
                    .is_some_and(|rules| declares(rules, name))
        };
        directory::Reader {
            schema: &self.rules.schema,
            inputs,
            needed,
            is_result: &is_result,
        }
        .read(path, inventory)
    }

    /// All the bodies of `input`.
    pub fn bodies(&self, input: &Input) -> Result<Vec<Body>> {
        self.each_body(input, |body, _| body)?.into_iter().collect()
    }
}
