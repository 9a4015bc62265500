//! The fixes of one report that can be applied together, and the files as that report saw them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ownlog_text::{Error, Location, Result};
use rustfix::{CodeFix, LinePosition, LineRange, Replacement, Snippet, Solution};

use super::disk::Disk;
use super::finding::{Edit, end_of};
use super::report::CopyReport;
use crate::files::paths::modified;
use crate::files::tentative::{Tentative, changed_meanwhile};

/// The edits that remove one copy. They are in one file, and in the order of its text.
pub struct Fix {
    /// The real path of the file.
    pub path: PathBuf,
    pub edits: Vec<Edit>,
}

/// What tells a fix from the others: its file, and the first byte that it edits.
pub type FixId = (PathBuf, usize);

impl Fix {
    /// Nothing unless the edits are in one file.
    pub fn of(edits: &[Edit], disk: &mut Disk) -> Option<Self> {
        let name = edits.first()?.location.file();
        let is_in_one_file = edits.iter().all(|edit| edit.location.file() == name);
        is_in_one_file.then(|| Self {
            path: disk.file(name).real_path.clone(),
            edits: edits.to_vec(),
        })
    }

    pub fn id(&self) -> FixId {
        (self.path.clone(), self.edits[0].bytes.start)
    }

    pub fn location(&self) -> &Location {
        &self.edits[0].location
    }
}

pub struct Patch {
    pub fixes: Vec<Fix>,
    /// By their real paths.
    pub files: BTreeMap<PathBuf, PatchedFile>,
}

pub struct PatchedFile {
    /// What messages call it.
    pub name: PathBuf,
    text: String,
}

impl Patch {
    /// Of two fixes that touch, the later must wait for another report. It fails if a file is no
    /// longer what was analysed.
    pub fn of(report: &CopyReport) -> Result<Self> {
        let mut disk = Disk::default();
        let mut claims: BTreeMap<PathBuf, Claims> = BTreeMap::new();
        let mut patch = Self {
            fixes: Vec::new(),
            files: BTreeMap::new(),
        };
        let mut checked = BTreeSet::new();
        for edits in report.findings.iter().filter_map(|it| it.fix.as_deref()) {
            let Some(fix) = Fix::of(edits, &mut disk) else {
                continue;
            };
            // Two inputs may have read the file at different times.
            if checked.insert(std::sync::Arc::as_ptr(&fix.location().source)) {
                let file = PatchedFile::read(&fix.edits[0], report.start)?;
                patch.files.entry(fix.path.clone()).or_insert(file);
            }
            if claims.entry(fix.path.clone()).or_default().claim(edits) {
                patch.fixes.push(fix);
            }
        }
        Ok(patch)
    }

    /// Writes the files with the fixes of these indexes.
    pub fn apply(&self, chosen: &[usize]) -> Result<Tentative> {
        let mut edits: BTreeMap<&Path, Vec<&Edit>> = BTreeMap::new();
        for fix in chosen.iter().map(|&index| &self.fixes[index]) {
            edits.entry(&fix.path).or_default().extend(&fix.edits);
        }
        let mut changes = Tentative::new();
        for (path, edits) in edits {
            let file = &self.files[path];
            let new = file.edited(edits)?.into_bytes();
            changes.replace(&file.name, file.text.clone().into_bytes(), new)?;
        }
        Ok(changes)
    }

    /// What a fix that was left out is called once the chosen ones are applied.
    pub fn id_after(&self, (path, start): FixId, chosen: &[usize]) -> FixId {
        let fixes = chosen.iter().map(|&index| &self.fixes[index]);
        let mut moved = start;
        for edit in fixes
            .filter(|fix| fix.path == path)
            .flat_map(|it| &it.edits)
        {
            if edit.bytes.end <= start {
                moved = moved + edit.replacement.len() - edit.bytes.len();
            }
        }
        (path, moved)
    }
}

impl PatchedFile {
    /// The file of `edit`, which was analysed some time after `start`.
    fn read(edit: &Edit, start: SystemTime) -> Result<Self> {
        let name = PathBuf::from(edit.location.file());
        let bytes = std::fs::read(&name).map_err(|error| Error::io(&name, &error))?;
        let mark_length = edit.bytes.start - edit.location.span.start as usize;
        let is_same = bytes.get(mark_length..) == Some(edit.location.source.text().as_bytes());
        // The text of Rust source is read only after the compiler has read it.
        let is_newer = modified(&name).is_some_and(|at| start < at && at <= SystemTime::now());
        match String::from_utf8(bytes) {
            Ok(text) if is_same && !is_newer => Ok(Self { name, text }),
            _ => Err(changed_meanwhile(&name)),
        }
    }

    fn edited(&self, mut edits: Vec<&Edit>) -> Result<String> {
        edits.sort_by_key(|edit| edit.location.span);
        let solution = Solution {
            message: String::new(),
            replacements: edits.into_iter().map(replacement).collect(),
        };
        let mut code = CodeFix::new(&self.text);
        let text = code.apply_solution(&solution).and_then(|()| code.finish());
        text.map_err(|error| Error::new(format!("cannot edit this: {error}")).in_file(&self.name))
    }
}

fn replacement(edit: &Edit) -> Replacement {
    let position = |(line, column)| LinePosition { line, column };
    Replacement {
        snippet: Snippet {
            file_name: edit.location.file().to_owned(),
            line_range: LineRange {
                start: position(edit.location.line_and_column()),
                end: position(end_of(&edit.location)),
            },
            range: edit.bytes.clone(),
        },
        replacement: edit.replacement.clone(),
    }
}

/// The bytes of one file that some fix edits: the end of each range, by its start.
#[derive(Default)]
struct Claims(BTreeMap<usize, usize>);

impl Claims {
    /// Takes all of their bytes, unless one of the edits touches what is taken.
    fn claim(&mut self, edits: &[Edit]) -> bool {
        if edits.iter().any(|edit| self.touches(&edit.bytes)) {
            return false;
        }
        let ranges = edits.iter().map(|edit| (edit.bytes.start, edit.bytes.end));
        self.0.extend(ranges);
        true
    }

    fn touches(&self, bytes: &Range<usize>) -> bool {
        let last = self.0.range(..=bytes.end).next_back();
        last.is_some_and(|(_, &end)| end >= bytes.start)
    }
}
