//! Chooses the nodes, rows and marks of a picture.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{Drawing, MARKS};
use super::shape::{NODES, Shape};
use super::{Finding, Graph, Mark, Node, Row};
use crate::datalog::{RelationId, Severity};
use crate::facts::{Kind, Value};
use crate::query::Results;
use crate::report::{Diagnostic, diagnostics};
use crate::text::{Error, Result, counted};

/// A body with more statements than this, or more chains than are drawn, is shown in part.
const STATEMENTS: usize = 160;
/// In such a body, the findings that are shown, and the statements kept on each side of their labels.
const FINDINGS: usize = 12;
const CONTEXT: usize = 2;
/// The characters of a statement that are shown.
const TEXT_CHARS: usize = 56;
/// Point-by-point liveness is left out past this many points times places.
const LIVENESS_CELLS: usize = 200_000_000;

/// The relations that say where something is live, with the input that bounds how many things there are.
const LIVENESS: [(&str, &str); 2] = [
    ("live_on_entry", "def_at"),
    ("var_live_on_entry", "var_used_at"),
];
/// The inputs that say what a statement does, for a body that has no source.
const EFFECTS: [(&str, &str); 12] = [
    ("use_at", "use"),
    ("copy_at", "copy"),
    ("consume_at", "consume"),
    ("destroy_at", "destroy"),
    ("def_at", "def"),
    ("loan_issued_at", "issue"),
    ("loan_invalidated_at", "invalidate"),
    ("loan_killed_at", "kill"),
    ("var_used_at", "use"),
    ("var_dropped_at", "drop"),
    ("var_defined_at", "def"),
    ("path_moved_at_base", "move"),
];

/// What a [`Graph`] is to show.
#[derive(Clone, Debug, Default)]
pub struct GraphOptions {
    /// The heading, such as the name of the body.
    pub title: String,
    /// In a large body, show the part around this point instead of that around the first findings.
    pub around: Option<String>,
}

/// The control-flow graph with the copies, destroys, errors and live ranges on it.
pub fn graph(results: &mut Results<'_>, options: &GraphOptions) -> Result<Graph> {
    let (shape, mut diagnostics) = (
        Shape::of(results.facts()),
        diagnostics(results, Severity::Listing)?,
    );
    let symbols = &results.facts().symbols;
    let point = |name: &str| {
        symbols
            .find(name.as_bytes())
            .filter(|point| shape.places.contains_key(point))
    };
    let around = options
        .around
        .as_deref()
        .map(|name| {
            point(name).ok_or_else(|| Error::new(format!("`{name}` is not a point of this body")))
        })
        .transpose()?;
    let labelled = |diagnostic: &Diagnostic| {
        diagnostic
            .labels
            .iter()
            .filter_map(|label| point(label.point.as_deref()?))
            .collect_vec()
    };

    let statements: usize = shape.chains.iter().map(Vec::len).sum();
    let is_large = statements > STATEMENTS || shape.chains.len() > NODES;
    let (mut remarks, total) = (
        Vec::new(),
        diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity < Severity::Listing)
            .count(),
    );
    if let Some(around) = around {
        diagnostics.sort_by_cached_key(|diagnostic| {
            (
                diagnostic.severity == Severity::Listing,
                labelled(diagnostic)
                    .iter()
                    .map(|point| point.abs_diff(around))
                    .min(),
            )
        });
    }
    let listed = if is_large { total.min(FINDINGS) } else { total };
    let focus = around
        .into_iter()
        .chain(
            diagnostics
                .iter()
                .take(listed.max(usize::from(around.is_none())))
                .flat_map(labelled),
        )
        .collect_vec();
    let shown = shape.near(&focus);
    let kept: FxHashSet<(usize, usize)> = focus
        .iter()
        .map(|point| shape.places[point])
        .flat_map(|(chain, at)| {
            (at.saturating_sub(CONTEXT)..=at + CONTEXT).map(move |at| (chain, at))
        })
        .collect();
    if listed < total {
        remarks.push(format!(
            "{listed} of {} are shown; `--around POINT` shows others",
            counted(total, "finding")
        ));
    }
    if shown.len() < shape.chains.len() {
        remarks.push(format!(
            "{} of {} are shown; `…` stands for the rest",
            shown.len(),
            counted(shape.chains.len(), "straight run")
        ));
    }

    let mut drawing = Drawing {
        graph: Graph {
            title: options.title.clone(),
            nodes: Vec::new(),
            edges: Vec::new(),
            places: Vec::new(),
            findings: Vec::new(),
            remarks,
        },
        rows: FxHashMap::default(),
        folded: FxHashSet::default(),
        edges: FxHashMap::default(),
    };
    let effects = effects(results);
    for &chain in &shown {
        let statements = &shape.chains[chain];
        let is_kept = |at: usize| {
            !is_large || at == 0 || at + 1 == statements.len() || kept.contains(&(chain, at))
        };
        let mut node = Node::default();
        for run in (0..statements.len())
            .collect_vec()
            .chunk_by(|&a, &b| !is_kept(a) && !is_kept(b))
        {
            let points = run.iter().flat_map(|&at| &statements[at]).copied();
            drawing.rows.extend(
                points
                    .clone()
                    .map(|point| (point, (drawing.graph.nodes.len(), node.rows.len()))),
            );
            drawing.folded.extend(points.filter(|_| run.len() > 1));
            node.rows.push(if run.len() > 1 {
                Row {
                    text: format!("… {} …", counted(run.len(), "statement")),
                    ..Row::default()
                }
            } else {
                row(results, &statements[run[0]], &effects)
            });
        }
        drawing.graph.nodes.push(node);
    }
    drawing.add_edges(&shape, &shown);
    let places = add_liveness(results, &mut drawing, shape.places.len())?;
    for (index, diagnostic) in diagnostics
        .iter()
        .enumerate()
        .filter(|(index, _)| *index < listed || *index >= total)
    {
        add_diagnostic(
            results,
            &mut drawing,
            &shape,
            &places,
            diagnostic,
            index < listed,
        );
    }
    Ok(drawing.graph)
}

