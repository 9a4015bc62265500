//! From points, paths, loans and origins back to Rust source and the user's names.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::extra::{Points, borrowed};
use super::mir::{Mir, SourceSpan, Statement};
use super::paths::MovePaths;
use super::place::{Place, Projection};
use crate::facts::Facts;
use crate::front::source_map::{Mention, Site, SourceMap};
use crate::text::{Source, Span};

/// How many blocks onwards a statement of a macro looks for one of the user's.
const BLOCKS_TO_LOOK_AHEAD: usize = 64;
/// A longer expression does not serve as a name.
const NAME_BYTES: usize = 40;

/// The user's source files, read once for all bodies.
pub struct Files {
    /// What rustc's relative paths are relative to, and how the user would write that.
    root: PathBuf,
    shown_root: PathBuf,
    /// An absolute path is the user's only within this. The rest are the files of macros.
    own: Option<PathBuf>,
    read: Mutex<FxHashMap<String, Option<Arc<Source>>>>,
}

impl Files {
    pub fn new(root: PathBuf, shown_root: PathBuf, own: Option<&Path>) -> Self {
        Self {
            root,
            shown_root,
            own: own.filter(|own| own.is_absolute()).map(Path::to_owned),
            read: Mutex::default(),
        }
    }

    fn get(&self, name: &str) -> Option<Arc<Source>> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || {
            let is_own = Path::new(name).is_relative()
                || self.own.as_ref().is_some_and(|own| Path::new(name).starts_with(own));
            let text = std::fs::read_to_string(self.root.join(name)).ok().filter(|_| is_own)?;
            Some(Source::new(self.shown_root.join(name).to_string_lossy(), text))
        };
        read.entry(name.to_owned()).or_insert_with(load).clone()
    }
}

struct Mapper<'a, 't> {
    files: &'a Files,
    mir: &'a Mir<'t>,
    numbers: FxHashMap<&'t str, Option<usize>>,
    /// The variables within each local.
    variables: FxHashMap<&'t str, Vec<usize>>,
    map: SourceMap,
}

pub fn source_map<'t>(
    files: &Files,
    mir: &Mir<'t>,
    points: &Points<'_, 't>,
    paths: &MovePaths<'_, 't>,
    facts: &Facts,
) -> SourceMap {
    let mut mapper = Mapper {
        files,
        mir,
        numbers: FxHashMap::default(),
        variables: FxHashMap::default(),
        map: SourceMap::default(),
    };
    for (index, variable) in mir.variables.iter().enumerate() {
        mapper.variables.entry(variable.place.local).or_default().push(index);
    }
    let sites: Vec<Vec<Option<Site>>> = mir
        .blocks
        .iter()
        .map(|block| block.iter().map(|statement| mapper.site(statement.span)).collect())
        .collect();
    for (number, pairs) in points.blocks.iter().enumerate() {
        // A span within a macro points into the macro's file. What follows it is on the line of the call.
        let onwards =
            std::iter::successors(Some(number), |&block| mir.blocks.get(block)?.last()?.next_block())
                .skip(1)
                .take(BLOCKS_TO_LOOK_AHEAD);
        let mut next = onwards
            .filter_map(|block| sites.get(block))
            .flatten()
            .chain(sites[..=number].iter().flatten().rev())
            .find_map(|&site| site);
        for (pair, &site) in pairs.iter().zip(&sites[number]).rev() {
            next = site.or(next);
            pair.iter().zip([next, next]).for_each(|(&point, site)| {
                site.into_iter().for_each(|site| mapper.map.set_point(point, site))
            });
        }
    }

    for (&path, (place, named_by)) in paths.places.iter().sorted_by_key(|&(&path, _)| path) {
        let name = mapper.name(place, *named_by);
        mapper.map.names.extend(name.map(|name| (path, name)));
        let declared = mapper
            .variables
            .get(place.local)
            .into_iter()
            .flatten()
            .map(|&index| &mir.variables[index])
            .find(|variable| variable.place == *place);
        if let Some((variable, site)) =
            declared.and_then(|variable| Some((variable, mapper.site(variable.span)?)))
        {
            mapper.map.mentions.push(Mention {
                point: None,
                place: path,
                role: "definition",
                operand: None,
                site,
            });
            mapper.map.names.extend(
                facts
                    .symbols
                    .find(place.local.as_bytes())
                    .filter(|_| place.depth() == 0)
                    .map(|local| (local, variable.name.to_owned())),
            );
        }
    }
    for row in facts.table(facts.schema.builtin("loan_issued_at")).rows() {
        let Some((statement, mention)) =
            points.by_mid.get(&row[2]).and_then(|statement| Some((*statement, borrowed(statement)?)))
        else {
            continue;
        };
        let name = mapper
            .name(&mention.place, Some(statement))
            .or_else(|| mapper.expression(statement).map(str::to_owned));
        mapper.map.names.insert(row[1], name.unwrap_or_else(|| "a temporary".to_owned()));
    }
    for origin in facts.table(facts.schema.builtin("universal_region")).rows().map(|row| row[0]) {
        let name = mapper.origin_name(facts.symbols.name(origin));
        mapper.map.names.extend(name.map(|name| (origin, name)));
    }
    mapper.map
}

