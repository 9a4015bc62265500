//! The types and traits that the source of one crate declares, by their paths.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::front::rust::mir::text::{ends_with_path, last_name};
use crate::front::rust::written::{Reexport, Written};

/// Some cycles of `pub use` give a path endless meanings.
const MOST_MEANINGS: usize = 256;

/// Paths by their last names.
type ByName = FxHashMap<String, Vec<String>>;

#[derive(Default)]
pub struct Declarations {
    types: ByName,
    traits: ByName,
    /// What the path of each `pub use` stands for.
    aliases: FxHashMap<String, String>,
    /// For each module, those of which it has `pub use …::*`.
    globs: FxHashMap<String, Vec<String>>,
}

impl Declarations {
    pub fn of(root: &Path, written: &Written) -> Self {
        let mut all = Self::default();
        for declared in written.types().iter().filter(|it| it.root == root) {
            let path = declared.modules.iter().chain([&declared.name]).join("::");
            let by_name = if declared.is_trait {
                &mut all.traits
            } else {
                &mut all.types
            };
            let namesakes = by_name.entry(declared.name.clone()).or_default();
            if !namesakes.contains(&path) {
                namesakes.push(path);
            }
        }
        for reexport in written.reexports().iter().filter(|it| it.root == root) {
            let target = target_of(reexport);
            if let Some(name) = &reexport.import.name {
                let alias = reexport.modules.iter().chain([name]).join("::");
                all.aliases.insert(alias, target);
            } else {
                let module = reexport.modules.join("::");
                all.globs.entry(module).or_default().push(target);
            }
        }
        all
    }

    pub fn has_type(&self, path: &str) -> bool {
        let namesakes = self.types.get(last_name(path));
        namesakes.is_some_and(|paths| paths.iter().any(|it| it == path))
    }

    pub fn types_ending_in(&self, end: &str) -> Vec<&str> {
        ending_in(&self.types, end)
    }

    /// The one with that path, or else any that it is short for.
    pub fn trait_ending_in(&self, end: &str) -> Option<&str> {
        let paths = ending_in(&self.traits, end).into_iter();
        paths.min_by_key(|path| path.len())
    }

    /// Where an item may be declared that other crates reach by this path, the nearest first.
    pub fn meanings(&self, path: &str) -> Vec<String> {
        let mut meanings = vec![path.to_owned()];
        let mut next = 0;
        while next < meanings.len().min(MOST_MEANINGS) {
            for meaning in self.followed_once(&meanings[next]) {
                if !meanings.contains(&meaning) {
                    meanings.push(meaning);
                }
            }
            next += 1;
        }
        meanings
    }

    fn followed_once(&self, path: &str) -> Vec<String> {
        if let Some(target) = self.aliases.get(path) {
            return vec![target.clone()];
        }
        let mut paths = Vec::new();
        for (at, _) in path.match_indices("::") {
            let target = self.aliases.get(&path[..at]);
            paths.extend(target.map(|target| format!("{target}{}", &path[at..])));
        }
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        for target in self.globs.get(module).into_iter().flatten() {
            paths.push(join(target, name));
        }
        paths
    }
}

fn ending_in<'d>(paths: &'d ByName, end: &str) -> Vec<&'d str> {
    let namesakes = paths.get(last_name(end)).into_iter().flatten();
    let fitting = namesakes.filter(|path| ends_with_path(path, end));
    fitting.map(String::as_str).collect()
}

/// Its path from the root. That of another crate's item then leads to nothing in this one.
fn target_of(reexport: &Reexport) -> String {
    let mut path = Vec::from_iter(&reexport.modules);
    for step in &reexport.import.path {
        match step.as_str() {
            "crate" => path.clear(),
            "super" => path.truncate(path.len().saturating_sub(1)),
            "self" => {}
            _ => path.push(step),
        }
    }
    path.iter().join("::")
}

/// Either may be empty, as the root module is.
pub fn join(module: &str, name: &str) -> String {
    [module, name].iter().filter(|it| !it.is_empty()).join("::")
}
