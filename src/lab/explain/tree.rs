//! A proof as an indented tree, in which steps along edges are folded into paths.

use itertools::Itertools;
use ownlog_datalog::data::{Column, Value};
use ownlog_datalog::language::{Literal, Program};
use ownlog_text::{Result, counted};
use rustc_hash::FxHashSet;

use super::spelling::{Speller, site};
use crate::facts::schema::is_point;
use crate::lab::positions::Numbering;
use crate::lab::proof::{Instance, NodeId, Proof};

/// A run of at least this many steps along edges is shown as one path.
const FOLDED_STEPS: usize = 3;
/// The points that are named at each end of such a path.
const PATH_ENDS: usize = 3;
/// The bodies that are named for a gathered row.
const NAMED_GIVERS: usize = 3;
/// Deeper lines are not indented further.
const INDENTED_LEVELS: usize = 48;

/// What a line stands for.
enum Item {
    Row(NodeId),
    Text(String),
}

/// The line of an item, and the items below it.
struct Entry {
    text: String,
    children: Vec<Item>,
}

/// An item that is yet to be written.
struct Pending {
    item: Item,
    level: usize,
    /// What stands before its own line.
    before: String,
    /// What stands before the lines below it.
    indent: String,
}

pub fn lines(speller: &mut Speller<'_, '_>, proof: &Proof) -> Result<Vec<String>> {
    let mut tree = Tree {
        program: speller.program,
        speller,
        proof,
        shown: FxHashSet::default(),
    };
    let mut lines = Vec::new();
    // A proof can be deeper than the stack.
    let mut pending = vec![Pending {
        item: Item::Row(Proof::ROOT),
        level: 0,
        before: String::new(),
        indent: String::new(),
    }];
    while let Some(parent) = pending.pop() {
        tree.speller.results.check_time()?;
        let Entry { text, children } = match parent.item {
            Item::Text(text) => Entry::leaf(text),
            Item::Row(id) => tree.entry(id)?,
        };
        lines.push(parent.before + &text);
        for (from_end, item) in children.into_iter().rev().enumerate() {
            let (branch, below) = match from_end {
                0 => ("└─ ", "   "),
                _ => ("├─ ", "│  "),
            };
            let mut indent = parent.indent.clone();
            if parent.level < INDENTED_LEVELS {
                indent += below;
            }
            pending.push(Pending {
                item,
                level: parent.level + 1,
                before: format!("{}{branch}", parent.indent),
                indent,
            });
        }
    }
    Ok(lines)
}

/// Such as ` from f, g, h and 2 more`.
fn from(givers: &[&str]) -> String {
    let named = givers.iter().take(NAMED_GIVERS).join(", ");
    match givers.len() {
        0 => String::new(),
        1..=NAMED_GIVERS => format!(" from {named}"),
        all => format!(" from {named} and {} more", all - NAMED_GIVERS),
    }
}

impl Entry {
    fn leaf(text: String) -> Self {
        Self {
            text,
            children: Vec::new(),
        }
    }
}

struct Tree<'t, 'a, 'r> {
    speller: &'t mut Speller<'a, 'r>,
    program: &'r Program,
    proof: &'t Proof,
    shown: FxHashSet<NodeId>,
}

impl<'r> Tree<'_, '_, 'r> {
    fn entry(&mut self, id: NodeId) -> Result<Entry> {
        let node = &self.proof[id];
        let row = self.speller.row(node.relation, &node.row)?;
        if self.program[node.relation].gathered_from.is_some() {
            let givers = self.speller.results.givers(node.relation, &node.row);
            return Ok(Entry::leaf(format!("{row}  [gathered{}]", from(&givers))));
        }
        let Some(step) = self.proof.step(id) else {
            let source = self.speller.results.locate_row(node.relation, &node.row);
            return Ok(Entry::leaf(match source {
                Some(source) => format!("{row}  [given, at {source}]"),
                None => format!("{row}  [given]"),
            }));
        };
        let site = site(&self.program[step.rule]);
        if self.is_aside(id) && !self.is_aside(Proof::ROOT) {
            return Ok(Entry::leaf(format!("{row}  [{site}, an aside]")));
        }
        if !self.shown.insert(id) {
            return Ok(Entry::leaf(format!("{row}  [shown above]")));
        }
        let run: Vec<NodeId> = std::iter::successors(Some(id), |&id| self.moved_from(id)).collect();
        match run.as_slice() {
            [steps @ .., origin] if steps.len() >= FOLDED_STEPS => {
                let count = counted(steps.len(), "step");
                let path = format!("derived along {}", self.path(&run)?);
                Ok(Entry {
                    text: format!("{row}  [{count} of {}]", self.sites(steps)),
                    children: vec![Item::Text(path), Item::Row(*origin)],
                })
            }
            _ => Ok(Entry {
                text: format!("{row}  [{site}]"),
                children: self.premises(step)?,
            }),
        }
    }

