//! Words one row.

use std::cell::OnceCell;

use ownlog_datalog::data::Value;
use ownlog_datalog::language::wording::{LabelPoint, LabelTarget, Piece, Template, Text};
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::{Location, Result};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::clauses::{Clauses, Verdict};
use super::diagnostic::{About, Diagnostic, Label};
use super::outline;
use super::search::{Direction, Route, Searches};
use super::slots::Slots;
use crate::facts::Nesting;
use crate::facts::schema::{BranchAt, CfgEdge, Place, Point, Type};
use crate::front::presentation::has_readable_points;
use crate::front::source_map::Role;
use crate::query::Results;

/// What is shown as the point of a label that marks a declaration.
const DECLARATION: &str = "Entry";

/// What a label marks, once its clauses have held.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    /// None for the declaration of the place.
    point: Option<Point>,
    place: Option<Place>,
    operand: Option<Value>,
}

/// A label whose clauses hold.
struct Found {
    label: Label,
    target: Target,
    /// The path to it, if that can explain the row.
    route: Option<Route>,
}

/// What the diagnostics of one body share.
#[derive(Default)]
pub struct Wording {
    clauses: Clauses,
    nesting: OnceCell<Nesting>,
    branches: OnceCell<FxHashSet<Point>>,
}

impl Wording {
    pub fn into_searches(self) -> Searches {
        self.clauses.searches
    }

    /// The diagnostic for `row`, which is one of the template's subject.
    pub fn word(
        &mut self,
        results: &mut Results<'_>,
        template: &Template,
        row: &[Value],
        slots: &mut Slots,
    ) -> Result<Diagnostic> {
        let anchor = results.points_of(template.subject, row).next();
        let found = self.find_labels(results, template, anchor, slots)?;
        let results = &*results;
        let mut route = None;
        let mut path = Vec::new();
        if let Some(explaining) = self.explaining(results, &found) {
            route = explaining.route;
            path = self.outline(results, anchor, explaining);
        }
        let mut labels: Vec<Label> = found.into_iter().map(|found| found.label).collect();
        if labels.is_empty() {
            labels.extend(plain_label(results, template.subject, row));
        }
        let fill = |text| slots.fill(results, template, text);
        Ok(Diagnostic {
            severity: template.severity,
            kind: template.kind.clone(),
            message: fill(&template.message),
            help: template.help.iter().map(fill).collect(),
            rows: 1,
            summary: template.summary.as_ref().map(fill),
            about: About {
                anchor,
                subjects: subjects(results, template, slots),
                edge: edge(results, template.subject, row, &labels),
                route,
                turn: None,
                has_opaque_rows: !has_readable_points(results.facts()),
            },
            labels,
            path,
        })
    }

    fn find_labels(
        &mut self,
        results: &mut Results<'_>,
        template: &Template,
        anchor: Option<Point>,
        slots: &mut Slots,
    ) -> Result<Vec<Found>> {
        let mut found: Vec<Found> = Vec::new();
        for written in &template.labels {
            let Verdict::Holds(route) = self.clauses.decide(results, written, anchor, slots)?
            else {
                continue;
            };
            let Some(target) = target(results, written.target, slots) else {
                continue;
            };
            // A label that marks the same operand as an earlier one gives way to it.
            if target.operand.is_some() && found.iter().any(|earlier| earlier.target == target) {
                continue;
            }
            let role = Role::named(&written.role);
            let label = Label {
                role: written.role.clone(),
                point: Some(match target.point {
                    Some(point) => results.name_of(point).to_owned(),
                    None => DECLARATION.to_owned(),
                }),
                text: slots.fill(results, template, &written.text),
                location: self.locate(results, target, role),
                at: target.point,
                stands_alone: quotes_code(&written.text),
            };
            // So a label with no clauses can stand in for the same one whose search failed.
            if found.iter().all(|earlier| earlier.label != label) {
                found.push(Found {
                    label,
                    target,
                    route: route.filter(|route| can_explain(route, role)),
                });
            }
        }
        Ok(found)
    }

