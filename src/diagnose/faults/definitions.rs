//! Where the place of a fault got its value.

use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Meaning, Violation};
use crate::diagnose::Diagnostic;
use crate::diagnose::search::{Direction, GoalId, Searches};
use crate::facts::Nesting;
use crate::facts::schema::{Borrowed, DefAt, Inout, Owned, ParameterIndex, Place, Point};
use crate::front::source_map::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    At(Point),
    Parameter,
}

/// Those of one body.
pub struct Definitions<'a> {
    facts: &'a Database,
    nesting: &'a Nesting,
    /// Where each place itself is defined.
    exactly: FxHashMap<Place, Vec<Point>>,
    /// Where a place strictly within each is.
    partly: FxHashMap<Place, Vec<Point>>,
    parameters: FxHashSet<Place>,
    goals: FxHashMap<Place, GoalId>,
}

impl<'a> Definitions<'a> {
    pub fn new(facts: &'a Database, nesting: &'a Nesting) -> Self {
        let mut exactly: FxHashMap<Place, Vec<Point>> = FxHashMap::default();
        let mut partly: FxHashMap<Place, Vec<Point>> = FxHashMap::default();
        for DefAt { place, point } in facts.rows() {
            exactly.entry(place).or_default().push(point);
            for outer in nesting.outwards(place).skip(1) {
                partly.entry(outer).or_default().push(point);
            }
        }
        let parameters = (facts.rows().map(|ParameterIndex { root, .. }| root))
            .chain(facts.rows().map(|Owned { place }| place))
            .chain(facts.rows().map(|Borrowed { place }| place))
            .chain(facts.rows().map(|Inout { place }| place));
        Self {
            facts,
            nesting,
            exactly,
            partly,
            parameters: parameters.collect(),
            goals: FxHashMap::default(),
        }
    }

    /// What the diagnostic marks as such, or else the nearest definition before the row's point.
    pub fn of(
        &mut self,
        row: &Violation,
        diagnostic: &Diagnostic,
        searches: &mut Searches,
    ) -> Option<Definition> {
        // Under these, a label of that role may be about another place, or be the mistake itself.
        let must_search = matches!(row.meaning, Meaning::Loan(..) | Meaning::UnknownVariant(_));
        let mut labels = diagnostic.labels.iter();
        let label = labels.find(|label| Role::named(&label.role) == Role::Definition);
        match label {
            Some(label) if !must_search => {
                Some(label.at.map_or(Definition::Parameter, Definition::At))
            }
            _ => self.nearest(row.place?, row.point?, searches),
        }
    }

    fn nearest(
        &mut self,
        place: Place,
        from: Point,
        searches: &mut Searches,
    ) -> Option<Definition> {
        let goal = *self.goals.entry(place).or_insert_with(|| {
            let around = self.nesting.outwards(place);
            let around = around.filter_map(|outer| self.exactly.get(&outer));
            let points = around.chain(self.partly.get(&place)).flatten();
            let points = points.copied().collect_vec();
            searches.add_goal(self.facts, Direction::Backwards, &points, &[])
        });
        if let Some(route) = searches.find(goal, from) {
            return Some(Definition::At(route.found));
        }
        let is_parameter = self.parameters.contains(&self.nesting.root(place));
        is_parameter.then_some(Definition::Parameter)
    }
}
