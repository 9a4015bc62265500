//! The time of `ownlog check` and `ownlog copies` on a package whose build is kept, beside `cargo check`.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::crates::copy_of;
use crate::support::process::median_seconds;
use crate::support::table::{Table, ratio, seconds};

pub const CRATES: [&str; 5] = [
    "tera@1.20.0",
    "regex-syntax@0.8.5",
    "serde_json@1.0.140",
    "syn@2.0.100",
    "semver@1.0.26",
];

const TABLE_ENTRIES: usize = 3000;

pub fn report(crates: &[&str]) -> Result<()> {
    let mut table = Table::new(&[
        "Crate",
        "Unchanged s",
        "After an edit s",
        "`cargo check` s",
        "Ratio",
        "`copies` s",
        "Ratio",
    ]);
    for name in crates {
        let directory = copy_of(name)?;
        let mut copies = ownlog("copies", &directory);
        let mut ownlog = ownlog("check", &directory);
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .args(["check", "--quiet"])
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&directory);
        time(&mut cargo)?;
        time(&mut ownlog)?;

        let unchanged = median_seconds(|| time(&mut ownlog))?;
        let edited = median_seconds(|| time_after_edit(&mut ownlog, &directory))?;
        let peer = median_seconds(|| time_after_edit(&mut cargo, &directory))?;
        let of_copies = median_seconds(|| time_after_edit(&mut copies, &directory))?;
        let figures = [
            seconds(unchanged),
            seconds(edited),
            seconds(peer),
            ratio(edited / peer),
            seconds(of_copies),
            ratio(of_copies / peer),
        ];
        table.push([(*name).to_owned()].into_iter().chain(figures).collect());
    }
    println!("{table}");
    Ok(())
}

/// Each key is coerced to a slice, which gives the body many statements and many regions.
pub fn report_table() -> Result<()> {
    let mut source = format!("pub static TABLE: [(&[u8], &str); {TABLE_ENTRIES}] = [\n");
    for index in 0..TABLE_ENTRIES {
        writeln!(source, "    (b\"key{index}\", \"value{index}\"),")?;
    }
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("table.rs");
    fs::write(&file, source + "];\n")?;
    let elapsed = median_seconds(|| time(&mut ownlog("check", &file)))?;
    println!(
        "A `static` of {TABLE_ENTRIES} pairs, from source: {} s",
        seconds(elapsed)
    );
    Ok(())
}

fn ownlog(subcommand: &str, path: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ownlog"));
    command.arg(subcommand).arg(path);
    command
}

/// The edit adds a line to the library's root, so that every span in that file moves.
fn time_after_edit(command: &mut Command, directory: &Path) -> Result<f64> {
    let root = directory.join("src/lib.rs");
    fs::write(&root, format!("\n{}", fs::read_to_string(&root)?))?;
    time(command)
}

fn time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?;
    // Status 1 says that some copy is needless.
    let is_copies = command.get_args().next().is_some_and(|it| it == "copies");
    let has_run = status.success() || (is_copies && status.code() == Some(1));
    ensure!(has_run, "{command:?} ended with {status}");
    Ok(start.elapsed().as_secs_f64())
}
