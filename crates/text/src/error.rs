//! Bad input: what is wrong, and where.

use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::Level;
use itertools::Itertools;

use crate::snippet::{Marker, Style, render};
use crate::source::Location;
use crate::words::{nearest, printable};

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
enum Position {
    Nowhere,
    File { name: String, line: Option<usize> },
    Source(Location),
}

/// One thing that is wrong with, or doubtful in, an input.
#[derive(Clone, Debug)]
pub struct Problem {
    message: String,
    position: Position,
    help: Option<String>,
    /// What another program said.
    quotation: Option<String>,
    detail: Option<Arc<dyn Detail>>,
}

impl Problem {
    /// A problem at a place in a source text.
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            position: Position::Source(location),
            help: None,
            quotation: None,
            detail: None,
        }
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What would fix it, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The place in a source text, if the problem has one.
    pub fn location(&self) -> Option<&Location> {
        match &self.position {
            Position::Source(location) => Some(location),
            _ => None,
        }
    }

    /// The cause, after the file and the line if it has those and no [`location`](Self::location).
    pub fn title(&self) -> String {
        match &self.position {
            Position::File {
                name,
                line: Some(line),
            } => format!("{name}:{line}: {}", self.message),
            Position::File { name, line: None } => format!("{name}: {}", self.message),
            Position::Nowhere | Position::Source(_) => self.message.clone(),
        }
    }

    /// What [`Error::with_detail`] attached to it, if that is a `T`.
    pub fn detail<T: Any>(&self) -> Option<&T> {
        let detail: &dyn Any = self.detail.as_deref()?;
        detail.downcast_ref()
    }

    /// The problem as an error in the style of rustc, with or without colour.
    pub fn render_error(&self, colour: bool) -> String {
        self.render(Level::ERROR, colour)
    }

    /// The problem as a warning in the style of rustc, with or without colour.
    pub fn render_warning(&self, colour: bool) -> String {
        self.render(Level::WARNING, colour)
    }

    fn render(&self, level: Level<'_>, colour: bool) -> String {
        let marker = self.location().map(|location| Marker {
            location,
            text: "",
            primary: true,
        });
        let help = self.help.iter().map(|help| (Level::HELP, help.clone()));
        let style = Style {
            level,
            kind: None,
            origin: None,
            colour,
        };
        let mut text = render(style, &self.title(), marker.as_slice(), help.collect());
        for line in self.quotation.as_deref().unwrap_or_default().lines() {
            text += format!("\n  | {}", printable(line)).trim_end();
        }
        text
    }
}

/// What [`Error::with_detail`] can attach.
pub trait Detail: Any + fmt::Debug + Send + Sync + RefUnwindSafe {}

/// Bad input or usage. It holds one problem, or one for each syntax error of a file.
#[derive(Clone, Debug)]
pub struct Error {
    problems: Vec<Problem>,
}

impl Error {
    /// An error with no position.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            problems: vec![Problem {
                message: message.into(),
                position: Position::Nowhere,
                help: None,
                quotation: None,
                detail: None,
            }],
        }
    }

    /// The failure of an operation on a file.
    pub fn io(path: &Path, error: &std::io::Error) -> Self {
        Self::new(error.to_string()).in_file(path)
    }

    /// An error at a place in a source text.
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        Self {
            problems: vec![Problem::at(location, message)],
        }
    }

    /// All of `errors` as one, if there are any.
    pub fn join(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let problems: Vec<Problem> = errors
            .into_iter()
            .flat_map(|error| error.problems)
            .collect();
        (!problems.is_empty()).then_some(Self { problems })
    }

    /// The error of a text in another encoding.
    pub fn not_utf8() -> Self {
        Self::new("the text is not valid UTF-8").help("save the file as UTF-8")
    }

    /// Blames a file as a whole.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.problems[0].position = Position::File {
            name: path.display().to_string(),
            line: None,
        };
        self
    }

    /// Blames a line of a file, counted from 1.
    pub fn on_line(mut self, path: &Path, line: usize) -> Self {
        self.problems[0].position = Position::File {
            name: path.display().to_string(),
            line: Some(line),
        };
        self
    }

    /// Says which body was being analysed, unless one of its files is to blame.
    pub fn in_body(mut self, body: &str) -> Self {
        if !matches!(self.problems[0].position, Position::File { .. }) {
            self.problems[0].message.insert_str(0, &format!("{body}: "));
        }
        self
    }

    /// Adds advice.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.problems[0].help = Some(help.into());
        self
    }

    /// Adds what another program said.
    pub fn quote(mut self, output: String) -> Self {
        self.problems[0].quotation = Some(output);
        self
    }

    /// Attaches a value by which a caller can tell this failure without reading its message.
    pub fn with_detail(mut self, detail: impl Detail) -> Self {
        self.problems[0].detail = Some(Arc::new(detail));
        self
    }

    /// What [`with_detail`](Self::with_detail) attached, if it is a `T`.
    pub fn detail<T: Any>(&self) -> Option<&T> {
        self.problems[0].detail()
    }

    /// Advises the candidate nearest to `name`, if one is near.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// The problems, in the order of the text. There is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The problems in the style of rustc, with or without colour.
    pub fn render(&self, colour: bool) -> String {
        self.problems
            .iter()
            .map(|problem| problem.render_error(colour))
            .join("\n")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}
