//! What polonius-engine derives, in the form of ownlog's rows.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use polonius_engine::{Algorithm, AllFacts, Atom, FactTypes, Output};

use crate::random::{Fact, Rows};

/// Names of every kind share one numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Id(usize);

impl From<usize> for Id {
    fn from(index: usize) -> Id {
        Id(index)
    }
}

impl From<Id> for usize {
    fn from(id: Id) -> usize {
        id.0
    }
}

impl Atom for Id {
    fn index(self) -> usize {
        self.0
    }
}

impl FactTypes for Id {
    type Origin = Id;
    type Loan = Id;
    type Point = Id;
    type Variable = Id;
    type Path = Id;
}

pub fn rows(algorithm: Algorithm, facts: &[Fact], relations: &[&str]) -> Rows {
    let mut names = Vec::new();
    let mut ids = HashMap::new();
    let mut input = AllFacts::default();
    for (relation, columns) in facts {
        let row = columns.iter().map(|name| {
            *ids.entry(name).or_insert_with(|| {
                names.push(name.as_str());
                Id(names.len() - 1)
            })
        });
        insert(&mut input, relation, &row.collect::<Vec<_>>());
    }

    let dump = relations.iter().any(|name| !name.ends_with("errors"));
    let output = Output::compute(&input, algorithm, dump);
    let mut rows = Rows::new();
    for &relation in relations {
        for row in select(&output, relation) {
            let columns = row.iter().map(|id| names[id.0]);
            let row = [relation].into_iter().chain(columns);
            rows.insert(row.map(String::from).collect());
        }
    }
    rows
}

fn insert(facts: &mut AllFacts<Id>, relation: &str, row: &[Id]) {
    match (relation, row) {
        ("cfg_edge", &[a, b]) => facts.cfg_edge.push((a, b)),
        ("child_path", &[a, b]) => facts.child_path.push((a, b)),
        ("drop_of_var_derefs_origin", &[a, b]) => facts.drop_of_var_derefs_origin.push((a, b)),
        ("known_placeholder_subset", &[a, b]) => facts.known_placeholder_subset.push((a, b)),
        ("loan_invalidated_at", &[a, b]) => facts.loan_invalidated_at.push((a, b)),
        ("loan_issued_at", &[a, b, c]) => facts.loan_issued_at.push((a, b, c)),
        ("loan_killed_at", &[a, b]) => facts.loan_killed_at.push((a, b)),
        ("path_accessed_at_base", &[a, b]) => facts.path_accessed_at_base.push((a, b)),
        ("path_assigned_at_base", &[a, b]) => facts.path_assigned_at_base.push((a, b)),
        ("path_is_var", &[a, b]) => facts.path_is_var.push((a, b)),
        ("path_moved_at_base", &[a, b]) => facts.path_moved_at_base.push((a, b)),
        ("placeholder", &[a, b]) => facts.placeholder.push((a, b)),
        ("subset_base", &[a, b, c]) => facts.subset_base.push((a, b, c)),
        ("universal_region", &[a]) => facts.universal_region.push(a),
        ("use_of_var_derefs_origin", &[a, b]) => facts.use_of_var_derefs_origin.push((a, b)),
        ("var_defined_at", &[a, b]) => facts.var_defined_at.push((a, b)),
        ("var_dropped_at", &[a, b]) => facts.var_dropped_at.push((a, b)),
        ("var_used_at", &[a, b]) => facts.var_used_at.push((a, b)),
        _ => panic!("Polonius has no input {relation}/{}", row.len()),
    }
}

/// Polonius groups every result by point. Errors put the point first, and the others last.
fn select(output: &Output<Id>, relation: &str) -> Vec<Vec<Id>> {
    let point_first = |groups| pairs(groups).map(|(&p, &x)| vec![p, x]).collect();
    let point_last = |groups| pairs(groups).map(|(&p, &x)| vec![x, p]).collect();
    let subset_errors = pairs(&output.subset_errors);
    match relation {
        "errors" => point_first(&output.errors),
        "move_errors" => point_first(&output.move_errors),
        "subset_errors" => subset_errors.map(|(&p, &(a, b))| vec![p, a, b]).collect(),
        "potential_subset_errors" => subset_errors.map(|(_, &(a, b))| vec![a, b]).collect(),
        "var_live_on_entry" => point_last(&output.var_live_on_entry),
        "var_drop_live_on_entry" => point_last(&output.var_drop_live_on_entry),
        "origin_live_on_entry" => point_last(&output.origin_live_on_entry),
        "path_maybe_initialized_on_exit" => point_last(&output.path_maybe_initialized_on_exit),
        "path_maybe_uninitialized_on_exit" => point_last(&output.path_maybe_uninitialized_on_exit),
        "loan_live_at" => point_last(&output.loan_live_at),
        "subset" => nested(&output.subset),
        "origin_contains_loan_on_entry" => nested(&output.origin_contains_loan_at),
        _ => panic!("Polonius has no result {relation}"),
    }
}

fn nested<S>(groups: &HashMap<Id, BTreeMap<Id, BTreeSet<Id>>, S>) -> Vec<Vec<Id>> {
    let rows = groups
        .iter()
        .flat_map(|(&p, group)| pairs(group).map(move |(&a, &b)| vec![a, b, p]));
    rows.collect()
}

/// Each member of each group, with the group's key.
fn pairs<K: Copy, G: IntoIterator>(
    groups: impl IntoIterator<Item = (K, G)>,
) -> impl Iterator<Item = (K, G::Item)> {
    let members = |(key, group): (K, G)| group.into_iter().map(move |member| (key, member));
    groups.into_iter().flat_map(members)
}
