//! The user's names for the lifetimes of a signature, and of what a closure captures.

use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::sites::Sites;
use super::spelling;
use super::variables::Variables;
use crate::facts::schema::{
    Origin, OriginDeclaredAt, StaticOrigin, SubsetBase, UniversalRegion, UnnamedOrigin,
};
use crate::front::rust::facts::origin_named;
use crate::front::rust::mir::{Local, Mir, type_of};
use crate::front::source_map::Site;

/// What an origin is called. The first kind is the best.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Written(String),
    /// It is elided in the type of this variable.
    InVariable(String),
    /// It is elided in the type of a parameter that is a pattern, which has this number.
    InParameter(usize),
    InResult,
    /// It is in no type that the body has, but in those of the function around it.
    Outer,
}

/// An origin within a type, and the declaration that has the type.
#[derive(Clone)]
struct Naming {
    name: Name,
    site: Option<Site>,
}

/// An origin of the caller's is tied to those in the types of the parameters and of the result.
pub fn name_lifetimes<'t>(
    mir: &Mir<'t>,
    variables: &Variables<'_, 't>,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    let mut in_types = captured_origins(mir, variables, facts, sites);
    for index in 0..=mir.parameter_count {
        let local = Local::new(index);
        in_types.extend(declared_origins(local, mir, variables, facts, sites).unwrap_or_default());
    }
    let outer = Naming {
        name: Name::Outer,
        site: None,
    };
    let universal = facts
        .rows()
        .map(|UniversalRegion { origin }| (origin, &outer));
    let mut best: FxHashMap<Origin, &Naming> = universal.collect();
    let pairs = facts.rows().map(|it: SubsetBase| (it.subset, it.superset));
    for (subset, superset) in pairs.dedup() {
        if let Some(known) = best.get_mut(&subset)
            && let Some(naming) = in_types.get(&superset)
            && naming.name < known.name
        {
            *known = naming;
        }
    }
    for StaticOrigin { origin } in facts.rows() {
        best.remove(&origin);
        sites.map.names.insert(origin.0, "'static".to_owned());
    }
    for (origin, naming) in best.into_iter().sorted_by_key(|&(origin, _)| origin) {
        record(origin, naming, facts, sites);
    }
}

fn record(origin: Origin, naming: &Naming, facts: &mut Database, sites: &mut Sites<'_>) {
    let shown = match &naming.name {
        Name::Written(name) => {
            sites.map.names.insert(origin.0, name.clone());
            return;
        }
        Name::InVariable(variable) => format!("'_ in {variable}"),
        Name::InParameter(number) => format!("'_ in parameter {number}"),
        Name::InResult => "'_ in the result".to_owned(),
        Name::Outer => "'_ from outside".to_owned(),
    };
    sites.map.names.insert(origin.0, shown);
    facts.add(UnnamedOrigin { origin });
    if let Some(site) = naming.site.filter(|site| site.span.start < site.span.end) {
        let spot = sites.spot(None, site, facts);
        facts.add(OriginDeclaredAt { origin, spot });
    }
}

/// The origins of a type pair up with the lifetimes in its text, unless some are hidden.
fn declared_origins<'t>(
    local: Local,
    mir: &Mir<'t>,
    variables: &Variables<'_, 't>,
    facts: &Database,
    sites: &mut Sites<'_>,
) -> Option<Vec<(Origin, Naming)>> {
    let declaration = mir.locals.get(&local)?;
    let occurrences = declaration.parsed_type()?.lifetimes();
    let site = declaration.span.and_then(|span| sites.site(span));
    let written = site.map_or(Vec::new(), |site| {
        let passage = sites.passage(site);
        let words = spelling::annotated_type(&passage);
        spelling::lifetimes(&words.unwrap_or_else(|| passage.words().collect()))
    });
    let elided = match variables.around(&local.into()) {
        Some(variable) => Name::InVariable(variable.name.to_owned()),
        None if !mir.is_parameter(local) => Name::InResult,
        None if is_closure_itself(declaration.written_type) => {
            Name::InVariable("the closure".to_owned())
        }
        None => Name::InParameter(local.index()),
    };
    let mut origins = Vec::new();
    for (index, occurrence) in occurrences.iter().enumerate() {
        let name = match written.get(index) {
            Some(&Some(name)) if written.len() == occurrences.len() => {
                Name::Written(name.to_owned())
            }
            _ => elided.clone(),
        };
        if let Some(origin) = origin_named(facts, occurrence.lifetime) {
            origins.push((origin, Naming { name, site }));
        }
    }
    Some(origins)
}

/// No signature can spell the type of a closure, so only its own first parameter has it.
fn is_closure_itself(written_type: &str) -> bool {
    written_type.ends_with('}')
}

/// Each mention of a captured variable spells out its type, with origins of its own.
fn captured_origins<'t>(
    mir: &Mir<'t>,
    variables: &Variables<'_, 't>,
    facts: &Database,
    sites: &mut Sites<'_>,
) -> FxHashMap<Origin, Naming> {
    let mut origins = FxHashMap::default();
    if mir.variables.iter().all(|it| it.place.is_whole_local()) {
        return origins;
    }
    for mention in mir.statements().flat_map(|it| &it.mentions) {
        if let Some(written) = mention.field_type()
            && let Some(variable) = variables.around(&mention.place)
            && !variable.place.is_whole_local()
            && let Some(parsed) = type_of(written)
        {
            let naming = Naming {
                name: Name::InVariable(variable.written_name()),
                site: variable.span.and_then(|span| sites.site(span)),
            };
            let lifetimes = parsed.lifetimes().into_iter();
            for origin in lifetimes.filter_map(|it| origin_named(facts, it.lifetime)) {
                origins.insert(origin, naming.clone());
            }
        }
    }
    // The type of the closure hides its origins. They flow into those of the mentions.
    let mut hidden = FxHashMap::default();
    for SubsetBase {
        subset, superset, ..
    } in facts.rows()
    {
        if let Some(naming) = origins.get(&superset) {
            hidden.entry(subset).or_insert_with(|| naming.clone());
        }
    }
    hidden.extend(origins);
    hidden
}
