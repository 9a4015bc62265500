//! The copies, destroys and inferred modes of a body, in the one typed form that all their readers
//! share.

use ownlog_datalog::data::{Database, Value};
use ownlog_datalog::language::Program;
use ownlog_text::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::{Order, Precedence};
use super::results::Results;
use super::typed::{optional_rows, relation_of};
use crate::facts::schema::{
    CfgEdge, CopyRequired, DestroyAfterDef, DestroyAfterUse, DestroyIfHeld,
    DestroyInUnknownVariant, DestroyOnEdge, DiesBefore, LateDestroyIfHeld, ParameterMode, Place,
    Point,
};
use crate::front::body::Mode;

/// What must be inserted into a body.
#[derive(Debug)]
pub struct Placements {
    pub copies: Vec<CopyRequired>,
    /// Those after uses, those after definitions, and then the rest, each in the order of points.
    /// Those of one moment are in the order in which they must run.
    pub destroys: Vec<Destroy>,
}

#[derive(Clone, Copy, Debug)]
pub struct Destroy {
    pub moment: Moment,
    pub place: Place,
    /// The place has a value on some paths only.
    pub needs_flag: bool,
    /// It applies only if the variants around the place hold.
    pub is_in_unknown_variant: bool,
}

/// Where a destroy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Moment {
    /// After the operands of this point, and before its definitions.
    AfterUse(Point),
    /// After the definitions of this point.
    AfterDef(Point),
    OnEdge {
        from: Point,
        to: Point,
    },
    /// Before execution starts at this point.
    OnEntry(Point),
}

impl Placements {
    /// Fails unless `program` derives them as the default rules declare them. It need not have
    /// conditional destroys.
    pub fn require(program: &Program) -> Result<()> {
        relation_of::<CopyRequired>(program)?;
        relation_of::<DestroyAfterUse>(program)?;
        relation_of::<DestroyAfterDef>(program)?;
        relation_of::<DestroyOnEdge>(program)?;
        Ok(())
    }

    pub fn of(results: &mut Results<'_>) -> Result<Self> {
        Ok(Self {
            copies: results.read()?,
            destroys: destroys(results)?,
        })
    }
}

/// As [`Placements::destroys`].
pub fn destroys(results: &mut Results<'_>) -> Result<Vec<Destroy>> {
    let on_edge: Vec<DestroyOnEdge> = results.read()?;
    let moments = Moments::new(&on_edge, results.facts());
    let mut destroys = Vec::new();
    for DestroyAfterUse { point, place } in results.read()? {
        destroys.push(Destroy::certain(Moment::AfterUse(point), place));
    }
    for DestroyAfterDef { point, place } in results.read()? {
        destroys.push(Destroy::certain(Moment::AfterDef(point), place));
    }
    for DestroyOnEdge { from, to, place } in on_edge {
        destroys.push(Destroy::certain(moments.on_edge(from, to), place));
    }
    add_conditional(results, &mut destroys)?;
    mark_unknown_variants(results, &moments, &mut destroys)?;
    put_in_order(results, &moments, &mut destroys)?;
    Ok(destroys)
}

impl Destroy {
    fn certain(moment: Moment, place: Place) -> Self {
        Self {
            moment,
            place,
            needs_flag: false,
            is_in_unknown_variant: false,
        }
    }
}

fn add_conditional(results: &mut Results<'_>, destroys: &mut Vec<Destroy>) -> Result<()> {
    let rows: Vec<DestroyIfHeld> = optional_rows(results)?;
    if rows.is_empty() {
        return Ok(());
    }
    let late: FxHashSet<LateDestroyIfHeld> = optional_rows(results)?.into_iter().collect();
    for DestroyIfHeld { point, place } in rows {
        let moment = if late.contains(&LateDestroyIfHeld { point, place }) {
            Moment::AfterDef(point)
        } else {
            Moment::AfterUse(point)
        };
        destroys.push(Destroy {
            needs_flag: true,
            ..Destroy::certain(moment, place)
        });
    }
    Ok(())
}

fn mark_unknown_variants(
    results: &mut Results<'_>,
    moments: &Moments,
    destroys: &mut [Destroy],
) -> Result<()> {
    let mut unknown = FxHashSet::default();
    for row in optional_rows::<DestroyInUnknownVariant>(results)? {
        let moment = moments.named(results, row.moment, row.from, row.to)?;
        unknown.insert((moment, row.place));
    }
    for destroy in destroys {
        destroy.is_in_unknown_variant = unknown.contains(&(destroy.moment, destroy.place));
    }
    Ok(())
}

fn put_in_order(
    results: &mut Results<'_>,
    moments: &Moments,
    destroys: &mut [Destroy],
) -> Result<()> {
    let share_a_moment = |one: &Destroy, next: &Destroy| one.moment == next.moment;
    destroys.sort_by_key(|destroy| destroy.moment);
    if destroys.chunk_by(share_a_moment).count() == destroys.len() {
        return Ok(());
    }
    let mut loans: FxHashMap<Moment, Vec<Precedence>> = FxHashMap::default();
    for row in optional_rows::<DiesBefore>(results)? {
        let moment = moments.named(results, row.moment, row.from, row.to)?;
        loans.entry(moment).or_default().push(Precedence {
            earlier: row.holder,
            later: row.root,
        });
    }
    let order = Order::new(results.facts(), loans);
    for together in destroys.chunk_by_mut(share_a_moment) {
        order.sort(together);
    }
    Ok(())
}

/// Reads the moments of rows.
struct Moments {
    /// The rules let the edge into an entry start from a symbol that is no point.
    outside_the_graph: FxHashSet<Point>,
}

impl Moments {
    fn new(rows: &[DestroyOnEdge], facts: &Database) -> Self {
        let mut sources: FxHashSet<Point> = rows.iter().map(|row| row.from).collect();
        for CfgEdge { from, to } in facts.rows() {
            if sources.is_empty() {
                break;
            }
            sources.remove(&from);
            sources.remove(&to);
        }
        Self {
            outside_the_graph: sources,
        }
    }

    fn on_edge(&self, from: Point, to: Point) -> Moment {
        if self.outside_the_graph.contains(&from) {
            Moment::OnEntry(to)
        } else {
            Moment::OnEdge { from, to }
        }
    }

    fn named(&self, results: &Results<'_>, name: Value, from: Point, to: Point) -> Result<Moment> {
        match results.facts().symbols.name(name) {
            "use" => Ok(Moment::AfterUse(from)),
            "def" => Ok(Moment::AfterDef(from)),
            "edge" => Ok(self.on_edge(from, to)),
            other => Err(Error::new(format!(
                "the rules destroy at the moment `{other}`, which is not `use`, `def` or `edge`"
            ))),
        }
    }
}

/// A parameter that has no written mode, and the one that it gets.
#[derive(Clone, Copy, Debug)]
pub struct InferredMode {
    pub parameter: Place,
    pub mode: Mode,
}

pub fn inferred_modes(results: &mut Results<'_>) -> Result<Vec<InferredMode>> {
    let mut modes = Vec::new();
    for ParameterMode { place, mode } in optional_rows(results)? {
        let name = results.facts().symbols.name(mode.0);
        let Some(mode) = Mode::named(name) else {
            return Err(Error::new(format!(
                "the rules infer the mode `{name}`, which is not `owned`, `borrowed` or `inout`"
            )));
        };
        modes.push(InferredMode {
            parameter: place,
            mode,
        });
    }
    Ok(modes)
}
