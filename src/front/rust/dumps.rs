//! The files that rustc wrote for each body of a crate.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use ownlog_text::{Error, Result};

use super::compile::{Layout, Rejection};

/// Either the facts or the MIR can be missing: rustc crashes on some bodies when it writes facts,
/// and it cannot write a file whose name is too long.
#[derive(Clone, Debug, Default)]
pub struct Dump {
    /// rustc's name for it, such as `parse-{impl#0}-next`.
    pub name: String,
    pub facts: Option<PathBuf>,
    pub mir: Option<PathBuf>,
    /// A dump that has the tables of regions too.
    pub regions: Option<PathBuf>,
    /// Facts in which `drop_of_var_derefs_origin` is complete.
    pub facts_of_drops: Option<PathBuf>,
    /// rustc's errors in it.
    pub rejections: Vec<Rejection>,
}

/// The bodies in the order of their names.
pub fn list(layout: &Layout) -> Result<Vec<Dump>> {
    let mut dumps: BTreeMap<String, Dump> = BTreeMap::new();
    for (name, path) in entries(&layout.facts())? {
        dumps.entry(name).or_default().facts = Some(path);
    }
    for (file, path) in entries(&layout.mir())? {
        let Some(DumpName { body, pass, .. }) = DumpName::parse(&file) else {
            continue;
        };
        let dump = dumps.entry(body.to_owned()).or_default();
        match pass {
            Pass::Renumber => dump.mir = Some(path),
            Pass::Nll => {
                dump.mir.get_or_insert_with(|| path.clone());
                dump.regions = Some(path);
            }
        }
    }
    let named = dumps.into_iter().map(|(name, dump)| Dump { name, ..dump });
    Ok(named.collect())
}

pub fn by_name(dumps: Vec<Dump>) -> BTreeMap<String, Dump> {
    dumps
        .into_iter()
        .map(|dump| (dump.name.clone(), dump))
        .collect()
}

/// When in borrow checking a dump is written. The first says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Nll,
    Renumber,
}

/// The parts of `CRATE.BODY.-------.PASS.0.mir`.
pub struct DumpName<'n> {
    pub crate_name: &'n str,
    pub body: &'n str,
    pub pass: Pass,
}

impl<'n> DumpName<'n> {
    pub fn of(dump: &'n Path) -> Option<Self> {
        Self::parse(dump.file_name()?.to_str()?)
    }

    pub fn parse(file: &'n str) -> Option<Self> {
        let (crate_name, rest) = file.strip_suffix(".0.mir")?.split_once('.')?;
        let (body, pass) = rest.split_once(".-------.")?;
        let pass = match pass {
            "nll" => Pass::Nll,
            "renumber" => Pass::Renumber,
            _ => return None,
        };
        Some(Self {
            crate_name,
            body,
            pass,
        })
    }
}

/// The names and paths in a directory. rustc makes none if it has nothing to put there.
pub fn entries(directory: &Path) -> Result<Vec<(String, PathBuf)>> {
    let listing = match directory.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.map_err(|error| Error::io(directory, &error))?,
    };
    let mut entries = Vec::new();
    for entry in listing {
        let entry = entry.map_err(|error| Error::io(directory, &error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        entries.push((name, entry.path()));
    }
    Ok(entries)
}

impl Dump {
    /// The last part of its name that the user chose: `next` in `parse-next#1-{closure#0}`.
    pub fn item_name(&self) -> Option<&str> {
        let part = self.name.rsplit('-').find(|part| !part.starts_with('{'))?;
        part.split('#').next()
    }

    /// Whether it is a function, constant or static within `other`, or has the name of one.
    pub fn is_item_within(&self, other: &Self) -> bool {
        let rest = self
            .name
            .strip_prefix(&other.name)
            .and_then(|rest| rest.strip_prefix('-'));
        rest.is_some_and(|rest| rest.split('-').any(|part| !part.starts_with('{')))
    }
}
