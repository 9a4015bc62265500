//! Which rows become diagnostics, which of them share one, and in what order they come.

use std::collections::hash_map::Entry;

use ownlog_datalog::data::Value;
use ownlog_datalog::engine::Work;
use ownlog_datalog::language::wording::Template;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::slots::Slots;
use super::word::{Wording, plain};
use crate::facts::schema::Point;
use crate::front::presentation::has_points_in_source_order;
use crate::query::Results;
use crate::report::diagnostic::{Diagnostic, Label};
use crate::report::search::Searches;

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
    let mut collector = Collector {
        wording: Wording::default(),
        diagnostics: Vec::new(),
        worded: FxHashSet::default(),
        work: results.start_work(),
    };
    for template in &program.templates {
        if template.severity <= least {
            collector.apply(results, template)?;
        }
    }
    // A row that no template fits is shown by another row's diagnostic, so there must be one.
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    if !collector.diagnostics.iter().any(is_error) {
        for relation in results.rules().marked(Severity::Error) {
            collector.list(results, relation, Severity::Error)?;
        }
    }
    if least == Severity::Listing {
        for (id, relation) in program.relations() {
            let is_worded = || program.templates.iter().any(|it| it.subject == id);
            if !relation.outputs.is_empty() && !is_worded() {
                collector.list(results, id, Severity::Listing)?;
            }
        }
    }
    let mut diagnostics = collector.diagnostics;
    diagnostics.sort_by_cached_key(|diagnostic| (diagnostic.severity, rank(diagnostic)));
    if !has_points_in_source_order(results.facts()) {
        diagnostics.sort_by(|a, b| (a.severity, start(a)).cmp(&(b.severity, start(b))));
    }
    Ok(Diagnosis {
        diagnostics,
        searches: collector.wording.into_searches(),
    })
}

/// The point to sort by. A listing is one line that shows only its label, so it goes by that.
fn rank(diagnostic: &Diagnostic) -> Option<Point> {
    match (diagnostic.severity, diagnostic.labels.first()) {
        (Severity::Listing, Some(Label { at: Some(at), .. })) => Some(*at),
        _ => diagnostic.about.anchor,
    }
}

/// The file and the offset of the main label.
fn start(diagnostic: &Diagnostic) -> Option<(&str, u32)> {
    let location = diagnostic.labels.first()?.location.as_ref()?;
    Some((location.file(), location.span.start))
}

struct Collector {
    wording: Wording,
    diagnostics: Vec<Diagnostic>,
    /// The first template that fits a row words it.
    worded: FxHashSet<(RelationId, SmallVec<[Value; 4]>)>,
    work: Work,
}

impl Collector {
    fn apply(&mut self, results: &mut Results<'_>, template: &Template) -> Result<()> {
        let arity = results.program()[template.subject].arity();
        // The diagnostic for each set of values of the `per` variables.
        let mut faults: FxHashMap<Vec<Option<Value>>, usize> = FxHashMap::default();
        for hidden_row in results.table(template.rows)?.rows() {
            let row = &hidden_row[..arity];
            if !self.worded.insert((template.subject, row.into())) {
                continue;
            }
            results.check_time()?;
            let mut slots = Slots::new(template, hidden_row);
            let diagnostic = self.wording.word(results, template, row, &mut slots)?;
            let Some(per) = &template.per else {
                self.keep(diagnostic)?;
                continue;
            };
            match faults.entry(per.iter().map(|&slot| slots.get(slot)).collect()) {
                Entry::Occupied(fault) => merge(&mut self.diagnostics[*fault.get()], diagnostic),
                Entry::Vacant(fault) => {
                    fault.insert(self.diagnostics.len());
                    self.keep(diagnostic)?;
                }
            }
        }
        Ok(())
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
        relation: RelationId,
        severity: Severity,
    ) -> Result<()> {
        for row in results.table(relation)?.rows() {
            results.check_time()?;
            if !self.worded.contains(&(relation, row.into())) {
                self.keep(plain(results, relation, row, severity))?;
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
