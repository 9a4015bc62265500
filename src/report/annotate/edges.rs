//! Writes the destroys that lie between blocks.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::editor::Editor;
use super::insertions::Insertions;
use super::sequence::{self, Sequence};
use super::statements::for_empty_block;
use crate::front::body::Layout;
use crate::front::own::Blocks;
use crate::ir::{self, Name};
use crate::query::ownership::Moment;

pub fn write(
    editor: &mut Editor<'_>,
    body: &ir::Body,
    blocks: &Blocks<'_>,
    layout: &Layout,
    insertions: &mut Insertions,
) {
    let mut graph = Graph::of(body);
    let start = |name: &Name| layout.first(blocks.id(name)).start;
    let entry = &body.blocks[0];
    let destroys = take_destroys(insertions, Moment::OnEntry(start(&entry.name)));
    if !destroys.is_empty()
        && let Some(new) = graph.place(editor, &destroys, &entry.name, "entry")
    {
        editor.put_before(entry.span.start, &new.text);
    }
    for block in &body.blocks {
        let from = layout.last(blocks.id(&block.name)).mid;
        // A `goto` may name a block twice, and both then lead through the new block.
        let mut detours: FxHashMap<&str, String> = FxHashMap::default();
        for target in block.targets() {
            let to = start(target);
            let destroys = take_destroys(insertions, Moment::OnEdge { from, to });
            if !destroys.is_empty() {
                let name = format!("{}_to_{}", block.name.text, target.text);
                if let Some(new) = graph.place(editor, &destroys, target, &name) {
                    editor.put_after(block.span, &new.text);
                    detours.insert(&target.text, new.name);
                }
            }
            if let Some(detour) = detours.get(target.text.as_str()) {
                editor.replace(target.span, detour.clone());
            }
        }
    }
}

/// A `goto` to a missing block returns, and what dies at that return needs the block written out.
pub fn write_missing_blocks(
    editor: &mut Editor<'_>,
    last: &ir::Block,
    blocks: &Blocks<'_>,
    layout: &Layout,
    insertions: &mut Insertions,
) {
    for name in &blocks.undefined {
        let statements = for_empty_block(layout.first(blocks.id(name)).mid, insertions);
        if !statements.is_empty() {
            let text = format!("block {} {{ {} }}", name.text, statements.join(" "));
            editor.put_after(last.span, &text);
        }
    }
}

fn take_destroys(insertions: &mut Insertions, moment: Moment) -> Vec<String> {
    let released = insertions.take_releases(moment);
    sequence::statements(&Sequence {
        destroys: &insertions.take_destroys(moment),
        released: released.iter().collect(),
        ..Sequence::default()
    })
}

/// The blocks of the text, and those that have been added to it.
struct Graph<'b> {
    /// The blocks that only one edge enters. The start of execution counts as one.
    entered_once: FxHashMap<&'b str, &'b ir::Block>,
    taken_names: FxHashSet<String>,
}

struct NewBlock {
    name: String,
    text: String,
}

impl<'b> Graph<'b> {
    fn of(body: &'b ir::Body) -> Self {
        let mut ways_in = FxHashMap::default();
        ways_in.insert(body.blocks[0].name.text.as_str(), 1);
        for block in &body.blocks {
            for target in block.targets().iter().map(|it| it.text.as_str()).unique() {
                *ways_in.entry(target).or_default() += 1;
            }
        }
        let mut graph = Self {
            entered_once: FxHashMap::default(),
            taken_names: ways_in.keys().map(|&name| name.to_owned()).collect(),
        };
        for block in &body.blocks {
            let name = block.name.text.as_str();
            graph.taken_names.insert(name.to_owned());
            if ways_in.get(name) == Some(&1) {
                graph.entered_once.insert(name, block);
            }
        }
        graph
    }

    /// Puts `destroys` first in `target` if only this edge enters that. Otherwise they get a block
    /// of their own, named after `name`, which the caller puts on the edge.
    fn place(
        &mut self,
        editor: &mut Editor<'_>,
        destroys: &[String],
        target: &Name,
        name: &str,
    ) -> Option<NewBlock> {
        if let Some(block) = self.entered_once.get(target.text.as_str()) {
            editor.put_first(block, destroys);
            return None;
        }
        let name = self.free_name(name);
        let destroys = destroys.join(" ");
        let text = format!("block {name} {{ {destroys} goto {}; }}", target.text);
        Some(NewBlock { name, text })
    }

    fn free_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.taken_names.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
