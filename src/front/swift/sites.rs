//! From the locations in SIL to spans in the Swift source.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::syntax::{Function, Loc};
use crate::front::source_map::Site;
use crate::text::{Source, Span};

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

    /// Looks for the files that `functions` name, beside the SIL and then from the working directory.
    /// A blank text stands in for one that is missing, so that its lines and columns can still be given.
    pub fn find<'f>(sil: &Arc<Source>, functions: impl Iterator<Item = &'f Function<'s>>) -> Self
    where
        's: 'f,
    {
        let mut widths: FxHashMap<&str, FxHashMap<u32, u32>> = FxHashMap::default();
        for loc in functions
            .flat_map(|function| &function.instructions)
            .filter_map(|it| it.loc)
        {
            let width = widths
                .entry(loc.file)
                .or_default()
                .entry(loc.line)
                .or_default();
            *width = loc.column.max(*width);
        }
        let mut widths: Vec<_> = widths.into_iter().collect();
        widths.sort_unstable_by_key(|&(name, _)| name);
        let (mut files, mut budget) = (
            Self {
                sources: vec![sil.clone()],
                index: FxHashMap::default(),
            },
            STAND_IN_BYTES,
        );
        let directory = Path::new(sil.name()).parent().unwrap_or(Path::new(""));
        for (name, widths) in widths {
            let path = Path::new(name);
            let lines = widths.keys().max().map_or(0, |&line| line as usize);
            let paths = [
                directory.join(path),
                path.to_owned(),
                directory.join(path.file_name().unwrap_or_default()),
            ];
            let real = (paths
                .iter()
                .filter(|path| name.ends_with(".swift") && path.is_file()))
            .find_map(|path| {
                crate::files::read::read_source(path)
                    .ok()
                    .filter(|source| source.line(lines).is_some())
            });
            let stand_in = || {
                budget = budget
                    .checked_sub(lines + widths.values().map(|&it| it as usize).sum::<usize>())?;
                let blank =
                    |line| " ".repeat(widths.get(&line).map_or(0, |&it| it as usize)) + "\n";
                Some(Source::new(
                    name,
                    (1..=lines as u32).map(blank).collect::<String>(),
                ))
            };
            if let Some(source) = real.or_else(stand_in) {
                files.index.insert(name, files.sources.len());
                files.sources.push(source);
            }
        }
        files
    }

    /// The word, or else the character, at `loc`.
    pub fn site(&self, loc: Loc<'_>) -> Option<Site> {
        let file = *self.index.get(loc.file)?;
        let source = &self.sources[file];
        let line = source.line(loc.line as usize)?.range();
        let start = source.text().floor_char_boundary(
            line.end
                .min(line.start + loc.column.saturating_sub(1) as usize),
        );
        let rest = &source.text()[start..line.end];
        let length = match rest.find(|c: char| !c.is_alphanumeric() && c != '_') {
            Some(0) => rest.chars().next().map_or(0, char::len_utf8),
            length => length.unwrap_or(rest.len()),
        };
        Some(Site {
            file,
            span: Span::new(start, start + length),
        })
    }
}
