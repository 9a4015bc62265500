//! Applies the fixes of a report, and keeps only what is then seen to compile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use ownlog_text::{Error, Result};

use super::disk::Disk;
use super::finder::{CopyFinder, JudgedInput};
use super::patch::{Fix, FixId, Patch};
use super::report::CopyReport;
use super::trial::{Outcome, Trial};
use super::vcs::{self, FixOptions};
use crate::analysis::Loader;
use crate::files::write::is_stream;
use crate::front::discover::InputKind;

/// Each round is a compilation, and is needed only if a fix touches or uncovers another.
const ROUNDS: usize = 16;

/// What came of fixing.
#[non_exhaustive]
pub struct Fixed {
    /// The report on the files as they are now.
    pub report: CopyReport,
    /// How many copies are gone from each file that was edited.
    pub files: BTreeMap<PathBuf, usize>,
    /// Each edit that was taken back, and whatever stopped the work.
    pub faults: Vec<Error>,
}

impl CopyFinder {
    /// Applies the fixes of `report` and those that they uncover. `loader` is the one that read it.
    ///
    /// Nothing is changed unless every input compiles and each file to edit is safe by `options`.
    /// Every change is compiled, and is taken back if that fails or a [`Shutdown`](crate::Shutdown)
    /// comes first.
    pub fn fix(&self, loader: &Loader<'_>, report: CopyReport, options: FixOptions) -> Fixed {
        let mut fixer = Fixer {
            options,
            edited: BTreeSet::new(),
            refuted: BTreeSet::new(),
            fixed: Fixed {
                report,
                files: BTreeMap::new(),
                faults: Vec::new(),
            },
        };
        if let Err(error) = fixer.run(self, loader) {
            fixer.fixed.faults.push(error);
        }
        fixer.fixed
    }
}

struct Fixer {
    options: FixOptions,
    /// The real paths of the files that have been found safe. Their changes since are this run's.
    edited: BTreeSet<PathBuf>,
    /// The fixes that do not compile.
    refuted: BTreeSet<FixId>,
    fixed: Fixed,
}

/// The fixes of one report, while they are tried.
#[derive(Clone, Copy)]
struct Round<'a> {
    patch: &'a Patch,
    trial: &'a Trial<'a>,
}

impl Fixer {
    fn run(&mut self, finder: &CopyFinder, loader: &Loader<'_>) -> Result<()> {
        finder.require_fixes()?;
        require_fixable_inputs(&self.fixed.report)?;
        let mut trial = None;
        for _ in 0..ROUNDS {
            let patch = &Patch::of(&self.fixed.report)?;
            if patch.fixes.is_empty() {
                break;
            }
            self.require_safe_files(patch)?;
            let trial = match &mut trial {
                Some(trial) => trial,
                None => trial.insert(Trial::new(finder, loader, &self.fixed.report)?),
            };
            self.apply(Round { patch, trial })?;
            self.withdraw_refuted();
        }
        Ok(())
    }

    fn require_safe_files(&mut self, patch: &Patch) -> Result<()> {
        let mut errors = Vec::new();
        let paths = patch.files.keys().filter(|it| !self.edited.contains(*it));
        for path in paths.clone() {
            errors.extend(is_stream(&patch.files[path].name).err());
        }
        if !(self.options.allow_dirty && self.options.allow_no_vcs) {
            for (path, risk) in vcs::risks(paths.map(PathBuf::as_path)) {
                let refusal = self.options.refusal(risk);
                errors.extend(refusal.map(|error| error.in_file(&patch.files[path].name)));
            }
        }
        self.edited.extend(patch.files.keys().cloned());
        Error::join(errors).map_or(Ok(()), Err)
    }

