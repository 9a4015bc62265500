//! From the dumps of a build to bodies.

use std::path::Path;

use itertools::Itertools;
use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result};
use rayon::prelude::*;

use super::compile::{Build, Layout};
use super::dumps::{self, Dump, by_name, read_text};
use super::facts::{Matched, add_drops, add_regions};
use super::mir::{Mir, Regions};
use super::second_look::bodies_of;
use super::source::{self, Files, Sites};
use super::verdict::add_rejections;
use crate::facts::schema::{CfgEdge, Point, RustcChecked};
use crate::front::{Body, rustc_names};

/// Calls `work` with each body and the number of them, on all cores. The results end with an error
/// for each crate that has none. `read` reads a fact directory, or with no path gives empty facts.
pub fn each_body<T: Send>(
    build: &Build,
    read: impl Fn(Option<&Path>) -> Result<Database> + Sync,
    work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let mut failures = build.failures.clone();
    let mut dumps = Vec::new();
    for unit in &build.units {
        let listed = bodies_of(unit, build)
            .and_then(|all| without_repeats(all, unit.without_tests.as_ref()));
        match listed {
            Ok(listed) => dumps.extend(listed.into_iter().map(|dump| (&unit.prefix, dump))),
            Err(error) => failures.push(error),
        }
    }
    let body = |index: usize, prefix: &str, dump: &Dump| {
        let mut facts = read(dump.facts.as_deref())?;
        facts.add(RustcChecked {});
        if let Some(path) = &dump.facts_of_drops {
            add_drops(&read(Some(path))?, &mut facts);
        }
        let mut body = lower(dump, facts, &build.files)?;
        body.name = Some(format!("{prefix}{}", dump.name));
        if index == 0 {
            body.warnings
                .extend(build.blocked.iter().flat_map(Error::problems).cloned());
            body.leaves_code_unchecked = !build.blocked.is_empty();
        }
        Ok(body)
    };
    let mut results: Vec<Result<T>> = (dumps.par_iter().enumerate())
        .map(|(index, (prefix, dump))| work(body(index, prefix, dump), dumps.len()))
        .collect();
    if dumps.is_empty() {
        failures.extend(build.blocked.iter().cloned());
    }
    results.extend(failures.into_iter().map(Err));
    results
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
fn lower(dump: &Dump, mut facts: Database, files: &Files) -> Result<Body> {
    let (Some(mir_path), Some(_)) = (&dump.mir, &dump.facts) else {
        return Ok(lower_without_mir(dump, facts, files));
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
    source::describe(&matched, &facts, &mut sites);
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
    Ok(Body {
        map: sites.into_map(),
        ..Body::unnamed(facts)
    })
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
