//! Asks git whether it could bring back the files that are about to be edited.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use ownlog_text::Error;

use crate::files::paths::parent_of;
use crate::files::shutdown::output_of;

/// So many names fit on any command line.
const NAMES_IN_A_CALL: usize = 100;

/// Why git could not bring a file back.
#[derive(Clone)]
pub enum Risk {
    /// It has changes, staged or not, or git has been told not to look for any.
    Uncommitted,
    /// It lies in a repository that ignores it or does not track it.
    Untracked,
    /// It lies in no repository that git can read. This is what git said.
    NoRepository(String),
}

/// Which files may be edited although git could not bring them back.
#[derive(Clone, Copy, Debug, Default)]
pub struct FixOptions {
    /// Those with changes that are not committed, and those that their repository does not track.
    pub allow_dirty: bool,
    /// Those that no repository tracks.
    pub allow_no_vcs: bool,
}

impl FixOptions {
    pub(super) fn refusal(self, risk: Risk) -> Option<Error> {
        match risk {
            Risk::Uncommitted if !self.allow_dirty => Some(
                Error::new("this file has uncommitted changes")
                    .help("commit them, or give `--allow-dirty`"),
            ),
            Risk::Untracked if !self.allow_dirty && !self.allow_no_vcs => Some(
                Error::new("git does not track this file")
                    .help("commit it, or give `--allow-dirty` or `--allow-no-vcs`"),
            ),
            Risk::NoRepository(cause) if !self.allow_no_vcs => Some(
                Error::new("this file is not under version control")
                    .help("commit it to a git repository, or give `--allow-no-vcs`")
                    .quote(cause),
            ),
            _ => None,
        }
    }
}

/// The risk of each of these files that has one. Their paths have no links.
pub fn risks<'p>(paths: impl Iterator<Item = &'p Path>) -> BTreeMap<&'p Path, Risk> {
    let mut by_directory: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for path in paths {
        by_directory.entry(parent_of(path)).or_default().push(path);
    }
    let mut risks = BTreeMap::new();
    for (directory, paths) in by_directory {
        for paths in paths.chunks(NAMES_IN_A_CALL) {
            let listing = Listing::of(directory, paths);
            for &path in paths {
                let risk = match &listing {
                    Ok(listing) => listing.risk_of(name_of(path).as_encoded_bytes()),
                    Err(cause) => Some(Risk::NoRepository(cause.clone())),
                };
                risks.extend(risk.map(|risk| (path, risk)));
            }
        }
    }
    risks
}

fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// What git says of some files of one directory, by their names.
#[derive(Default)]
struct Listing {
    tracked: BTreeSet<Vec<u8>>,
    changed: BTreeSet<Vec<u8>>,
}

impl Listing {
    fn of(directory: &Path, paths: &[&Path]) -> Result<Self, String> {
        let mut listing = Self::default();
        for entry in git(directory, &["ls-files", "-v"], paths)? {
            if let [tag, b' ', name @ ..] = &entry[..] {
                listing.tracked.insert(name.to_vec());
                // Any other tag is for a conflict, or for a file that git assumes to be unchanged.
                if *tag != b'H' {
                    listing.changed.insert(name.to_vec());
                }
            }
        }
        let status = ["status", "--porcelain", "--no-renames", "-uno"];
        for entry in git(directory, &status, paths)? {
            // Two letters and a blank come before the path from the top of the repository.
            let path = entry.get(3..).unwrap_or_default();
            let name = path.rsplit(|&byte| byte == b'/').next();
            listing.changed.extend(name.map(<[u8]>::to_vec));
        }
        Ok(listing)
    }

    fn risk_of(&self, name: &[u8]) -> Option<Risk> {
        if !self.tracked.contains(name) {
            return Some(Risk::Untracked);
        }
        self.changed.contains(name).then_some(Risk::Uncommitted)
    }
}

/// The entries that a command of git prints about `paths`, or why it cannot.
fn git(directory: &Path, arguments: &[&str], paths: &[&Path]) -> Result<Vec<Vec<u8>>, String> {
    let mut command = Command::new("git");
    command
        .current_dir(directory)
        .args(["--no-optional-locks", "--literal-pathspecs"])
        .args(arguments)
        .args(["-z", "--"])
        .args(paths.iter().map(|path| name_of(path)))
        .stdin(Stdio::null());
    // A hook sets these for its own directory, which need not be the file's.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    let output = output_of(&mut command).map_err(|error| format!("cannot run `git`: {error}"))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(said.lines().next().unwrap_or_default().to_owned());
    }
    let entries = output.stdout.split(|&byte| byte == 0);
    let entries = entries.filter(|entry| !entry.is_empty());
    Ok(entries.map(<[u8]>::to_vec).collect())
}
