//! Lowers a parsed body to valid facts.

use std::sync::Arc;

use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result, Span};
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::copies::{self, WrittenCopy};
use super::keywords::EffectWord;
use super::lowerer::Lowerer;
use super::polonius::Liveness;
use super::program::Program;
use super::written::Written;
use super::{headers, statements, warnings};
use crate::facts::schema::{BodyName, Function, ParameterIndex, Place, Point};
use crate::front::Body;
use crate::front::body::{Access, BlockId, Builder, Built, Finding, RowId, slips, validate};
use crate::front::source_map::{Site, SourceMap};
use crate::ir::{self, Terminator};

pub fn lower(program: &Program<'_>, body: &ir::Body) -> Result<Body> {
    let lowered = Lowered::of(program, body)?;
    let Lowered {
        built, blocks, map, ..
    } = &lowered;
    let blame = |finding| lowered.blame(finding);
    let unread = program.unread.check(&built.facts).map_err(blame)?;
    let unmentioned = slips::unmentioned_places(&built.facts);
    let kinds = [
        unread.into_iter().map(blame).collect(),
        unmentioned.into_iter().map(blame).collect(),
        warnings::undefined_blocks(&program.source, body, blocks),
        warnings::unreachable_blocks(&program.source, body, built, map),
    ];
    Ok(Body {
        name: body.name.as_ref().map(|name| name.text.clone()),
        map: lowered.map,
        written_copies: lowered.copies,
        warnings: kinds.into_iter().flat_map(warnings::abridge).collect(),
        ..Body::unnamed(lowered.built.facts)
    })
}

/// Fails if `body` is bad input under any rules.
pub fn check(program: &Program<'_>, body: &ir::Body) -> Result<()> {
    Lowered::of(program, body).map(drop)
}

/// The valid facts of a body, with the way back from each row to the text.
struct Lowered<'b> {
    body: &'b ir::Body,
    blocks: Blocks<'b>,
    built: Built,
    map: SourceMap,
    copies: Vec<WrittenCopy>,
    spans: FxHashMap<RowId, Span>,
    written: Written<'b>,
}

impl<'b> Lowered<'b> {
    fn of(program: &Program<'_>, body: &'b ir::Body) -> Result<Self> {
        let schema = &program.rules.schema;
        let mut facts = Database::new(schema);
        let (blocks, layout) = Blocks::of(&program.source, body, &mut facts.symbols)?;
        let mut lowerer = Lowerer {
            program,
            schema,
            builder: Builder::new(facts, layout),
            map: SourceMap::default(),
            liveness: Liveness::default(),
            has_calls: false,
            copies: Vec::new(),
            spans: FxHashMap::default(),
        };
        lowerer.map.files.push(Arc::clone(&program.source));
        declare_references(&mut lowerer, body);
        headers::lower(&mut lowerer, body)?;
        let mut written = Written::default();
        for block in &body.blocks {
            read_block(&mut lowerer, &mut written, &blocks, block)?;
        }
        for &name in &blocks.undefined {
            lowerer.builder.connect(blocks.id(name), []);
            locate_empty_block(&mut lowerer, blocks.id(name), name.span);
        }
        written.build(&mut lowerer)?;
        state_name(&mut lowerer, body);

        let mut built = lowerer.builder.finish();
        lowerer.liveness.lower(&mut built.facts);
        let lowered = Self {
            body,
            blocks,
            built,
            map: lowerer.map,
            copies: lowerer.copies,
            spans: lowerer.spans,
            written,
        };
        validate(&lowered.built.facts).map_err(|finding| lowered.blame(finding))?;
        Ok(lowered)
    }

    fn blame(&self, finding: Finding) -> Error {
        let span = self.spans.get(&finding.row).copied();
        let span = span.or_else(|| self.written.span_of(finding.row, &self.built.facts));
        let span = span.unwrap_or(self.body.blocks[0].name.span);
        finding.into_error(Some(self.map.location(Site { file: 0, span })))
    }
}

/// A variable is a reference if a borrow sets it anywhere in the body.
fn declare_references(lowerer: &mut Lowerer<'_>, body: &ir::Body) {
    for statement in body.blocks.iter().flat_map(|block| &block.statements) {
        for effect in &statement.at_mid {
            let access = match EffectWord::of(effect, lowerer.schema) {
                Some(EffectWord::Borrow) => Access::Shared,
                Some(EffectWord::BorrowMut) => Access::Exclusive,
                _ => continue,
            };
            if let Some(first) = effect.arguments.first() {
                let variable = Place(lowerer.symbol(&first.value.text));
                lowerer.builder.reference(variable, access);
            }
        }
    }
}

/// The facts of a body need its name only if it takes part in calls.
fn state_name(lowerer: &mut Lowerer<'_>, body: &ir::Body) {
    let facts = &lowerer.builder.facts;
    if let Some(name) = &body.name
        && (lowerer.has_calls || facts.has::<ParameterIndex>())
        && !facts.has::<BodyName>()
    {
        let function = Function(lowerer.symbol(&name.text));
        lowerer.builder.name(function);
    }
}

fn read_block<'b>(
    lowerer: &mut Lowerer<'_>,
    written: &mut Written<'b>,
    blocks: &Blocks<'_>,
    block: &'b ir::Block,
) -> Result<()> {
    let id = blocks.id(&block.name);
    if block.statements.is_empty() {
        locate_empty_block(lowerer, id, block.name.span);
    }
    for (index, statement) in block.statements.iter().enumerate() {
        let at = lowerer.builder.layout().statements(id)[index];
        let position = statements::read(lowerer, written, statement, at)?;
        copies::add(lowerer, statement, at.mid, position.is_some());
        written.end_statement(at, &block.name, position);
        for (point, effects) in [(at.start, &statement.at_start), (at.mid, &statement.at_mid)] {
            let span = span_of(effects).unwrap_or(statement.span);
            let site = position.unwrap_or(Site { file: 0, span });
            lowerer.map.set_point(point, site);
        }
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
