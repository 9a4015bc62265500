//! From the dumps of a build to bodies.

use std::path::Path;
use std::sync::OnceLock;

use itertools::Itertools;
use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result};
use rayon::prelude::*;

use super::compile::{Build, Layout, Unit};
use super::dumps::{self, Dump, by_name};
use super::facts::{Matched, add_drops, add_regions};
use super::files::Files;
use super::lower::{self, Crate, Home, Package};
use super::mir::{Mir, Position, Regions};
use super::points::Points;
use super::second_look::bodies_of;
use super::sketch::{Detail, Needs, Sketch};
use super::source::{self, Background, Sites};
use super::verdict::add_rejections;
use crate::facts::schema::{CfgEdge, Point, RustcChecked};
use crate::files::read::read_lossy;
use crate::front::{Body, rustc_names};

/// The bodies of one crate.
struct Listing<'b> {
    unit: &'b Unit,
    dumps: Vec<Dump>,
    /// For each of them, once it is asked for.
    sketches: Vec<OnceLock<Sketch>>,
    /// Only if rustc rejects the crate.
    background: Option<Background>,
}

/// The order of bodies within a crate: by file, and then as they are written. One with no MIR is
/// first.
type Start = Option<(String, Position)>;

/// A body that is still to be read.
struct Job<'l> {
    unit_index: usize,
    dump: &'l Dump,
    sketch: &'l OnceLock<Sketch>,
}

struct Loaded {
    body: Body,
    start: Start,
}

/// What has been made of a body.
struct Done<T> {
    /// The index of its crate, and its start.
    order: (usize, Start),
    result: Result<T>,
}

/// The bodies of a build, which can be read any number of times.
pub struct Bodies<'b> {
    build: &'b Build,
    listings: Vec<Listing<'b>>,
    /// It has a crate for each of the listings.
    package: OnceLock<Package>,
    /// An error for each crate that has none.
    failures: Vec<Error>,
}

impl<'b> Bodies<'b> {
    pub fn of(build: &'b Build) -> Self {
        let mut failures = build.failures.clone();
        let mut listings = Vec::new();
        for unit in &build.units {
            match list(unit, build) {
                Ok(listing) => listings.push(listing),
                Err(error) => failures.push(error),
            }
        }
        if listings.iter().all(|listing| listing.dumps.is_empty()) {
            failures.extend(build.blocked.iter().cloned());
        }
        Self {
            build,
            listings,
            package: OnceLock::new(),
            failures,
        }
    }

    /// Calls `work` with each body and the number of them, on all cores. The results are in the
    /// order of the source, and end with the failures. `read` reads a fact directory, or with no
    /// path gives empty facts.
    pub fn each<T: Send>(
        &self,
        needs: &Needs<'_>,
        read: impl Fn(Option<&Path>) -> Result<Database> + Sync,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let Self {
            build,
            listings,
            failures,
            ..
        } = self;
        let mut jobs = Vec::new();
        for (unit_index, listing) in listings.iter().enumerate() {
            for (dump, sketch) in listing.dumps.iter().zip(&listing.sketches) {
                jobs.push(Job {
                    unit_index,
                    dump,
                    sketch,
                });
            }
        }
        let run = |(index, job): (usize, &Job<'_>)| {
            let mut start = None;
            let loaded = self.load(job, needs, &read);
            let body = loaded.map(|mut loaded| {
                start = loaded.start;
                // The warnings are about the whole build, so only one body has them.
                if index == 0 {
                    warn_of_blocked(&mut loaded.body, build);
                }
                loaded.body
            });
            Done {
                order: (job.unit_index, start),
                result: work(body, jobs.len()),
            }
        };
        let mut done: Vec<Done<T>> = jobs.par_iter().enumerate().map(run).collect();
        done.sort_by(|a, b| a.order.cmp(&b.order));
        let results = done.into_iter().map(|done| done.result);
        results.chain(failures.iter().cloned().map(Err)).collect()
    }

    fn load(
        &self,
        job: &Job<'_>,
        needs: &Needs<'_>,
        read: impl Fn(Option<&Path>) -> Result<Database>,
    ) -> Result<Loaded> {
        let (listing, dump) = (&self.listings[job.unit_index], job.dump);
        let home = || self.package().home(job.unit_index);
        let is_whole = dump.facts.is_some() && dump.rejections.is_empty();
        let detail = match &dump.mir {
            Some(mir) if is_whole => needs.of(|| {
                job.sketch
                    .get_or_init(|| Sketch::of(&dump.name, mir, &self.build.files))
            }),
            _ => needs.most(),
        };
        let mut loaded = match detail {
            Detail::Nothing => Loaded::unplaced(Body::unnamed(read(None)?)),
            Detail::Statements => Loaded::unplaced(lower_statements(dump, home(), read(None)?)?),
            Detail::Facts | Detail::Everything => {
                let mut facts = read(dump.facts.as_deref())?;
                facts.add(RustcChecked {});
                if let Some(path) = &dump.facts_of_drops {
                    add_drops(&read(Some(path))?, &mut facts);
                }
                let home = (detail == Detail::Everything).then(home);
                lower(
                    dump,
                    facts,
                    listing.background.as_ref(),
                    home,
                    &self.build.files,
                )?
            }
        };
        loaded.body.name = Some(format!("{}{}", listing.unit.prefix, dump.name));
        Ok(loaded)
    }

    fn package(&self) -> &Package {
        self.package.get_or_init(|| {
            let crates = self.listings.iter().map(Listing::to_crate);
            Package::new(self.build.files.clone(), crates.collect())
        })
    }
}

