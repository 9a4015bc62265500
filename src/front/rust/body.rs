//! From the dumps of a build to bodies.

use std::path::Path;

use itertools::Itertools;
use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result};
use rayon::prelude::*;

use super::compile::{Build, Layout, Unit};
use super::dumps::{self, Dump, by_name, read_text};
use super::facts::{Matched, add_drops, add_regions};
use super::mir::{Local, Mir, Position, Regions};
use super::second_look::bodies_of;
use super::source::{self, Background, Files, Sites};
use super::verdict::add_rejections;
use crate::facts::schema::{CfgEdge, Point, RustcChecked};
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

/// Calls `work` with each body and the number of them, on all cores. The results are in the order
/// of the source, and end with an error for each crate that has none. `read` reads a fact
/// directory, or with no path gives empty facts.
pub fn each_body<T: Send>(
    build: &Build,
    read: impl Fn(Option<&Path>) -> Result<Database> + Sync,
    work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let mut failures = build.failures.clone();
    let mut listings = Vec::new();
    for unit in &build.units {
        match list(unit, build) {
            Ok(listing) => listings.push(listing),
            Err(error) => failures.push(error),
        }
    }
    let mut dumps = Vec::new();
    for (number, listing) in listings.iter().enumerate() {
        dumps.extend(listing.dumps.iter().map(|dump| (number, dump)));
    }
    let body = |index: usize, listing: &Listing<'_>, dump: &Dump| {
        let mut facts = read(dump.facts.as_deref())?;
        facts.add(RustcChecked {});
        if let Some(path) = &dump.facts_of_drops {
            add_drops(&read(Some(path))?, &mut facts);
        }
        let (mut body, start) = lower(dump, facts, listing.background.as_ref(), &build.files)?;
        body.name = Some(format!("{}{}", listing.unit.prefix, dump.name));
        if index == 0 {
            body.warnings
                .extend(build.blocked.iter().flat_map(Error::problems).cloned());
            body.leaves_code_unchecked = !build.blocked.is_empty();
        }
        Ok((body, start))
    };
    let check = |(index, &(number, dump)): (usize, &(usize, &Dump))| {
        let (body, start) = match body(index, &listings[number], dump) {
            Ok((body, start)) => (Ok(body), start),
            Err(error) => (Err(error), None),
        };
        ((number, start), work(body, dumps.len()))
    };
    let mut placed: Vec<_> = dumps.par_iter().enumerate().map(check).collect();
    placed.sort_by(|(place, _), (other, _)| place.cmp(other));
    if dumps.is_empty() {
        failures.extend(build.blocked.iter().cloned());
    }
    let results = placed.into_iter().map(|(_, result)| result);
    results.chain(failures.into_iter().map(Err)).collect()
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
    let text = |dump: &Dump| read_text(dump.mir.as_deref()?).ok();
    let spans = |text| {
        let mir = Mir::parse(text).ok()?;
        Some(
            mir.statements()
                .map(|statement| statement.span)
                .collect_vec(),
        )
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
) -> Result<(Body, Start)> {
    let (Some(mir_path), Some(_)) = (&dump.mir, &dump.facts) else {
        return Ok((lower_without_mir(dump, facts, files), None));
    };
    let unreadable = |cause: &str| {
        let name = &dump.name;
        Error::new(format!(
            "cannot read the MIR that rustc wrote for `{name}`: {cause}"
        ))
        .help("ownlog is tested with the MIR of Rust 1.90 to 1.96")
    };
    let text = read_text(mir_path)?;
    let mir = Mir::parse(&text).map_err(|error| unreadable(error.problems()[0].message()))?;
    let matched = Matched::new(&mir, &facts)
        .ok_or_else(|| unreadable("its statements are not the points of the facts"))?;
    matched.add_facts(&mut facts);
    if let Some(path) = &dump.regions {
        add_regions(&Regions::parse(&read_text(path)?), &mut facts);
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
    let result = mir.locals.get(&Local::new(0)).and_then(|it| it.span);
    Ok((body, result.map(|span| (span.file.to_owned(), span.start))))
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
        let to = Point(facts.symbols.intern("Mid(bb0[0])"));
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
