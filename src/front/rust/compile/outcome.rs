//! How far a run of the compiler got.

use std::path::Path;

use itertools::Itertools;
use ownlog_text::{Error, Result};

use super::message::Rejection;
use super::wrapper::Layout;

/// The lines of a tool's own output that a message repeats.
const QUOTED_LINES: usize = 30;

/// An error that repeats what a tool said, without its lines of JSON.
pub fn quoted(heading: &str, output: &str, input: &Path) -> Error {
    let lines = output.lines().filter(|line| !line.starts_with('{'));
    let quotation = lines.take(QUOTED_LINES).join("\n");
    Error::new(heading)
        .in_file(input)
        .quote(quotation.trim_end().to_owned())
}

/// The error for a crate in which rustc rejects something other than a body that it has checked.
pub fn not_compiling(subject: &str, errors: &[&Rejection], input: &Path) -> Error {
    let heading = format!("{subject} does not compile as far as borrow checking");
    quoted(
        &heading,
        &errors.iter().map(|error| error.rendered()).join(""),
        input,
    )
}

/// The errors that may be the borrow checker's. It fails if there are others, or if rustc has crashed.
/// `subject` is the crate, as the subject of a sentence.
pub fn rejections(layout: &Layout, subject: &str, input: &Path) -> Result<Vec<Rejection>> {
    let read = |path: &Path| match std::fs::read(path) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => Err(Error::io(path, &error)),
    };
    let status = read(&layout.status())?;
    let messages = read(&layout.messages())?;
    let rejections = Rejection::read_all(&messages);
    let heading = match status.as_str() {
        "0" => return Ok(Vec::new()),
        "1" if !rejections.is_empty() => {
            let early = rejections
                .iter()
                .filter(|error| error.reason().is_none())
                .collect_vec();
            if early.is_empty() {
                return Ok(rejections);
            }
            return Err(not_compiling(subject, &early, input));
        }
        "" | "101" => format!("rustc crashed on {subject}, so its facts are not complete"),
        _ => format!("the compiler failed on {subject} (status {status}) before borrow checking"),
    };
    Err(quoted(&heading, &messages, input))
}
