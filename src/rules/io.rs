//! What the options of `.input` and `.output` mean.

use ownlog_datalog::language::{Directive, DirectiveOption, Program, Relation};
use ownlog_text::{Error, Result};

/// Where the rows of a relation are read or written, and in what form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub name: Option<String>,
    pub delimiter: Option<String>,
    pub headers: bool,
    pub stdout: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Input,
    Output,
}

/// Fails on an option that is not supported, whether or not its file will be used.
pub fn check(program: &Program) -> Result<()> {
    for relation in &program.relations {
        for directive in &relation.inputs {
            file(directive, Direction::Input)?;
        }
        for directive in relation.outputs.iter().chain(&relation.print_sizes) {
            file(directive, Direction::Output)?;
        }
    }
    Ok(())
}

/// The files that a relation is read from, each once.
pub fn inputs(relation: &Relation) -> Result<Vec<File>> {
    distinct_files(&relation.inputs, Direction::Input)
}

/// The files that a relation is written to, each once.
pub fn outputs(relation: &Relation) -> Result<Vec<File>> {
    distinct_files(&relation.outputs, Direction::Output)
}

fn distinct_files(directives: &[Directive], direction: Direction) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for directive in directives {
        let file = file(directive, direction)?;
        if !files.contains(&file) {
            files.push(file);
        }
    }
    Ok(files)
}

fn file(directive: &Directive, direction: Direction) -> Result<File> {
    let mut file = File::default();
    for option in &directive.options {
        match (option.name.as_str(), option.value.as_str()) {
            ("filename", name) => file.name = Some(name.to_owned()),
            ("delimiter", "") => {
                let location = option.name_location.clone();
                return Err(Error::at(location, "the delimiter cannot be empty"));
            }
            ("delimiter", delimiter) => file.delimiter = Some(delimiter.to_owned()),
            ("headers", "true") => file.headers = true,
            ("headers", "false") => file.headers = false,
            ("IO", "file") => {}
            ("IO", "stdout") if direction == Direction::Output => file.stdout = true,
            _ => return Err(unsupported(option)),
        }
    }
    Ok(file)
}

fn unsupported(option: &DirectiveOption) -> Error {
    let DirectiveOption { name, value, .. } = option;
    let message = format!("the option `{name}={value}` is not supported");
    Error::at(option.name_location.clone(), message)
        .help("the options are `filename`, `delimiter`, `headers`, `IO=file` and `IO=stdout`")
}
