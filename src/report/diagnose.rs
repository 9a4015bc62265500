//! Turns rows into diagnostics, by the `//@` lines of the rule set.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::patterns::{Matcher, Slots, value};
use super::{Diagnostic, Label};
use crate::datalog::wording::{Connective, LabelPoint, Piece, Template, Text};
use crate::datalog::{RelationId, Severity};
use crate::facts::Value;
use crate::query::Results;
use crate::text::{Location, Result};

/// The rows of one diagnostic that get labels.
const LABELLED_ROWS: usize = 4;

/// What is shown as the point of a label that marks a declaration.
const ENTRY: &str = "Entry";

/// The diagnostics down to the severity `least`: the most severe first, and then in the order of the
/// input. For [`Severity::Listing`] they include the rows of outputs that the rules do not word.
pub fn diagnostics(results: &mut Results<'_>, least: Severity) -> Result<Vec<Diagnostic>> {
    let program = results.program();
    let mut diagnoser = Diagnoser {
        analysis: results,
        matcher: Matcher::default(),
        parents: None,
        found: Vec::new(),
        worded: FxHashSet::default(),
    };
    for template in program
        .templates
        .iter()
        .filter(|template| template.severity <= least)
    {
        diagnoser.apply(template)?;
    }
    // A row that no template fits is shown by another row's diagnostic, so there must be one.
    if !diagnoser
        .found
        .iter()
        .any(|(_, diagnostic)| diagnostic.severity == Severity::Error)
    {
        let errors: Vec<RelationId> = diagnoser.analysis.rules().marked(Severity::Error).collect();
        errors
            .into_iter()
            .try_for_each(|relation| diagnoser.list(relation, Severity::Error))?;
    }
    for (id, relation) in program.relations().filter(|_| least == Severity::Listing) {
        if !relation.outputs.is_empty()
            && program
                .templates
                .iter()
                .all(|template| template.subject != id)
        {
            diagnoser.list(id, Severity::Listing)?;
        }
    }
    let mut found = diagnoser.found;
    found.sort_by_cached_key(|(anchor, diagnostic)| (diagnostic.severity, *anchor));
    Ok(found
        .into_iter()
        .map(|(_, diagnostic)| diagnostic)
        .collect())
}

/// The first point of a row.
pub(crate) fn anchor(results: &Results<'_>, relation: RelationId, row: &[Value]) -> Option<Value> {
    results.program()[relation]
        .signature
        .columns
        .iter()
        .position(|column| crate::facts::schema::is_point(column))
        .map(|column| row[column])
}

struct Diagnoser<'a, 'r> {
    analysis: &'a mut Results<'r>,
    matcher: Matcher,
    parents: Option<FxHashMap<Value, Value>>,
    /// Each with the value of its main point, to sort by.
    found: Vec<(Option<Value>, Diagnostic)>,
    worded: FxHashSet<(RelationId, SmallVec<[Value; 4]>)>,
}

impl Diagnoser<'_, '_> {
    fn list(&mut self, relation: RelationId, severity: Severity) -> Result<()> {
        for row in self
            .analysis
            .table(relation)?
            .rows()
            .filter(|&row| !self.worded.contains(&(relation, row.into())))
        {
            let (kind, message) = (
                self.analysis.program()[relation].name().to_owned(),
                self.analysis.show_row(relation, row),
            );
            let labels = self.plain_label(relation, row).into_iter().collect();
            self.found.push((
                anchor(self.analysis, relation, row),
                Diagnostic {
                    severity,
                    kind,
                    message,
                    labels,
                    path: Vec::new(),
                    help: Vec::new(),
                    rows: 1,
                    anchor: anchor(self.analysis, relation, row),
                    looks_back: false,
                },
            ));
        }
        Ok(())
    }

    fn plain_label(&self, relation: RelationId, row: &[Value]) -> Option<Label> {
        let point = Some(self.name(anchor(self.analysis, relation, row)?));
        Some(Label {
            role: "point".to_owned(),
            point,
            text: String::new(),
            location: self.analysis.locate_row(relation, row),
        })
    }

    fn name(&self, point: Value) -> String {
        self.analysis.facts().symbols.name(point).to_owned()
    }

    fn apply(&mut self, template: &Template) -> Result<()> {
        let arity = self.analysis.program()[template.subject].arity();
        let mut faults: FxHashMap<Slots, usize> = FxHashMap::default();
        for row in self.analysis.table(template.rows)?.rows() {
            if !self.worded.insert((template.subject, row[..arity].into())) {
                continue;
            }
            let mut slots: Slots = (0..template.slots.len())
                .map(|slot| row.get(slot).copied())
                .collect();
            let (anchor, mut diagnostic) = self.word(template, &row[..arity], &mut slots)?;
            let fault = template.per.as_ref().map(|per| {
                *faults
                    .entry(per.iter().map(|&slot| slots[slot]).collect())
                    .or_insert(self.found.len())
            });
            match fault.and_then(|index| self.found.get_mut(index)) {
                None => self.found.push((anchor, diagnostic)),
                Some((_, first)) => {
                    first.rows += 1;
                    diagnostic.labels.retain(|new| {
                        first.rows <= LABELLED_ROWS
                            && first
                                .labels
                                .iter()
                                .all(|old| !is_same_spot(old, new) || old.role != new.role)
                    });
                    first.labels.append(&mut diagnostic.labels);
                }
            }
        }
        Ok(())
    }

