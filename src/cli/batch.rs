//! What the commands that take many paths have in common: order, failures, progress and the
//! summary.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use itertools::Itertools;
use ownlog::{Body, Input, InputKind, Loader, Problem, Result};
use ownlog_text::{counted, printable};

use crate::arguments;
use crate::console::Console;
use crate::job::Job;
use crate::search::{note_passed_over, prepare_compilers};
use crate::status::Status;

/// A run of this many bodies is a batch, and names this many of its slowest unless told otherwise.
const BATCH_BODIES: usize = 10;
const SLOWEST: usize = 3;

pub struct Batch<'a> {
    loader: Loader<'a>,
    /// The paths that were given.
    pub paths: &'a [PathBuf],
    pub inputs: Vec<Input>,
    /// The directories of expected files that no input has.
    pub orphans: Vec<PathBuf>,
    /// How many paths could not be searched.
    failures: usize,
    slowest: Option<usize>,
    /// Whether the output is for a person, who gets the slowest bodies without asking.
    pub is_human: bool,
}

/// The results for one input.
pub struct Finished<'a, T> {
    pub input: &'a Input,
    pub results: Vec<T>,
    /// Whether there is a result for each of its bodies.
    pub is_complete: bool,
}

/// A body that was read and worked on.
struct Done<T> {
    timing: Timing,
    warnings: Vec<Problem>,
    leaves_code_unchecked: bool,
    result: Result<T>,
}

impl<'a> Batch<'a> {
    /// Finds the inputs, and reports the paths that have none.
    pub fn new(
        arguments: &'a arguments::Batch,
        loader: Loader<'a>,
        console: &mut Console,
    ) -> Result<Self> {
        let mut batch = Self {
            loader: arguments.reading.apply(loader),
            paths: &arguments.paths,
            inputs: Vec::new(),
            orphans: Vec::new(),
            failures: 0,
            slowest: arguments.slowest,
            is_human: true,
        };
        let mut passed_over = Vec::new();
        for path in batch.paths {
            let survey = batch.loader.survey(path);
            for found in survey.inputs {
                match found {
                    Ok(input) => batch.inputs.push(input),
                    Err(error) => {
                        console.error(&error);
                        batch.failures += 1;
                    }
                }
            }
            passed_over.extend(survey.passed_over);
            batch.orphans.extend(survey.orphans);
        }
        if batch.paths.len() > 1 {
            let mut seen = HashSet::new();
            let is_new = |input: &Input| seen.insert((input.path.clone(), input.only.clone()));
            batch.inputs.retain(is_new);
        }
        note_passed_over(passed_over, &batch.inputs, console);
        for warning in batch.loader.unsupplied(&batch.inputs) {
            console.warn(&warning);
        }
        prepare_compilers(&batch.inputs)?;
        Ok(batch)
    }

