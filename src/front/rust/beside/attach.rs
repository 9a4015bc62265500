//! Adds a dump to the bare facts of its body.

use std::path::Path;
use std::time::{Duration, SystemTime};

use ownlog_datalog::data::TypedRow;
use ownlog_text::Error;

use super::agreement::agrees;
use super::origins::signature_types;
use super::packages::Packages;
use super::search::{Candidate, Search};
use super::sources::{Found, Sources};
use crate::facts::file_names::file_name;
use crate::facts::schema::{CfgEdge, FromRustc, HasMir, IsClosure, LacksRequirements};
use crate::files::paths::modified;
use crate::files::read::read_lossy;
use crate::front::Body;
use crate::front::rust::dumps::{DumpName, Pass};
use crate::front::rust::facts::{Matched, add_regions};
use crate::front::rust::files::Files;
use crate::front::rust::lower;
use crate::front::rust::mir::Mir;
use crate::front::rust::source::{self, Sites};

/// What the fact directories of one run share.
#[derive(Default)]
pub struct Beside {
    search: Search,
    sources: Sources,
    packages: Packages,
}

impl Beside {
    /// The dumps that have the name of the body in `directory`, if its facts are rustc's and bare.
    pub fn dumps_of(&self, directory: &Path, body: &Body) -> Vec<Candidate> {
        let facts = &body.facts.database;
        if !facts.has::<FromRustc>() || facts.has::<HasMir>() {
            return Vec::new();
        }
        self.search.candidates(directory)
    }

    /// Adds the best of `dumps` that is of this body, or else a warning. `can_lack_requirements`
    /// says whether the rules know not to blame a closure for a bound that its MIR is silent on.
    pub fn add_mir(
        &self,
        body: &mut Body,
        directory: &Path,
        mut dumps: Vec<Candidate>,
        can_lack_requirements: impl Fn() -> bool,
        with_statements: bool,
    ) {
        if body.facts.database.has::<IsClosure>() && !can_lack_requirements() {
            dumps.retain(|dump| dump.pass == Pass::Nll);
        }
        let written = modified(&directory.join(file_name(CfgEdge::NAME)));
        // Two crates can have a body of one name and one form.
        dumps.sort_by_cached_key(|dump| (dump.pass, time_between(modified(&dump.path), written)));
        for dump in &dumps {
            if self
                .try_dump(body, dump, written, with_statements)
                .is_some()
            {
                return;
            }
        }
        if let Some(dump) = dumps.first() {
            body.warnings.extend_from_slice(misfit(dump).problems());
        }
    }

    /// Nothing, and no change to the body, unless the dump fits facts `written` at that time.
    fn try_dump(
        &self,
        body: &mut Body,
        dump: &Candidate,
        written: Option<SystemTime>,
        with_statements: bool,
    ) -> Option<()> {
        let facts = &mut body.facts.database;
        let text = read_lossy(&dump.path).ok()?;
        let mut mir = Mir::parse(&text).ok()?;
        let types = signature_types(&mir, facts);
        for (local, written_type) in &types {
            mir.locals.get_mut(local)?.written_type = written_type;
        }
        let matched = Matched::new(&mir, facts)?;
        if !agrees(&matched, dump.pass, facts) {
            return None;
        }
        let files = match self.sources.find(&mir, &dump.path) {
            Found::Fitting(files) => files,
            // An edit can change what the MIR decides and leave the facts as they were.
            Found::Edited(edited) if Some(edited) <= written => return None,
            Found::Edited(_) | Found::Nothing => Files::absent().into(),
        };
        matched.add_facts(facts);
        add_regions(&mir.regions, facts);
        if dump.pass == Pass::Renumber && facts.has::<IsClosure>() {
            facts.add(LacksRequirements {});
        }
        let mut sites = Sites::new(&files);
        source::describe(&matched, None, &[], facts, &mut sites);
        if with_statements && let Some(name) = DumpName::of(&dump.path) {
            let package = self.packages.around(&dump.path, name.crate_name, &files);
            lower::add_to_matched(name.body, package.home(0), &matched, facts, &mut sites);
        }
        body.map = sites.into_map();
        Some(())
    }
}

fn time_between(one: Option<SystemTime>, other: Option<SystemTime>) -> Duration {
    match (one, other) {
        (Some(one), Some(other)) => one
            .duration_since(other)
            .unwrap_or_else(|earlier| earlier.duration()),
        _ => Duration::MAX,
    }
}

/// It does not name the body, so that it can be shown once for all of them.
fn misfit(dump: &Candidate) -> Error {
    let directory = dump.path.parent().unwrap_or(&dump.path).display();
    Error::new(format!(
        "some of the MIR in {directory} does not fit the facts, so those are checked without it"
    ))
    .help("it is stale or of another crate: give one run of rustc `-Znll-facts -Zdump-mir=nll`")
}
