//! Searches a tree for inputs.
//!
//! A fact directory may hold further inputs, so each one is listed. A large batch has 100,000 of
//! them. They are therefore listed on all cores, which `walkdir` cannot do, and each [`Inventory`]
//! is kept for the reader.

use std::ffi::OsStr;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use ownlog_datalog::data::{Schema, TypedRow};
use ownlog_text::{Error, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::directory::{Inventory, table_of_file};
use super::input::{Input, InputKind};
use super::tree::{MARKER, Tree};
use crate::facts::file_names::{file_name, relation_in};
use crate::facts::schema::{ABOUT_CALLS, CfgEdge, SubsetBase, UniversalRegion};

/// The directory of the expected files of a fact directory. That of a file ends in `.expected`.
pub const EXPECTED: &str = "expected";
/// Cargo's build directory.
const TARGET: &str = "target";

/// Whether a search for inputs may leave out a directory of this name.
pub fn is_skipped(name: &OsStr) -> bool {
    name == TARGET || is_expected(name) || name.as_encoded_bytes().starts_with(b".")
}

fn is_expected(name: &OsStr) -> bool {
    let stem = name.as_encoded_bytes().strip_suffix(EXPECTED.as_bytes());
    matches!(stem, Some([] | [.., b'.']))
}

/// What a search of a path found, each kind in the order of the names.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// The inputs, with an error in the place of each that cannot be reached.
    pub inputs: Vec<Result<Input>>,
    /// What may be an input and was not taken: a file that needs a compiler and has no expected
    /// files, a link that leads nowhere, and a directory `target` that is not Cargo's.
    pub passed_over: Vec<PathBuf>,
    /// The directories of expected files that no input has.
    pub orphans: Vec<PathBuf>,
    /// The errors of the directories that could not be listed, and are in no program yet.
    pub(super) unlisted: Vec<Error>,
}

impl Survey {
    pub(super) fn of(input: Result<Input>) -> Self {
        Self {
            inputs: vec![input],
            ..Self::default()
        }
    }

    fn failing_to_list(path: &Path, error: &io::Error) -> Self {
        let error = Error::io(path, error);
        Self {
            unlisted: vec![error.clone()],
            ..Self::of(Err(error))
        }
    }

    fn passing_over(path: &Path) -> Self {
        Self {
            passed_over: vec![path.to_owned()],
            ..Self::default()
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.inputs.extend(later.inputs);
        self.passed_over.extend(later.passed_over);
        self.orphans.extend(later.orphans);
        self.unlisted.extend(later.unlisted);
        self
    }
}

pub fn walk(root: &Path, schema: &Schema) -> Survey {
    match root.canonicalize() {
        Ok(real) => Directory {
            schema,
            path: root,
            real,
            parent: None,
        }
        .survey(),
        Err(error) => Survey::of(Err(Error::io(root, &error))),
    }
}

/// A directory that the walk is in.
struct Directory<'a> {
    schema: &'a Schema,
    path: &'a Path,
    /// Its path with no links, which a link below it must not lead back to.
    real: PathBuf,
    parent: Option<&'a Directory<'a>>,
}

#[derive(Default)]
struct Listing {
    /// For a fact directory, the size of its edges.
    body_size: Option<u64>,
    inventory: Option<Inventory>,
    /// Whether it has a file of [`ABOUT_CALLS`].
    has_calls: bool,
    /// Whether it is marked as a program of its own.
    is_program: bool,
    /// Those that are neither hidden nor fact files, in order.
    entries: Vec<Entry>,
}

struct Entry {
    path: PathBuf,
    is_link: bool,
    is_directory: bool,
}

