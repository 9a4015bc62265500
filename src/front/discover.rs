//! Finds the inputs that a path stands for.

use std::path::Path;

use ownlog_datalog::data::Schema;
use ownlog_text::{Error, Result};

pub use super::input::{Input, InputKind};
use super::tree::Surroundings;
use super::walk::{Survey, walk};

/// What is at and below `path`. It has at least one input or error. With `packages`, a directory
/// that itself holds a `Cargo.toml` is that package.
pub fn discover(path: &Path, schema: &Schema, packages: bool, around: &mut Surroundings) -> Survey {
    let input = |kind, size| Input::new(path.to_owned(), kind, size);
    if path == Path::new("-") {
        return Survey::of(Ok(input(InputKind::Program, 0)));
    }
    let only = match path.metadata() {
        Err(error) => named_body(path, schema).unwrap_or_else(|| Err(Error::io(path, &error))),
        Ok(file) if !file.is_dir() => match InputKind::of_file(path) {
            Some(kind) => Ok(input(kind, file.len())),
            // A pipe, such as the shell's `<(…)`, has no extension to go by.
            None if !file.is_file() => Ok(input(InputKind::Program, 0)),
            None => Err(unknown_kind(path)),
        },
        Ok(_) if packages && is_package(path) => Ok(input(InputKind::Package, u64::MAX)),
        Ok(_) => {
            let mut survey = walk(path, schema);
            around.bind(path, schema, &mut survey);
            if survey.inputs.is_empty() {
                survey.inputs.push(Err(no_inputs(path)));
            }
            return survey;
        }
    };
    Survey::of(only)
}

fn is_package(directory: &Path) -> bool {
    directory.join("Cargo.toml").is_file()
}

/// The input for `PATH::name`, if `path` has that form and `PATH` exists.
fn named_body(path: &Path, schema: &Schema) -> Option<Result<Input>> {
    let (file, name) = path.to_str()?.split_once("::")?;
    let file = Path::new(file);
    if !file.exists() {
        return None;
    }
    let mut inputs = discover(file, schema, true, &mut Surroundings::default()).inputs;
    if inputs.len() > 1 {
        let cause = "`::` must follow one file or package, and this holds several";
        return Some(Err(Error::new(cause).in_file(file)));
    }
    let only = Some(name.to_owned());
    Some(inputs.pop()?.map(|input| Input { only, ..input }))
}

fn unknown_kind(path: &Path) -> Error {
    Error::new("this is not a kind of file that ownlog reads")
        .in_file(path)
        .help(
            "give a `.own`, `.rs`, `.swift` or `.sil` file, a Cargo package, \
             a directory of `.facts` files, or a tree of those",
        )
}

fn no_inputs(directory: &Path) -> Error {
    let help = if is_package(directory) {
        "to compile the package, name its `Cargo.toml`"
    } else {
        "a file that needs a compiler must be named, or have expected files beside it"
    };
    Error::new("no inputs here: found no program and no directory of `.facts` files")
        .in_file(directory)
        .help(help)
}
