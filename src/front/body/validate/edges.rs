//! What must be true of `cfg_edge` by itself.

use ownlog_datalog::data::Database;

use crate::facts::schema::{CfgEdge, Point};
use crate::front::body::finding::{Finding, RowId};
use crate::front::rustc_names::{FIRST_POINT, is_point, statement_of};

/// There must be an edge, and where the names of points show how the first is meant, it must be so.
pub fn validate_edges(facts: &Database) -> Result<(), Finding> {
    let refuse = |cause: &str| Err(Finding::new(RowId::of::<CfgEdge>(0), cause));
    let Some(first) = facts.rows::<CfgEdge>().next() else {
        return refuse("there are no edges: a body needs at least one");
    };
    if is_header(facts, first) {
        return refuse("this looks like a header row, which a fact file must not have");
    }
    if is_backwards(facts, first) {
        let start = facts.symbols.name(first.to.0);
        let mid = facts.symbols.name(first.from.0);
        return refuse(&format!(
            "columns 1 and 2 are swapped: an edge leads from `{start}` to `{mid}`"
        ));
    }
    Ok(())
}

/// Whether `first` stands apart, before the edge that rustc writes first.
fn is_header(facts: &Database, first: CfgEdge) -> bool {
    let name = |point: Point| facts.symbols.name(point.0);
    if is_point(name(first.from)) || is_point(name(first.to)) {
        return false;
    }
    let mut rest = facts.rows::<CfgEdge>().skip(1).peekable();
    let is_in_first = |point| point == first.from || point == first.to;
    rest.peek()
        .is_some_and(|next| name(next.from) == FIRST_POINT)
        && !rest.any(|edge| is_in_first(edge.from) || is_in_first(edge.to))
}

/// Whether `edge` leads from the Mid of a statement to its Start, and none leads the right way. A
/// statement that loops to itself has both.
fn is_backwards(facts: &Database, edge: CfgEdge) -> bool {
    let name = |point: Point| facts.symbols.name(point.0);
    let is_reverse = |other: CfgEdge| other.from == edge.to && other.to == edge.from;
    statement_of(name(edge.to), name(edge.from)).is_some() && !facts.rows().any(is_reverse)
}