impl Directory<'_> {
    fn survey(&self) -> Survey {
        let listing = match self.list() {
            Ok(listing) => listing,
            Err(error) => return Survey::failing_to_list(self.path, &error),
        };
        let mut survey = self.survey_listed(&listing);
        if listing.is_program {
            Tree::bind(self.path, &mut survey);
        }
        survey
    }

    fn survey_listed(&self, listing: &Listing) -> Survey {
        let mut survey = Survey::default();
        if let Some(size) = listing.body_size {
            let mut body = Input::new(self.path.to_owned(), InputKind::Facts, size);
            body.inventory = listing.inventory;
            body.has_calls = listing.has_calls;
            survey.inputs.push(Ok(body));
        }
        if listing.entries.is_empty() {
            return survey;
        }
        survey.orphans = listing.orphans();
        let each_entry = listing.entries.par_iter().map(|entry| {
            if entry.is_directory {
                self.subdirectory(entry, listing.body_size.is_some())
            } else {
                entry.survey_file()
            }
        });
        survey.followed_by(each_entry.reduce(Survey::default, Survey::followed_by))
    }

    fn list(&self) -> io::Result<Listing> {
        let mut listing = Listing {
            inventory: Inventory::start(self.path),
            ..Listing::default()
        };
        for entry in self.path.read_dir()? {
            let entry = entry?;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if name.starts_with('.') {
                listing.is_program |= name == MARKER;
                continue;
            }
            let relation = relation_in(&name);
            let is_directory = entry.file_type()?.is_dir();
            // The reader would try to open even a directory that is named as a fact file.
            if relation.is_some() || !is_directory {
                let inventory = listing.inventory;
                listing.inventory = inventory.and_then(|it| it.with_file(&name, self.schema));
            }
            if relation == Some(CfgEdge::NAME) {
                listing.body_size = Some(entry.metadata().map_or(0, |edges| edges.len()));
            } else if relation.is_some() && !is_directory {
                if let Some(table) = table_of_file(self.schema, &name) {
                    listing.body_size.get_or_insert(0);
                    listing.has_calls |= ABOUT_CALLS.contains(&table);
                }
            } else if is_misnamed_edges(&name) {
                // Reading the directory will name the fault.
                listing.body_size.get_or_insert(0);
            } else {
                listing.entries.push(Entry::new(&entry)?);
            }
        }
        listing
            .entries
            .sort_unstable_by(|a, b| a.key().cmp(b.key()));
        Ok(listing)
    }

    fn subdirectory(&self, entry: &Entry, is_in_body: bool) -> Survey {
        let path = &entry.path;
        if is_in_body && entry.name() == EXPECTED {
            return Survey::default();
        }
        if (entry.is_expected() || entry.name() == TARGET) && !is_from_rustc(path) {
            let is_cargos = || path.join("CACHEDIR.TAG").exists();
            if entry.is_expected() || is_cargos() {
                return Survey::default();
            }
            return Survey::passing_over(path);
        }
        let mut real = self.real.join(entry.name());
        if entry.is_link {
            real = real.canonicalize().unwrap_or(real);
        }
        let mut open = std::iter::successors(Some(self), |directory| directory.parent);
        if open.any(|directory| directory.real == real) {
            return Survey::default();
        }
        let below = Directory {
            schema: self.schema,
            path,
            real,
            parent: Some(self),
        };
        below.survey()
    }
}

impl Listing {
    fn orphans(&self) -> Vec<PathBuf> {
        let mut expected: Vec<&Entry> = self.entries.iter().filter(|it| it.is_expected()).collect();
        if self.body_size.is_some() {
            expected.retain(|entry| entry.name() != EXPECTED);
        }
        if expected.is_empty() {
            return Vec::new();
        }
        let inputs = self.entries.iter().filter_map(Entry::as_input);
        let owned: FxHashSet<PathBuf> = inputs.map(|input| input.expected()).collect();
        let mut orphans = Vec::new();
        for Entry { path, .. } in expected {
            if !owned.contains(path) && !is_from_rustc(path) && holds_expected_files(path) {
                orphans.push(path.clone());
            }
        }
        orphans
    }
}

impl Entry {
    fn new(entry: &DirEntry) -> io::Result<Self> {
        let path = entry.path();
        let file_type = entry.file_type()?;
        Ok(Self {
            is_link: file_type.is_symlink(),
            is_directory: file_type.is_dir() || (file_type.is_symlink() && path.is_dir()),
            path,
        })
    }

    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// Orders the entries of one directory as their names do, without taking the path apart.
    fn key(&self) -> &OsStr {
        self.path.as_os_str()
    }

    fn is_expected(&self) -> bool {
        self.is_directory && is_expected(self.name())
    }

    fn as_input(&self) -> Option<Input> {
        let kind = InputKind::of_file(&self.path).filter(|_| !self.is_directory)?;
        Some(Input::new(self.path.clone(), kind, 0))
    }

    fn survey_file(&self) -> Survey {
        let path = &self.path;
        let Some(input) = self.as_input() else {
            if self.is_link && !path.exists() {
                return Survey::passing_over(path);
            }
            return Survey::default();
        };
        if input.kind.needs_compiler() && !input.expected().is_dir() {
            return Survey::passing_over(path);
        }
        Survey::of(match path.metadata() {
            Ok(file) if file.is_file() => Ok(Input {
                size: file.len(),
                ..input
            }),
            // Opening a pipe that nobody writes to would hold the batch up for ever.
            Ok(_) => Err(Error::new("this is not a regular file").in_file(path)),
            Err(error) => Err(Error::io(path, &error)),
        })
    }
}

/// Such as `cfg_edge.facts.txt`.
fn is_misnamed_edges(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let ending = name.strip_prefix(CfgEdge::NAME);
    matches!(ending, Some(".facts" | ".facts.txt" | ".fact"))
}

/// rustc names a directory after its function, which may be called `target` or `expected`.
fn is_from_rustc(directory: &Path) -> bool {
    let has = |relation| directory.join(file_name(relation)).exists();
    has(UniversalRegion::NAME) && has(SubsetBase::NAME)
}

/// Other tools have directories `expected` too, but no `.facts` files in them.
fn holds_expected_files(directory: &Path) -> bool {
    let mut entries = WalkDir::new(directory).max_depth(2).into_iter().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|it| it == "facts"))
}
