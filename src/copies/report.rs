//! The findings of a whole run: one for each copy in the source, however often it is compiled.

use std::fmt;
use std::path::PathBuf;
use std::time::SystemTime;

use itertools::Itertools;
use ownlog_text::{Error, counted};
use rustc_hash::FxHashMap;

use super::disk::Disk;
use super::finder::{JudgedBody, JudgedInput};
use super::finding::{CopyFinding, Edit, position_of};
use super::parameters::Parameters;
use super::site::Site;
use super::verdicts::Verdict;
use crate::diagnose::Diagnostic;
use crate::front::discover::{Input, InputKind};

/// The verdicts on the copies of some inputs.
pub struct CopyReport {
    pub(super) inputs: Vec<JudgedInput>,
    pub(super) bodies: Vec<ReportedBody>,
    pub(super) findings: Vec<CopyFinding>,
    pub(super) totals: CopyTotals,
    pub(super) has_required: bool,
    /// No input was read before this.
    pub(super) start: SystemTime,
}

/// A body, with the verdicts on just the copies that it speaks for.
pub struct ReportedBody {
    /// The index of its input.
    pub input: usize,
    pub judged: JudgedBody,
}

/// How many copies there are. Each count is a part of the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CopyTotals {
    /// Those that people wrote, and that are not left out.
    pub copies: usize,
    /// Those that the program can do without.
    pub needless: usize,
    /// Those that have a fix.
    pub fixable: usize,
}

impl fmt::Display for CopyTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let copies = counted(self.copies, "copy");
        let (needless, fixable) = (self.needless, self.fixable);
        write!(f, "{copies}, {needless} needless, {fixable} fixable")
    }
}

/// A position in the source, whatever name its file was reached by.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SiteKey {
    /// The files that facts name are relative to who knows what, so each program has its own.
    program_of_facts: Option<PathBuf>,
    file: PathBuf,
    position: (usize, usize),
}

impl SiteKey {
    pub fn new(site: &Site, input: &Input, disk: &mut Disk) -> Self {
        let is_facts = input.kind == InputKind::Facts;
        Self {
            program_of_facts: is_facts.then(|| input.program_path().to_owned()),
            file: disk.file(&site.file).real_path.clone(),
            position: (site.line, site.column),
        }
    }
}

/// What all the bodies say of one copy in the source.
struct Copy {
    /// Each verdict, after the index of its body. There is at least one.
    verdicts: Vec<(usize, Verdict)>,
    /// How many calls its site is compiled into. One that is no copy has no verdict.
    calls: usize,
}

impl CopyReport {
    /// The findings, in the order of the inputs and then of the source.
    pub fn findings(&self) -> &[CopyFinding] {
        &self.findings
    }

    /// The counts, which leave out the inputs that have errors.
    pub fn totals(&self) -> CopyTotals {
        self.totals
    }

    /// What kept inputs or bodies from being analysed.
    pub fn failures(&self) -> impl Iterator<Item = &Error> {
        self.inputs.iter().flat_map(|input| &input.failures)
    }

