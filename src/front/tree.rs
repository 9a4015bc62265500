//! Which fact directories are one program.
//!
//! Those below one path are, but for any below a directory that is marked as a program of its own.
//! An export marks its directory, so the exports of several files never mix.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ownlog_datalog::data::Schema;
use ownlog_text::Error;
use rustc_hash::FxHashMap;

use super::input::{Input, InputKind};
use super::walk::{Survey, is_skipped, walk};

/// The name of the file that marks a directory.
pub const MARKER: &str = ".whole-program";

/// The fact directories of one program.
#[derive(Debug)]
pub struct Tree {
    pub root: PathBuf,
    /// Each as a program by itself.
    pub members: Vec<Input>,
    /// The directories that could not be listed, and may hold more.
    pub unlisted: Vec<Error>,
}

impl Tree {
    /// Makes one program of the fact directories in `survey` that are in none yet.
    pub(super) fn bind(root: &Path, survey: &mut Survey) {
        let mut members = Vec::new();
        for input in free_directories(survey) {
            members.push(input.clone());
        }
        let tree = Arc::new(Self {
            root: root.to_owned(),
            members,
            unlisted: std::mem::take(&mut survey.unlisted),
        });
        for input in free_directories(survey) {
            input.tree = Some(Arc::clone(&tree));
        }
    }

    /// Whether it may have more than one body.
    pub fn is_shared(&self) -> bool {
        self.members.len() + self.unlisted.len() > 1
    }

    pub fn has_calls(&self) -> bool {
        self.members.iter().any(|member| member.has_calls)
    }
}

fn free_directories(survey: &mut Survey) -> impl Iterator<Item = &mut Input> {
    let inputs = survey.inputs.iter_mut().flatten();
    inputs.filter(|input| input.kind == InputKind::Facts && input.tree.is_none())
}

/// The marked directories around the paths of one search, each of which is walked once.
#[derive(Default)]
pub struct Surroundings {
    trees: FxHashMap<PathBuf, Option<Arc<Tree>>>,
}

impl Surroundings {
    /// Gives a program to what the walk of `path` left without one. Straight below a marked
    /// directory that is the marked one, just as `FILE::name` is a part of its file.
    pub(super) fn bind(&mut self, path: &Path, schema: &Schema, survey: &mut Survey) {
        let Some(tree) = self.tree_around(path, schema) else {
            return Tree::bind(path, survey);
        };
        for input in free_directories(survey) {
            input.tree = Some(Arc::clone(&tree));
        }
    }

    fn tree_around(&mut self, path: &Path, schema: &Schema) -> Option<Arc<Tree>> {
        let parent = match (path.file_name(), path.parent()) {
            (Some(name), _) if is_skipped(name) => return None,
            (Some(_), Some(parent)) if parent.as_os_str().is_empty() => PathBuf::from("."),
            (Some(_), Some(parent)) => parent.to_owned(),
            _ => path.join(".."),
        };
        let known = self.trees.entry(parent).or_insert_with_key(|parent| {
            if !parent.join(MARKER).exists() {
                return None;
            }
            let inputs = walk(parent, schema).inputs.into_iter().flatten();
            let mut trees = inputs.filter_map(|input| input.tree);
            trees.find(|tree| tree.root == *parent)
        });
        known.clone()
    }
}
