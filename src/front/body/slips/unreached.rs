//! Ownership effects that execution cannot reach, and that the rules therefore do not check.

use ownlog_datalog::data::{Database, InputRow};
use ownlog_text::counted;

use crate::facts::schema::{
    ArgumentAt, CaseAt, CfgEdge, ConsumeAt, CopyAt, DefAt, DestroyAt, DestroyIfHeldAt, EndAt,
    Entry, Point, UseAt,
};
use crate::front::body::finding::{Finding, RowId};

/// The points that a path from an entry leads to.
pub struct Reach {
    /// Indexed by symbol.
    is_reached: Vec<bool>,
}

impl Reach {
    pub fn of(facts: &Database) -> Self {
        let mut edges: Vec<CfgEdge> = facts.rows().collect();
        edges.sort_unstable();
        let mut is_reached = vec![false; facts.symbols.len()];
        let mut pending = entries(facts);
        while let Some(point) = pending.pop() {
            if is_reached[point.0 as usize] {
                continue;
            }
            is_reached[point.0 as usize] = true;
            let first = edges.partition_point(|edge| edge.from < point);
            let leaving = edges[first..].iter().take_while(|edge| edge.from == point);
            pending.extend(leaving.map(|edge| edge.to));
        }
        Self { is_reached }
    }

    pub fn contains(&self, point: Point) -> bool {
        self.is_reached[point.0 as usize]
    }
}

/// The rows of `entry`, or without any, each point that no edge enters.
fn entries(facts: &Database) -> Vec<Point> {
    if facts.has::<Entry>() {
        return facts.rows().map(|Entry { point }| point).collect();
    }
    let mut is_entered = vec![false; facts.symbols.len()];
    for CfgEdge { to, .. } in facts.rows() {
        is_entered[to.0 as usize] = true;
    }
    let sources = facts.rows().map(|CfgEdge { from, .. }| from);
    sources
        .filter(|from| !is_entered[from.0 as usize])
        .collect()
}

/// A row that does something to a place at a point, such as one of `def_at`.
pub struct EffectRow {
    pub row: RowId,
    pub point: Point,
}

pub fn ownership_effects(facts: &Database) -> impl Iterator<Item = EffectRow> {
    effects(facts, |row: DefAt| row.point)
        .chain(effects(facts, |row: UseAt| row.point))
        .chain(effects(facts, |row: ConsumeAt| row.point))
        .chain(effects(facts, |row: CopyAt| row.point))
        .chain(effects(facts, |row: DestroyAt| row.point))
        .chain(effects(facts, |row: EndAt| row.point))
        .chain(effects(facts, |row: DestroyIfHeldAt| row.point))
        .chain(effects(facts, |row: CaseAt| row.point))
        .chain(effects(facts, |row: ArgumentAt| row.point))
}

fn effects<R: InputRow>(
    facts: &Database,
    point_of: impl Fn(R) -> Point,
) -> impl Iterator<Item = EffectRow> {
    let rows = facts.rows().enumerate();
    rows.map(move |(index, row)| EffectRow {
        row: RowId::of::<R>(index),
        point: point_of(row),
    })
}

/// One finding for all the effects that cannot be reached, for facts that have no blocks to name.
/// Facts with no ownership effect, such as rustc's, cost nothing.
pub fn unreached_effects(facts: &Database) -> Option<Finding> {
    let mut effects = ownership_effects(facts).peekable();
    effects.peek()?;
    let reach = Reach::of(facts);
    let unreached: Vec<EffectRow> = effects.filter(|it| !reach.contains(it.point)).collect();
    let first = unreached.iter().min_by_key(|effect| effect.point)?;
    let cause = format!(
        "the point `{}` cannot be reached from the entry, which leaves {} unchecked",
        facts.symbols.name(first.point.0),
        counted(unreached.len(), "effect")
    );
    Some(Finding::new(first.row, cause).help("is a row missing from `cfg_edge.facts`?"))
}
