//! Finds the dumps that have the name of a fact directory. No directory is listed for each body.

use std::ffi::OsString;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::files::paths::name_of;
use crate::front::rust::dumps::{DumpName, Pass};

/// Where rustc puts dumps unless it is told otherwise.
const DEFAULT_DIRECTORY: &str = "mir_dump";
/// Among more entries than this, only the default directory is looked in.
const MOST_SIBLINGS: usize = 1000;
/// A sibling with no MIR in this many of its entries is taken to have none.
const SAMPLED_ENTRIES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub pass: Pass,
    pub path: PathBuf,
}

/// The dumps of each body, by its name.
type Index = FxHashMap<OsString, Vec<Candidate>>;

/// An index for each directory, made by the first thread that asks.
#[derive(Default)]
struct Indices(Mutex<FxHashMap<PathBuf, Arc<OnceLock<Index>>>>);

#[derive(Default)]
pub struct Search {
    /// Of the files in a directory.
    within: Indices,
    /// Of the files in the subdirectories of one.
    below: Indices,
}

impl Search {
    /// Those in the directory that holds `body`, and in that one's siblings.
    pub fn candidates(&self, body: &Path) -> Vec<Candidate> {
        let Some(name) = name_of(body) else {
            return Vec::new();
        };
        let holder = parent(body);
        let mut found = self.within.get(&holder, &name, index_within);
        found.extend(self.below.get(&parent(&holder), &name, index_below));
        found.sort();
        found.dedup();
        found.retain(|dump| dump.path.is_file());
        found
    }
}

impl Indices {
    fn get(&self, directory: &Path, body: &OsString, make: fn(&Path) -> Index) -> Vec<Candidate> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(all.entry(directory.to_owned()).or_default());
        drop(all);
        let index = cell.get_or_init(|| make(directory));
        index.get(body).cloned().unwrap_or_default()
    }
}

/// As the user would write it, also for `.` and `..`.
fn parent(directory: &Path) -> PathBuf {
    match (directory.file_name(), directory.parent()) {
        (Some(_), Some(parent)) => parent.to_owned(),
        _ if directory == Path::new(".") => PathBuf::from(".."),
        _ => directory.join(".."),
    }
}

/// A directory that cannot be listed was not asked for, so it has no entries and is no error.
fn entries(directory: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let listing = Path::new(".").join(directory).read_dir();
    listing.into_iter().flatten().map_while(Result::ok)
}

fn index_within(directory: &Path) -> Index {
    let mut index = Index::default();
    add_dumps(directory, &mut index);
    index
}

fn index_below(directory: &Path) -> Index {
    let entries = entries(directory).take(MOST_SIBLINGS + 1).collect_vec();
    let mut index = Index::default();
    if entries.len() > MOST_SIBLINGS {
        add_dumps(&directory.join(DEFAULT_DIRECTORY), &mut index);
        return index;
    }
    for entry in entries {
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        let sibling = directory.join(entry.file_name());
        if !is_file && may_have_dumps(&sibling) {
            add_dumps(&sibling, &mut index);
        }
    }
    index
}

fn may_have_dumps(directory: &Path) -> bool {
    let mut sample = entries(directory).take(SAMPLED_ENTRIES);
    sample.any(|entry| entry.file_name().as_encoded_bytes().ends_with(b".mir"))
}

fn add_dumps(directory: &Path, index: &mut Index) {
    for entry in entries(directory) {
        let file = entry.file_name();
        let Some(DumpName { body, pass, .. }) = file.to_str().and_then(DumpName::parse) else {
            continue;
        };
        let path = directory.join(&file);
        let dumps = index.entry(body.into()).or_default();
        dumps.push(Candidate { pass, path });
    }
}
