//! Makes a package of the dumps that one crate has in one directory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::front::rust::dumps::{DumpName, entries};
use crate::front::rust::files::Files;
use crate::front::rust::lower::{Crate, Package};
use crate::front::rust::mir::Heading;

/// What cargo calls the first file of a crate.
const USUAL_ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

#[derive(Default)]
pub struct Packages(Mutex<FxHashMap<Key, Arc<Package>>>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    directory: PathBuf,
    crate_name: String,
    /// Where the source was found. Nothing if it was not.
    sources: Option<usize>,
}

impl Packages {
    /// The package of which `dump` is a body.
    pub fn around(&self, dump: &Path, crate_name: &str, files: &Arc<Files>) -> Arc<Package> {
        let key = Key {
            directory: dump.parent().unwrap_or(dump).to_owned(),
            crate_name: crate_name.to_owned(),
            sources: (!files.is_absent()).then(|| Arc::as_ptr(files).addr()),
        };
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(
            all.entry(key)
                .or_insert_with_key(|key| read(key, files).into()),
        )
    }
}

fn read(key: &Key, files: &Arc<Files>) -> Package {
    let mut bodies = BTreeMap::new();
    for (file, path) in entries(&Path::new(".").join(&key.directory)).unwrap_or_default() {
        if let Some(name) = DumpName::parse(&file).filter(|it| it.crate_name == key.crate_name) {
            bodies.insert(name.body.to_owned(), path);
        }
    }
    let root = root_of(&bodies, files).unwrap_or_default();
    let mut krate = Crate::new(&key.crate_name, &root, "", true);
    for (name, dump) in &bodies {
        krate.add_body(name, dump);
    }
    Package::new(Arc::clone(files), vec![krate])
}

/// The file of a body that is in no module, or else the usual file above that of some other body.
fn root_of(bodies: &BTreeMap<String, PathBuf>, files: &Files) -> Option<PathBuf> {
    let file_of = |dump: &PathBuf| {
        let heading = Heading::read(dump)?;
        let file = heading.signature()?.result()?.span?.file;
        files.get(file).map(|_| PathBuf::from(file))
    };
    let is_at_root = |name: &str| !name.contains('-') || name.starts_with("{impl#");
    let mut at_root = bodies.iter().filter(|(name, _)| is_at_root(name));
    at_root.find_map(|(_, dump)| file_of(dump)).or_else(|| {
        let file = bodies.values().find_map(file_of)?;
        let mut roots = file
            .ancestors()
            .flat_map(|it| USUAL_ROOTS.map(|root| it.join(root)));
        roots.find(|root| files.on_disk(root).is_file())
    })
}
