//! Finds the source of a dump. Its spans are relative to where rustc ran, which it does not say.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use itertools::Itertools;
use ownlog_text::Source;
use rustc_hash::FxHashMap;

use crate::files::paths::modified;
use crate::front::rust::files::Files;
use crate::front::rust::mir::{Mir, Position, SourceSpan};

/// Where else rustc may have run, if not in a directory that the dump's path names.
const AROUND: [&str; 3] = ["", "..", "../.."];

/// The files below each root that has been tried, so that each is read once.
#[derive(Default)]
pub struct Sources(Mutex<FxHashMap<Root, Arc<Files>>>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Root {
    /// Relative paths start here.
    Directory(PathBuf),
    /// rustc was given absolute paths, and this is the body's.
    File(PathBuf),
}

pub enum Found {
    Fitting(Arc<Files>),
    /// The file does not fit, and was changed at this time, after the dump.
    Edited(SystemTime),
    Nothing,
}

impl Sources {
    pub fn find(&self, mir: &Mir<'_>, dump: &Path) -> Found {
        let Some(own) = mir.result().and_then(|result| result.span) else {
            return Found::Nothing;
        };
        let mut found = Found::Nothing;
        for root in roots(Path::new(own.file), dump) {
            let file = match &root {
                Root::Directory(directory) => directory.join(own.file),
                Root::File(file) => file.clone(),
            };
            if !file.is_file() {
                continue;
            }
            let files = self.files(root);
            if fits(mir, &files) {
                return Found::Fitting(files);
            }
            if let (Found::Nothing, Some(edited)) = (&found, modified(&file))
                && Some(edited) > modified(dump)
            {
                found = Found::Edited(edited);
            }
        }
        found
    }

    fn files(&self, root: Root) -> Arc<Files> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let files = all.entry(root).or_insert_with_key(|root| match root {
            Root::Directory(directory) => Files::below(directory).into(),
            Root::File(file) => Files::of_file(file).into(),
        });
        Arc::clone(files)
    }
}

/// The likeliest first.
fn roots(file: &Path, dump: &Path) -> Vec<Root> {
    if file.is_absolute() {
        return vec![Root::File(file.to_owned())];
    }
    let directories = dump.ancestors().skip(1).chain(AROUND.map(Path::new));
    let root = |directory: &Path| Root::Directory(directory.to_owned());
    directories.unique().map(root).collect()
}

/// A body has many spans, and in any other text some would end in the middle of something.
fn fits(mir: &Mir<'_>, files: &Files) -> bool {
    let of_locals = mir.locals.values().map(|local| local.span);
    let of_variables = mir.variables.iter().map(|variable| variable.span);
    let of_statements = mir.statements().map(|statement| statement.span);
    let spans = of_locals.chain(of_variables).chain(of_statements).flatten();
    for (file, spans) in spans.into_group_map_by(|span| span.file) {
        if let Some(file) = files.get(file)
            && !spans.into_iter().all(|span| has_span(&file.source, span))
        {
            return false;
        }
    }
    true
}

/// Whether both ends are in the text, and the span stops where a token does.
fn has_span(source: &Source, span: SourceSpan<'_>) -> bool {
    let (Some(_), Some(end)) = (offset(source, span.start), offset(source, span.end)) else {
        return false;
    };
    let (before, after) = source.text().split_at(end);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let cuts_a_word = before.ends_with(is_word) && after.starts_with(is_word);
    let ends_in_a_blank = span.start != span.end && before.ends_with(char::is_whitespace);
    !cuts_a_word && !ends_in_a_blank
}

/// Nothing for a position beyond the end of its line, where [`Source::offset`] would stop short.
fn offset(source: &Source, Position { line, column }: Position) -> Option<usize> {
    let offset = source.offset((line, column))?;
    let is_beyond = column > 1 && source.offset((line, column - 1))? == offset;
    (!is_beyond).then_some(offset as usize)
}
