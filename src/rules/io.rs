//! What the options of `.input` and `.output` mean.

use std::path::{Path, PathBuf};

use ownlog_datalog::language::{Directive, DirectiveOption, Program, Relation};
use ownlog_text::{Error, Location, Result};

/// Where the rows of a relation are read or written, and in what form.
#[derive(Clone, Debug)]
pub struct File {
    /// The `filename`, if the directive has one.
    pub name: Option<String>,
    pub format: Format,
    pub stdout: bool,
    /// The directive.
    pub location: Location,
}

impl File {
    pub fn input_path(&self, directory: &Path, relation: &str) -> PathBuf {
        self.path(directory, relation, "facts")
    }

    pub fn output_path(&self, directory: &Path, relation: &str) -> PathBuf {
        self.path(directory, relation, "csv")
    }

    fn path(&self, directory: &Path, relation: &str, extension: &str) -> PathBuf {
        match &self.name {
            Some(name) => directory.join(name),
            None => directory.join(format!("{relation}.{extension}")),
        }
    }

    /// Whether its options change nothing.
    pub fn is_default(&self) -> bool {
        self.name.is_none() && self.format.is_default()
    }

    pub fn has_options_of(&self, other: &Self) -> bool {
        self.name == other.name && self.format == other.format && self.stdout == other.stdout
    }
}

/// How rows are written as text.
///
/// An option that is spelt out as `false` means what its absence does, but also says that the user
/// has thought of it, so that no message suggests it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Format {
    delimiter: Option<String>,
    headers: Option<bool>,
    rfc4180: Option<bool>,
}

impl Format {
    /// It is not empty, and with `rfc4180` it is one byte.
    pub fn delimiter(&self) -> &str {
        match &self.delimiter {
            Some(delimiter) => delimiter,
            None if self.is_rfc4180() => ",",
            None => "\t",
        }
    }

    pub fn has_headers(&self) -> bool {
        self.headers == Some(true)
    }

    pub fn is_rfc4180(&self) -> bool {
        self.rfc4180 == Some(true)
    }

    pub fn mentions_headers(&self) -> bool {
        self.headers.is_some()
    }

    pub fn mentions_rfc4180(&self) -> bool {
        self.rfc4180.is_some()
    }

    fn has_tabs(&self) -> bool {
        self.delimiter() == "\t"
    }

    /// Whether it is just rows, with tabs between their values.
    pub fn is_default(&self) -> bool {
        self.has_tabs() && !self.has_headers() && !self.is_rfc4180()
    }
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
    let mut files: Vec<File> = Vec::new();
    for directive in directives {
        let file = file(directive, direction)?;
        if !files.iter().any(|other| other.has_options_of(&file)) {
            files.push(file);
        }
    }
    Ok(files)
}

fn file(directive: &Directive, direction: Direction) -> Result<File> {
    let mut file = File {
        name: None,
        format: Format::default(),
        stdout: false,
        location: directive.location.clone(),
    };
    for option in &directive.options {
        match (option.name.as_str(), option.value.as_str()) {
            ("filename" | "delimiter", "") => {
                let message = format!("the {} cannot be empty", option.name);
                return Err(Error::at(option.name_location.clone(), message));
            }
            ("filename", name) => file.name = Some(name.to_owned()),
            ("delimiter", delimiter) => file.format.delimiter = Some(delimiter.to_owned()),
            ("headers", _) => file.format.headers = Some(flag(option)?),
            ("rfc4180", _) => file.format.rfc4180 = Some(flag(option)?),
            ("IO", "file") => {}
            ("IO", "stdout") if direction == Direction::Output => file.stdout = true,
            _ => return Err(unsupported(option)),
        }
    }
    if file.format.is_rfc4180() && !suits_rfc4180(file.format.delimiter()) {
        let message = "with `rfc4180=true`, the delimiter must be one ASCII character";
        return Err(Error::at(file.location, message)
            .help("it cannot be a quote, a line break, a digit or `-`"));
    }
    Ok(file)
}

/// Numbers are written without quotes, so the delimiter must not be part of one.
fn suits_rfc4180(delimiter: &str) -> bool {
    match delimiter.as_bytes() {
        [b'"' | b'\n' | b'\r' | b'-' | b'0'..=b'9'] => false,
        bytes => bytes.len() == 1,
    }
}

fn flag(option: &DirectiveOption) -> Result<bool> {
    option.value.parse().map_err(|_| {
        let message = format!("`{}` must be `true` or `false`", option.name);
        Error::at(option.value_location.clone(), message)
    })
}

fn unsupported(option: &DirectiveOption) -> Error {
    let DirectiveOption { name, value, .. } = option;
    let message = format!("the option `{name}={value}` is not supported");
    Error::at(option.name_location.clone(), message).help(
        "the options are `filename`, `delimiter`, `headers`, `rfc4180`, `IO=file` and `IO=stdout`",
    )
}
