//! The site of each statement, also of one that another crate's macro wrote.

use index_vec::{IndexVec, index_vec};
use ownlog_text::Span;

use super::sites::Sites;
use super::spelling;
use super::variables::Variables;
use crate::front::rust::facts::Matched;
use crate::front::rust::mir::{Access, BlockId, Mir, Statement, StatementKind};
use crate::front::source_map::Site;

/// How many blocks onwards a statement of a macro looks for one of the user's.
const BLOCKS_TO_LOOK_AHEAD: usize = 64;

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
    let own = own_sites(body.mir, variables, sites);
    let mut last = None;
    for (block, steps) in body.points.blocks.iter_enumerated() {
        last = own[block].iter().rev().find_map(|&site| site).or(last);
        // Any other statement of a macro takes the next site, which is in the call or just after it.
        let mut next = first_site_after(block, body.mir, &own).or(last);
        for (step, site) in steps.iter().zip(&own[block]).rev() {
            next = site.or(next);
            if let Some(site) = next {
                sites.map.set_point(step.start, site);
                sites.map.set_point(step.mid, site);
            }
        }
    }
}

fn first_site_after(mut block: BlockId, mir: &Mir<'_>, own: &BlockSites) -> Option<Site> {
    for _ in 0..BLOCKS_TO_LOOK_AHEAD {
        block = *mir.blocks.get(block)?.last()?.successors.first()?;
        if let Some(site) = own.get(block)?.iter().find_map(|&site| site) {
            return Some(site);
        }
    }
    None
}

/// A statement that a foreign macro wrote has the macro's file in its span. If it names a variable
/// of the user's, that is looked for in the call of the macro.
fn own_sites<'t>(
    mir: &Mir<'t>,
    variables: &Variables<'_, 't>,
    sites: &mut Sites<'_>,
) -> BlockSites {
    let mut reached: IndexVec<BlockId, Option<Progress>> = index_vec![None; mir.blocks.len()];
    let mut all = BlockSites::new();
    for (block, statements) in mir.blocks.iter_enumerated() {
        let mut progress = reached[block];
        let mut found = Vec::with_capacity(statements.len());
        for statement in statements {
            let written = written_site(statement, sites);
            let site = written.or_else(|| macro_argument(statement, progress, variables, sites));
            if let Some(Site { file, span }) = site {
                let is_passed = written.is_some_and(|site| !sites.excerpt(site).text.contains('!'));
                let offset = if is_passed { span.end } else { span.start };
                progress = progress
                    .filter(|it| it.file == file)
                    .max(Some(Progress { file, offset }));
            }
            found.push(site);
        }
        all.push(found);
        for &next in statements.last().iter().flat_map(|last| &last.successors) {
            if let Some(slot @ None) = reached.get_mut(next) {
                *slot = progress;
            }
        }
    }
    all
}

/// An exit has the span of the whole body, or an empty one. Its closing brace says more.
fn written_site(statement: &Statement<'_>, sites: &mut Sites<'_>) -> Option<Site> {
    let span = statement.span?;
    sites.site(if statement.kind == StatementKind::Exit {
        span.last()
    } else {
        span
    })
}

fn macro_argument<'t>(
    statement: &Statement<'t>,
    progress: Option<Progress>,
    variables: &Variables<'_, 't>,
    sites: &mut Sites<'_>,
) -> Option<Site> {
    let mut mentions = statement
        .mentions
        .iter()
        .filter(|it| it.access != Access::Storage);
    let variable = mentions.find_map(|mention| variables.around(&mention.place))?;
    let declared = sites.site(variable.span?)?;
    let Progress { file, offset } = progress.unwrap_or(Progress {
        file: declared.file,
        offset: declared.span.end,
    });
    let name = variable.name.split("__").next()?;
    let start = spelling::in_macro_call(sites.map.files[file].text(), offset as usize, name)?;
    Some(Site {
        file,
        span: Span::new(start, start + name.len()),
    })
}
