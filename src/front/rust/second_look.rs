//! Gives each of rustc's errors to its body, and asks the compiler for more about such a body.
//!
//! None of this costs a crate that compiles anything.

use itertools::Itertools;
use ownlog_text::{Error, Result};
use rayon::prelude::*;

use super::blame::{Outline, blame};
use super::compile::{
    Build, Reason, Rejection, Unit, flags_for_regions, flags_to_stop_at, not_compiling,
};
use super::dumps::{self, Dump, by_name};
use super::mir::Mir;
use crate::files::read::read_lossy;

/// Each try at a body whose dump was overwritten is a compilation.
const HIDDEN_BODY_TRIES: usize = 8;
/// With more bodies than this, all are dumped rather than named on the command line.
const NAMED_BODIES: usize = 200;
/// What stands for the bodies that rustc has written nothing about.
const UNLISTED: &str = "{unlisted}";

/// The bodies of a crate. It fails if rustc has an error that is in none of them.
pub fn bodies_of(unit: &Unit, build: &Build) -> Result<Vec<Dump>> {
    let mut dumps = dumps::list(&unit.layout)?;
    let is_incomplete = unit.layout.incomplete().exists();
    let mut homeless = Vec::new();
    if !unit.rejections.is_empty() {
        let doubtful = perhaps_hidden(unit, &dumps)?;
        for error in doubtful.into_iter().take(HIDDEN_BODY_TRIES) {
            dumps.extend(hidden_bodies(error, unit, &dumps, build)?);
        }
        homeless = assign(unit, &mut dumps)?;
        add_regions(unit, &mut dumps, build)?;
    }
    let may_be_in_unlisted = is_incomplete || dumps.iter().any(|dump| dump.mir.is_none());
    if !homeless.is_empty() && !may_be_in_unlisted {
        return Err(not_compiling(&unit.subject, &homeless, &build.input));
    }
    let is_crash_explained = dumps.iter().any(|dump| dump.facts.is_none());
    if !homeless.is_empty() || (is_incomplete && !is_crash_explained) {
        dumps.push(Dump {
            name: UNLISTED.to_owned(),
            rejections: homeless.into_iter().cloned().collect(),
            ..Dump::default()
        });
    }
    Ok(dumps)
}

fn texts(dumps: &[Dump]) -> Result<Vec<String>> {
    let read = |dump: &Dump| dump.mir.as_deref().map_or(Ok(String::new()), read_lossy);
    dumps.par_iter().map(read).collect()
}

fn outlines(texts: &[String]) -> Vec<Option<Outline<'_>>> {
    texts
        .par_iter()
        .map(|text| Outline::of(&Mir::parse(text).ok()?))
        .collect()
}

/// Gives back the errors that are in no body.
fn assign<'u>(unit: &'u Unit, dumps: &mut [Dump]) -> Result<Vec<&'u Rejection>> {
    let texts = texts(dumps)?;
    let outlines = outlines(&texts);
    let mut homeless = Vec::new();
    for error in &unit.rejections {
        match blame(error, &outlines) {
            Some(index) => dumps[index].rejections.push(error.clone()),
            None => homeless.push(error),
        }
    }
    Ok(homeless)
}

/// The errors that may be in a body whose dump a later one has overwritten.
///
/// `inner` in `mod parse` and `inner` in `fn parse` are both `parse-inner`. So it takes a body that
/// has an item within it by name.
fn perhaps_hidden<'u>(unit: &'u Unit, dumps: &[Dump]) -> Result<Vec<&'u Rejection>> {
    let has_items = |index: usize| {
        let mut later = dumps[index + 1..]
            .iter()
            .take_while(|it| it.name.starts_with(&dumps[index].name));
        later.any(|it| it.is_item_within(&dumps[index]))
    };
    if !(0..dumps.len()).any(has_items) {
        return Ok(Vec::new());
    }
    let texts = texts(dumps)?;
    let outlines = outlines(&texts);
    let is_doubtful = |error: &&Rejection| match blame(error, &outlines) {
        Some(index) => {
            let outline = outlines[index].as_ref();
            has_items(index) && !outline.is_some_and(|it| it.has_statement_of(error))
        }
        None => true,
    };
    Ok(unit.rejections.iter().filter(is_doubtful).collect())
}

/// rustc dumps a body before it reports its errors. So when it is made to stop at one, the dump of
/// that body is still there.
fn hidden_bodies(
    error: &Rejection,
    unit: &Unit,
    known: &[Dump],
    build: &Build,
) -> Result<Vec<Dump>> {
    let candidates = dump_again(unit, build, &flags_to_stop_at(error.number), error.number)?;
    let known_texts = texts(known)?;
    let known_outlines = outlines(&known_texts);
    let texts = texts(&candidates)?;
    let mut hidden = Vec::new();
    for (dump, outline) in candidates.into_iter().zip(outlines(&texts)) {
        let Some(outline) = outline else { continue };
        let mut others = known_outlines.iter().flatten();
        if !others.any(|other| other.has_same_extent(&outline)) {
            let name = format!("{}#hidden", dump.name);
            hidden.push(Dump { name, ..dump });
        }
    }
    Ok(hidden)
}

/// The tables of regions, and the facts of all drops, can show why a loan lasts longer than the
/// first facts say. In a body that rustc accepts they cannot make an error, so they are asked for
/// only now.
fn add_regions(unit: &Unit, dumps: &mut [Dump], build: &Build) -> Result<()> {
    let is_about_regions =
        |error: &Rejection| matches!(error.reason(), Some(Reason::Loan | Reason::Outlives));
    let lacks_regions = |dump: &&mut Dump| dump.rejections.iter().any(is_about_regions);
    let lacking = dumps.iter_mut().filter(lacks_regions).collect_vec();
    if lacking.is_empty() {
        return Ok(());
    }
    let names = lacking
        .iter()
        .filter_map(|dump| dump.item_name())
        .unique()
        .collect_vec();
    let filter = if names.len() <= NAMED_BODIES {
        &names[..]
    } else {
        &[]
    };
    let mut found = by_name(dump_again(unit, build, &flags_for_regions(filter), 0)?);
    for dump in lacking {
        let Some(found) = found.remove(&dump.name) else {
            continue;
        };
        dump.regions = dump.regions.take().or(found.regions);
        dump.facts_of_drops = found.facts;
    }
    Ok(())
}

/// `number` keeps the files apart from those of other such runs.
fn dump_again(unit: &Unit, build: &Build, flags: &[String], number: usize) -> Result<Vec<Dump>> {
    (build.rerun)(flags)?;
    let again = unit.layout.again();
    let kept = unit.layout.kept(number);
    kept.replace_with(&again)
        .map_err(|error| Error::io(&again.0, &error))?;
    dumps::list(&kept)
}
