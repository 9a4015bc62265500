//! Where each output goes. It is settled before a row is derived, so that no file is lost.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ownlog_datalog::language::{Relation, RelationId};
use ownlog_text::{Error, Result};

use super::input;
use crate::files::paths::real_path;
use crate::files::protected::Protected;
use crate::files::write::{is_standard_output, is_stream};
use crate::rules::RuleSet;
use crate::rules::io::{self, File};

/// One `.output`.
pub struct Output<'a> {
    pub id: RelationId,
    pub relation: &'a Relation,
    pub file: File,
    /// Whether it is printed for a person, in a frame with the relation's name.
    pub is_table: bool,
}

/// A file with its one output, or a pipe or a device with any number of them.
pub struct Target<'a> {
    pub path: PathBuf,
    pub outputs: Vec<Output<'a>>,
}

/// The outputs, in the order in which their relations are declared.
#[derive(Default)]
pub struct Plan<'a> {
    /// Those that go to standard output, by whatever name.
    pub printed: Vec<Output<'a>>,
    pub targets: Vec<Target<'a>>,
    /// The index of the target with each [`identity`].
    by_identity: BTreeMap<PathBuf, usize>,
}

impl<'a> Plan<'a> {
    pub fn new(rules: &'a RuleSet, inputs: &Path, outputs: &Path) -> Result<Self> {
        let mut plan = Self::default();
        for (id, relation) in rules.datalog().relations() {
            for file in io::outputs(relation)? {
                let path = file.output_path(outputs, relation.name());
                let is_table = file.stdout || outputs == Path::new("-");
                let output = Output {
                    id,
                    relation,
                    file,
                    is_table,
                };
                if is_table || is_standard_output(&path) {
                    plan.printed.push(output);
                } else {
                    plan.add(path, output)?;
                }
            }
        }
        plan.refuse_nesting()?;
        plan.protect(rules.files().to_vec(), "a file of the program")?;
        plan.protect(input::paths(rules, inputs)?, "an input")?;
        Ok(plan)
    }

    fn add(&mut self, path: PathBuf, output: Output<'a>) -> Result<()> {
        let takes_many = is_stream(&path)?;
        let next = self.targets.len();
        let index = *self.by_identity.entry(identity(&path)).or_insert(next);
        let Some(target) = self.targets.get_mut(index) else {
            let outputs = vec![output];
            self.targets.push(Target { path, outputs });
            return Ok(());
        };
        let is_the_same =
            |other: &Output<'_>| other.id == output.id && other.file.format == output.file.format;
        if target.outputs.iter().any(is_the_same) {
            return Ok(());
        }
        if !takes_many {
            return Err(refusal(&output, &path, &describe(target)));
        }
        target.outputs.push(output);
        Ok(())
    }

    /// One output must not be the directory of another.
    fn refuse_nesting(&self) -> Result<()> {
        for (identity, &index) in &self.by_identity {
            for directory in identity.ancestors().skip(1) {
                if let Some(&outer) = self.by_identity.get(directory) {
                    let Target { path, outputs } = &self.targets[outer];
                    let lost = format!("the directory of {}", describe(&self.targets[index]));
                    return Err(refusal(&outputs[0], path, &lost));
                }
            }
        }
        Ok(())
    }

    fn protect(&self, paths: Vec<PathBuf>, what: &str) -> Result<()> {
        let protected = Protected::new(paths);
        for Target { path, outputs } in &self.targets {
            if protected.check_file(path).is_err() {
                return Err(refusal(&outputs[0], path, what));
            }
        }
        Ok(())
    }
}

/// What is equal for all the names of one file, even if it does not exist yet.
fn identity(path: &Path) -> PathBuf {
    let real = real_path(path);
    // As they are usually set up, these systems take `A.csv` for `a.csv`.
    if cfg!(any(target_os = "macos", windows)) {
        return real.to_string_lossy().to_lowercase().into();
    }
    real
}

fn describe(target: &Target<'_>) -> String {
    format!("the output of `{}`", target.outputs[0].relation.name())
}

fn refusal(output: &Output<'_>, path: &Path, lost: &str) -> Error {
    let relation = output.relation.name();
    let path = path.display();
    let message = format!("the output `{relation}` would overwrite `{path}`, which is {lost}");
    Error::at(output.file.location.clone(), message).help("give it another `filename`")
}
