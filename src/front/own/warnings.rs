//! Slips in the `goto`s of a program.

use std::sync::Arc;

use ownlog_text::{Error, Source};
use rustc_hash::FxHashSet;

use super::blocks::Blocks;
use crate::front::body::slips::{Reach, ownership_effects};
use crate::front::body::{BlockId, Built};
use crate::front::source_map::SourceMap;
use crate::ir::{self, Terminator};

/// The missing blocks that get a suggestion, each of which takes a look at every block.
const SUGGESTIONS: usize = 20;

pub fn undefined_blocks(source: &Arc<Source>, body: &ir::Body, blocks: &Blocks<'_>) -> Vec<Error> {
    let mut warnings = Vec::new();
    for &target in &blocks.undefined {
        let name = &target.text;
        let message =
            format!("the block `{name}` is not defined: it is taken to be empty, and to return");
        let mut warning = Error::at(source.at(target.span), message);
        if warnings.len() < SUGGESTIONS {
            warning = warning.suggest(name, body.blocks.iter().map(|it| it.name.text.as_str()));
        }
        warnings.push(warning);
    }
    warnings
}

/// A warning for each block whose ownership effects execution cannot reach.
pub fn unreachable_blocks(
    source: &Arc<Source>,
    body: &ir::Body,
    built: &Built,
    map: &SourceMap,
) -> Vec<Error> {
    let unchecked = unchecked_blocks(built, map);
    if unchecked.is_empty() {
        return Vec::new();
    }
    let targets = body.blocks.iter().flat_map(ir::Block::targets);
    let targets: FxHashSet<&str> = targets.map(|target| target.text.as_str()).collect();
    let mut warnings = Vec::new();
    // Execution starts in the first block, so one that it cannot reach has another before it.
    for (index, (previous, block)) in body.blocks.iter().zip(&body.blocks[1..]).enumerate() {
        if !unchecked.contains(&BlockId::new(index + 1)) {
            continue;
        }
        let name = &block.name.text;
        let help = if targets.contains(name.as_str()) {
            "each `goto` to it is in a block that cannot be reached either".to_owned()
        } else if previous.terminator == Terminator::Return {
            let previous = &previous.name.text;
            format!("`{previous}` has no `goto`, so it returns: is `goto {name};` missing there?")
        } else {
            format!("no `goto` names it: is `{name}` missing from one?")
        };
        let message = format!("the block `{name}` cannot be reached, so it is not checked");
        warnings.push(Error::at(source.at(block.name.span), message).help(help));
    }
    warnings
}

fn unchecked_blocks(Built { facts, layout }: &Built, map: &SourceMap) -> FxHashSet<BlockId> {
    // An effect on references alone has a mention and no row, and a bare fact a row and no mention.
    let mentioned = map.mentions.iter().filter_map(|it| it.point);
    let in_rows = ownership_effects(facts).map(|effect| effect.point);
    let reach = Reach::of(facts);
    let unreached = mentioned.chain(in_rows).filter(|&it| !reach.contains(it));
    let statements = unreached.filter_map(|point| layout.statement_at(point));
    statements.map(|statement| statement.block).collect()
}
