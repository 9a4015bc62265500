//! The copies and destroys of a body, in the one typed form that all their readers share.

use ownlog_datalog::data::Database;
use ownlog_datalog::language::Program;
use ownlog_text::Result;
use rustc_hash::FxHashSet;

use super::results::Results;
use super::typed::relation_of;
use crate::facts::schema::{
    CfgEdge, CopyRequired, DestroyAfterDef, DestroyAfterUse, DestroyOnEdge, Place, Point,
};

/// What must be inserted into a body.
#[derive(Debug)]
pub struct Placements {
    pub copies: Vec<CopyRequired>,
    /// Those after uses, those after definitions, and then the rest, each in the order of points.
    pub destroys: Vec<Destroy>,
}

#[derive(Clone, Copy, Debug)]
pub struct Destroy {
    pub moment: Moment,
    pub place: Place,
}

/// Where a destroy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// Before execution starts at this point.
    OnEntry(Point),
    /// After the operands of this point, and before its definitions.
    AfterUse(Point),
    /// After the definitions of this point.
    AfterDef(Point),
    OnEdge {
        from: Point,
        to: Point,
    },
}

impl Placements {
    /// Fails unless `program` derives them as the default rules declare them.
    pub fn require(program: &Program) -> Result<()> {
        relation_of::<CopyRequired>(program)?;
        relation_of::<DestroyAfterUse>(program)?;
        relation_of::<DestroyAfterDef>(program)?;
        relation_of::<DestroyOnEdge>(program)?;
        Ok(())
    }

    pub fn of(results: &mut Results<'_>) -> Result<Self> {
        let copies = results.read()?;
        let after_use: Vec<DestroyAfterUse> = results.read()?;
        let after_def: Vec<DestroyAfterDef> = results.read()?;
        let on_edge: Vec<DestroyOnEdge> = results.read()?;

        let mut destroys = Vec::with_capacity(after_use.len() + after_def.len() + on_edge.len());
        for DestroyAfterUse { point, place } in after_use {
            let moment = Moment::AfterUse(point);
            destroys.push(Destroy { moment, place });
        }
        for DestroyAfterDef { point, place } in after_def {
            let moment = Moment::AfterDef(point);
            destroys.push(Destroy { moment, place });
        }
        let outside = sources_outside_the_graph(&on_edge, results.facts());
        for DestroyOnEdge { from, to, place } in on_edge {
            let moment = if outside.contains(&from) {
                Moment::OnEntry(to)
            } else {
                Moment::OnEdge { from, to }
            };
            destroys.push(Destroy { moment, place });
        }
        Ok(Self { copies, destroys })
    }
}

/// The rules let the edge into an entry start from a symbol that is no point.
fn sources_outside_the_graph(rows: &[DestroyOnEdge], facts: &Database) -> FxHashSet<Point> {
    let mut sources: FxHashSet<Point> = rows.iter().map(|row| row.from).collect();
    for CfgEdge { from, to } in facts.rows() {
        if sources.is_empty() {
            break;
        }
        sources.remove(&from);
        sources.remove(&to);
    }
    sources
}