impl Listing<'_> {
    fn to_crate(&self) -> Crate {
        let unit = self.unit;
        let mut krate = Crate::new(&unit.crate_name, &unit.root, &unit.prefix, unit.is_library);
        for dump in &self.dumps {
            if let Some(mir) = &dump.mir {
                krate.add_body(&dump.name, mir);
            }
        }
        krate
    }
}

impl Loaded {
    fn unplaced(body: Body) -> Self {
        Self { body, start: None }
    }
}

fn warn_of_blocked(body: &mut Body, build: &Build) {
    for blocked in &build.blocked {
        body.warnings.extend_from_slice(blocked.problems());
        body.leaves_code_unchecked = true;
    }
}

fn list<'b>(unit: &'b Unit, build: &Build) -> Result<Listing<'b>> {
    let all = bodies_of(unit, build)?;
    let background = (!unit.rejections.is_empty()).then(|| Background::of(&all));
    let dumps = without_repeats(all, unit.without_tests.as_ref())?;
    Ok(Listing {
        unit,
        sketches: dumps.iter().map(|_| OnceLock::new()).collect(),
        dumps,
        background,
    })
}

/// A crate that is compiled with its tests has most of the bodies that it has without them.
fn without_repeats(dumps: Vec<Dump>, without_tests: Option<&Layout>) -> Result<Vec<Dump>> {
    let Some(layout) = without_tests else {
        return Ok(dumps);
    };
    let twins = by_name(dumps::list(layout)?);
    let is_new = |dump: &Dump| {
        !twins
            .get(&dump.name)
            .is_some_and(|twin| has_same_code(dump, twin))
    };
    Ok(dumps.into_par_iter().filter(is_new).collect())
}

fn has_same_code(dump: &Dump, other: &Dump) -> bool {
    let text = |dump: &Dump| read_lossy(dump.mir.as_deref()?).ok();
    let spans = |text| {
        let mir = Mir::parse(text).ok()?;
        Some(mir.statements().map(|it| it.span).collect_vec())
    };
    match (text(dump), text(other)) {
        (Some(own), Some(others)) => spans(&own).is_some_and(|own| Some(own) == spans(&others)),
        _ => false,
    }
}

/// With none of rustc's facts, and no source map.
fn lower_statements(dump: &Dump, home: Home<'_>, mut facts: Database) -> Result<Body> {
    if let Some(path) = &dump.mir {
        let text = read_lossy(path)?;
        let mir = parse(dump, &text)?;
        if let Some(points) = Points::named_in(&mir, &mut facts) {
            let mut sites = Sites::new(home.files);
            lower::add_statements(&dump.name, home, &mir, &points, &mut facts, &mut sites);
        }
    }
    Ok(Body::unnamed(facts))
}

fn parse<'t>(dump: &Dump, text: &'t str) -> Result<Mir<'t>> {
    Mir::parse(text).map_err(|error| unreadable(dump, error.problems()[0].message()))
}

fn unreadable(dump: &Dump, cause: &str) -> Error {
    let name = &dump.name;
    Error::new(format!(
        "cannot read the MIR that rustc wrote for `{name}`: {cause}"
    ))
    .help("ownlog is tested with the MIR of Rust 1.90 to 1.96")
}

/// Adds what the MIR and rustc's errors say to the facts that rustc wrote, and with a `home` its
/// statements too.
fn lower(
    dump: &Dump,
    mut facts: Database,
    background: Option<&Background>,
    home: Option<Home<'_>>,
    files: &Files,
) -> Result<Loaded> {
    let (Some(mir_path), Some(_)) = (&dump.mir, &dump.facts) else {
        return Ok(Loaded::unplaced(lower_without_mir(dump, facts, files)));
    };
    let text = read_lossy(mir_path)?;
    let mir = parse(dump, &text)?;
    let matched = Matched::new(&mir, &facts)
        .ok_or_else(|| unreadable(dump, "its statements are not the points of the facts"))?;
    matched.add_facts(&mut facts);
    if let Some(path) = &dump.regions {
        add_regions(&Regions::parse(&read_lossy(path)?), &mut facts);
    }
    let mut sites = Sites::new(files);
    source::describe(
        &matched,
        background,
        &dump.rejections,
        &mut facts,
        &mut sites,
    );
    if let Some(home) = home {
        lower::add_to_matched(&dump.name, home, &matched, &mut facts, &mut sites);
    }
    let steps = matched.points.steps().collect_vec();
    if let Some(entry) = steps.first() {
        add_rejections(
            &dump.rejections,
            &steps,
            entry.start,
            &mut facts,
            &mut sites,
        );
    }
    let body = Body {
        map: sites.into_map(),
        ..Body::unnamed(facts)
    };
    let result = mir.result().and_then(|it| it.span);
    let start = result.map(|span| (span.file.to_owned(), span.start));
    Ok(Loaded { body, start })
}

/// With no facts either, the body is one empty statement that carries rustc's errors.
fn lower_without_mir(dump: &Dump, mut facts: Database, files: &Files) -> Body {
    let entry = Point(facts.symbols.intern(rustc_names::FIRST_POINT));
    let warning = if dump.facts.is_some() {
        format!(
            "rustc wrote no MIR for `{}`, so only its bare facts are checked",
            dump.name
        )
    } else {
        let to = Point(facts.symbols.intern(rustc_names::SECOND_POINT));
        facts.add(CfgEdge { from: entry, to });
        format!(
            "rustc cannot write the facts of `{}`, so only rustc has checked it",
            dump.name
        )
    };
    let mut sites = Sites::new(files);
    add_rejections(&dump.rejections, &[], entry, &mut facts, &mut sites);
    Body {
        map: sites.into_map(),
        warnings: Error::new(warning).problems().to_vec(),
        ..Body::unnamed(facts)
    }
}
