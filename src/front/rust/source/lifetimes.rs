//! The user's names for the lifetimes of a signature.

use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::sites::{Excerpt, Sites};
use super::spelling;
use crate::facts::schema::{Origin, StaticOrigin, SubsetBase, UniversalRegion};
use crate::front::rust::facts::origin_named;
use crate::front::rust::mir::{Declaration, Local, Mir};

/// How a type in the signature calls one of its origins.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Written(String),
    /// It is elided, so it goes by the parameter.
    Described(String),
}

/// An origin of the caller's is tied to those in the types of the parameters and of the result.
pub fn name_lifetimes(mir: &Mir<'_>, facts: &Database, sites: &mut Sites<'_>) {
    let mut in_signature: FxHashMap<Origin, Name> = FxHashMap::default();
    for index in (1..=mir.parameter_count).chain([0]) {
        if let Some(declaration) = mir.locals.get(&Local::new(index)) {
            in_signature.extend(names_in(declaration, facts, sites).unwrap_or_default());
        }
    }
    let mut names: FxHashMap<Origin, &Name> = FxHashMap::default();
    let universal = facts
        .rows()
        .map(|UniversalRegion { origin }| origin)
        .collect_vec();
    let pairs = facts.rows().map(
        |SubsetBase {
             subset, superset, ..
         }| (subset, superset),
    );
    for (subset, superset) in pairs
        .dedup()
        .filter(|(subset, _)| universal.contains(subset))
    {
        if let Some(name) = in_signature.get(&superset) {
            let best = names.entry(subset).or_insert(name);
            *best = name.min(best);
        }
    }
    for (origin, Name::Written(name) | Name::Described(name)) in names {
        sites.map.names.insert(origin.0, name.clone());
    }
    for StaticOrigin { origin } in facts.rows() {
        sites.map.names.insert(origin.0, "'static".to_owned());
    }
}

/// The origins of a type pair up with the lifetimes in its text, unless some are hidden.
fn names_in(
    declaration: &Declaration<'_>,
    facts: &Database,
    sites: &mut Sites<'_>,
) -> Option<Vec<(Origin, Name)>> {
    let occurrences = declaration.parsed_type()?.lifetimes();
    let site = sites.site(declaration.span?)?;
    let Excerpt { text, after, .. } = sites.excerpt(site);
    let written = spelling::lifetimes(spelling::annotated_type(after).unwrap_or(text));
    let mut names = Vec::new();
    for (index, occurrence) in occurrences.iter().enumerate() {
        let name = match written.get(index) {
            Some(&Some(name)) if written.len() == occurrences.len() => {
                Name::Written(name.to_owned())
            }
            _ => Name::Described(format!("'_ in {}", text.split_whitespace().join(" "))),
        };
        if let Some(origin) = origin_named(facts, occurrence.lifetime) {
            names.push((origin, name));
        }
    }
    Some(names)
}