    /// Calls `work` for each body on all cores, and `report` with the results of each input, in
    /// order.
    pub fn run<T: Send>(
        &self,
        console: &mut Console,
        work: impl Fn(&Job<'_>, Body) -> Result<T> + Sync,
        mut report: impl FnMut(&mut Console, Finished<'_, T>) -> Result<()> + Send,
    ) -> Totals {
        let progress = console.start_progress(self.inputs.len());
        let mut totals = Totals {
            bodies: 0,
            failures: self.failures,
            has_unchecked_code: false,
        };
        let mut slowest = Slowest {
            limit: self.slowest.unwrap_or(SLOWEST),
            timings: Vec::new(),
        };
        let work_on_input = |input: &Input| {
            let bodies = self.work_on(input, &work);
            if let Some(bar) = &progress {
                bar.inc(1);
            }
            bodies
        };
        let mut warned = HashSet::new();
        let report_input = |input: &Input, mut bodies: Vec<Result<Done<T>>>| {
            if input.kind == InputKind::Facts {
                drop_repeated_warnings(&mut bodies, &mut warned);
            }
            let is_partial = bodies
                .iter()
                .flatten()
                .any(|done| done.leaves_code_unchecked);
            totals.has_unchecked_code |= is_partial;
            let (results, mut errors): (Vec<T>, Vec<_>) = bodies
                .into_iter()
                .map(|done| done?.take_result(console, &mut slowest))
                .partition_result();
            totals.bodies += results.len();
            let finished = Finished {
                input,
                results,
                is_complete: errors.is_empty() && !is_partial && input.only.is_none(),
            };
            if let Err(error) = report(console, finished) {
                errors.push(error);
            }
            for error in &errors {
                console.error(error);
            }
            totals.failures += errors.len();
            if console.is_closed() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        ownlog::run_batch(&self.inputs, |it| it.size, work_on_input, report_input);
        console.end_progress();
        let is_for_a_person = self.is_human || console.is_watched;
        if self.slowest.is_some() || (totals.bodies >= BATCH_BODIES && is_for_a_person) {
            slowest.report(console);
        }
        totals
    }

    fn work_on<T: Send>(
        &self,
        input: &Input,
        work: &(impl Fn(&Job<'_>, Body) -> Result<T> + Sync),
    ) -> Vec<Result<Done<T>>> {
        let opened = Instant::now();
        let results = self.loader.each_body(input, |body, bodies| {
            // The time to read an input counts for its body, if it has only one.
            let start = if bodies == 1 { opened } else { Instant::now() };
            let job = Job::new(input, &body, bodies);
            let warnings = body.warnings.clone();
            let leaves_code_unchecked = body.leaves_code_unchecked;
            let result = work(&job, body).map_err(|error| error.in_body(&job.label));
            let timing = Timing {
                label: job.label,
                time: start.elapsed(),
            };
            Done {
                timing,
                warnings,
                leaves_code_unchecked,
                result,
            }
        });
        results.unwrap_or_else(|error| vec![Err(error)])
    }
}

/// Many fact directories can have one cause for a warning, such as a stale dump beside them.
fn drop_repeated_warnings<T>(bodies: &mut [Result<Done<T>>], warned: &mut HashSet<String>) {
    for done in bodies.iter_mut().flatten() {
        let is_new = |warning: &Problem| warned.insert(warning.render_warning(false));
        done.warnings.retain(is_new);
    }
}

impl<T> Done<T> {
    fn take_result(self, console: &mut Console, slowest: &mut Slowest) -> Result<T> {
        console.warn_of_all(&self.warnings);
        slowest.add(self.timing);
        self.result
    }
}

struct Timing {
    label: String,
    time: Duration,
}

/// The bodies that took longest, the slowest first.
struct Slowest {
    limit: usize,
    timings: Vec<Timing>,
}

impl Slowest {
    fn add(&mut self, timing: Timing) {
        let rank = self.timings.partition_point(|it| it.time > timing.time);
        self.timings.insert(rank, timing);
        self.timings.truncate(self.limit);
    }

    fn report(&self, console: &mut Console) {
        if self.timings.is_empty() {
            return;
        }
        let each = self.timings.iter().map(|Timing { label, time }| {
            format!("{} ({:.1} ms)", printable(label), time.as_secs_f64() * 1e3)
        });
        console.remark(&format!("slowest: {}", each.format(", ")));
    }
}

/// How a batch went, apart from what was found.
pub struct Totals {
    pub bodies: usize,
    pub failures: usize,
    /// Whether errors in some code kept a compiler from other code. Then the run cannot be clean.
    has_unchecked_code: bool,
}

impl Totals {
    pub fn status(&self, has_findings: bool) -> Status {
        match (self.failures, has_findings) {
            (0, false) if !self.has_unchecked_code => Status::Clean,
            (0, true) => Status::Findings,
            _ => Status::BadInput,
        }
    }

    /// Such as `checked 2 bodies: 1 error; 1 input failed`.
    pub fn summary(&self, verb: &str, findings: &str) -> String {
        let mut summary = format!("{verb} {}", counted(self.bodies, "body"));
        if !findings.is_empty() {
            summary += &format!(": {findings}");
        }
        if self.failures > 0 {
            summary += &format!("; {} failed", counted(self.failures, "input"));
        }
        summary
    }
}
