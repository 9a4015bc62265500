//! Decides the clauses of a label: `if`, `unless`, and the searches `after` and `before`.

use ownlog_datalog::language::wording::{Argument, Connective, Label, Pattern};
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::lookup::{Filter, Lookup};
use super::search::{Direction, GoalId, Route, Searches};
use super::slots::Slots;
use crate::facts::schema::Point;
use crate::query::Results;

pub enum Verdict {
    Fails,
    /// With the path that the last search took, if there was any.
    Holds(Option<Route>),
}

/// An `after` or `before`, with its `until`.
struct Search<'t> {
    direction: Direction,
    sought: &'t Pattern,
    until: Option<&'t Pattern>,
}

/// The points in one column of some rows.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PointSet {
    rows: Filter,
    column: usize,
}

/// Searches that agree in this share their work.
#[derive(PartialEq, Eq, Hash)]
struct GoalKey {
    direction: Direction,
    targets: PointSet,
    barriers: Option<PointSet>,
}

/// A column of a pattern that gives a slot its value.
struct Binder {
    column: usize,
    slot: usize,
}

fn binders(pattern: &Pattern) -> impl Iterator<Item = Binder> {
    let arguments = pattern.arguments.iter().enumerate();
    arguments.filter_map(|(column, argument)| match *argument {
        Argument::Binds(slot) => Some(Binder { column, slot }),
        _ => None,
    })
}

impl PointSet {
    /// The values that the one new variable of a search can take.
    fn new(results: &Results<'_>, pattern: &Pattern, slots: &Slots) -> Option<Self> {
        Some(Self {
            rows: Filter::new(results, pattern, slots),
            column: binders(pattern).next()?.column,
        })
    }
}

#[derive(Default)]
pub struct Clauses {
    lookup: Lookup,
    goals: FxHashMap<GoalKey, GoalId>,
    pub searches: Searches,
}

impl Clauses {
    /// Goes through the clauses of `label` until one fails, and fills the slots that they bind.
    /// Searches start at `anchor`.
    pub fn decide(
        &mut self,
        results: &mut Results<'_>,
        label: &Label,
        anchor: Option<Point>,
        slots: &mut Slots,
    ) -> Result<Verdict> {
        let mut route = None;
        for (index, clause) in label.clauses.iter().enumerate() {
            let pattern = &clause.pattern;
            let direction = match clause.connective {
                Connective::If if self.bind(results, pattern, slots)? => continue,
                Connective::Unless if !self.bind(results, pattern, slots)? => continue,
                Connective::If | Connective::Unless => return Ok(Verdict::Fails),
                Connective::Until => continue,
                Connective::After => Direction::Forwards,
                Connective::Before => Direction::Backwards,
            };
            let search = Search {
                direction,
                sought: pattern,
                until: match label.clauses.get(index + 1) {
                    Some(next) if next.connective == Connective::Until => Some(&next.pattern),
                    _ => None,
                },
            };
            route = self.search(results, &search, anchor, slots)?;
            if route.is_none() {
                return Ok(Verdict::Fails);
            }
        }
        Ok(Verdict::Holds(route))
    }

    /// Whether a row matches. The first that does gives the new variables their values.
    fn bind(
        &mut self,
        results: &mut Results<'_>,
        pattern: &Pattern,
        slots: &mut Slots,
    ) -> Result<bool> {
        let filter = Filter::new(results, pattern, slots);
        let Some(row) = self.lookup.rows(results, &filter)?.next() else {
            return Ok(false);
        };
        for Binder { column, slot } in binders(pattern) {
            slots.set(slot, row[column]);
        }
        Ok(true)
    }

    /// Gives the new variable the nearest point that matches.
    fn search(
        &mut self,
        results: &mut Results<'_>,
        search: &Search<'_>,
        anchor: Option<Point>,
        slots: &mut Slots,
    ) -> Result<Option<Route>> {
        let Some(targets) = PointSet::new(results, search.sought, slots) else {
            return Ok(None);
        };
        if self.lookup.rows(results, &targets.rows)?.next().is_none() {
            return Ok(None);
        }
        let key = GoalKey {
            direction: search.direction,
            targets,
            barriers: search
                .until
                .and_then(|until| PointSet::new(results, until, slots)),
        };
        let goal = self.goal(results, key)?;
        let Some(route) = anchor.and_then(|anchor| self.searches.find(goal, anchor)) else {
            return Ok(None);
        };
        for Binder { slot, .. } in binders(search.sought) {
            slots.set(slot, route.found.0);
        }
        Ok(Some(route))
    }

    fn goal(&mut self, results: &mut Results<'_>, key: GoalKey) -> Result<GoalId> {
        if let Some(&goal) = self.goals.get(&key) {
            return Ok(goal);
        }
        let targets = self.points(results, &key.targets)?;
        let barriers = match &key.barriers {
            Some(barriers) => self.points(results, barriers)?,
            None => Vec::new(),
        };
        let goal = self
            .searches
            .add_goal(results.facts(), key.direction, &targets, &barriers);
        self.goals.insert(key, goal);
        Ok(goal)
    }

    fn points(&mut self, results: &mut Results<'_>, set: &PointSet) -> Result<Vec<Point>> {
        let rows = self.lookup.rows(results, &set.rows)?;
        Ok(rows.map(|row| Point(row[set.column])).collect())
    }
}
