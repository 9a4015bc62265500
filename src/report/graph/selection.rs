//! Chooses the findings, runs and statements that a picture has room for.

use std::collections::{BTreeSet, VecDeque};

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::language::Severity;
use ownlog_text::counted;
use rustc_hash::FxHashSet;

use super::shape::{RunId, Shape, Spot};
use crate::diagnose::Diagnostic;
use crate::facts::schema::Point;

/// The most runs that are drawn.
const RUNS: usize = 40;
/// A body with more statements than this, or more runs than are drawn, is shown in part.
const STATEMENTS: usize = 160;
/// The findings that are shown of such a body.
const FINDINGS: usize = 12;
/// The statements that it keeps on each side of their labels.
const CONTEXT: usize = 2;

pub struct Selection {
    /// The errors, warnings and notes that are listed.
    pub findings: Vec<Diagnostic>,
    /// The one-line results. Each is shown if its statement or edge is.
    pub listings: Vec<Diagnostic>,
    pub runs: BTreeSet<RunId>,
    /// What is left out.
    pub remarks: Vec<String>,
    /// In a large body, the statements near a label.
    near_labels: Option<FxHashSet<Spot>>,
}

impl Selection {
    /// Takes the first diagnostics, or those nearest to `around`.
    pub fn new(shape: &Shape<'_>, mut diagnostics: Vec<Diagnostic>, around: Option<Point>) -> Self {
        if let Some(around) = around {
            // Points are numbered in the order of the input.
            diagnostics.sort_by_cached_key(|diagnostic| {
                let points = labelled_points(shape, diagnostic);
                points.map(|point| point.0.abs_diff(around.0)).min()
            });
        }
        let (listings, mut findings): (Vec<_>, Vec<_>) = diagnostics
            .into_iter()
            .partition(|diagnostic| diagnostic.severity == Severity::Listing);
        let mut remarks = Vec::new();
        let is_large = shape.statement_count() > STATEMENTS || shape.runs.len() > RUNS;
        if is_large && findings.len() > FINDINGS {
            remarks.push(format!(
                "{FINDINGS} of {} are shown; `--around POINT` shows others",
                counted(findings.len(), "finding")
            ));
            findings.truncate(FINDINGS);
        }

        let mut points: Vec<Point> = around.into_iter().collect();
        for finding in &findings {
            points.extend(labelled_points(shape, finding));
        }
        if around.is_none()
            && findings.is_empty()
            && let Some(listing) = listings.first()
        {
            points.extend(labelled_points(shape, listing));
        }
        let focus: Vec<Spot> = points.iter().filter_map(|&it| shape.spot(it)).collect();
        let runs = nearest_runs(shape, &focus);
        if runs.len() < shape.runs.len() {
            remarks.push(format!(
                "{} of {} are shown; `…` stands for the rest",
                runs.len(),
                counted(shape.runs.len(), "straight run")
            ));
        }
        Self {
            findings,
            listings,
            runs,
            remarks,
            near_labels: is_large.then(|| with_context(&focus)),
        }
    }

    /// Whether a statement may be folded into one line with its neighbours.
    pub fn may_fold(&self, shape: &Shape<'_>, spot: Spot) -> bool {
        let Some(near_labels) = &self.near_labels else {
            return false;
        };
        let is_an_end = spot.index == 0 || spot.index + 1 == shape.runs[spot.run].len();
        !is_an_end && !near_labels.contains(&spot)
    }
}

fn labelled_points(shape: &Shape<'_>, diagnostic: &Diagnostic) -> impl Iterator<Item = Point> {
    let points = diagnostic.labels.iter().filter_map(|label| label.at);
    points.filter(|&point| shape.spot(point).is_some())
}

fn with_context(focus: &[Spot]) -> FxHashSet<Spot> {
    let mut spots = FxHashSet::default();
    for &Spot { run, index } in focus {
        for index in index.saturating_sub(CONTEXT)..=index + CONTEXT {
            spots.insert(Spot { run, index });
        }
    }
    spots
}

/// Goes outwards from `focus`, along edges and against them, and then on to what is unconnected.
fn nearest_runs(shape: &Shape<'_>, focus: &[Spot]) -> BTreeSet<RunId> {
    let mut neighbours: IndexVec<RunId, Vec<RunId>> = index_vec![Vec::new(); shape.runs.len()];
    for &(from, to) in shape.links.keys() {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut queue: VecDeque<RunId> = focus.iter().map(|spot| spot.run).collect();
    let mut all = shape.runs.indices();
    let mut runs = BTreeSet::new();
    while runs.len() < RUNS {
        let Some(run) = queue.pop_front().or_else(|| all.next()) else {
            break;
        };
        if runs.insert(run) {
            queue.extend(neighbours[run].iter().take(RUNS));
        }
    }
    runs
}