    /// Applies as much of the patch as compiles.
    fn apply(&mut self, round: Round<'_>) -> Result<()> {
        let all: Vec<usize> = (0..round.patch.fixes.len()).collect();
        if self.keep_if_it_compiles(round, &all)? {
            return Ok(());
        }
        // Only if the code still compiles as it was can an edit be to blame.
        if let Some(cause) = round.objection_to(&[])? {
            let heading = "nothing more is fixed, as the code no longer compiles as it was";
            return Err(Error::new(heading).quote(cause));
        }
        let mut good = Vec::new();
        self.sift(round, &all, &mut good)?;
        if !good.is_empty() && !self.keep_if_it_compiles(round, &good)? {
            let cause = "nothing more is fixed, as the same edits compile only at times";
            return Err(Error::new(cause));
        }
        Ok(())
    }

    fn keep_if_it_compiles(&mut self, round: Round<'_>, chosen: &[usize]) -> Result<bool> {
        let Round { patch, trial } = round;
        let mut changes = patch.apply(chosen)?;
        let Outcome::Compiles(report) = trial.run()? else {
            changes.take_back()?;
            return Ok(false);
        };
        changes.keep();
        self.fixed.report = report;
        for fix in chosen.iter().map(|&index| &patch.fixes[index]) {
            let name = patch.files[&fix.path].name.clone();
            *self.fixed.files.entry(name).or_default() += 1;
        }
        let refuted = std::mem::take(&mut self.refuted).into_iter();
        self.refuted = refuted.map(|id| patch.id_after(id, chosen)).collect();
        Ok(true)
    }

    /// Adds to `good` those of `candidates` that compile with it, and finds the others by halving.
    fn sift(
        &mut self,
        round: Round<'_>,
        candidates: &[usize],
        good: &mut Vec<usize>,
    ) -> Result<()> {
        let Some(cause) = round.objection_to(&[good, candidates].concat())? else {
            good.extend(candidates);
            return Ok(());
        };
        if let [index] = *candidates {
            let fix = &round.patch.fixes[index];
            self.refuted.insert(fix.id());
            self.fixed.faults.push(taken_back(fix, cause));
            return Ok(());
        }
        let (first, second) = candidates.split_at(candidates.len() / 2);
        self.sift(round, first, good)?;
        self.sift(round, second, good)
    }

    /// A fix that does not compile is no fix, in this report or in any later one.
    fn withdraw_refuted(&mut self) {
        if self.refuted.is_empty() {
            return;
        }
        let mut disk = Disk::default();
        let report = &mut self.fixed.report;
        for finding in &mut report.findings {
            let edits = finding.fix.as_deref().unwrap_or_default();
            if Fix::of(edits, &mut disk).is_some_and(|fix| self.refuted.contains(&fix.id())) {
                finding.fix = None;
                let remark = "`--fix` leaves it, because the edit does not compile";
                finding.diagnostic.help.push(remark.to_owned());
                report.totals.fixable -= 1;
            }
        }
        // To take an edit back is a change too, but one that leaves what the report saw.
        report.start = std::time::SystemTime::now();
    }
}

impl Round<'_> {
    /// Tries these fixes and takes them back. Gives the errors, if there were any.
    fn objection_to(self, chosen: &[usize]) -> Result<Option<String>> {
        let mut changes = self.patch.apply(chosen)?;
        let outcome = self.trial.run()?;
        changes.take_back()?;
        Ok(match outcome {
            Outcome::Compiles(_) => None,
            Outcome::Rejected(errors) => Some(errors),
        })
    }
}

fn require_fixable_inputs(report: &CopyReport) -> Result<()> {
    if !report.compiles() {
        return Err(Error::new("nothing is fixed, as not every input compiles"));
    }
    for JudgedInput { input, .. } in &report.inputs {
        if input.kind == InputKind::Program && !input.path.is_file() {
            let cause = "this is not a file, so it cannot be fixed";
            return Err(Error::new(cause).in_file(&input.path));
        }
    }
    Ok(())
}

fn taken_back(fix: &Fix, cause: String) -> Error {
    let message = "the edit for this copy does not compile, and was taken back";
    Error::at(fix.location().clone(), message)
        .help("this is a fault of the rules or of ownlog, not of your code")
        .quote(cause)
}
