//! Where `-o` puts the files of each body.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use ownlog::{Error, Input, Result};

use crate::batch::Job;
use crate::console::finish_writes_on_signals;

/// A longer name is cut, and told apart by its hash. File systems allow 255 bytes.
const NAME_BYTES: usize = 200;

/// A body's name as one harmless component of a path.
pub fn directory_name(name: &str) -> String {
    let escape = |(at, c): (usize, char)| match c {
        _ if c.is_control() || "/\\%:*?\"<>|".contains(c) || (c == '.' && at == 0) => {
            format!("%{:02X}", c as u32)
        }
        _ => c.to_string(),
    };
    let escaped: String = name.char_indices().map(escape).collect();
    match escaped.as_str() {
        // A walk passes over directories with these names.
        "expected" | "target" => escaped + "%",
        long if long.len() > NAME_BYTES => format!(
            "{}-{:016x}",
            &long[..long.floor_char_boundary(NAME_BYTES)],
            rustc_hash::FxBuildHasher.hash_one(name)
        ),
        _ => escaped,
    }
}

/// An absolute path with no `..`. Links are not followed: it only has to name the input.
fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component == Component::ParentDir {
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

pub struct Targets<'a> {
    root: &'a Path,
    inputs: &'a [Input],
    /// The deepest directory that holds all the arguments.
    base: PathBuf,
    real_inputs: OnceLock<HashSet<PathBuf>>,
}

impl<'a> Targets<'a> {
    pub fn new(root: &'a Path, arguments: &[PathBuf], inputs: &'a [Input]) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(Error::new("`-o` needs a directory, and this is a file").in_file(root));
        }
        finish_writes_on_signals()?;
        let common = |a: PathBuf, b: PathBuf| {
            a.components()
                .zip(b.components())
                .take_while(|(a, b)| a == b)
                .map(|(same, _)| same)
                .collect()
        };
        let base = arguments
            .iter()
            .map(|path| normalised(path))
            .reduce(common)
            .unwrap_or_default();
        Ok(Self {
            root,
            inputs,
            base,
            real_inputs: OnceLock::new(),
        })
    }

    /// The directory for a body. It is never one of the inputs.
    pub fn of(&self, job: &Job<'_>) -> Result<PathBuf> {
        let path = normalised(&job.input.path);
        let relative = path
            .strip_prefix(&self.base)
            .ok()
            .filter(|_| self.inputs.len() > 1)
            .unwrap_or(Path::new(""));
        let target = job.within(&self.root.join(relative));
        let real_inputs = || {
            self.real_inputs.get_or_init(|| {
                self.inputs
                    .iter()
                    .filter_map(|input| input.path.canonicalize().ok())
                    .collect()
            })
        };
        if target
            .canonicalize()
            .is_ok_and(|real| real_inputs().contains(&real))
        {
            return Err(Error::new(format!(
                "`-o` would write into `{}`, which is an input",
                target.display()
            ))
            .help("choose another directory"));
        }
        Ok(target)
    }
}
