//! The path that explains a diagnostic, in a few words.

use rustc_hash::FxHashSet;

use super::diagnostic::Label;
use super::search::{Direction, Route, Searches};
use crate::facts::schema::Point;
use crate::query::Results;

/// The turns of a path that are named before it is cut short.
const NAMED_TURNS: usize = 6;

/// The names of the ends and the turns of a path ahead, if it has any turn.
pub fn by_points(
    results: &Results<'_>,
    searches: &Searches,
    anchor: Point,
    route: Route,
    end: &Label,
) -> Vec<String> {
    if route.direction == Direction::Backwards {
        return Vec::new();
    }
    let mut turns = searches.turns(results.facts(), route).peekable();
    if turns.peek().is_none() {
        return Vec::new();
    }
    let mut names = vec![results.name_of(anchor)];
    for turn in turns.by_ref().take(NAMED_TURNS) {
        names.push(results.name_of(turn));
    }
    if turns.next().is_some() {
        names.push("…");
    }
    names.extend(end.point.as_deref());
    names.dedup();
    // Around a loop with no branch, the way is from a point to itself, which says nothing.
    if names.len() == 1 {
        return Vec::new();
    }
    names.into_iter().map(str::to_owned).collect()
}

/// The lines of a path's ends, of each branch on it, and of where that leads. A path that has no
/// line between its ends needs no outline.
pub fn by_lines(
    results: &Results<'_>,
    searches: &Searches,
    route: Route,
    branches: &FxHashSet<Point>,
) -> Vec<String> {
    if branches.is_empty() {
        return Vec::new();
    }
    let Some(start) = results.map().point(route.found) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    let mut last = None;
    let mut is_turning = true;
    for point in searches.whole_path(results.facts(), route) {
        let location = results.map().point(point);
        let Some(location) = location.filter(|it| it.file() == start.file()) else {
            continue;
        };
        let line = location.line();
        let is_branch = branches.contains(&point);
        let is_arrival = is_turning && shows_a_way(location.text());
        if (is_arrival || is_branch) && lines.last() != Some(&line) {
            lines.push(line);
            is_turning = false;
        }
        is_turning |= is_branch;
        last = Some(line);
    }
    lines.extend(last);
    lines.dedup();
    let [first, between @ .., last] = &lines[..] else {
        return Vec::new();
    };
    if between.is_empty() {
        return Vec::new();
    }
    let named = [first].into_iter().chain(between.iter().take(NAMED_TURNS));
    let mut names: Vec<String> = named.map(|line| format!("line {line}")).collect();
    if between.len() > NAMED_TURNS {
        names.push("…".to_owned());
    }
    names.push(format!("line {last}"));
    names
}

/// A closing brace does not, nor a statement of several lines: that may be the `if` or the `match`
/// that the path is leaving.
fn shows_a_way(statement: &str) -> bool {
    statement.contains(char::is_alphanumeric) && !statement.contains('\n')
}