    fn is_aside(&self, id: NodeId) -> bool {
        self.program[self.proof[id].relation].is_aside
    }

    /// Where the rules are that derive these rows.
    fn sites(&self, ids: &[NodeId]) -> String {
        let steps = ids.iter().filter_map(|&id| self.proof.step(id));
        let rules = steps.map(|step| step.rule).unique();
        let sites = rules.map(|rule| site(&self.program[rule]));
        sites.unique().join(", ")
    }

    /// An item for each literal of a step's rule that says something.
    fn premises(&mut self, step: &Instance) -> Result<Vec<Item>> {
        let backwards = self.proof.rule_of(step);
        let mut premises = step.premises.iter();
        let mut items = Vec::new();
        for literal in &backwards.rule.body[backwards.equations..] {
            let premise = match literal {
                Literal::Atom(_) => premises.next(),
                _ => None,
            };
            if self.speller.is_silent(literal) {
                continue;
            }
            let rule = &backwards.rule;
            items.push(match premise {
                Some(&premise) => Item::Row(premise),
                None => Item::Text(self.speller.literal(rule, literal, &step.binding)?),
            });
        }
        Ok(items)
    }

    /// The premise from which a row differs only in where it holds. Without points, that is the one
    /// recursive premise of a linear rule.
    fn moved_from(&self, id: NodeId) -> Option<NodeId> {
        let stratum = |id: NodeId| self.program[self.proof[id].relation].stratum;
        let premises = self.proof.step(id)?.premises.iter().copied();
        let recursive = premises.filter(|&premise| stratum(premise) == stratum(id));
        if self.whereabouts(id).is_none() {
            return recursive.exactly_one().ok();
        }
        let subject = self.subject(id);
        recursive
            .filter(|&premise| self.subject(premise) == subject)
            .max_by_key(|&premise| self.proof.depth(premise))
    }

    /// The last of a row's values that lies on the graph.
    fn whereabouts(&self, id: NodeId) -> Option<(&'r Column, Value)> {
        self.cells(id).rfind(|(column, _)| self.is_on_graph(column))
    }

    /// The values of a row that do not lie on the graph, sorted.
    fn subject(&self, id: NodeId) -> Vec<Value> {
        let cells = self.cells(id);
        let others = cells.filter(|(column, _)| !self.is_on_graph(column));
        others.map(|(_, value)| value).sorted().collect()
    }

    fn cells(&self, id: NodeId) -> impl DoubleEndedIterator<Item = (&'r Column, Value)> {
        let node = &self.proof[id];
        let columns = &self.program[node.relation].signature.columns;
        columns.iter().zip(node.row.iter().copied())
    }

    fn is_on_graph(&self, column: &Column) -> bool {
        is_point(column) || Numbering::of(self.program, column).is_some()
    }

    /// The points of a run in the order in which they were derived, or its rows if it has none.
    fn path(&mut self, run: &[NodeId]) -> Result<String> {
        let mut stops = Vec::new();
        for &id in run.iter().rev() {
            self.speller.results.check_time()?;
            let node = &self.proof[id];
            stops.push(match self.whereabouts(id) {
                Some((column, value)) => self.speller.value(column, value)?,
                None => self.speller.row(node.relation, &node.row)?,
            });
        }
        stops.dedup();
        if stops.len() > 2 * PATH_ENDS + 1 {
            let middle = PATH_ENDS..stops.len() - PATH_ENDS;
            let gap = format!("… {} more …", middle.len());
            stops.splice(middle, [gap]);
        }
        Ok(stops.join(" -> "))
    }
}
