//! Applies the fixes of a report, and keeps only what is then seen to compile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use itertools::Itertools;
use ownlog_text::{Error, Result};

use super::disk::Disk;
use super::finder::CopyFinder;
use super::patch::{Fix, FixId, Patch};
use super::report::CopyReport;
use super::vcs::{self, Risk};
use crate::analysis::Loader;
use crate::files::write::is_stream;
use crate::front::discover::{Input, InputKind};

/// Each round is a compilation, and is needed only if a fix touches or uncovers another.
const ROUNDS: usize = 16;

/// Which files may be edited although git could not bring them back.
#[derive(Clone, Copy, Debug, Default)]
pub struct FixOptions {
    /// Those with changes that are not committed, and those that their repository does not track.
    pub allow_dirty: bool,
    /// Those that no repository tracks.
    pub allow_no_vcs: bool,
}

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
            finder: self,
            loader,
            options,
            inputs: report.inputs.iter().map(|it| it.input.clone()).collect(),
            edited: BTreeSet::new(),
            refuted: BTreeSet::new(),
            fixed: Fixed {
                report,
                files: BTreeMap::new(),
                faults: Vec::new(),
            },
        };
        if let Err(error) = fixer.run() {
            fixer.fixed.faults.push(error);
        }
        fixer.fixed
    }
}

struct Fixer<'a> {
    finder: &'a CopyFinder,
    loader: &'a Loader<'a>,
    options: FixOptions,
    inputs: Vec<Input>,
    /// The real paths of the files that have been found safe. Their changes since are this run's.
    edited: BTreeSet<PathBuf>,
    /// The fixes that do not compile.
    refuted: BTreeSet<FixId>,
    fixed: Fixed,
}

impl Fixer<'_> {
    fn run(&mut self) -> Result<()> {
        self.finder.require_fixes()?;
        if !self.fixed.report.compiles() {
            return Err(Error::new("nothing is fixed, as not every input compiles"));
        }
        let is_pipe = |input: &&Input| input.kind == InputKind::Program && !input.path.is_file();
        if let Some(input) = self.inputs.iter().find(is_pipe) {
            let cause = "this is not a file, so it cannot be fixed";
            return Err(Error::new(cause).in_file(&input.path));
        }
        for _ in 0..ROUNDS {
            let patch = Patch::of(&self.fixed.report)?;
            if patch.fixes.is_empty() {
                break;
            }
            self.require_safe_files(&patch)?;
            self.round(&patch)?;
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
    fn round(&mut self, patch: &Patch) -> Result<()> {
        let mut chosen: Vec<usize> = (0..patch.fixes.len()).collect();
        if self.keep_if_it_compiles(patch, &chosen)? {
            return Ok(());
        }
        // Only if the code still compiles as it was can an edit be to blame.
        if let Some(cause) = self.objection_to(patch, &[])? {
            let heading = "nothing more is fixed, as the code no longer compiles as it was";
            return Err(Error::new(heading).quote(cause));
        }
        let all = std::mem::take(&mut chosen);
        self.sift(patch, &all, &mut chosen)?;
        if !chosen.is_empty() && !self.keep_if_it_compiles(patch, &chosen)? {
            let cause = "nothing more is fixed, as the same edits compile only at times";
            return Err(Error::new(cause));
        }
        Ok(())
    }

    fn keep_if_it_compiles(&mut self, patch: &Patch, chosen: &[usize]) -> Result<bool> {
        let mut changes = patch.apply(chosen)?;
        let report = self.finder.find(self.loader, &self.inputs);
        if !report.compiles() {
            changes.take_back()?;
            return Ok(false);
        }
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
    fn sift(&mut self, patch: &Patch, candidates: &[usize], good: &mut Vec<usize>) -> Result<()> {
        let Some(cause) = self.objection_to(patch, &[good, candidates].concat())? else {
            good.extend(candidates);
            return Ok(());
        };
        if let [index] = *candidates {
            let fix = &patch.fixes[index];
            self.refuted.insert(fix.id());
            self.fixed.faults.push(taken_back(fix, cause));
            return Ok(());
        }
        let (first, second) = candidates.split_at(candidates.len() / 2);
        self.sift(patch, first, good)?;
        self.sift(patch, second, good)
    }

    /// Tries these fixes and takes them back. Gives the errors, if there were any.
    fn objection_to(&self, patch: &Patch, chosen: &[usize]) -> Result<Option<String>> {
        let mut changes = patch.apply(chosen)?;
        let report = self.finder.find(self.loader, &self.inputs);
        changes.take_back()?;
        let errors = report.render_errors(false) + &report.failures().join("\n");
        Ok((!report.compiles()).then(|| errors.trim_end().to_owned()))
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

fn taken_back(fix: &Fix, cause: String) -> Error {
    let message = "the edit for this copy does not compile, and was taken back";
    Error::at(fix.location().clone(), message)
        .help("this is a fault of the rules or of ownlog, not of your code")
        .quote(cause)
}

impl FixOptions {
    fn refusal(self, risk: Risk) -> Option<Error> {
        match risk {
            Risk::Uncommitted if !self.allow_dirty => Some(
                Error::new("this file has uncommitted changes")
                    .help("commit them, or give `--allow-dirty`"),
            ),
            Risk::Untracked if !self.allow_dirty && !self.allow_no_vcs => Some(
                Error::new("git does not track this file")
                    .help("commit it, or give `--allow-dirty` or `--allow-no-vcs`"),
            ),
            Risk::NoRepository(cause) if !self.allow_no_vcs => Some(
                Error::new("this file is not under version control")
                    .help("commit it to a git repository, or give `--allow-no-vcs`")
                    .quote(cause),
            ),
            _ => None,
        }
    }
}
