//! From points, paths, loans and origins back to Rust source.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::extra::{Points, borrowed};
use super::mir::{Mir, SourceSpan, Statement, Variable};
use super::names::{Names, origin_name};
use super::paths::MovePaths;
use super::place::{Access, Place};
use super::spelling;
use crate::facts::Database;
use crate::facts::schema;
use crate::front::source_map::{Mention, Role, Site, SourceMap};
use crate::text::{Source, Span};

/// How many blocks onwards a statement of a macro looks for one of the user's.
const BLOCKS_TO_LOOK_AHEAD: usize = 64;

/// The user's source files, read once for all bodies.
pub struct Files {
    /// What rustc's relative paths are relative to, and how the user would write that.
    root: PathBuf,
    shown_root: PathBuf,
    /// An absolute path is the user's only within this. The rest are the files of macros.
    own: Option<PathBuf>,
    /// Where cargo builds. What a build script writes there is the user's too.
    pub build: Option<PathBuf>,
    read: Mutex<FxHashMap<String, Option<Arc<Source>>>>,
}

impl Files {
    pub fn new(root: PathBuf, shown_root: PathBuf, own: Option<&Path>) -> Self {
        Self {
            root,
            shown_root,
            own: own.filter(|own| own.is_absolute()).map(Path::to_owned),
            build: None,
            read: Mutex::default(),
        }
    }

    /// How a message names a file, if it is the user's.
    fn shown(&self, path: &Path) -> Option<PathBuf> {
        let within = |directory: &Option<PathBuf>| path.strip_prefix(directory.as_ref()?).ok();
        if let Some(built) = within(&self.build) {
            let made = built.iter().skip_while(|&name| name != "out").skip(1);
            return Some(Path::new("$OUT_DIR").iter().chain(made).collect());
        }
        (path.is_relative() || within(&self.own).is_some_and(is_outside_toolchain))
            .then(|| self.shown_root.join(path))
    }

    fn get(&self, name: &str) -> Option<Arc<Source>> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || {
            let shown = self.shown(Path::new(name))?;
            let text = std::fs::read_to_string(self.root.join(name)).ok()?;
            // rustc counts columns from after a byte order mark.
            Some(Source::new(
                shown.to_string_lossy(),
                text.trim_start_matches('\u{feff}'),
            ))
        };
        read.entry(name.to_owned()).or_insert_with(load).clone()
    }
}

/// A file that is checked in the home directory has the toolchain and the registry below it.
fn is_outside_toolchain(path: &Path) -> bool {
    !path
        .iter()
        .any(|name| name == ".rustup" || name == ".cargo")
}

pub struct Mapper<'a, 't> {
    files: &'a Files,
    pub mir: &'a Mir<'t>,
    numbers: FxHashMap<&'t str, Option<usize>>,
    /// The variables within each local.
    variables: FxHashMap<&'t str, Vec<usize>>,
    map: SourceMap,
}

pub fn source_map<'t>(
    files: &Files,
    mir: &Mir<'t>,
    points: &Points<'_, 't>,
    paths: &MovePaths<'t>,
    facts: &Database,
) -> SourceMap {
    let mut mapper = Mapper {
        files,
        mir,
        numbers: FxHashMap::default(),
        variables: FxHashMap::default(),
        map: SourceMap::default(),
    };
    for (index, variable) in mir.variables.iter().enumerate() {
        mapper
            .variables
            .entry(variable.place.local)
            .or_default()
            .push(index);
    }
    let sites = mapper.statement_sites();
    for (number, pairs) in points.blocks.iter().enumerate() {
        // Any other statement of a macro takes the next site, which is in the call or just after it.
        let onwards = std::iter::successors(Some(number), |&block| {
            mir.blocks.get(block)?.last()?.next_block()
        })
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
                site.into_iter()
                    .for_each(|site| mapper.map.set_point(schema::Point(point), site))
            });
        }
    }

    let names = Names::learn(&mut mapper);
    for (&path, place) in paths.places.iter().sorted_by_key(|&(&path, _)| path) {
        let name = names.of(&mapper, place);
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
                place: schema::Place(path),
                role: Role::Definition,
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
    for row in facts
        .table(facts.schema.find("loan_issued_at").unwrap())
        .rows()
    {
        let Some((statement, mention)) = points
            .by_mid
            .get(&row[2])
            .and_then(|statement| Some((*statement, borrowed(statement)?)))
        else {
            continue;
        };
        let name = names.of(&mapper, &mention.place).or_else(|| {
            let site = mapper.site(statement.span)?;
            spelling::short_expression(mapper.text(site)[1]).map(str::to_owned)
        });
        mapper
            .map
            .names
            .insert(row[1], name.unwrap_or_else(|| "a temporary".to_owned()));
    }
    for origin in facts
        .table(facts.schema.find("universal_region").unwrap())
        .rows()
        .map(|row| row[0])
    {
        let name = origin_name(&mut mapper, facts.symbols.name(origin));
        mapper.map.names.extend(name.map(|name| (origin, name)));
    }
    mapper.map
}

