//! Follows each crate's modules from its root file, as rustc does.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Written;
use super::outline::Hazards;
use super::outline::{Import, ModuleFile};

/// A struct, an enum, a union or a trait.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeclaredType {
    /// The first file of its crate.
    pub root: PathBuf,
    /// The modules and functions around it, the outermost first.
    pub modules: Vec<String>,
    pub name: String,
    pub is_trait: bool,
}

/// What a `pub use` brings into a module.
pub struct Reexport {
    pub root: PathBuf,
    pub modules: Vec<String>,
    pub import: Import,
}

#[derive(Default)]
pub struct Crates {
    pub types: Vec<DeclaredType>,
    pub reexports: Vec<Reexport>,
    /// The files of the modules whose copies an attribute in another file keeps.
    pub kept_files: FxHashSet<PathBuf>,
    /// The package's own macros, by their names.
    pub macros: FxHashMap<String, Hazards>,
}

/// A module that has a file of its own.
struct Module {
    file: PathBuf,
    /// Where the files of its modules are.
    directory: PathBuf,
    path: Vec<String>,
    is_kept: bool,
}

impl Crates {
    pub fn read(written: &Written) -> Self {
        let mut crates = Self::default();
        let mut seen = FxHashSet::default();
        for root in &written.roots {
            let mut pending = vec![Module {
                file: root.clone(),
                directory: directory_of(root),
                path: Vec::new(),
                is_kept: false,
            }];
            while let Some(module) = pending.pop() {
                // A module that this build leaves out may name a file that has been read.
                let identity = written.files.on_disk(&module.file).canonicalize().ok();
                if identity.is_some() && seen.insert((root, identity)) {
                    let inner = crates.add(&module, root, written);
                    parse_side_by_side(&inner, written);
                    pending.extend(inner);
                }
            }
        }
        crates
    }

    /// Gives the modules that it declares.
    fn add(&mut self, module: &Module, root: &Path, written: &Written) -> Vec<Module> {
        let Some(outline) = written.outline(&module.file.to_string_lossy()) else {
            return Vec::new();
        };
        if module.is_kept {
            self.kept_files.insert(module.file.clone());
        }
        for declared in &outline.types {
            self.types.push(DeclaredType {
                root: root.to_owned(),
                modules: [&module.path[..], &declared.within].concat(),
                name: declared.name.clone(),
                is_trait: declared.is_trait,
            });
        }
        for import in &outline.imports {
            self.reexports.push(Reexport {
                root: root.to_owned(),
                modules: [&module.path[..], &import.within].concat(),
                import: import.clone(),
            });
        }
        for definition in &outline.macros {
            let known = self.macros.entry(definition.name.clone()).or_default();
            known.add(definition.hazards);
        }
        let mut inner = Vec::new();
        for declared in &outline.modules {
            let is_kept = outline.keeps(declared.offset).unwrap_or(module.is_kept);
            inner.extend(module.candidates(declared, is_kept));
        }
        inner
    }
}

impl Module {
    /// The files that the declaration may stand for. Not all of them exist.
    fn candidates(&self, declared: &ModuleFile, is_kept: bool) -> Vec<Module> {
        let mut path = [&self.path[..], &declared.within].concat();
        path.push(declared.name.clone());
        let module = |file, directory| Module {
            file,
            directory,
            path: path.clone(),
            is_kept,
        };
        let around = self.directory.join(&declared.directory);
        let mut candidates = Vec::new();
        for written in &declared.paths {
            let file = if declared.within.is_empty() {
                directory_of(&self.file).join(written)
            } else {
                around.join(written)
            };
            let directory = directory_of(&file);
            candidates.push(module(file, directory));
        }
        if declared.may_have_usual_path {
            let own = around.join(&declared.name);
            candidates.push(module(own.with_extension("rs"), own.clone()));
            candidates.push(module(own.join("mod.rs"), own));
        }
        candidates
    }
}

/// The threads of the pool are waiting for these files, so it takes others.
fn parse_side_by_side(modules: &[Module], written: &Written) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(module) = modules.get(next.fetch_add(1, Ordering::Relaxed)) {
            written.outline(&module.file.to_string_lossy());
        }
    };
    thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(modules.len()) {
            // Without another thread, this one does it all.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

fn directory_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).to_owned()
}
