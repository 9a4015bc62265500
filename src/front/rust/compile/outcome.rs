//! How far a run of the compiler got.

use std::path::Path;

use itertools::Itertools;
use ownlog_text::{Error, Result};

use super::message::{Rejection, RustcErrors};
use super::wrapper::Layout;
use crate::files::read::read_lossy;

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
    let rendered = errors.iter().map(|error| error.rendered()).join("");
    quoted(&heading, &rendered, input).with_detail(RustcErrors::of(errors))
}

/// The errors that may be the borrow checker's. It fails if there are others, or if rustc has
/// crashed. `subject` is the crate, as the subject of a sentence.
pub fn rejections(layout: &Layout, subject: &str, input: &Path) -> Result<Vec<Rejection>> {
    let status = read_lossy(&layout.status())?;
    let messages = read_lossy(&layout.messages())?;
    let rejections = Rejection::read_all(&messages);
    let heading = match status.as_str() {
        "0" => return Ok(Vec::new()),
        "1" if !rejections.is_empty() => {
            let is_early = |error: &&Rejection| error.reason().is_none();
            let early = rejections.iter().filter(is_early).collect_vec();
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
