//! Lowers a parsed body to valid facts.

use std::sync::Arc;

use ownlog_datalog::data::{Database, Schema};
use ownlog_text::{Result, Source, Span};
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::keywords::EffectWord;
use super::lowerer::Lowerer;
use super::polonius::Liveness;
use super::{headers, statements, warnings};
use crate::facts::schema::{Place, Point};
use crate::front::Body;
use crate::front::body::{Access, BlockId, Builder, Finding, slips, validate};
use crate::front::source_map::{Site, SourceMap};
use crate::ir::{self, Terminator};

pub fn lower(source: &Arc<Source>, body: &ir::Body, schema: &Arc<Schema>) -> Result<Body> {
    let mut facts = Database::new(schema);
    let (blocks, layout) = Blocks::of(source, body, &mut facts.symbols)?;
    let mut lowerer = Lowerer {
        source,
        schema,
        builder: Builder::new(facts, layout),
        map: SourceMap::default(),
        liveness: Liveness::default(),
        spans: FxHashMap::default(),
    };
    lowerer.map.files.push(Arc::clone(source));
    declare_references(&mut lowerer, body);
    for header in &body.headers {
        headers::lower(&mut lowerer, header)?;
    }
    for block in &body.blocks {
        lower_block(&mut lowerer, &blocks, block)?;
    }
    for &name in &blocks.undefined {
        lowerer.builder.connect(blocks.id(name), []);
        locate_empty_block(&mut lowerer, blocks.id(name), name.span);
    }

    let mut built = lowerer.builder.finish();
    lowerer.liveness.lower(&mut built.facts);
    let locate = |finding: Finding| {
        let span = lowerer.spans.get(&finding.row);
        finding.into_error(Some(source.at(*span.unwrap_or(&body.blocks[0].name.span))))
    };
    validate(&built.facts).map_err(locate)?;
    let unmentioned = slips::unmentioned_places(&built.facts);
    let kinds = [
        unmentioned.into_iter().map(locate).collect(),
        warnings::undefined_blocks(source, body, &blocks),
        warnings::unreachable_blocks(source, body, &built, &lowerer.map),
    ];
    Ok(Body {
        name: body.name.as_ref().map(|name| name.text.clone()),
        map: lowerer.map,
        warnings: kinds.into_iter().flat_map(warnings::abridge).collect(),
        ..Body::unnamed(built.facts)
    })
}

/// A variable is a reference if a `borrow` sets it anywhere in the body.
fn declare_references(lowerer: &mut Lowerer<'_>, body: &ir::Body) {
    for statement in body.blocks.iter().flat_map(|block| &block.statements) {
        for effect in &statement.at_mid {
            if EffectWord::of(effect) == Some(EffectWord::Borrow)
                && let Some(first) = effect.arguments.first()
            {
                let variable = Place(lowerer.symbol(&first.value.text));
                lowerer.builder.reference(variable, Access::Shared);
            }
        }
    }
}

fn lower_block(lowerer: &mut Lowerer<'_>, blocks: &Blocks<'_>, block: &ir::Block) -> Result<()> {
    let id = blocks.id(&block.name);
    if block.statements.is_empty() {
        locate_empty_block(lowerer, id, block.name.span);
    }
    for (index, statement) in block.statements.iter().enumerate() {
        let at = lowerer.builder.layout().statements(id)[index];
        let span = |effects| span_of(effects).unwrap_or(statement.span);
        set_site(&mut lowerer.map, at.start, span(&statement.at_start));
        set_site(&mut lowerer.map, at.mid, span(&statement.at_mid));
        statements::lower(lowerer, statement, at, &block.name)?;
    }
    let targets = block.targets().iter().map(|target| blocks.id(target));
    lowerer.builder.connect(id, targets);
    if block.terminator == Terminator::Unreachable {
        lowerer.builder.dead_end(id);
    }
    Ok(())
}

/// The one statement of an empty block is shown at the `name` of the block.
fn locate_empty_block(lowerer: &mut Lowerer<'_>, block: BlockId, name: Span) {
    let only = lowerer.builder.layout().first(block);
    set_site(&mut lowerer.map, only.start, name);
    set_site(&mut lowerer.map, only.mid, name);
}

fn set_site(map: &mut SourceMap, point: Point, span: Span) {
    map.set_point(point, Site { file: 0, span });
}

/// From the first of `effects` to the last, if there is any.
fn span_of(effects: &[ir::Effect]) -> Option<Span> {
    Some(Span {
        start: effects.first()?.span.start,
        end: effects.last()?.span.end,
    })
}
