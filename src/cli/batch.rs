//! What the commands that take many paths have in common: order, failures, progress and the
//! summary.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use itertools::Itertools;
use ownlog::{Body, Error, Input, InputKind, Loader, Problem, Result};
use ownlog_text::{counted, printable};

use crate::arguments;
use crate::console::Console;
use crate::job::Job;
use crate::search::{each_part, note_passed_over, prepare_to_read, with_programs};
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
    /// Whether a program of several bodies is worked on too, after them.
    has_programs: bool,
    slowest: Option<usize>,
    /// Whether the output is for a person, who gets the slowest bodies without asking.
    pub is_human: bool,
}

/// The results for one input.
pub struct Finished<'a, T> {
    pub input: &'a Input,
    pub results: Vec<T>,
    /// Why other bodies have none. The batch shows these.
    pub failures: Vec<Error>,
    /// Whether there is a result for each of its bodies.
    pub is_complete: bool,
}

/// A body that was read and worked on.
struct Done<T> {
    timing: Timing,
    warnings: Vec<Problem>,
    leaves_code_unchecked: bool,
    is_program: bool,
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
            has_programs: false,
            slowest: arguments.slowest,
            is_human: true,
        };
        let mut passed_over = Vec::new();
        for survey in batch.loader.survey_all(batch.paths) {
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
        prepare_to_read(&batch.loader, &batch.inputs, console)?;
        batch.link(console);
        Ok(batch)
    }

    /// Gathers from each tree of fact directories. One for which that fails is reported once.
    fn link(&mut self, console: &mut Console) {
        let mut failed = HashSet::new();
        self.inputs.retain(|input| {
            let Err(error) = self.loader.link(input) else {
                return true;
            };
            if failed.insert(input.program_path().to_owned()) {
                console.error(&error);
            }
            false
        });
        self.failures += failed.len();
    }

    /// Reports and drops each input that `accept` fails for.
    pub fn refuse(&mut self, accept: impl Fn(&Input) -> Result<()>, console: &mut Console) {
        let before = self.inputs.len();
        let is_accepted = |input: &Input| accept(input).map_err(|it| console.error(&it)).is_ok();
        self.inputs.retain(is_accepted);
        self.failures += before - self.inputs.len();
    }

    pub fn loader(&self) -> &Loader<'a> {
        &self.loader
    }

    /// From now on, each program of several bodies is worked on too, after them.
    pub fn add_programs(&mut self) {
        self.has_programs = true;
        self.inputs = with_programs(std::mem::take(&mut self.inputs));
        let is_program = |input: &&Input| input.path.ends_with(Input::PROGRAM_DIRECTORY);
        let programs = self.inputs.iter().filter(is_program);
        let expected: HashSet<PathBuf> = programs.map(Input::expected).collect();
        self.orphans.retain(|orphan| !expected.contains(orphan));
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
        let mut ledger = Ledger {
            totals: Totals {
                bodies: 0,
                failures: self.failures,
                has_unchecked_code: false,
            },
            slowest: Slowest {
                limit: self.slowest.unwrap_or(SLOWEST),
                timings: Vec::new(),
            },
            warned: HashSet::new(),
        };
        let work_on_input = |input: &Input| {
            let bodies = self.work_on(input, &work);
            if let Some(bar) = &progress {
                bar.inc(1);
            }
            bodies
        };
        let report_input = |input: &Input, bodies: Vec<Result<Done<T>>>| {
            let mut errors = Vec::new();
            let finished = ledger.enter(input, bodies, &mut errors, console);
            if let Err(error) = report(console, finished) {
                errors.push(error);
            }
            for error in &errors {
                console.error(error);
            }
            ledger.totals.failures += errors.len();
            if console.is_closed() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        ownlog::run_batch(&self.inputs, |it| it.size, work_on_input, report_input);
        console.end_progress();
        let Ledger {
            totals, slowest, ..
        } = ledger;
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
        let results = each_part(&self.loader, input, self.has_programs, |body, bodies| {
            // The time to read an input counts for its body, if it has only one.
            let start = if bodies == 1 { opened } else { Instant::now() };
            let job = Job::new(input, &body, bodies);
            let warnings = body.warnings.clone();
            let leaves_code_unchecked = body.leaves_code_unchecked;
            let is_program = body.is_program();
            let result = work(&job, body).map_err(|error| error.in_body(&job.label));
            let timing = Timing {
                label: job.label,
                time: start.elapsed(),
            };
            Done {
                timing,
                warnings,
                leaves_code_unchecked,
                is_program,
                result,
            }
        });
        results.unwrap_or_else(|error| vec![Err(error)])
    }
}

/// What a run keeps from input to input.
struct Ledger {
    totals: Totals,
    slowest: Slowest,
    /// Many fact directories can have one cause for a warning, such as a stale dump beside them.
    warned: HashSet<String>,
}

impl Ledger {
    /// Counts the bodies of `input` and shows their warnings. Those that failed go to `errors`.
    fn enter<'i, T>(
        &mut self,
        input: &'i Input,
        bodies: Vec<Result<Done<T>>>,
        errors: &mut Vec<Error>,
        console: &mut Console,
    ) -> Finished<'i, T> {
        let mut results = Vec::new();
        let mut is_partial = false;
        for body in bodies {
            let mut done = match body {
                Ok(done) => done,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            if input.kind == InputKind::Facts {
                let is_new = |warning: &Problem| self.warned.insert(warning.render_warning(false));
                done.warnings.retain(is_new);
            }
            console.warn_of_all(&done.warnings);
            self.slowest.add(done.timing);
            is_partial |= done.leaves_code_unchecked;
            match done.result {
                Ok(result) => {
                    self.totals.bodies += usize::from(!done.is_program);
                    results.push(result);
                }
                Err(error) => errors.push(error),
            }
        }
        self.totals.has_unchecked_code |= is_partial;
        Finished {
            input,
            results,
            failures: errors.clone(),
            is_complete: errors.is_empty() && !is_partial && input.only.is_none(),
        }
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
