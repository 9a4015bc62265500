//! Which rows become diagnostics, which of them share one, and in what order they come.

use ownlog_datalog::engine::Work;
use ownlog_datalog::language::wording::Template;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::apply::{Applier, FaultKey};
use super::diagnostic::{Diagnostic, Label};
use super::search::Searches;
use super::turns::Turns;
use super::word::plain;
use crate::facts::schema::Point;
use crate::front::presentation::has_points_in_source_order;
use crate::query::Results;

/// The rows of one diagnostic that get labels.
const LABELLED_ROWS: usize = 4;

/// The diagnostics of one body.
pub struct Diagnosis {
    /// The most severe first, and then in the order of the input.
    pub diagnostics: Vec<Diagnostic>,
    /// What spells out their routes.
    pub searches: Searches,
}

/// The diagnostics down to the severity `least`. For [`Severity::Listing`] they include the rows of
/// outputs that the rules do not word.
pub fn diagnose(results: &mut Results<'_>, least: Severity) -> Result<Diagnosis> {
    let program = results.program();
    let mut applier = Applier::default();
    let mut collector = Collector {
        diagnostics: Vec::new(),
        work: results.start_work(),
        turns: match least {
            Severity::Listing => Turns::of(results)?,
            _ => Turns::default(),
        },
    };
    for template in &program.templates {
        if template.severity <= least && results.reports(template.subject) {
            collector.apply(results, &mut applier, template)?;
        }
    }
    // A row that no template fits is shown by another row's diagnostic, so there must be one.
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    if !collector.diagnostics.iter().any(is_error) {
        for relation in results.marked(Severity::Error) {
            collector.list(results, &applier, relation, Severity::Error)?;
        }
    }
    if least == Severity::Listing {
        for (id, relation) in program.relations() {
            let is_worded = || program.templates.iter().any(|it| it.subject == id);
            if !relation.outputs.is_empty() && results.reports(id) && !is_worded() {
                collector.list(results, &applier, id, Severity::Listing)?;
            }
        }
    }
    let mut diagnostics = collector.diagnostics;
    diagnostics.sort_by_cached_key(|diagnostic| {
        let turn = diagnostic.about.turn.unwrap_or(usize::MAX);
        (diagnostic.severity, rank(diagnostic), turn)
    });
    if !has_points_in_source_order(results.facts()) {
        diagnostics.sort_by(|a, b| (a.severity, start(a)).cmp(&(b.severity, start(b))));
    }
    Ok(Diagnosis {
        diagnostics,
        searches: applier.into_searches(),
    })
}

/// The point to sort by. A listing is one line that shows only its label, so it goes by that.
fn rank(diagnostic: &Diagnostic) -> Option<Point> {
    match (diagnostic.severity, diagnostic.labels.first()) {
        (Severity::Listing, Some(Label { at: Some(at), .. })) => Some(*at),
        _ => diagnostic.about.anchor,
    }
}

/// The file and the position of the main label.
fn start(diagnostic: &Diagnostic) -> Option<(&str, (usize, usize))> {
    let location = diagnostic.labels.first()?.location.as_ref()?;
    Some((location.file(), location.line_and_column()))
}

struct Collector {
    diagnostics: Vec<Diagnostic>,
    work: Work,
    turns: Turns,
}

impl Collector {
    fn apply(
        &mut self,
        results: &mut Results<'_>,
        applier: &mut Applier,
        template: &Template,
    ) -> Result<()> {
        // The index of the diagnostic of each fault.
        let mut faults: FxHashMap<FaultKey, usize> = FxHashMap::default();
        applier.apply(results, template, |mut worded| {
            worded.diagnostic.about.turn = self.turns.of_row(template.subject, worded.row);
            if let Some(key) = worded.key {
                if let Some(&first) = faults.get(&key) {
                    merge(&mut self.diagnostics[first], worded.diagnostic);
                    return Ok(());
                }
                faults.insert(key, self.diagnostics.len());
            }
            self.keep(worded.diagnostic)
        })
    }

    /// Charges a diagnostic twice, as it will be held beside its rendering.
    fn keep(&mut self, diagnostic: Diagnostic) -> Result<()> {
        let mut bytes = size_of::<Diagnostic>() + diagnostic.message.len();
        for label in &diagnostic.labels {
            bytes += size_of::<Label>() + label.text.len();
        }
        self.work.hold(2 * bytes)?;
        self.diagnostics.push(diagnostic);
        Ok(())
    }

    /// Adds the rows of a relation that have not been worded, as they are.
    fn list(
        &mut self,
        results: &mut Results<'_>,
        applier: &Applier,
        relation: RelationId,
        severity: Severity,
    ) -> Result<()> {
        for row in results.table(relation)?.rows() {
            results.check_time()?;
            if !applier.has_worded(relation, row) {
                let mut diagnostic = plain(results, relation, row, severity);
                diagnostic.about.turn = self.turns.of_row(relation, row);
                self.keep(diagnostic)?;
            }
        }
        Ok(())
    }
}

/// Makes `first` stand for the row of `other` too.
fn merge(first: &mut Diagnostic, mut other: Diagnostic) {
    let rows = first.rows + 1;
    // Such rows come in no useful order, and each would bring a later use of its own.
    if first.about.has_opaque_rows {
        if start(&other) < start(first) {
            std::mem::swap(first, &mut other);
        }
        let main_role = other.labels.first().map(|main| main.role.clone());
        other
            .labels
            .retain(|it| Some(&it.role) == main_role.as_ref());
    }
    first.rows = rows;
    if first.rows > LABELLED_ROWS {
        return;
    }
    let mut labels = other.labels;
    labels.retain(|new| !first.labels.iter().any(|old| repeats(old, new)));
    first.labels.extend(labels);
}

/// Whether two labels mark one spot in one role.
fn repeats(old: &Label, new: &Label) -> bool {
    let is_same_spot = match old.location {
        Some(_) => old.location == new.location,
        None => old.at == new.at,
    };
    is_same_spot && old.role == new.role
}