    /// The errors in the analysed code. An input that has any has no findings.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.bodies.iter().flat_map(|body| &body.judged.errors)
    }

    /// Whether there is neither a failure nor an error.
    pub fn compiles(&self) -> bool {
        self.failures().next().is_none() && self.errors().next().is_none()
    }

    /// Whether all of the code compiles and has been judged.
    pub fn is_complete(&self) -> bool {
        self.compiles() && !self.bodies.iter().any(|it| it.judged.leaves_code_unjudged)
    }

    pub(super) fn of(mut inputs: Vec<JudgedInput>, has_required: bool, start: SystemTime) -> Self {
        let mut bodies = Vec::new();
        for (input, judged_input) in inputs.iter_mut().enumerate() {
            let has_errors = judged_input.bodies.iter().any(|it| !it.errors.is_empty());
            for mut judged in std::mem::take(&mut judged_input.bodies) {
                if has_errors {
                    judged.verdicts.clear();
                }
                bodies.push(ReportedBody { input, judged });
            }
        }
        let mut report = Self {
            inputs,
            bodies,
            findings: Vec::new(),
            totals: CopyTotals::default(),
            has_required,
            start,
        };
        let mut disk = Disk::default();
        let mut parameters = Parameters::default();
        for copy in report.take_copies(&mut disk) {
            let (body, verdict) = copy.settle(has_required);
            report.add(body, verdict, &mut parameters, &mut disk);
        }
        let for_parameters = parameters.findings(&report);
        report.findings.extend(for_parameters);
        report.sort();
        report
    }

    pub(super) fn input_of(&self, body: usize) -> &Input {
        &self.inputs[self.bodies[body].input].input
    }

    /// Takes the verdicts from the bodies, and puts those on one site together.
    fn take_copies(&mut self, disk: &mut Disk) -> Vec<Copy> {
        let mut copies: Vec<Copy> = Vec::new();
        let mut by_site: FxHashMap<SiteKey, usize> = FxHashMap::default();
        for body in 0..self.bodies.len() {
            for verdict in std::mem::take(&mut self.bodies[body].judged.verdicts) {
                let mut index = copies.len();
                if let Some(site) = &verdict.site {
                    let key = SiteKey::new(site, self.input_of(body), disk);
                    index = *by_site.entry(key).or_insert(index);
                }
                match copies.get_mut(index) {
                    Some(copy) => copy.verdicts.push((body, verdict)),
                    None => copies.push(Copy {
                        verdicts: vec![(body, verdict)],
                        calls: 0,
                    }),
                }
            }
        }
        for (index, body) in self.bodies.iter().enumerate() {
            for site in &body.judged.call_sites {
                if let Some(&copy) = by_site.get(&SiteKey::new(site, self.input_of(index), disk)) {
                    copies[copy].calls += 1;
                }
            }
        }
        copies
    }

    fn add(&mut self, body: usize, verdict: Verdict, parameters: &mut Parameters, disk: &mut Disk) {
        self.totals.copies += 1;
        self.totals.needless += usize::from(verdict.reason.is_some());
        if let Some(parameter) = &verdict.parameter {
            let key = SiteKey::new(&parameter.site, self.input_of(body), disk);
            parameters.add(key, parameter, body, &verdict);
        } else if let Some(mut diagnostic) = verdict.diagnostic.clone() {
            let edits = verdict.edits.clone();
            let fix = edits.and_then(|edits| on_disk(edits, self.input_of(body), disk));
            if verdict.is_fixable && fix.is_none() {
                let remark = "`--fix` leaves it, because there is no source file to edit";
                diagnostic.help.push(remark.to_owned());
            }
            self.totals.fixable += usize::from(fix.is_some());
            self.findings.push(CopyFinding {
                diagnostic,
                fix,
                body,
            });
        }
        self.bodies[body].judged.verdicts.push(verdict);
    }

    /// Where there is no source, they stay in the order of their bodies and points.
    fn sort(&mut self) {
        let bodies = &self.bodies;
        self.findings.sort_by_cached_key(|finding| {
            let position = finding.diagnostic.labels.first().and_then(position_of);
            (bodies[finding.body].input, position)
        });
    }
}

/// The edits in the order of their text and with the bytes of their files, if there are such files.
fn on_disk(mut edits: Vec<Edit>, input: &Input, disk: &mut Disk) -> Option<Vec<Edit>> {
    for edit in &mut edits {
        if input.kind == InputKind::Facts || !disk.file(edit.location.file()).is_regular {
            return None;
        }
        edit.bytes = disk.bytes_of(&edit.location);
    }
    edits.sort_by_key(|edit| edit.location.span);
    Some(edits)
}

impl Copy {
    /// The one verdict that holds for all the bodies, and the body that speaks for them.
    fn settle(mut self, has_required: bool) -> (usize, Verdict) {
        let verdicts = || self.verdicts.iter().map(|(_, verdict)| verdict);
        let is_unanimous = self.calls <= self.verdicts.len()
            && verdicts().map(|it| &it.reason).all_equal()
            && verdicts()
                .tuple_windows()
                .all(|(a, b)| same_parameter(a, b));
        let have_one_fix = verdicts().tuple_windows().all(|(a, b)| same_edits(a, b));
        // The strictest speaks, as its diagnostic has the cause.
        let strictest = verdicts().position_min_by_key(|it| (it.reason.is_some(), it.is_fixable));
        let (body, mut verdict) = self.verdicts.swap_remove(strictest.unwrap_or_default());
        if verdict.reason.is_some() && !is_unanimous {
            let cause = "it is compiled several times, and no one cure fits them all";
            verdict.overrule("repeated", cause, has_required);
        }
        if verdict.is_fixable && !have_one_fix {
            verdict.is_fixable = false;
            verdict.edits = None;
            if let Some(diagnostic) = &mut verdict.diagnostic {
                let remark = "`--fix` leaves it, because it is compiled in several ways";
                diagnostic.help.push(remark.to_owned());
            }
        }
        (body, verdict)
    }
}

fn same_parameter(one: &Verdict, other: &Verdict) -> bool {
    let position = |verdict: &Verdict| {
        let site = &verdict.parameter.as_ref()?.site;
        Some((site.line, site.column))
    };
    position(one) == position(other)
}

fn same_edits(one: &Verdict, other: &Verdict) -> bool {
    match (&one.edits, &other.edits) {
        (Some(one), Some(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| a.is_like(b))
        }
        (one, other) => one.is_none() && other.is_none(),
    }
}