/// What the facts say happens at each point that has no source.
fn effects(results: &Results<'_>) -> FxHashMap<Value, Vec<String>> {
    let (facts, mut effects) = (results.facts(), FxHashMap::<Value, Vec<String>>::default());
    for (relation, verb) in EFFECTS
        .into_iter()
        .filter(|_| results.map().files.is_empty())
    {
        let table = facts.schema.find(relation).unwrap();
        let columns = &facts.schema[table].columns;
        let point = columns
            .iter()
            .position(|column| crate::facts::schema::is_point(column));
        let subject = columns.iter().position(|column| {
            !crate::facts::schema::is_point(column) && column.type_name != "Origin"
        });
        for (row, (point, subject)) in facts
            .table(table)
            .rows()
            .cartesian_product(point.zip(subject))
        {
            effects
                .entry(row[point])
                .or_default()
                .push(format!("{verb}({})", facts.symbols.name(row[subject])));
        }
    }
    effects
}

fn row(results: &Results<'_>, points: &[Value], effects: &FxHashMap<Value, Vec<String>>) -> Row {
    let last = points[points.len() - 1];
    let (name, location) = (
        results.facts().symbols.name(last),
        results.map().point(last),
    );
    let point = name
        .strip_prefix("Mid(")
        .and_then(|rest| rest.strip_suffix(')'))
        .filter(|_| points.len() > 1)
        .unwrap_or(name);
    let text = match &location {
        // An empty block has the span of its name.
        Some(at) if point.strip_suffix("[0]") == Some(at.text()) => String::new(),
        Some(at) => at.text().split_whitespace().take(TEXT_CHARS).join(" "),
        None => points
            .iter()
            .filter_map(|point| effects.get(point))
            .flatten()
            .unique()
            .take(TEXT_CHARS)
            .join(", "),
    };
    Row {
        point: shortened(point),
        text: shortened(&text),
        location,
        ..Row::default()
    }
}

/// Gives the index of each value that has a live range in the picture.
fn add_liveness(
    results: &mut Results<'_>,
    drawing: &mut Drawing,
    points: usize,
) -> Result<FxHashMap<Value, usize>> {
    let mut places: FxHashMap<Value, usize> = FxHashMap::default();
    for (name, bound) in LIVENESS {
        let is_drawable = |&relation: &RelationId| matches!(&results.program()[relation].signature.columns[..], [thing, point] if thing.kind == Kind::Symbol && crate::facts::schema::is_point(point));
        let Some(relation) = results.program().find(name).filter(is_drawable) else {
            continue;
        };
        let facts = results.facts();
        if facts
            .table(facts.schema.find(bound).unwrap())
            .rows()
            .map(|row| row[0])
            .unique()
            .count()
            .saturating_mul(points)
            > LIVENESS_CELLS
        {
            drawing
                .graph
                .remarks
                .push("the body is too large for live ranges".to_owned());
            continue;
        }
        for row in results.table(relation)?.rows() {
            let (Some(&(node, at)), name) = (
                drawing.rows.get(&row[1]),
                results.display(Kind::Symbol, row[0]),
            ) else {
                continue;
            };
            // Only what the user named is drawn: no temporary of a compiler's, and none of a front end's.
            if (results.map().names.is_empty() || results.map().names.contains_key(&row[0]))
                && !name.starts_with("'*")
                && !name.contains("('")
            {
                let place = *places.entry(row[0]).or_insert_with(|| {
                    drawing.graph.places.push(shortened(&name));
                    drawing.graph.places.len() - 1
                });
                drawing.graph.nodes[node].rows[at].live.insert(place);
            }
        }
    }
    Ok(places)
}

