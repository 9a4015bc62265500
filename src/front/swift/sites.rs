//! From the locations in SIL to spans in the Swift source.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ownlog_text::{Source, Span};
use rustc_hash::FxHashMap;

use super::syntax::{Function, Loc};
use crate::files::read::read_source;
use crate::front::source_map::Site;

/// The bytes of blank text that may stand in for the Swift files that are not at hand.
const STAND_IN_BYTES: usize = 1 << 26;

/// The texts that sites point into. The first is the SIL itself.
pub struct Files<'s> {
    pub sources: Vec<Arc<Source>>,
    index: FxHashMap<&'s str, usize>,
}

impl<'s> Files<'s> {
    /// The files for SIL that was compiled from `swift` under the name `compiled_as`.
    pub fn compiled(sil: &Arc<Source>, swift: &Arc<Source>, compiled_as: &'s str) -> Self {
        Self {
            sources: vec![sil.clone(), swift.clone()],
            index: [(compiled_as, 1)].into_iter().collect(),
        }
    }

    /// Looks for the files that `functions` name. A blank text stands in for one that is missing,
    /// so that its lines and columns can still be given.
    pub fn find<'f>(sil: &Arc<Source>, functions: impl Iterator<Item = &'f Function<'s>>) -> Self
    where
        's: 'f,
    {
        let mut files = Self {
            sources: vec![sil.clone()],
            index: FxHashMap::default(),
        };
        let directory = Path::new(sil.name()).parent().unwrap_or(Path::new(""));
        let mut budget = STAND_IN_BYTES;
        for (name, extent) in extents(functions) {
            let source = match read_swift(directory, name, extent.lines()) {
                Some(source) => source,
                None if extent.bytes() <= budget => {
                    budget -= extent.bytes();
                    Source::new(name, extent.blank_text())
                }
                None => continue,
            };
            files.index.insert(name, files.sources.len());
            files.sources.push(source);
        }
        files
    }

    /// The word, or else the character, at `loc`.
    pub fn site(&self, loc: Loc<'_>) -> Option<Site> {
        let file = *self.index.get(loc.file)?;
        let source = &self.sources[file];
        let line = source.line(loc.line as usize)?.range();
        let offset = line.start + loc.column.saturating_sub(1) as usize;
        let start = source.text().floor_char_boundary(offset.min(line.end));
        let rest = &source.text()[start..line.end];
        let length = match rest.find(|c: char| !c.is_alphanumeric() && c != '_') {
            Some(0) => rest.chars().next().map_or(0, char::len_utf8),
            Some(length) => length,
            None => rest.len(),
        };
        Some(Site {
            file,
            span: Span::new(start, start + length),
        })
    }
}

/// How far the locations reach into one file.
#[derive(Default)]
struct Extent {
    /// The greatest column on each line that has a location.
    widths: FxHashMap<u32, u32>,
}

impl Extent {
    fn lines(&self) -> u32 {
        self.widths.keys().copied().max().unwrap_or(0)
    }

    /// The length of the blank text.
    fn bytes(&self) -> usize {
        let blanks: usize = self.widths.values().map(|&width| width as usize).sum();
        blanks + self.lines() as usize
    }

    fn blank_text(&self) -> String {
        let mut text = String::new();
        for line in 1..=self.lines() {
            let width = self.widths.get(&line).copied().unwrap_or(0);
            text.extend(std::iter::repeat_n(' ', width as usize));
            text.push('\n');
        }
        text
    }
}

/// Each file that `functions` name, in the order of the names.
fn extents<'f, 's: 'f>(
    functions: impl Iterator<Item = &'f Function<'s>>,
) -> BTreeMap<&'s str, Extent> {
    let mut extents: FxHashMap<&str, Extent> = FxHashMap::default();
    for function in functions {
        for loc in function.instructions.iter().filter_map(|it| it.loc) {
            let extent = extents.entry(loc.file).or_default();
            let width = extent.widths.entry(loc.line).or_default();
            *width = loc.column.max(*width);
        }
    }
    extents.into_iter().collect()
}

/// Looks beside the SIL, and from the working directory. A file with too few lines is another one.
fn read_swift(sil_directory: &Path, name: &str, lines: u32) -> Option<Arc<Source>> {
    if !name.ends_with(".swift") {
        return None;
    }
    let path = Path::new(name);
    let candidates = [
        sil_directory.join(path),
        path.to_owned(),
        sil_directory.join(path.file_name().unwrap_or_default()),
    ];
    for candidate in candidates {
        if candidate.is_file()
            && let Ok(source) = read_source(&candidate)
            && source.line(lines as usize).is_some()
        {
            return Some(source);
        }
    }
    None
}
