//! The site of each statement, also of one that another crate's macro wrote.
//!
//! Such a statement has the macro's file in its span, and the dump does not say where the call is.
//! It takes the site of what it reads, which the call has as an argument.

use index_vec::{IndexVec, index_vec};
use ownlog_text::Span;
use rustc_hash::FxHashMap;

use super::sites::Sites;
use super::spelling;
use super::variables::Variables;
use crate::front::rust::facts::Matched;
use crate::front::rust::mir::{Access, BlockId, Local, Mir, Place, Statement, StatementKind};
use crate::front::source_map::Site;

/// How far into the source the way to a statement has got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    file: usize,
    offset: u32,
}

type BlockSites = IndexVec<BlockId, Vec<Option<Site>>>;

pub fn locate_points<'t>(
    body: &Matched<'_, 't>,
    variables: &Variables<'_, 't>,
    sites: &mut Sites<'_>,
) {
    let mut locator = Locator {
        variables,
        sites,
        sources: FxHashMap::default(),
    };
    let own = locator.locate_all(body.mir);
    let firsts = first_sites(body.mir, &own);
    let mut last = None;
    for (block, steps) in body.points.blocks.iter_enumerated() {
        last = own[block].iter().rev().find_map(|&site| site).or(last);
        // What reads nothing of the user's takes the next site, in the call or just after it.
        let mut next = next_block(block, body.mir)
            .and_then(|it| firsts[it])
            .or(last);
        for (step, site) in steps.iter().zip(&own[block]).rev() {
            next = site.or(next);
            if let Some(site) = next {
                sites.map.set_point(step.start, site);
                sites.map.set_point(step.mid, site);
            }
        }
    }
}

fn next_block(block: BlockId, mir: &Mir<'_>) -> Option<BlockId> {
    let next = *mir.blocks[block].last()?.successors.first()?;
    mir.blocks.get(next).map(|_| next)
}

/// The first site from the start of each block on. Blocks mostly lead to later ones.
fn first_sites(mir: &Mir<'_>, own: &BlockSites) -> IndexVec<BlockId, Option<Site>> {
    let first_within = |sites: &Vec<Option<Site>>| sites.iter().find_map(|&site| site);
    let mut firsts: IndexVec<BlockId, _> = own.iter().map(first_within).collect();
    for block in own.indices().rev() {
        firsts[block] = firsts[block].or_else(|| firsts[next_block(block, mir)?]);
    }
    firsts
}

struct Locator<'a, 'f, 'm, 't> {
    variables: &'a Variables<'m, 't>,
    sites: &'a mut Sites<'f>,
    /// Where each local was last set, or was matched against a pattern.
    sources: FxHashMap<Local, Site>,
}

impl<'t> Locator<'_, '_, '_, 't> {
    fn locate_all(&mut self, mir: &Mir<'t>) -> BlockSites {
        let mut reached: IndexVec<BlockId, Option<Progress>> = index_vec![None; mir.blocks.len()];
        let mut all = BlockSites::new();
        for (block, statements) in mir.blocks.iter_enumerated() {
            let mut progress = reached[block];
            let located = statements.iter().map(|it| self.locate(it, &mut progress));
            all.push(located.collect());
            for &next in statements.last().iter().flat_map(|last| &last.successors) {
                if let Some(slot @ None) = reached.get_mut(next) {
                    *slot = progress;
                }
            }
        }
        all
    }

    fn locate(
        &mut self,
        statement: &Statement<'t>,
        progress: &mut Option<Progress>,
    ) -> Option<Site> {
        let written = self.written_site(statement);
        let site = written.or_else(|| self.site_of_operand(statement, *progress))?;
        if matches!(
            statement.kind,
            StatementKind::Assign | StatementKind::Mention
        ) {
            self.sources.insert(statement.mentions[0].place.local, site);
        }
        let Site { file, span } = site;
        // A macro within the statement's span may be still to come.
        let text = &self.sites.file(file).source.text()[span.range()];
        let is_passed = written.is_some() && !text.contains('!');
        let offset = if is_passed { span.end } else { span.start };
        let in_same_file = progress.filter(|it| it.file == file);
        *progress = in_same_file.max(Some(Progress { file, offset }));
        Some(site)
    }

    /// An exit has the span of the whole body, or an empty one. Its closing brace says more.
    fn written_site(&mut self, statement: &Statement<'_>) -> Option<Site> {
        let span = statement.span?;
        match statement.kind {
            StatementKind::Exit => self.sites.site(span.last()),
            _ => self.sites.site(span),
        }
    }

    fn site_of_operand(
        &mut self,
        statement: &Statement<'t>,
        progress: Option<Progress>,
    ) -> Option<Site> {
        let operands = statement.mentions.iter();
        let operands = operands.filter(|it| it.access != Access::Storage);
        if !self.variables.is_bound_by(statement) {
            for operand in operands.clone() {
                if let Some(site) = self.macro_argument(&operand.place, progress) {
                    return Some(site);
                }
            }
        }
        let mut read = operands.filter(|it| it.access != Access::Write);
        read.find_map(|it| self.sources.get(&it.place.local).copied())
    }

    /// Where a variable of the user's next stands in the call of a macro.
    fn macro_argument(&mut self, place: &Place<'t>, progress: Option<Progress>) -> Option<Site> {
        let variable = self.variables.around(place)?;
        let declared = self.sites.site(variable.span?)?;
        let Progress { file, offset } = progress.unwrap_or(Progress {
            file: declared.file,
            offset: declared.span.end,
        });
        let name = variable.name.split("__").next()?;
        let span = self.sites.file(file).macro_argument(name, offset)?;
        Some(Site { file, span })
    }
}

/// Narrows the statements that make a closure to its header, as rustc shows them.
pub fn narrow_closures(body: &Matched<'_, '_>, sites: &mut Sites<'_>) {
    for steps in &body.points.blocks {
        let mut closure = None;
        for step in steps.iter().rev() {
            if step.statement.builds_closure() {
                closure = step.statement.span;
            }
            if closure.is_some()
                && closure == step.statement.span
                && let Some(site) = closure.and_then(|span| sites.site(span))
                && let Some(span) = header(site, sites)
            {
                sites.map.set_point(step.start, Site { span, ..site });
                sites.map.set_point(step.mid, Site { span, ..site });
            }
        }
    }
}

fn header(closure: Site, sites: &Sites<'_>) -> Option<Span> {
    spelling::closure_header(&sites.passage(closure))?.span()
}
