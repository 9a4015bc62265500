//! The searches in one body. They are kept, so that a path is only spelt out for whoever asks.

use std::cell::OnceCell;

use index_vec::{IndexVec, define_index_type};
use ownlog_datalog::data::Database;

use super::flow::{Direction, Flow, Position};
use super::goal::Goal;
use crate::facts::schema::Point;

define_index_type! {
    /// A set of targets, with its barriers and its direction.
    pub struct GoalId = u32;
}

/// A path that a search has found. It is this small however long the path is.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    goal: GoalId,
    start: Position,
    pub direction: Direction,
    /// The target at which the search ended.
    pub found: Point,
}

/// Each method that takes facts must be given the same ones.
#[derive(Default)]
pub struct Searches {
    forwards: OnceCell<Flow>,
    backwards: OnceCell<Flow>,
    goals: IndexVec<GoalId, (Direction, Goal)>,
}

impl Searches {
    pub fn flow(&self, facts: &Database, direction: Direction) -> &Flow {
        let flow = match direction {
            Direction::Forwards => &self.forwards,
            Direction::Backwards => &self.backwards,
        };
        flow.get_or_init(|| Flow::new(facts, direction))
    }

    pub fn add_goal(
        &mut self,
        facts: &Database,
        direction: Direction,
        targets: &[Point],
        barriers: &[Point],
    ) -> GoalId {
        let goal = Goal::new(self.flow(facts, direction), targets, barriers);
        self.goals.push((direction, goal))
    }

    /// A shortest way from `from` to a target that has at least one edge, and crosses no barrier.
    pub fn find(&mut self, id: GoalId, from: Point) -> Option<Route> {
        let (direction, goal) = &mut self.goals[id];
        let flow = match direction {
            Direction::Forwards => self.forwards.get()?,
            Direction::Backwards => self.backwards.get()?,
        };
        let start = flow.position(from)?;
        Some(Route {
            goal: id,
            start,
            direction: *direction,
            found: flow.point(goal.nearest(flow, start)?),
        })
    }

    /// The points at which the search came out of a branch or into a join, in its own order.
    pub fn turns(&self, facts: &Database, route: Route) -> impl Iterator<Item = Point> {
        let flow = self.flow(facts, route.direction);
        let (_, goal) = &self.goals[route.goal];
        let legs = goal.legs(flow, route.start);
        legs.skip(1).map(|leg| flow.point(*leg.start()))
    }

    /// Every point of a route, in the order in which the program runs through them.
    pub fn whole_path(&self, facts: &Database, route: Route) -> Vec<Point> {
        let flow = self.flow(facts, route.direction);
        let (_, goal) = &self.goals[route.goal];
        let mut path = Vec::new();
        for leg in goal.legs(flow, route.start) {
            path.extend(flow.points(leg));
        }
        if route.direction == Direction::Backwards {
            path.reverse();
        }
        path
    }
}
