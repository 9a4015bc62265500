//! The facts that come from the text. `rules/schema.dl` says what each means.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::edit::{CopySite, Text, add_edits};
use super::outline::{Hazards, Outline, is_standard_macro};
use super::{COPYING_METHODS, Written};
use crate::facts::schema::{
    CopyCall, CopyKeptAt, DeclaredAt, FromMacro, HasCfg, HasUnsafe, Place, Point,
};
use crate::front::rust::lower::Lowered;
use crate::front::rust::mir::{Mir, SourceSpan};
use crate::front::rust::points::{Points, Step};
use crate::front::rust::source::Sites;
use crate::front::rust::tokens::Passage;
use crate::front::source_map::Site;

impl Written {
    pub fn add_facts<'m, 't>(
        &self,
        body: &Lowered<'_, 'm, 't>,
        points: &Points<'m, 't>,
        facts: &mut Database,
        sites: &mut Sites<'_>,
    ) {
        self.add_from_macro(points, facts);
        self.add_parameters(body.mir, facts, sites);
        let start = body.mir.result().and_then(|it| it.span);
        let mut hazards = start.and_then(|it| self.hazards(it)).unwrap_or_default();
        let mut editable: BTreeMap<&str, Vec<CopySite<'_, 'm, 't>>> = BTreeMap::new();
        for call in body
            .calls
            .iter()
            .filter(|it| COPYING_METHODS.contains(&it.method))
        {
            let Step { statement, mid, .. } = call.step;
            let Some(span) = statement.span.filter(|&it| self.is_users(it)) else {
                continue;
            };
            let Some(name) = name_in(span, call.method, sites) else {
                continue;
            };
            let site = named_site(Some(mid), name, facts, sites);
            facts.add(CopyCall { point: mid, site });
            hazards.add(self.hazards(span).unwrap_or_default());
            if self.is_kept(span, name) {
                facts.add(CopyKeptAt { point: mid });
            } else if !self.calls_own_standard_macro(span) {
                let copy = CopySite { call, site: name };
                editable.entry(span.file).or_default().push(copy);
            }
        }
        if hazards.has_cfg {
            facts.add(HasCfg {});
        }
        if hazards.has_unsafe {
            facts.add(HasUnsafe {});
        }
        for (name, copies) in editable {
            if let Some(outline) = &self.outline(name) {
                add_edits(body, &copies, Text { name, outline }, facts, sites);
            }
        }
    }

    fn add_from_macro(&self, points: &Points<'_, '_>, facts: &mut Database) {
        // Every body has this to do for each statement, so it asks about each file only once.
        let mut outlines = FxHashMap::default();
        for step in points.steps() {
            let is_users = step.statement.span.is_some_and(|span| {
                let outline = outlines
                    .entry(span.file)
                    .or_insert_with(|| self.users_outline(span.file));
                outline
                    .as_ref()
                    .is_some_and(|it| it.is_written_at(span.start))
            });
            if !is_users {
                facts.add(FromMacro { point: step.mid });
            }
        }
    }

    fn add_parameters(&self, mir: &Mir<'_>, facts: &mut Database, sites: &mut Sites<'_>) {
        let owned =
            mir.owned_parameters(|drop| mir.statements().any(|it| it.code.starts_with(drop)));
        for variable in &mir.variables {
            let local = variable.place.local;
            if variable.place.is_whole_local()
                && owned.contains(&local)
                && let Some(span) = variable.span.filter(|&it| self.is_users(it))
                && let Some(site) = sites.site(span)
            {
                let root = Place(facts.symbols.intern(&local.to_string()));
                let site = named_site(None, site, facts, sites).0;
                facts.add(DeclaredAt { root, site });
            }
        }
    }

    /// Whether the user wrote the code there, and no macro, derive or build script.
    fn is_users(&self, span: SourceSpan<'_>) -> bool {
        let outline = self.users_outline(span.file);
        outline.is_some_and(|it| it.is_written_at(span.start))
    }

    fn users_outline(&self, file: &str) -> Option<Arc<Outline>> {
        if self.files.is_generated(file) {
            return None;
        }
        self.outline(file)
    }

    fn is_kept(&self, call: SourceSpan<'_>, name: Site) -> bool {
        let Some(outline) = self.outline(call.file) else {
            return false;
        };
        let keeps_start = outline.offset(call.start).and_then(|it| outline.keeps(it));
        let by_module = || self.crates().kept_files.contains(Path::new(call.file));
        keeps_start == Some(true) || outline.keeps(name.span.start).unwrap_or_else(by_module)
    }

    /// Those of the function around the span, and of the package's macros that it calls.
    fn hazards(&self, span: SourceSpan<'_>) -> Option<Hazards> {
        let outline = self.outline(span.file)?;
        let function = outline.function_at(span.start)?;
        let mut hazards = function.hazards;
        for name in &function.macros {
            hazards.add(self.crates().macros.get(name).copied().unwrap_or_default());
        }
        Some(hazards)
    }

    /// Whether a `vec!` or its like in the function around the span may be the package's own.
    fn calls_own_standard_macro(&self, span: SourceSpan<'_>) -> bool {
        let Some(outline) = self.outline(span.file) else {
            return false;
        };
        let is_both =
            |name: &String| is_standard_macro(name) && self.crates().macros.contains_key(name);
        let function = outline.function_at(span.start);
        function.is_some_and(|it| it.macros.iter().any(is_both))
    }
}

/// Where the text of a call names the method. The calls that the compiler adds have no such place.
fn name_in(call: SourceSpan<'_>, method: &str, sites: &mut Sites<'_>) -> Option<Site> {
    let site = sites.site(call)?;
    let name = word_before_arguments(sites.passage(site))?;
    let span = name.span().filter(|_| name.text() == method)?;
    Some(Site { span, ..site })
}

/// The `name` in `a.name()` or `(A::name(b))`.
fn word_before_arguments(call: Passage<'_>) -> Option<Passage<'_>> {
    let words: Vec<&str> = call.words().collect();
    let mut end = words.len();
    // rustc's span takes in the parentheses around the call. Only those have no word before them.
    let outer = words.iter().take_while(|&&word| word == "(").count();
    loop {
        let open = opening(&words[..end])?;
        if open >= outer {
            return Some(call.part(open.checked_sub(1)?..open));
        }
        end -= 1;
    }
}

/// The index of the `(` that the last word closes.
fn opening(words: &[&str]) -> Option<usize> {
    let mut depth = 0;
    for (index, &word) in words.iter().enumerate().rev() {
        match word {
            ")" => depth += 1,
            _ if depth == 0 => return None,
            "(" if depth == 1 => return Some(index),
            "(" => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Puts the site in the source map under the name `FILE:LINE:COLUMN`.
fn named_site(
    point: Option<Point>,
    site: Site,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) -> Place {
    let location = sites.file(site.file).source.at(site.span);
    let (line, column) = location.line_and_column();
    let name = format!("{}:{line}:{column}", location.file());
    let place = Place(facts.symbols.intern(&name));
    sites.add_spot(point, place, site);
    place
}
