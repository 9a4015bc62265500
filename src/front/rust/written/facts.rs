//! The facts that come from the text. `rules/schema.dl` says what each means.

use std::path::Path;

use ownlog_datalog::data::Database;

use super::{COPYING_METHODS, Written};
use crate::facts::schema::{CopyCall, CopyKeptAt, DeclaredAt, FromMacro, HasCfg, Place, Point};
use crate::front::rust::mir::{Mir, SourceSpan, Statement};
use crate::front::rust::points::Points;
use crate::front::rust::source::Sites;
use crate::front::rust::tokens::Passage;
use crate::front::source_map::Site;

impl Written {
    pub fn add_facts(
        &self,
        mir: &Mir<'_>,
        points: &Points<'_, '_>,
        facts: &mut Database,
        sites: &mut Sites<'_>,
    ) {
        let mut has_cfg = mir.result().is_some_and(|it| self.has_cfg(it.span));
        for step in points.steps() {
            let point = step.mid;
            let Some(span) = step.statement.span.filter(|&it| self.is_users(it)) else {
                facts.add(FromMacro { point });
                continue;
            };
            let Some(name) = method_name(step.statement, sites) else {
                continue;
            };
            let site = named_site(Some(point), name, facts, sites);
            facts.add(CopyCall { point, site });
            if self.is_kept(span, name) {
                facts.add(CopyKeptAt { point });
            }
            has_cfg |= self.has_cfg(Some(span));
        }
        if has_cfg {
            facts.add(HasCfg {});
        }
        self.add_parameters(mir, facts, sites);
    }

    fn add_parameters(&self, mir: &Mir<'_>, facts: &mut Database, sites: &mut Sites<'_>) {
        for variable in &mir.variables {
            let local = variable.place.local;
            if variable.place.is_whole_local()
                && mir.is_by_value(local)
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
        let Some(outline) = self.outline(span.file) else {
            return false;
        };
        let offset = outline.offset(span.start);
        !self.files.is_generated(span.file) && offset.is_some_and(|it| !outline.is_template(it))
    }

    fn is_kept(&self, call: SourceSpan<'_>, name: Site) -> bool {
        let Some(outline) = self.outline(call.file) else {
            return false;
        };
        let keeps_start = outline.offset(call.start).and_then(|it| outline.keeps(it));
        let by_module = || self.crates().kept_files.contains(Path::new(call.file));
        keeps_start == Some(true) || outline.keeps(name.span.start).unwrap_or_else(by_module)
    }

    /// Whether another build may see other code in the function around the span.
    fn has_cfg(&self, span: Option<SourceSpan<'_>>) -> bool {
        let Some(span) = span else { return false };
        let Some(outline) = self.outline(span.file) else {
            return false;
        };
        let offset = outline.offset(span.start);
        let Some(function) = offset.and_then(|it| outline.function_at(it)) else {
            return false;
        };
        let is_conditional = |name: &String| self.crates().conditional_macros.contains(name);
        function.has_cfg || function.macros.iter().any(is_conditional)
    }
}

/// Where the text names the copying method that the statement calls.
fn method_name(statement: &Statement<'_>, sites: &mut Sites<'_>) -> Option<Site> {
    let (callee, _) = statement.code.rsplit_once(" -> ")?;
    let is_called = |name: &&&str| {
        let mut found = callee.match_indices(**name);
        found.any(|(at, _)| {
            callee[..at].ends_with("::") && callee[at + name.len()..].starts_with('(')
        })
    };
    let method = COPYING_METHODS.iter().find(is_called)?;
    let site = sites.site(statement.span?)?;
    let name = word_before_arguments(sites.passage(site))?;
    let span = name.span().filter(|_| name.text() == *method)?;
    Some(Site { span, ..site })
}

/// The `name` in `a.name()` or `(A::name(b))`.
fn word_before_arguments(call: Passage<'_>) -> Option<Passage<'_>> {
    let words: Vec<&str> = call.words().collect();
    let mut end = words.len();
    // rustc's span takes in the parentheses around the call, whose start has none but them before.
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
