//! Where an annotation of Swift goes, and which places it names.

use std::sync::Arc;

use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result, Source};
use rustc_hash::FxHashSet;

use super::places::REST;
use crate::facts::Nesting;
use crate::facts::schema::{ChildPath, Place, SwiftVariable};
use crate::front::source_map::SourceMap;

/// The Swift files that are at hand, or the SIL itself if it has no locations.
pub fn files_to_annotate(map: &SourceMap) -> Result<Vec<Arc<Source>>> {
    let Some((sil, swift)) = map.files.split_first() else {
        return Ok(Vec::new());
    };
    let Some(first) = swift.first() else {
        return Ok(vec![Arc::clone(sil)]);
    };
    // A file that is not at hand has only blanks.
    let mut found = swift.to_vec();
    found.retain(|file| !file.text().trim().is_empty());
    if found.is_empty() {
        let name = first.name();
        let message = format!("cannot find `{name}`, from which this SIL was compiled");
        return Err(Error::new(message)
            .in_file(sil.name().as_ref())
            .help("put it beside the SIL"));
    }
    Ok(found)
}

/// The program's variables and their fields. Most other places are temporaries.
pub fn named_places(facts: &Database) -> FxHashSet<Place> {
    let variables: FxHashSet<Place> = facts.rows().map(|SwiftVariable { place }| place).collect();
    let nesting = Nesting::of(facts);
    let mut named = variables.clone();
    for ChildPath { child, .. } in facts.rows() {
        // The field that stands for those which the function does not name has no name to show.
        let is_rest = facts.symbols.name(child.0).ends_with(REST);
        if !is_rest && nesting.outwards(child).any(|it| variables.contains(&it)) {
            named.insert(child);
        }
    }
    named
}