impl<'a, 't> Mapper<'a, 't> {
    pub fn site(&mut self, span: Option<SourceSpan<'t>>) -> Option<Site> {
        let SourceSpan { file, start, end } = span?;
        let file = (*self.numbers.entry(file).or_insert_with(|| {
            self.map.files.push(self.files.get(file)?);
            Some(self.map.files.len() - 1)
        }))?;
        let (start, end) = (
            self.map.files[file].offset(start)?,
            self.map.files[file].offset(end)?,
        );
        Some(Site {
            file,
            span: Span {
                start,
                end: end.max(start),
            },
        })
    }

    /// The text before a site, of it, and after it.
    pub fn text(&self, site: Site) -> [&str; 3] {
        let (text, range) = (self.map.files[site.file].text(), site.span.range());
        [
            &text[..range.start],
            &text[range.clone()],
            &text[range.end..],
        ]
    }

    /// The site of each statement. One that a foreign macro wrote has the macro's file in its span.
    /// If it names a variable of the user's, that is looked for in the call of the macro.
    fn statement_sites(&mut self) -> Vec<Vec<Option<Site>>> {
        let mir = self.mir;
        // How far into the source the way to each block has got, as a file and an offset.
        let mut reached: Vec<Option<(usize, usize)>> = vec![None; mir.blocks.len()];
        let mut sites = Vec::new();
        for (number, block) in mir.blocks.iter().enumerate() {
            let mut passed = reached[number];
            let site = |statement: &Statement<'t>| {
                let own = self.site(statement.span);
                let site = own.or_else(|| self.macro_argument(statement, passed))?;
                let is_behind = own.is_some() && !self.text(site)[1].contains('!');
                let offset = if is_behind {
                    site.span.end
                } else {
                    site.span.start
                };
                passed = passed
                    .filter(|&(file, _)| file == site.file)
                    .max(Some((site.file, offset as usize)));
                Some(site)
            };
            sites.push(block.iter().map(site).collect());
            for next in block.last().into_iter().flat_map(Statement::successors) {
                if let Some(slot @ None) = reached.get_mut(next) {
                    *slot = passed;
                }
            }
        }
        sites
    }

    fn macro_argument(
        &mut self,
        statement: &Statement<'t>,
        passed: Option<(usize, usize)>,
    ) -> Option<Site> {
        let mut mentions = statement
            .mentions
            .iter()
            .filter(|mention| mention.access != Access::Storage);
        let variable = mentions.find_map(|mention| self.variable(&mention.place))?;
        let declared = self.site(variable.span)?;
        let (file, from) = passed.unwrap_or((declared.file, declared.span.end as usize));
        let name = variable.name.split("__").next()?;
        let start = spelling::in_macro_call(self.map.files[file].text(), from, name)?;
        Some(Site {
            file,
            span: Span::new(start, start + name.len()),
        })
    }

    /// The user's variable that a place lies in.
    pub fn variable(&self, place: &Place<'t>) -> Option<&'a Variable<'t>> {
        let variables = self
            .variables
            .get(place.local)?
            .iter()
            .map(|&index| &self.mir.variables[index]);
        variables
            .filter(|variable| place.lies_in(&variable.place))
            .max_by_key(|variable| variable.place.depth())
    }
}
