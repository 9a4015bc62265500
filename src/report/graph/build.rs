//! From a body's results to its picture.

use ownlog_datalog::language::Severity;
use ownlog_text::{Error, Result};

use super::drawing::Drawing;
use super::findings::{draw_finding, draw_listing};
use super::liveness;
use super::picture::Graph;
use super::selection::Selection;
use super::shape::Shape;
use super::statements::Statements;
use crate::diagnose::search::Direction;
use crate::diagnose::{Diagnosis, diagnose};
use crate::facts::schema::Point;
use crate::query::Results;

/// What a [`Graph`] is to show.
#[derive(Clone, Debug, Default)]
pub struct GraphOptions {
    /// The heading, such as the name of the body.
    pub title: String,
    /// In a large body, show the part around this point instead of that around the first findings.
    pub around: Option<String>,
}

/// The control-flow graph with the copies, destroys, errors and live ranges on it.
pub fn graph(results: &mut Results<'_>, options: &GraphOptions) -> Result<Graph> {
    let _work = results.start_work();
    let Diagnosis {
        diagnostics,
        searches,
    } = diagnose(results, Severity::Listing)?;
    let flow = searches.flow(results.facts(), Direction::Forwards);
    let shape = Shape::of(flow, &results.facts().symbols);
    let around = match &options.around {
        Some(name) => Some(point_named(results, &shape, name)?),
        None => None,
    };
    let selection = Selection::new(&shape, diagnostics, around);
    let statements = Statements::new(results);
    let mut drawing = Drawing::new(options.title.clone(), &shape, &selection, &statements);
    let ranges = liveness::draw(results, &mut drawing, shape.point_count())?;
    for finding in &selection.findings {
        results.check_time()?;
        draw_finding(results, &searches, &ranges, &mut drawing, finding);
    }
    for listing in &selection.listings {
        results.check_time()?;
        draw_listing(results, &mut drawing, listing);
    }
    Ok(drawing.graph)
}

fn point_named(results: &Results<'_>, shape: &Shape<'_>, name: &str) -> Result<Point> {
    match results.facts().symbols.find(name.as_bytes()).map(Point) {
        Some(point) if shape.spot(point).is_some() => Ok(point),
        _ => Err(Error::new(format!("`{name}` is not a point of this body"))),
    }
}
