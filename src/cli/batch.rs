//! What the commands that take many paths have in common: order, failures, progress and the summary.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;
use ownlog::{Body, Input, Loader, Problem, Result, counted, printable};

use crate::console::Console;
use crate::{Status, arguments};

/// A run of this many bodies is a batch, and names this many of its slowest unless told otherwise.
const BATCH_BODIES: usize = 10;
const SLOWEST: usize = 3;

impl arguments::Reading {
    pub fn apply<'r>(&self, mut loader: Loader<'r>) -> Loader<'r> {
        loader.assume_copyable = self.assume_copyable;
        loader.edition.clone_from(&self.edition);
        loader
    }
}

/// One body of a batch.
pub struct Job<'a> {
    pub input: &'a Input,
    /// The path of the input, with `::name` if that has several bodies.
    pub label: String,
    /// The directory of this body within one that is for its whole input.
    pub subdirectory: PathBuf,
}

impl<'a> Job<'a> {
    pub fn new(input: &'a Input, body: &Body, bodies: usize) -> Self {
        match body.name.as_ref().filter(|_| bodies > 1) {
            Some(name) => Self {
                input,
                label: format!("{}::{name}", input.path.display()),
                subdirectory: crate::targets::directory_name(name).into(),
            },
            None => Self {
                input,
                label: input.path.display().to_string(),
                subdirectory: PathBuf::new(),
            },
        }
    }

    pub fn within(&self, directory: &Path) -> PathBuf {
        directory
            .components()
            .chain(self.subdirectory.components())
            .collect()
    }
}

/// How a batch went, apart from what was found.
#[derive(Default)]
pub struct Totals {
    pub bodies: usize,
    pub failures: usize,
}

impl Totals {
    pub fn status(&self, has_findings: bool) -> Status {
        match (self.failures, has_findings) {
            (0, false) => Status::Clean,
            (0, true) => Status::Findings,
            _ => Status::BadInput,
        }
    }

    /// Such as `checked 2 bodies: 1 error; 1 input failed`.
    pub fn summary(&self, verb: &str, findings: &str) -> String {
        let failures = if self.failures > 0 {
            format!("; {} failed", counted(self.failures, "input"))
        } else {
            String::new()
        };
        format!(
            "{verb} {}{}{findings}{failures}",
            counted(self.bodies, "body"),
            if findings.is_empty() { "" } else { ": " }
        )
    }
}

pub struct Batch<'r> {
    loader: Loader<'r>,
    pub inputs: Vec<Input>,
    failures: usize,
    slowest: Option<usize>,
    /// Whether the output is for a person, who gets the slowest bodies without asking.
    pub is_human: bool,
}

struct Done<T> {
    label: String,
    time: Duration,
    warnings: Vec<Problem>,
    result: Result<T>,
}

impl<'r> Batch<'r> {
    /// Finds the inputs, and reports the paths that have none.
    pub fn new(arguments: &arguments::Batch, loader: Loader<'r>, console: &mut Console) -> Self {
        let loader = arguments.reading.apply(loader);
        let (mut inputs, errors): (Vec<Input>, Vec<_>) = arguments
            .paths
            .iter()
            .flat_map(|path| loader.discover(path))
            .partition_result();
        errors.iter().for_each(|error| console.error(error));
        if arguments.paths.len() > 1 {
            let mut seen = HashSet::new();
            inputs.retain(|input| seen.insert((input.path.clone(), input.only.clone())));
        }
        Self {
            loader,
            inputs,
            failures: errors.len(),
            slowest: arguments.slowest,
            is_human: true,
        }
    }

    /// Calls `work` for each body on all cores, and `report` with the results of each input, in order.
    /// `report` is also told whether those are all of its bodies.
    pub fn run<T: Send>(
        &self,
        console: &mut Console,
        work: impl Fn(&Job<'_>, Body) -> Result<T> + Sync,
        mut report: impl FnMut(&mut Console, &Input, Vec<T>, bool) -> Result<()> + Send,
    ) -> Totals {
        console.start_progress(self.inputs.len());
        let progress = console.progress();
        let each_input = |input: &Input| {
            let opened = Instant::now();
            let results = self.loader.each_body(input, |body, bodies| {
                let (start, job, warnings) = (
                    if bodies == 1 { opened } else { Instant::now() },
                    Job::new(input, &body, bodies),
                    body.warnings.clone(),
                );
                let result = work(&job, body).map_err(|error| error.in_body(&job.label));
                Done {
                    label: job.label,
                    time: start.elapsed(),
                    warnings,
                    result,
                }
            });
            progress.iter().for_each(|bar| bar.inc(1));
            results.unwrap_or_else(|error| vec![Err(error)])
        };
        let (mut totals, mut slowest) = (
            Totals {
                bodies: 0,
                failures: self.failures,
            },
            Vec::new(),
        );
        let kept = self.slowest.unwrap_or(SLOWEST);
        ownlog::run_batch(
            &self.inputs,
            |input| input.size,
            each_input,
            |input, bodies| {
                let (mut results, mut errors) = (Vec::new(), Vec::new());
                for done in bodies {
                    let result = done.and_then(
                        |Done {
                             label,
                             time,
                             warnings,
                             result,
                         }| {
                            warnings.iter().for_each(|warning| console.warn(warning));
                            slowest.insert(
                                slowest.partition_point(|&(other, _)| other < Reverse(time)),
                                (Reverse(time), label),
                            );
                            slowest.truncate(kept);
                            result
                        },
                    );
                    match result {
                        Ok(result) => results.push(result),
                        Err(error) => errors.push(error),
                    }
                }
                totals.bodies += results.len();
                errors.extend(
                    report(
                        console,
                        input,
                        results,
                        errors.is_empty() && input.only.is_none(),
                    )
                    .err(),
                );
                errors.iter().for_each(|error| console.error(error));
                totals.failures += errors.len();
                if console.is_closed() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        console.end_progress();
        let is_wanted = self.slowest.is_some()
            || (totals.bodies >= BATCH_BODIES && (self.is_human || console.is_watched));
        if is_wanted && !slowest.is_empty() {
            let times = slowest.iter().map(|(Reverse(time), label)| {
                format!("{} ({:.1} ms)", printable(label), time.as_secs_f64() * 1e3)
            });
            console.remark(&format!("slowest: {}", times.format(", ")));
        }
        totals
    }
}