impl<'t> Mapper<'_, 't> {
    fn site(&mut self, span: Option<SourceSpan<'t>>) -> Option<Site> {
        let SourceSpan { file, start, end } = span?;
        let file = (*self.numbers.entry(file).or_insert_with(|| {
            self.map.files.push(self.files.get(file)?);
            Some(self.map.files.len() - 1)
        }))?;
        let (start, end) = (self.map.files[file].offset(start)?, self.map.files[file].offset(end)?);
        Some(Site { file, span: Span { start, end: end.max(start) } })
    }

    fn text(&self, site: Site) -> &str {
        &self.map.files[site.file].text()[site.span.range()]
    }

    /// The source of a statement, without the borrow, if it is short.
    fn expression(&mut self, statement: &Statement<'t>) -> Option<&str> {
        let site = self.site(statement.span)?;
        let text = self.text(site).trim_start_matches('&');
        Some(text.strip_prefix("mut ").unwrap_or(text))
            .filter(|text| text.len() <= NAME_BYTES && !text.contains('\n'))
    }

    /// MIR numbers fields, so their names come from the source of a statement that names the place or a
    /// part of it, where that is a plain chain of fields.
    fn name(&mut self, place: &Place<'t>, named_by: Option<&Statement<'t>>) -> Option<String> {
        let variables = self.variables.get(place.local)?.iter().map(|&index| &self.mir.variables[index]);
        let variable = variables
            .filter(|variable| place.lies_in(&variable.place))
            .max_by_key(|variable| variable.place.depth())?;
        // A closure that captures `x.a` calls it `x__a`.
        let mut name = if variable.place.depth() > 0 {
            variable.name.replace("__", ".")
        } else {
            variable.name.to_owned()
        };
        let projections = &place.projections[variable.place.depth()..];
        let written = named_by
            .and_then(|statement| self.expression(statement))
            .and_then(|text| text.trim_start_matches(['*', '(']).strip_prefix(name.as_str()));
        let mut fields = written
            .unwrap_or_default()
            .trim_start_matches(')')
            .split('.')
            .skip(1)
            .map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        for (index, projection) in projections.iter().enumerate() {
            match projection {
                Projection::Field(number) => {
                    name = format!(
                        "{name}.{}",
                        fields.next().flatten().filter(|field| !field.is_empty()).unwrap_or(number)
                    )
                }
                Projection::Index(_) => name += "[..]",
                Projection::Deref if projections[index..].iter().all(|later| *later == Projection::Deref) => {
                    name.insert(0, '*')
                }
                Projection::Deref | Projection::Cast(_) => {}
            }
        }
        Some(name)
    }

    /// MIR numbers lifetimes too. One is known by the parameter or the result in whose type it stands,
    /// and by its own name if that type has no other.
    fn origin_name(&mut self, origin: &str) -> Option<String> {
        if origin == "'?0" {
            return Some("'static".to_owned());
        }
        let (mir, mut unnamed) = (self.mir, None);
        for &(_, span) in mir.declared_origins.iter().filter(|(other, _)| *other == origin) {
            let Some(site) = self.site(Some(span)) else { continue };
            let (declared, after) =
                (self.text(site), &self.map.files[site.file].text()[site.span.end as usize..]);
            let mut depth = 0;
            let ends_type = |c: char| {
                depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c));
                depth < 0 || (depth == 0 && ",|{".contains(c))
            };
            let written = after
                .trim_start()
                .strip_prefix(':')
                .map_or(declared, |rest| rest.split(ends_type).next().unwrap_or_default());
            let lifetimes = written
                .match_indices(['\'', '&'])
                .filter(|&(at, _)| !written[at..].starts_with("&'"))
                .map(|(at, _)| {
                    let length = written[at + 1..]
                        .find(|c: char| !c.is_alphanumeric() && c != '_')
                        .map_or(written.len() - at, |length| length + 1);
                    Some(&written[at..at + length]).filter(|name| name.starts_with('\'') && *name != "'_")
                });
            match lifetimes.exactly_one() {
                Ok(Some(name)) => return Some(name.to_owned()),
                _ => {
                    unnamed =
                        unnamed.or_else(|| Some(format!("'_ in {}", declared.split_whitespace().join(" "))))
                }
            }
        }
        unnamed
    }
}
