//! The warnings about a program: slips in its `goto`s, and how many of one kind are shown.

use std::sync::Arc;

use ownlog_text::{Error, Problem, Source};
use rustc_hash::FxHashSet;

use super::blocks::Blocks;
use crate::front::body::slips::{Reach, ownership_effects};
use crate::front::body::{BlockId, Built};
use crate::front::source_map::SourceMap;
use crate::ir::{self, Terminator};
use crate::limits::WARNINGS_OF_A_KIND;

/// The first of `warnings`, and then one that counts the rest. Showing one costs the length of its
/// line, and a generated program may be all one line.
pub fn abridge(warnings: Vec<Error>) -> Vec<Problem> {
    let mut all = warnings.iter().flat_map(Error::problems);
    let mut shown: Vec<Problem> = all.by_ref().take(WARNINGS_OF_A_KIND).cloned().collect();
    if let Some(next) = all.next() {
        let rest = all.count();
        shown.push(match next.location() {
            Some(location) if rest > 0 => {
                let message = format!("{} (and {rest} more of this kind)", next.message());
                Problem::at(location.clone(), message)
            }
            _ => next.clone(),
        });
    }
    shown
}

pub fn undefined_blocks(source: &Arc<Source>, body: &ir::Body, blocks: &Blocks<'_>) -> Vec<Error> {
    let mut warnings = Vec::new();
    for &target in &blocks.undefined {
        let name = &target.text;
        let message =
            format!("the block `{name}` is not defined: it is taken to be empty, and to return");
        let mut warning = Error::at(source.at(target.span), message);
        // A suggestion takes a look at every block, so only those that are shown get one.
        if warnings.len() < WARNINGS_OF_A_KIND {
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
