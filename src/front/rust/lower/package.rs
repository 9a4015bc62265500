//! What one body needs to know of the others. Nothing is read until it is asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::Declarations;
use super::functions::{Functions, Namesakes};
use crate::front::rust::files::Files;
use crate::front::rust::written::Written;

index_vec::define_index_type! {
    pub struct CrateId = u32;
}

/// What stands for the name of a crate that is a lone file.
const NAMELESS: &str = "crate";

pub struct Package {
    written: Written,
    crates: IndexVec<CrateId, Crate>,
}

pub struct Crate {
    pub name: String,
    /// What the paths of its types start with. It is the name, unless a library has that too.
    pub qualifier: String,
    root: PathBuf,
    /// What the name of each of its bodies starts with.
    prefix: String,
    is_library: bool,
    /// By the last part of their paths.
    bodies: FxHashMap<String, Namesakes>,
    declarations: OnceLock<Declarations>,
    /// The paths of the types that it implements `Drop` for.
    drop_types: OnceLock<FxHashSet<String>>,
}

/// The package, as the bodies of one of its crates see it.
#[derive(Clone, Copy)]
pub struct Home<'p> {
    package: &'p Package,
    pub id: CrateId,
    pub files: &'p Files,
}

impl Package {
    /// A crate that is compiled with its tests comes after the same crate without them.
    pub fn new(files: Arc<Files>, mut crates: Vec<Crate>) -> Self {
        let mut qualifiers: FxHashMap<PathBuf, String> = FxHashMap::default();
        let mut by_rank = Vec::from_iter(&mut crates);
        by_rank.sort_by_key(|it| !it.is_library);
        for krate in by_rank {
            if let Some(known) = qualifiers.get(&krate.root) {
                krate.qualifier.clone_from(known);
                continue;
            }
            if qualifiers.values().any(|it| *it == krate.qualifier) {
                krate.qualifier = krate.prefix.trim_end_matches('.').to_owned();
            }
            qualifiers.insert(krate.root.clone(), krate.qualifier.clone());
        }
        let roots = crates.iter().map(|it| it.root.clone()).collect();
        Self {
            written: Written::new(files, roots),
            crates: crates.into(),
        }
    }

    /// For the crate at that index.
    pub fn home(&self, index: usize) -> Home<'_> {
        Home {
            package: self,
            id: CrateId::new(index),
            files: &self.written.files,
        }
    }
}

impl Crate {
    pub fn new(name: &str, root: &Path, prefix: &str, is_library: bool) -> Self {
        Self {
            name: name.to_owned(),
            qualifier: if name.is_empty() { NAMELESS } else { name }.to_owned(),
            root: root.to_owned(),
            prefix: prefix.to_owned(),
            is_library,
            bodies: FxHashMap::default(),
            declarations: OnceLock::new(),
            drop_types: OnceLock::new(),
        }
    }

    pub fn add_body(&mut self, name: &str, dump: &Path) {
        let last = name.rsplit('-').next().unwrap_or(name);
        self.bodies
            .entry(last.to_owned())
            .or_default()
            .add(name, dump);
    }

    /// The `body_name` of the body that rustc calls so.
    pub fn body_name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

impl<'p> Home<'p> {
    pub fn own(self) -> &'p Crate {
        &self.package.crates[self.id]
    }

    pub fn at(self, id: CrateId) -> Self {
        Self { id, ..self }
    }

    pub fn written(self) -> &'p Written {
        &self.package.written
    }

    /// This crate, and then the same without its tests, which has the bodies that they share.
    pub fn with_twin(self) -> impl Iterator<Item = Self> {
        let is_twin = move |other: &Self| other.id < self.id && other.own().root == self.own().root;
        std::iter::once(self).chain(self.all().filter(is_twin))
    }

    /// The other crates that this one may use.
    pub fn libraries(self) -> impl Iterator<Item = Self> {
        let is_other = move |other: &Self| other.own().root != self.own().root;
        self.all().filter(|it| it.own().is_library).filter(is_other)
    }

    fn all(self) -> impl Iterator<Item = Self> {
        self.package.crates.indices().map(move |id| self.at(id))
    }

    /// The functions of this crate that have this last name.
    pub fn functions_called(self, name: &str) -> Option<&'p Functions> {
        let namesakes = self.own().bodies.get(name.trim_start_matches("r#"))?;
        Some(namesakes.functions(self.files))
    }

    pub fn declarations(self) -> &'p Declarations {
        let read = || Declarations::of(&self.own().root, self.written());
        self.own().declarations.get_or_init(read)
    }

    pub fn has_drop(self, of_type: &str) -> bool {
        self.with_twin().any(|home| {
            let drop_types = home.own().drop_types.get_or_init(|| home.find_drop_types());
            drop_types.contains(of_type)
        })
    }

    /// A `Drop` that was missed would let a field be moved out. So any trait's `drop(&mut self)`
    /// counts, as the trait may have been renamed, and so does one that a macro wrote.
    fn find_drop_types(self) -> FxHashSet<String> {
        let declarations = self.declarations();
        let mut found = FxHashSet::default();
        let Some(functions) = self.functions_called("drop") else {
            return found;
        };
        for path in &functions.changed_by_traits {
            if declarations.has_type(path) {
                found.insert(path.clone());
            } else {
                let meant = declarations.types_ending_in(path);
                found.extend(meant.into_iter().map(String::from));
            }
        }
        found
    }
}
