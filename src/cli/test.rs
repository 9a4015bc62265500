//! `ownlog test`.

use std::fmt::Write;
use std::path::PathBuf;

use ownlog::{
    Body, Comparison, Difference, Error, Input, Loader, Result, counted, printable, stale_expected,
};

use crate::Status;
use crate::arguments::Test;
use crate::batch::{Batch, Job};
use crate::console::{Console, finish_writes_on_signals};

/// The rows shown for each side of a difference.
const SHOWN_ROWS: usize = 50;

pub fn run(arguments: &Test, console: &mut Console) -> Result<Status> {
    if arguments
        .batch
        .paths
        .iter()
        .any(|path| path.as_os_str() == "-")
    {
        return Err(Error::new("standard input has no expected files"));
    }
    let rules = arguments.rules.load(console)?;
    let batch = Batch::new(&arguments.batch, Loader::new(&rules), console);
    if arguments.bless {
        finish_writes_on_signals()?;
    }
    let work = |job: &Job<'_>, body: Body| {
        let (directory, mut analysis) = (job.within(&job.input.expected()), rules.analyse(body)?);
        let comparison = if arguments.bless {
            Comparison {
                files: analysis.bless(&directory)?,
                differences: Vec::new(),
            }
        } else {
            analysis.compare(&directory)?
        };
        let text = comparison
            .differences
            .iter()
            .map(|difference| describe(difference, ["missing", "unexpected"]))
            .collect::<String>();
        Ok((
            directory,
            comparison.files,
            if text.is_empty() {
                text
            } else {
                format!("mismatch: {}\n{text}", printable(&job.label))
            },
        ))
    };

    let (mut files, mut mismatches, mut unchecked, mut removed) = (0, 0, 0, 0);
    let totals = batch.run(
        console,
        work,
        |console, input: &Input, results: Vec<(PathBuf, usize, String)>, is_complete| {
            for (_, compared, text) in &results {
                console.print(text);
                files += compared;
                mismatches += usize::from(!text.is_empty());
                unchecked += usize::from(text.is_empty() && *compared == 0);
            }
            let directories: Vec<PathBuf> = results
                .into_iter()
                .map(|(directory, ..)| directory)
                .collect();
            for path in if is_complete {
                stale_expected(&input.expected(), &directories)?
            } else {
                Vec::new()
            } {
                if arguments.bless {
                    std::fs::remove_file(&path).map_err(|error| Error::io(&path, &error))?;
                    // This fails, as it should, while the directory holds anything else.
                    let _ = path.parent().map(std::fs::remove_dir);
                    removed += 1;
                } else {
                    console.print(format!(
                        "mismatch: {} belongs to no body\n",
                        printable(&path.to_string_lossy())
                    ));
                    mismatches += 1;
                }
            }
            Ok(())
        },
    );

    if arguments.bless {
        let stale = if removed > 0 {
            format!(
                ", and removed {} of bodies that are gone",
                counted(removed, "file")
            )
        } else {
            String::new()
        };
        console.print(
            totals.summary(
                "blessed",
                &format!("wrote {}{stale}", counted(files, "file")),
            ) + "\n",
        );
        return Ok(totals.status(false));
    }
    let without = if unchecked > 0 {
        format!(", {unchecked} with no rows and no expected files")
    } else {
        String::new()
    };
    console.print(
        totals.summary(
            "tested",
            &format!(
                "{} compared, {mismatches} mismatched{without}",
                counted(files, "file")
            ),
        ) + "\n",
    );
    if files == 0 && totals.failures == 0 {
        console.error(
            &Error::new("nothing was compared: no body has expected files")
                .help("`ownlog test --bless` writes them"),
        );
    }
    Ok(totals.status(mismatches > 0 || files == 0))
}

/// The rows of a difference, each after the word for its side.
pub fn describe(difference: &Difference, words: [&str; 2]) -> String {
    let mut text = format!(
        "  {}{}\n",
        difference.relation,
        if difference.has_file {
            ""
        } else {
            " (has rows, but no expected file)"
        }
    );
    let width = words[0].len().max(words[1].len()) + 1;
    for (word, rows) in words
        .into_iter()
        .zip([&difference.missing, &difference.unexpected])
    {
        for (row, location) in rows.iter().take(SHOWN_ROWS) {
            let source = location.as_ref().map(|at| {
                format!(
                    "  at {at}: {}",
                    at.text().lines().next().unwrap_or_default()
                )
            });
            let _ = writeln!(
                text,
                "    {:width$} {}",
                format!("{word}:"),
                printable(&format!("{row}{}", source.unwrap_or_default()))
            );
        }
        if rows.len() > SHOWN_ROWS {
            let _ = writeln!(text, "    … and {} more {word}", rows.len() - SHOWN_ROWS);
        }
    }
    text
}
