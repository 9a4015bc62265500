//! From the dumps of a build to bodies.

use std::path::Path;

use itertools::Itertools;
use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result};
use rayon::prelude::*;

use super::compile::{Build, Layout, Unit};
use super::dumps::{self, Dump, by_name};
use super::facts::{Matched, add_drops, add_regions};
use super::files::Files;
use super::mir::{Mir, Position, Regions};
use super::second_look::bodies_of;
use super::source::{self, Background, Sites};
use super::verdict::add_rejections;
use crate::facts::schema::{CfgEdge, Point, RustcChecked};
use crate::files::read::read_lossy;
use crate::front::{Body, rustc_names};

/// The bodies of one crate.
struct Listing<'b> {
    unit: &'b Unit,
    dumps: Vec<Dump>,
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
            failures,
        }
    }

    /// Calls `work` with each body and the number of them, on all cores. The results are in the
    /// order of the source, and end with the failures. `read` reads a fact directory, or with no
    /// path gives empty facts.
    pub fn each<T: Send>(
        &self,
        read: impl Fn(Option<&Path>) -> Result<Database> + Sync,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let Self {
            build,
            listings,
            failures,
        } = self;
        let mut jobs = Vec::new();
        for (unit_index, listing) in listings.iter().enumerate() {
            for dump in &listing.dumps {
                jobs.push(Job { unit_index, dump });
            }
        }
        let run = |(index, &Job { unit_index, dump }): (usize, &Job<'_>)| {
            let mut start = None;
            let loaded = load(&listings[unit_index], dump, &build.files, &read);
            let body = loaded.map(|mut loaded| {
                start = loaded.start;
                // The warnings are about the whole build, so only one body has them.
                if index == 0 {
                    warn_of_blocked(&mut loaded.body, build);
                }
                loaded.body
            });
            Done {
                order: (unit_index, start),
                result: work(body, jobs.len()),
            }
        };
        let mut done: Vec<Done<T>> = jobs.par_iter().enumerate().map(run).collect();
        done.sort_by(|a, b| a.order.cmp(&b.order));
        let results = done.into_iter().map(|done| done.result);
        results.chain(failures.iter().cloned().map(Err)).collect()
    }
}

fn load(
    listing: &Listing<'_>,
    dump: &Dump,
    files: &Files,
    read: impl Fn(Option<&Path>) -> Result<Database>,
) -> Result<Loaded> {
    let mut facts = read(dump.facts.as_deref())?;
    facts.add(RustcChecked {});
    if let Some(path) = &dump.facts_of_drops {
        add_drops(&read(Some(path))?, &mut facts);
    }
    let mut loaded = lower(dump, facts, listing.background.as_ref(), files)?;
    loaded.body.name = Some(format!("{}{}", listing.unit.prefix, dump.name));
    Ok(loaded)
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
    Ok(Listing {
        unit,
        dumps: without_repeats(all, unit.without_tests.as_ref())?,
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

/// Adds what the MIR and rustc's errors say to the facts that rustc wrote.
fn lower(
    dump: &Dump,
    mut facts: Database,
    background: Option<&Background>,
    files: &Files,
) -> Result<Loaded> {
    let (Some(mir_path), Some(_)) = (&dump.mir, &dump.facts) else {
        let body = lower_without_mir(dump, facts, files);
        return Ok(Loaded { body, start: None });
    };
    let unreadable = |cause: &str| {
        let name = &dump.name;
        Error::new(format!(
            "cannot read the MIR that rustc wrote for `{name}`: {cause}"
        ))
        .help("ownlog is tested with the MIR of Rust 1.90 to 1.96")
    };
    let text = read_lossy(mir_path)?;
    let mir = Mir::parse(&text).map_err(|error| unreadable(error.problems()[0].message()))?;
    let matched = Matched::new(&mir, &facts)
        .ok_or_else(|| unreadable("its statements are not the points of the facts"))?;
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