    fn locate(&self, results: &Results<'_>, target: Target, role: Role) -> Option<Location> {
        let map = results.map();
        if map.files.is_empty() {
            return None;
        }
        let nesting = self.nesting.get_or_init(|| Nesting::of(results.facts()));
        let places = target.place.into_iter();
        let outwards = places.flat_map(|place| nesting.outwards(place));
        // The rules have a point of their own before the body, where parameters get their values.
        let is_in_body = |&point: &Point| {
            let flow = || self.searches().flow(results.facts(), Direction::Forwards);
            map.point(point).is_some() || flow().position(point).is_some()
        };
        let point = target.point.filter(is_in_body);
        map.locate(point, outwards, role, target.operand)
    }

    fn searches(&self) -> &Searches {
        &self.clauses.searches
    }

    /// The label whose path is the diagnostic's: one ahead of the row's point rather than one
    /// behind it, and then one past a branch or a join rather than one straight on.
    fn explaining<'f>(&self, results: &Results<'_>, found: &'f [Found]) -> Option<&'f Found> {
        let routes = found.iter().filter_map(|found| Some((found, found.route?)));
        let best = routes.min_by_key(|&(_, route)| {
            let mut turns = self.searches().turns(results.facts(), route);
            let is_behind = route.direction == Direction::Backwards;
            (is_behind, !is_behind && turns.next().is_none())
        });
        best.map(|(found, _)| found)
    }

    fn outline(&self, results: &Results<'_>, anchor: Option<Point>, to: &Found) -> Vec<String> {
        let (Some(anchor), Some(route)) = (anchor, to.route) else {
            return Vec::new();
        };
        if has_readable_points(results.facts()) {
            return outline::by_points(results, self.searches(), anchor, route, &to.label);
        }
        let facts = results.facts();
        let branches = || facts.rows().map(|BranchAt { point }| point).collect();
        let branches = self.branches.get_or_init(branches);
        outline::by_lines(results, self.searches(), route, branches)
    }
}

/// The diagnostic for a row that no template words.
pub fn plain(
    results: &Results<'_>,
    relation: RelationId,
    row: &[Value],
    severity: Severity,
) -> Diagnostic {
    Diagnostic {
        severity,
        kind: results.program()[relation].name().to_owned(),
        message: results.show_row(relation, row),
        labels: plain_label(results, relation, row).into_iter().collect(),
        path: Vec::new(),
        help: Vec::new(),
        rows: 1,
        summary: None,
        about: About {
            anchor: results.points_of(relation, row).next(),
            ..About::default()
        },
    }
}

fn plain_label(results: &Results<'_>, relation: RelationId, row: &[Value]) -> Option<Label> {
    let anchor = results.points_of(relation, row).next()?;
    Some(Label {
        point: Some(results.name_of(anchor).to_owned()),
        at: Some(anchor),
        ..Label::wordless("point", results.locate_row(relation, row))
    })
}

fn target(results: &Results<'_>, written: LabelTarget, slots: &Slots) -> Option<Target> {
    let value = |argument| slots.value(results, argument);
    Some(Target {
        point: match written.point {
            LabelPoint::Declaration => None,
            LabelPoint::At(argument) => Some(Point(value(argument)?)),
        },
        place: written.place.and_then(value).map(Place),
        operand: written.operand.and_then(value),
    })
}

/// A search backwards explains a row if it finds what took the value. One that finds where the
/// value was defined or borrowed only gives background.
fn can_explain(route: &Route, role: Role) -> bool {
    route.direction == Direction::Forwards || matches!(role, Role::Consume | Role::Use)
}

/// Backticks are the one piece of markup that a rule's texts have.
fn quotes_code(text: &Text) -> bool {
    text.iter()
        .any(|piece| matches!(piece, Piece::Literal(literal) if literal.contains('`')))
}

fn subjects(results: &Results<'_>, template: &Template, slots: &Slots) -> SmallVec<[Value; 2]> {
    let columns = &results.program()[template.rows].signature.columns;
    let mut subjects = SmallVec::new();
    for piece in &template.message {
        if let Piece::Slot(slot) = *piece
            && let Some(Type::Place | Type::Variable | Type::Loan | Type::Origin) =
                columns.get(slot).and_then(Type::of)
        {
            subjects.extend(slots.get(slot));
        }
    }
    subjects
}

fn edge(
    results: &Results<'_>,
    relation: RelationId,
    row: &[Value],
    labels: &[Label],
) -> Option<CfgEdge> {
    let mut points = results.points_of(relation, row);
    let from = points.next()?;
    let to = points.next()?;
    (labels.first()?.at == Some(to)).then_some(CfgEdge { from, to })
}
