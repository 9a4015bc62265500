//! Faults that show only across rows, and that the rules would pass over in silence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ownership::Tables;
use crate::facts::{Database, TableId, Value};
use crate::limits;

/// A row that cannot be right.
pub struct Fault {
    pub table: TableId,
    pub row: usize,
    pub cause: String,
}

pub fn check(facts: &Database, tables: &Tables) -> Result<(), Fault> {
    check_fields(facts, tables)?;
    check_ownership(facts, tables)
}

fn column(facts: &Database, table: TableId, column: usize) -> FxHashSet<Value> {
    facts.table(table).rows().map(|row| row[column]).collect()
}

/// Fails at the first row of `table` for which `cause` finds one.
fn each_row(
    facts: &Database,
    table: TableId,
    mut cause: impl FnMut(&[Value]) -> Option<String>,
) -> Result<(), Fault> {
    facts
        .table(table)
        .rows()
        .enumerate()
        .find_map(|(row, values)| {
            Some(Fault {
                table,
                row,
                cause: cause(values)?,
            })
        })
        .map_or(Ok(()), Err)
}

/// There must be an edge, and where the names of points show a direction, it must be forwards.
pub fn check_edges(facts: &Database, tables: &Tables) -> Result<(), Fault> {
    let edges = facts.table(tables.cfg_edge);
    let fault = |cause: String| {
        Err(Fault {
            table: tables.cfg_edge,
            row: 0,
            cause,
        })
    };
    let Some(&[from, to]) = edges.rows().next() else {
        return fault("there are no edges: a body needs at least one".to_owned());
    };
    let [mid, start] = [from, to].map(|point| facts.symbols.name(point));
    let is_rustc_point = |name: &str| name.starts_with("Start(bb") || name.starts_with("Mid(bb");
    let next_is_from_rustc = edges.rows().nth(1).is_some_and(|edge| {
        edge == [from + 2, from + 3] && facts.symbols.name(edge[0]) == "Start(bb0[0])"
    });
    if next_is_from_rustc
        && !is_rustc_point(mid)
        && !is_rustc_point(start)
        && edges
            .rows()
            .skip(1)
            .flatten()
            .all(|point| ![from, to].contains(point))
    {
        return fault("this looks like a header row, which a fact file must not have".to_owned());
    }
    let is_backwards = mid
        .strip_prefix("Mid(")
        .is_some_and(|rest| start.strip_prefix("Start(") == Some(rest));
    // A statement that loops to itself has both edges.
    if is_backwards && edges.rows().all(|edge| edge != [to, from]) {
        return fault(format!(
            "columns 1 and 2 are swapped: an edge leads from `{start}` to `{mid}`"
        ));
    }
    Ok(())
}

/// `child_path` must be a forest.
pub fn check_fields(facts: &Database, tables: &Tables) -> Result<(), Fault> {
    if facts.table(tables.child_path).is_empty() {
        return Ok(());
    }
    let name = |value: Value| facts.symbols.name(value);
    let mut parents: FxHashMap<Value, Value> = FxHashMap::default();
    let mut second_parent = None;
    for (index, row) in facts.table(tables.child_path).rows().enumerate() {
        let first = *parents.entry(row[0]).or_insert(row[1]);
        second_parent = second_parent.or((first != row[1]).then_some((index, row, first)));
    }
    let outwards = |place: Value| {
        std::iter::successors(Some(place), |place| parents.get(place).copied())
            .take(limits::FIELD_DEPTH + 1)
    };
    each_row(facts, tables.child_path, |row| {
        outwards(row[1]).any(|outer| outer == row[0]).then(|| {
            format!(
                "a cycle in `child_path`: `{}` lies within itself",
                name(row[0])
            )
        })
    })?;
    let swapped = "are the columns swapped? The child comes first";
    if let Some((row, values, first)) = second_parent {
        let cause = format!(
            "`{}` is a field of both `{}` and `{}`: {swapped}",
            name(values[0]),
            name(first),
            name(values[1])
        );
        return Err(Fault {
            table: tables.child_path,
            row,
            cause,
        });
    }
    let variables = column(facts, tables.path_is_var, 0);
    each_row(facts, tables.child_path, |row| {
        let is_named_as_parent = name(row[1])
            .strip_prefix(name(row[0]))
            .is_some_and(|rest| rest.starts_with('.'));
        if is_named_as_parent || (variables.contains(&row[0]) && !variables.contains(&row[1])) {
            return Some(format!(
                "`{}` cannot be a field of `{}`: {swapped}",
                name(row[0]),
                name(row[1])
            ));
        }
        (outwards(row[1]).count() > limits::FIELD_DEPTH).then(|| {
            format!(
                "`{}` lies in a cycle, or is nested over the limit of {} fields",
                name(row[0]),
                limits::FIELD_DEPTH
            )
        })
    })
}

fn check_ownership(facts: &Database, tables: &Tables) -> Result<(), Fault> {
    let effects = [
        tables.def_at,
        tables.use_at,
        tables.consume_at,
        tables.copy_at,
        tables.destroy_at,
        tables.owned,
        tables.inout,
    ];
    if effects.iter().all(|&table| facts.table(table).is_empty()) {
        return Ok(());
    }
    let name = |value: Value| facts.symbols.name(value);
    if facts.table(tables.entry).is_empty()
        && column(facts, tables.cfg_edge, 0).is_subset(&column(facts, tables.cfg_edge, 1))
    {
        let cause = "every point has a predecessor, so none is the entry: name it in `entry.facts`"
            .to_owned();
        return Err(Fault {
            table: tables.cfg_edge,
            row: 0,
            cause,
        });
    }
    let issued = column(facts, tables.loan_issued_at, 1);
    each_row(facts, tables.loan_of, |row| {
        (issued.contains(&row[1]) && !issued.contains(&row[0])).then(|| {
            format!(
                "`{}` is a loan, not a place: are the columns swapped?",
                name(row[1])
            )
        })
    })?;

    let parents: FxHashMap<Value, Value> = facts
        .table(tables.child_path)
        .rows()
        .map(|row| (row[0], row[1]))
        .collect();
    let outwards =
        |place: Value| std::iter::successors(Some(place), |place| parents.get(place).copied());
    let mut parameters: FxHashMap<Value, TableId> = FxHashMap::default();
    for table in [tables.owned, tables.borrowed, tables.inout] {
        each_row(facts, table, |row| {
            let is_wrong = parents.contains_key(&row[0])
                || *parameters.entry(row[0]).or_insert(table) != table;
            is_wrong.then(|| {
                format!(
                    "`{}` must be a whole variable, and only one of `owned`, `borrowed` and `inout`",
                    name(row[0])
                )
            })
        })?;
    }
    let defined: FxHashSet<&[Value]> = facts.table(tables.def_at).rows().collect();
    each_row(facts, tables.def_at, |row| {
        if outwards(row[0]).any(|outer| parameters.get(&outer) == Some(&tables.borrowed)) {
            return Some(format!(
                "`{}` cannot be defined: it is, or lies in, a `borrowed` parameter",
                name(row[0])
            ));
        }
        let outer = outwards(row[0])
            .skip(1)
            .find(|&outer| defined.contains(&[outer, row[1]][..]))?;
        Some(format!(
            "`{}` overlaps `{}`, which is defined at the same point",
            name(row[0]),
            name(outer)
        ))
    })
}
