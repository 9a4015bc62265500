//! `ownlog test`.

use std::path::{Path, PathBuf};

use ownlog::{Body, Error, Leftovers, Loader, Result, RuleSet};
use ownlog_text::{counted, printable};

use crate::arguments::Test;
use crate::batch::{Batch, Finished};
use crate::bless;
use crate::console::Console;
use crate::difference::describe;
use crate::job::Job;
use crate::status::Status;
use crate::words::{brief_paths, shown};

pub fn run(arguments: &Test, console: &mut Console) -> Result<Status> {
    if arguments.batch.paths.iter().any(|it| it == Path::new("-")) {
        return Err(Error::new("standard input has no expected files"));
    }
    let rules = arguments.rules.load(console)?;
    let mut batch = Batch::new(&arguments.batch, Loader::new(&rules), console)?;
    if rules.reports_on_program() {
        batch.add_programs();
    }
    if arguments.bless {
        return bless::run(&batch, &rules, console);
    }
    let mut score = Score::default();
    let totals = batch.run(
        console,
        |job, body| compare(job, body, &rules),
        |console, finished| score.add(finished, console),
    );
    for orphan in &batch.orphans {
        score.unmatched(orphan, "input", console);
    }
    console.print(totals.summary("tested", &score.in_words()) + "\n");
    if score.files == 0 && totals.failures == 0 {
        console.error(
            &Error::new("nothing was compared: no body has expected files")
                .help("`ownlog test --bless` writes them"),
        );
    }
    Ok(totals.status(score.mismatches > 0 || score.files == 0))
}

/// The comparison of one body.
struct Compared {
    directory: PathBuf,
    files: usize,
    mismatch: Option<String>,
}

fn compare(job: &Job<'_>, body: Body, rules: &RuleSet) -> Result<Compared> {
    let directory = job.within(&job.input.expected());
    let comparison = rules.analyse(body)?.compare(&directory)?;
    let mut mismatch = None;
    for difference in &comparison.differences {
        let text = mismatch.get_or_insert_with(|| format!("mismatch: {}\n", printable(&job.label)));
        *text += &describe(difference, "missing", "unexpected");
    }
    Ok(Compared {
        directory,
        files: comparison.files,
        mismatch,
    })
}

#[derive(Default)]
struct Score {
    files: usize,
    mismatches: usize,
    /// The bodies with no rows and no expected files.
    unchecked: usize,
}

impl Score {
    fn add(&mut self, finished: Finished<'_, Compared>, console: &mut Console) -> Result<()> {
        let mut directories = Vec::new();
        for compared in finished.results {
            self.files += compared.files;
            if let Some(text) = compared.mismatch {
                console.print(text);
                self.mismatches += 1;
            } else if compared.files == 0 {
                self.unchecked += 1;
            }
            directories.push(compared.directory);
        }
        if !finished.is_complete {
            return Ok(());
        }
        let leftovers = Leftovers::find(&finished.input.expected(), &directories)?;
        for path in leftovers.stale() {
            self.unmatched(path, "body", console);
        }
        if !leftovers.passed_over.is_empty() {
            let paths = brief_paths(&leftovers.passed_over);
            console.remark(&format!(
                "note: links and backups are not compared: {paths}"
            ));
        }
        Ok(())
    }

    fn unmatched(&mut self, path: &Path, owner: &str, console: &mut Console) {
        console.print(format!("mismatch: {} belongs to no {owner}\n", shown(path)));
        self.mismatches += 1;
    }

    fn in_words(&self) -> String {
        let files = counted(self.files, "file");
        let mut words = format!("{files} compared, {} mismatched", self.mismatches);
        if self.unchecked > 0 {
            words += &format!(", {} with no rows and no expected files", self.unchecked);
        }
        words
    }
}
