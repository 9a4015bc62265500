//! Whether a dump says what the facts say, in all that both have and that is cheap to compare.

use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashSet;

use crate::facts::schema::{
    CfgEdge, LoanIssuedAt, PathAccessedAtBase, PathIsVar, Place as Path, SubsetBase, VarDefinedAt,
    VarUsedAt,
};
use crate::front::rust::dumps::Pass;
use crate::front::rust::facts::{Matched, origin_named};
use crate::front::rust::mir::{Access, Local, Projection, Statement, StatementKind};
use crate::front::rust::paths::local_named;

pub fn agrees(body: &Matched<'_, '_>, pass: Pass, facts: &Database) -> bool {
    has_the_edges(body, facts)
        && has_the_locals(body, facts)
        && has_the_loans(body, facts)
        && has_the_accesses(body, facts)
        && (pass == Pass::Renumber || has_the_subsets(body, facts))
}

fn has_the_edges(body: &Matched<'_, '_>, facts: &Database) -> bool {
    let edges: FxHashSet<CfgEdge> = facts.rows().collect();
    for step in body.points.steps() {
        let from = step.mid;
        for &block in &step.statement.successors {
            let first = body.points.blocks.get(block).and_then(|it| it.first());
            let start = first.map(|first| first.start);
            if !start.is_some_and(|to| edges.contains(&CfgEdge { from, to })) {
                return false;
            }
        }
    }
    true
}

/// Each local that the facts have is declared, and is named where they define or use it.
fn has_the_locals(body: &Matched<'_, '_>, facts: &Database) -> bool {
    let local = |variable| local_named(facts.symbols.name(variable));
    let is_declared = |PathIsVar { variable, .. }| {
        local(variable.0).is_some_and(|local| body.mir.locals.contains_key(&local))
    };
    let is_named = |variable, point| match (local(variable), body.points.at(point)) {
        (Some(local), Some(step)) => names(step.statement, local),
        _ => false,
    };
    let is_defined = |row: VarDefinedAt| is_named(row.variable.0, row.point);
    let is_used = |row: VarUsedAt| is_named(row.variable.0, row.point);
    facts.rows().all(is_declared) && facts.rows().all(is_defined) && facts.rows().all(is_used)
}

/// A `return` uses the result without naming it, and an `assert` does not print all its operands.
fn names(statement: &Statement<'_>, local: Local) -> bool {
    let mut places = statement.mentions.iter().map(|mention| &mention.place);
    matches!(statement.kind, StatementKind::Exit | StatementKind::Other)
        || places.any(|it| it.local == local || it.projections.contains(&Projection::Index(local)))
}

fn has_the_loans(body: &Matched<'_, '_>, facts: &Database) -> bool {
    body.loans(facts).len() == facts.rows::<LoanIssuedAt>().count()
}

/// An access is recorded on the nearest place that has a path. So where the facts have one to a
/// local, they have one to each path in it that the statement moves or borrows.
fn has_the_accesses(body: &Matched<'_, '_>, facts: &Database) -> bool {
    let accesses = facts
        .rows()
        .map(|PathAccessedAtBase { path, point }| (point, path));
    accesses.into_group_map().iter().all(|(&point, paths)| {
        let step = body.points.at(point);
        step.is_some_and(|step| accesses_these(body, step.statement, paths))
    })
}

/// The elements of an array are left out, as a run of them has no path of its own.
fn accesses_these(body: &Matched<'_, '_>, statement: &Statement<'_>, paths: &[Path]) -> bool {
    for &path in paths {
        if let Some(place) = body.paths.place(path)
            && !place.is_whole_local()
            && place.elements().is_none()
            && !statement.mentions.iter().any(|it| it.place.lies_in(place))
        {
            return false;
        }
    }
    for mention in &statement.mentions {
        let is_in_same_local = |&path: &Path| body.paths.local(path) == Some(mention.place.local);
        if matches!(
            mention.access,
            Access::Move | Access::SharedBorrow | Access::MutableBorrow
        ) && let Some(path) = body.paths.path(&mention.place)
            && mention.place.elements().is_none()
            && !paths.contains(&path)
            && paths.iter().any(is_in_same_local)
        {
            return false;
        }
    }
    true
}

/// The bounds that a closure passes on follow from these.
fn has_the_subsets(body: &Matched<'_, '_>, facts: &Database) -> bool {
    let mut dumped = FxHashSet::default();
    for bound in &body.mir.regions.constraints {
        let longer = origin_named(facts, bound.longer);
        dumped.extend(longer.zip(origin_named(facts, bound.shorter)));
    }
    let is_dumped = |row: SubsetBase| dumped.contains(&(row.subset, row.superset));
    facts.rows().all(is_dumped)
}