    fn word(
        &mut self,
        template: &Template,
        row: &[Value],
        slots: &mut Slots,
    ) -> Result<(Option<Value>, Diagnostic)> {
        let anchor = anchor(self.analysis, template.subject, row);
        let (mut labels, mut path) = (Vec::new(), Vec::new());
        let mut targets: SmallVec<[[Option<Value>; 3]; 6]> = SmallVec::new();
        for label in &template.labels {
            let Some(way) = self.matcher.resolve(self.analysis, label, anchor, slots)? else {
                continue;
            };
            let value_of = |argument| value(self.analysis, slots, argument);
            let point = match label.target.point {
                LabelPoint::Declaration => None,
                LabelPoint::At(argument) => match value_of(argument) {
                    Some(point) => Some(point),
                    None => continue,
                },
            };
            let place = label.target.place.and_then(value_of);
            let operand = label.target.operand.and_then(value_of);
            let target = [point, place, operand];
            // A label that marks the same operand as an earlier one gives way to it.
            if operand.is_some() && targets.contains(&target) {
                continue;
            }
            let name = point.map_or_else(|| ENTRY.to_owned(), |point| self.name(point));
            let location = self.locate(point, place, &label.role, operand);
            if let Some((anchor, (heads, is_cut))) = anchor
                .zip(way)
                .filter(|(_, (heads, _))| path.is_empty() && !heads.is_empty())
            {
                path = [anchor]
                    .into_iter()
                    .chain(heads)
                    .map(|point| self.name(point))
                    .chain(is_cut.then(|| "…".to_owned()))
                    .chain([name.clone()])
                    .dedup()
                    .collect();
            }
            let text = self.fill(template, &label.text, slots);
            let label = Label {
                role: label.role.clone(),
                point: Some(name),
                text,
                location,
            };
            // So a label with no clauses can stand in for the same one whose search failed.
            if !labels.contains(&label) {
                targets.push(target);
                labels.push(label);
            }
        }
        // Around a loop with no branch in it, the way is from a point to itself, which says nothing.
        // Nor do the blocks of MIR, to someone who reads Rust.
        let facts = self.analysis.facts();
        if path.len() == 1
            || facts
                .table(facts.schema.find("has_mir").unwrap())
                .rows()
                .next()
                .is_some()
        {
            path.clear();
        }
        if labels.is_empty() {
            labels.extend(self.plain_label(template.subject, row));
        }
        let (message, help) = (
            self.fill(template, &template.message, slots),
            template
                .help
                .iter()
                .map(|help| self.fill(template, help, slots))
                .collect(),
        );
        let looks_back = !template
            .labels
            .iter()
            .flat_map(|label| &label.clauses)
            .any(|(connective, _)| *connective == Connective::After);
        let order = if template.severity == Severity::Listing {
            targets.first().and_then(|target| target[0]).or(anchor)
        } else {
            anchor
        };
        Ok((
            order,
            Diagnostic {
                severity: template.severity,
                kind: template.kind.clone(),
                message,
                labels,
                path,
                help,
                rows: 1,
                anchor,
                looks_back,
            },
        ))
    }

    fn locate(
        &mut self,
        point: Option<Value>,
        place: Option<Value>,
        role: &str,
        operand: Option<Value>,
    ) -> Option<Location> {
        let (map, facts) = (&self.analysis.map(), self.analysis.facts());
        let parents = self.parents.get_or_insert_with(|| {
            facts
                .table(facts.schema.find("child_path").unwrap())
                .rows()
                .map(|row| (row[0], row[1]))
                .collect()
        });
        let outwards = std::iter::successors(place, |place| parents.get(place).copied())
            .take(crate::limits::FIELD_DEPTH + 1);
        map.locate(point, outwards, role, operand)
    }

    fn fill(&self, template: &Template, text: &Text, slots: &Slots) -> String {
        let pieces = text.iter().map(|piece| match piece {
            Piece::Literal(literal) => Cow::Borrowed(literal.as_str()),
            Piece::Slot(slot) => slots[*slot].map_or(Cow::Borrowed("?"), |value| {
                self.analysis.display(template.slots[*slot].1, value)
            }),
        });
        pieces.collect()
    }
}

fn is_same_spot(a: &Label, b: &Label) -> bool {
    if a.location.is_some() {
        a.location == b.location
    } else {
        a.point == b.point
    }
}
