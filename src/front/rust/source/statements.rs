//! The site of each statement, also of one that another crate's macro wrote.
//!
//! Such a statement has the macro's file in its span, and the dump does not say where the call is.
//! It takes the site of what it reads, which the call has as an argument. So does a `$name` in a
//! macro of the user's.

use index_vec::{IndexVec, index_vec};
use ownlog_text::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sites::Sites;
use super::variables::Variables;
use crate::front::rust::facts::Matched;
use crate::front::rust::mir::{
    Access, BlockId, Local, Mention, Mir, Place, SourceSpan, Statement, StatementKind,
};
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
        extent: extent(body.mir, sites),
        variables,
        sites,
        claims: FxHashSet::default(),
        owners: FxHashMap::default(),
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

/// From the type of the body's result to its end.
fn extent(mir: &Mir<'_>, sites: &mut Sites<'_>) -> Option<Site> {
    let result = mir.result()?.span?;
    let exits = mir.statements().filter(|it| it.kind == StatementKind::Exit);
    let spans = exits.filter_map(|exit| exit.span.filter(|it| it.file == result.file));
    let mut site = sites.site(result)?;
    let last = spans
        .max_by_key(|span| span.end)
        .and_then(|span| sites.site(span));
    site.span.end = last.map_or(u32::MAX, |last| last.span.end);
    Some(site)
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

/// A statement of a macro has been matched with the argument at this offset. The next one that is
/// like it comes from a later call.
#[derive(PartialEq, Eq, Hash)]
struct Claim<'t> {
    span: Option<SourceSpan<'t>>,
    kind: StatementKind,
    access: Access,
    place: Place<'t>,
    offset: u32,
}

struct Locator<'a, 'f, 'm, 't> {
    variables: &'a Variables<'m, 't>,
    sites: &'a mut Sites<'f>,
    extent: Option<Site>,
    claims: FxHashSet<Claim<'t>>,
    /// The span of the first statement that was matched with the argument at each offset.
    owners: FxHashMap<u32, Option<SourceSpan<'t>>>,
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
        let spanned = self.written_site(statement);
        let written = spanned.filter(|&site| !self.text(site).starts_with('$'));
        let Some(site) = written.or_else(|| self.site_of_operand(statement, *progress)) else {
            return spanned;
        };
        if let StatementKind::Assign | StatementKind::Mention = statement.kind
            && let Some(first) = statement.mentions.first()
        {
            self.sources.insert(first.place.local, site);
        }
        let Site { file, span } = site;
        // A macro within the statement's span may be still to come.
        let is_passed = written.is_some() && !self.text(site).contains('!');
        let offset = if is_passed { span.end } else { span.start };
        let is_within = |extent: Site| extent.file == file && offset <= extent.span.end;
        if self.extent.is_none_or(is_within) {
            let in_same_file = progress.filter(|it| it.file == file);
            *progress = in_same_file.max(Some(Progress { file, offset }));
        }
        Some(site)
    }

    fn text(&self, site: Site) -> &str {
        &self.sites.file(site.file).source.text()[site.span.range()]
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
                if let Some(site) = self.macro_argument(statement, operand, progress) {
                    return Some(site);
                }
            }
        }
        let mut read = operands.filter(|it| it.access != Access::Write);
        read.find_map(|it| self.sources.get(&it.place.local).copied())
    }

    /// The argument of a macro that a variable of the user's comes from.
    fn macro_argument(
        &mut self,
        statement: &Statement<'t>,
        operand: &Mention<'t>,
        progress: Option<Progress>,
    ) -> Option<Site> {
        let ahead = self.stretch_ahead(&operand.place, progress)?;
        let name = self.variables.around(&operand.place)?.root_name();
        let definition = statement.span.and_then(|span| self.sites.site(span));
        let own_macro = match definition {
            Some(site) => Some(self.sites.passage(site).defining_macro()?),
            None => None,
        };
        let file = self.sites.file(ahead.file);
        let mut first = None;
        for &span in file.macro_arguments(name, ahead.span) {
            if own_macro.is_some_and(|own| file.passage(span).macros().all(|it| it != own)) {
                continue;
            }
            let site = Site { span, ..ahead };
            first.get_or_insert(site);
            let offset = span.start;
            // Another crate's macro is taken to evaluate each of its arguments once.
            let owner = *self.owners.entry(offset).or_insert(statement.span);
            let claim = Claim {
                span: statement.span,
                kind: statement.kind,
                access: operand.access,
                place: operand.place.clone(),
                offset,
            };
            if (own_macro.is_some() || owner == statement.span) && self.claims.insert(claim) {
                return Some(site);
            }
        }
        first
    }

    /// The rest of the body, in the file that declares the variable of a place.
    fn stretch_ahead(&mut self, place: &Place<'t>, progress: Option<Progress>) -> Option<Site> {
        let variable = self.variables.around(place)?;
        let declared = self.sites.site(variable.span?)?;
        let file = declared.file;
        let progress = progress.filter(|it| it.file == file);
        let start = progress.map_or(declared.span.end, |it| it.offset);
        let extent = self.extent.filter(|it| it.file == file);
        let end = extent.map_or(u32::MAX, |it| it.span.end);
        let span = Span { start, end };
        Some(Site { file, span })
    }
}
