//! The edits that would move or borrow each copy of a body. The rules decide which are made.
//!
//! An edit is offered only if it compiles without a new warning and means the same. `original` finds
//! what is copied, `cures` chooses what is to stand for the copy, and `text` writes that.

mod cures;
mod original;
mod text;

use std::collections::BTreeMap;

use ownlog_datalog::data::Database;
use ownlog_text::Span;
use rustc_hash::FxHashSet;

use super::outline::Outline;
use crate::facts::schema::{CopyEdit, Cure, Point};
use crate::front::rust::lower::{Call, Lowered};
use crate::front::rust::mir::{Access, Local, Mir, SourceSpan, StatementKind};
use crate::front::rust::source::Sites;
use crate::front::source_map::Site;
use cures::Editor;
use original::Index;
use text::Edit;

/// A call of a copying method.
pub struct CopySite<'a, 'm, 't> {
    pub call: &'a Call<'m, 't>,
    /// That of the method's name.
    pub site: Site,
}

/// The file that a body is written in.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    /// What rustc calls it.
    pub name: &'a str,
    pub outline: &'a Outline,
}

impl Text<'_> {
    /// Nothing for a span in another file.
    fn span(&self, span: SourceSpan<'_>) -> Option<Span> {
        self.outline.span(span).filter(|_| span.file == self.name)
    }
}

pub fn add_edits<'m, 't>(
    body: &Lowered<'_, 'm, 't>,
    copies: &[CopySite<'_, 'm, 't>],
    text: Text<'_>,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    let index = Index::of(body, text);
    let editor = Editor {
        file: &text.outline.file,
        inherent_calls: &inherent_calls(body, text),
    };
    let only_named = only_named(body.mir);
    let mut taken = Taken::default();
    for &CopySite { call, site } in copies {
        let Some(copy) = text.outline.copies.get(&site.span.start) else {
            continue;
        };
        let Some(original) = index.original(call, &copy.operands) else {
            continue;
        };
        let is_named = copy.variable.is_some() && only_named.contains(&call.destination.local);
        let borrowed = editor.borrowed(copy, &original).filter(|_| !is_named);
        let mut offered = Vec::new();
        for (cure, edits) in [
            ("move", editor.moved(copy, &original)),
            ("borrow", borrowed),
        ] {
            if let Some(edits) = edits.filter(|all| all.iter().all(|it| taken.is_free(it.span))) {
                offered.extend(edits.iter().map(|it| it.span));
                add_cure(call.step.mid, cure, edits, site, facts, sites);
            }
        }
        for span in offered {
            taken.add(span);
        }
    }
}

fn add_cure(
    point: Point,
    cure: &str,
    edits: Vec<Edit>,
    site: Site,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    let cure = Cure(facts.symbols.intern(cure));
    for Edit { span, snippet } in edits {
        let spot = sites.spot(Some(point), Site { span, ..site }, facts);
        let snippet = facts.symbols.intern(&snippet);
        facts.add(CopyEdit {
            point,
            cure,
            spot,
            snippet,
        });
    }
}

/// MIR writes a trait's method as `<T as Trait>::name`.
fn inherent_calls(body: &Lowered<'_, '_, '_>, text: Text<'_>) -> FxHashSet<u32> {
    let statements = body.calls.iter().map(|call| call.step.statement);
    let inherent = statements.filter(|it| !it.code.contains(" = <"));
    inherent
        .filter_map(|it| Some(text.span(it.span?)?.end))
        .collect()
}

/// The locals of the likes of `let _ = y;`. That is no use of a value, but it is one of a reference.
fn only_named(mir: &Mir<'_>) -> FxHashSet<Local> {
    let mut found = FxHashSet::default();
    for block in &mir.blocks {
        let mut used_later = FxHashSet::default();
        for statement in block.iter().rev() {
            for mention in statement
                .mentions
                .iter()
                .filter(|it| it.access != Access::Storage)
            {
                let local = mention.place.local;
                if statement.kind != StatementKind::Mention {
                    used_later.insert(local);
                } else if !used_later.contains(&local) {
                    found.insert(local);
                }
            }
        }
    }
    found
}

/// The text that the edits of earlier copies may change. It has the end of each span by its start.
#[derive(Default)]
struct Taken(BTreeMap<u32, u32>);

impl Taken {
    /// Two edits that start together have no order, so they clash too.
    fn is_free(&self, span: Span) -> bool {
        let last = self.0.range(..span.end.max(span.start + 1)).next_back();
        last.is_none_or(|(&start, &end)| start < span.start && end <= span.start)
    }

    fn add(&mut self, span: Span) {
        let end = self.0.entry(span.start).or_default();
        *end = span.end.max(*end);
    }
}