fn add_diagnostic(
    results: &Results<'_>,
    drawing: &mut Drawing,
    shape: &Shape,
    places: &FxHashMap<Value, usize>,
    diagnostic: &Diagnostic,
    is_finding: bool,
) {
    let (symbols, severity) = (&results.facts().symbols, diagnostic.severity);
    let points = diagnostic
        .labels
        .iter()
        .map(|label| {
            symbols
                .find(label.point.as_deref()?.as_bytes())
                .filter(|point| shape.places.contains_key(point))
        })
        .collect_vec();
    if !is_finding {
        // A result that is about two points lies on the edge between them.
        let short = shortened(
            diagnostic
                .message
                .split(" on the edge")
                .next()
                .unwrap_or_default(),
        );
        match (
            diagnostic
                .anchor
                .zip(points.first().copied().flatten())
                .and_then(|(from, to)| drawing.edges.get(&[from, to])),
            points.first(),
        ) {
            (Some(&edge), _) => {
                let labels = &mut drawing.graph.edges[edge].labels;
                labels.extend((labels.len() <= MARKS).then(|| {
                    if labels.len() < MARKS {
                        short
                    } else {
                        "…".to_owned()
                    }
                }));
            }
            (None, Some(&Some(point))) => drawing.mark(
                point,
                Mark {
                    severity,
                    text: short,
                },
            ),
            _ => {}
        }
        return;
    }
    let finding = drawing.graph.findings.len();
    let names = diagnostic
        .message
        .split('`')
        .skip(1)
        .step_by(2)
        .collect_vec();
    for (index, (label, &point)) in diagnostic.labels.iter().zip(&points).enumerate() {
        let subject = names
            .first()
            .filter(|_| !label.text.contains('`'))
            .map(|name| format!("`{name}` "))
            .unwrap_or_default();
        let text = if label.text.is_empty() {
            diagnostic.message.clone()
        } else {
            subject + &label.text
        };
        let text = if index == 0 {
            format!("{}: {text}", super::style(severity).0)
        } else {
            text
        };
        point.into_iter().for_each(|point| {
            drawing.mark(
                point,
                Mark {
                    severity,
                    text: shortened(&text),
                },
            )
        });
    }
    // The path joins the row's own point to the consume or the use that explains it.
    let mut others = diagnostic
        .labels
        .iter()
        .zip(&points)
        .filter(|(label, point)| {
            matches!(label.role.as_str(), "consume" | "use") && **point != diagnostic.anchor
        });
    let ends = diagnostic
        .anchor
        .zip(others.next().and_then(|(_, point)| *point));
    let (from, to) = match ends {
        Some((anchor, other)) if diagnostic.looks_back => (Some(other), Some(anchor)),
        _ => (
            diagnostic.anchor,
            ends.map(|(_, other)| other)
                .or(diagnostic.anchor.filter(|_| !diagnostic.path.is_empty())),
        ),
    };
    let is_meant = |place: &str| {
        names.iter().any(|name| {
            place
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    };
    let meant: BTreeSet<usize> = places
        .values()
        .copied()
        .filter(|&place| is_meant(&drawing.graph.places[place]))
        .collect();
    let via = diagnostic
        .path
        .iter()
        .filter_map(|name| symbols.find(name.as_bytes()))
        .filter(|point| shape.places.contains_key(point))
        .skip(1);
    let stops = from.into_iter().chain(via.chain(to).dedup()).collect_vec();
    let path = stops
        .iter()
        .tuple_windows()
        .flat_map(|(&from, &to)| shape.path(from, to))
        .dedup()
        .collect_vec();
    for point in path
        .iter()
        .chain(points.iter().flatten().take(1))
        .chain(&diagnostic.anchor)
    {
        if let Some(&(node, at)) = drawing.rows.get(point) {
            drawing.graph.nodes[node].rows[at].on_path.insert(finding);
        }
    }
    for edge in path
        .array_windows()
        .filter_map(|pair| drawing.edges.get(pair))
    {
        drawing.graph.edges[*edge].on_path.insert(finding);
    }
    drawing.graph.findings.push(Finding {
        severity,
        message: diagnostic.message.clone(),
        point: diagnostic
            .labels
            .first()
            .and_then(|label| label.point.clone())
            .unwrap_or_default(),
        places: meant,
    });
}

fn shortened(text: &str) -> String {
    text.char_indices()
        .nth(TEXT_CHARS)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
