//! `ownlog test --bless`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ownlog::{Blessing, Body, Error, Input, Leftovers, Result, RuleSet, real_path};
use ownlog_text::counted;

use crate::batch::{Batch, Finished};
use crate::claims::Claims;
use crate::console::{Console, finish_writes_on_signals};
use crate::job::Job;
use crate::search::protect;
use crate::status::Status;
use crate::words::shown;

pub fn run(batch: &Batch<'_>, rules: &RuleSet, console: &mut Console) -> Result<Status> {
    finish_writes_on_signals()?;
    let blesser = Blesser {
        rules,
        claims: Claims::new(protect(&batch.inputs, &[rules])),
        trees: trees(batch),
    };
    let mut files = 0;
    let mut stale_files = 0;
    let bless = |job: &Job<'_>, body| blesser.bless(job, body);
    let totals = batch.run(console, bless, |console, finished| {
        for blessed in &finished.results {
            report(&blessed.blessing, console);
            files += blessed.blessing.files;
        }
        if finished.is_complete {
            let blessing = blesser.remove_leftovers(finished)?;
            report(&blessing, console);
            stale_files += blessing.removed.len();
        }
        Ok(())
    });
    for orphan in &batch.orphans {
        warn_of_kept(orphan, console);
    }
    let mut outcome = format!("wrote {}", counted(files, "file"));
    if stale_files > 0 {
        let stale_files = counted(stale_files, "file");
        outcome += &format!(", and removed {stale_files} of bodies that are gone");
    }
    console.print(totals.summary("blessed", &outcome) + "\n");
    Ok(totals.status(false))
}

/// The real path of each directory that was named, and of the one around each file that was.
fn trees(batch: &Batch<'_>) -> HashSet<PathBuf> {
    let selected = batch.inputs.iter().filter(|input| input.only.is_some());
    let named = batch.paths.iter().chain(selected.map(|input| &input.path));
    let tree = |path: &PathBuf| {
        if path.is_dir() {
            real_path(path)
        } else {
            real_path(&path.with_file_name("."))
        }
    };
    named.filter(|path| path.exists()).map(tree).collect()
}

fn report(blessing: &Blessing, console: &mut Console) {
    for path in &blessing.removed {
        console.print(format!("removed {}\n", shown(path)));
    }
    for path in &blessing.kept {
        warn_of_kept(path, console);
    }
}

fn warn_of_kept(path: &Path, console: &mut Console) {
    console.remark(&format!(
        "warning: kept {}, which may be yours; `test` fails until it is moved or removed",
        shown(path)
    ));
}

struct Blessed {
    directory: PathBuf,
    blessing: Blessing,
}

struct Blesser<'a> {
    rules: &'a RuleSet,
    claims: Claims,
    /// Nothing changes outside these.
    trees: HashSet<PathBuf>,
}

impl Blesser<'_> {
    fn bless(&self, job: &Job<'_>, body: Body) -> Result<Blessed> {
        let directory = job.within(&self.expected(job.input)?);
        let mut analysis = self.rules.analyse(body)?;
        let bless = || analysis.bless_in_detail(&directory);
        let blessing = self.claims.write(job, &directory, bless)?;
        Ok(Blessed {
            directory,
            blessing,
        })
    }

    /// The expected directory of `input`, if that may be changed.
    fn expected(&self, input: &Input) -> Result<PathBuf> {
        let root = input.expected();
        let is_in_a_tree = real_path(&root)
            .ancestors()
            .any(|it| self.trees.contains(it));
        if root.is_symlink() || !is_in_a_tree {
            return Err(
                Error::new("a link leads to this, and `--bless` follows none")
                    .in_file(&root)
                    .help("bless the input where it really is, or replace the link with a copy"),
            );
        }
        if let Some(other) = input.shares_expected_with() {
            let cause = format!(
                "`{}` and `{}` share these expected files, and would overwrite each other's",
                input.path.display(),
                other.display()
            );
            return Err(Error::new(cause).in_file(&root).help(format!(
                "rename the directory to `{}.expected` or `{}.expected`",
                input.path.display(),
                other.display()
            )));
        }
        Ok(root)
    }

    fn remove_leftovers(&self, finished: Finished<'_, Blessed>) -> Result<Blessing> {
        let root = self.expected(finished.input)?;
        let mut directories = Vec::new();
        let mut had_one_body = false;
        for blessed in finished.results {
            had_one_body |= blessed.directory == root && blessed.blessing.old_files > 0;
            directories.push(blessed.directory);
        }
        let leftovers = Leftovers::find(&root, &directories)?;
        for path in leftovers.stale() {
            self.claims.protected.check_file(path)?;
        }
        leftovers.remove(self.rules, had_one_body)
    }
}
