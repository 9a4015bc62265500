//! How far a run of the compiler got. What it says of borrows never decides a verdict: it writes the
//! facts all the same, and the rules judge those.

use std::path::Path;
use std::process::Output;

use itertools::Itertools;
use serde::Deserialize;

use crate::text::{Error, Result};

/// The errors of rustc's borrow checker that are about flow, by their codes or, if they have none, by
/// their words.
const FLOW: [&str; 21] = [
    "E0373",
    "E0381",
    "E0382",
    "E0383",
    "E0499",
    "E0500",
    "E0501",
    "E0502",
    "E0503",
    "E0505",
    "E0506",
    "E0510",
    "E0515",
    "E0521",
    "E0524",
    "E0597",
    "E0621",
    "E0713",
    "E0716",
    "lifetime may not live long enough",
    "captured variable cannot escape",
];
/// Its other errors, of which the facts say nothing.
const OUT_OF_SCOPE: [&str; 18] = [
    "E0161",
    "E0309",
    "E0310",
    "E0311",
    "E0384",
    "E0507",
    "E0508",
    "E0509",
    "E0594",
    "E0596",
    "E0626",
    "E0700",
    "E0712",
    "E0792",
    "may not live long enough",
    "does not live long enough",
    "higher-ranked",
    "is not general enough",
];

/// The lines of a compiler's own output that a message repeats.
const QUOTED_LINES: usize = 30;

/// A line of rustc's `--error-format=json`.
#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level == "error" && !self.message.starts_with("aborting due to")
    }

    pub fn is_about_flow(&self) -> bool {
        self.is_among(&FLOW)
    }

    fn is_among(&self, signs: &[&str]) -> bool {
        match &self.code {
            Some(Code { code }) => signs.contains(&code.as_str()),
            None => signs.iter().any(|words| self.message.contains(words)),
        }
    }
}

pub fn quoted(heading: &str, output: &str, input: &Path) -> Error {
    let lines = output
        .lines()
        .filter(|line| !line.starts_with('{'))
        .take(QUOTED_LINES)
        .join("\n");
    Error::new(heading)
        .in_file(input)
        .quote(lines.trim_end().to_owned())
}

/// One run of the compiler on one crate.
pub struct Outcome<'a> {
    pub input: &'a Path,
    /// The crate, as the subject of a sentence.
    pub subject: &'a str,
    pub output: &'a Output,
    pub own: Vec<Diagnostic>,
    pub of_dependencies: Vec<Diagnostic>,
}

impl Outcome<'_> {
    /// Fails unless the compiler got through borrow checking. The value is a warning, if it refused
    /// the crate there for a reason that no rule can find.
    pub fn judge(&self) -> Result<Option<Error>> {
        let Self {
            input,
            subject,
            output,
            ..
        } = *self;
        let (status, stderr) = (output.status, String::from_utf8_lossy(&output.stderr));
        let signs = [
            "the compiler unexpectedly panicked",
            "thread 'rustc'",
            "(signal: ",
        ];
        let mut all = self.own.iter().chain(&self.of_dependencies);
        if all.any(|diagnostic| diagnostic.level.contains("internal compiler error"))
            || status.code().is_none()
            || signs.iter().any(|sign| stderr.contains(sign))
        {
            let heading =
                format!("rustc crashed on {subject} ({status}), so its facts are not complete");
            return Err(quoted(&heading, &stderr, input));
        }
        let report = |heading: String, errors: Vec<&Diagnostic>| {
            let text = errors
                .iter()
                .filter_map(|error| error.rendered.as_deref())
                .join("");
            (!errors.is_empty()).then(|| quoted(&heading, &text, input))
        };
        let errors = self.own.iter().filter(|diagnostic| diagnostic.is_error());
        let (unseen, early) = errors
            .clone()
            .filter(|error| !error.is_about_flow())
            .partition(|error| error.is_among(&OUT_OF_SCOPE));
        let blocking = self
            .of_dependencies
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .collect();
        if let Some(failure) = report(
            format!("{subject} does not compile as far as borrow checking"),
            early,
        )
        .or_else(|| {
            report(
                format!("{subject} depends on a crate that does not compile"),
                blocking,
            )
        }) {
            return Err(failure);
        } else if !status.success() && errors.count() == 0 {
            let heading =
                format!("the compiler failed on {subject} ({status}) before borrow checking");
            return Err(quoted(&heading, &stderr, input));
        }
        Ok(report(
            format!("rustc rejects {subject} for a reason that ownlog does not check"),
            unseen,
        ))
    }
}
