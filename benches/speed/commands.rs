//! The other commands and formats, against `check --format tsv`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::crates::read_all;
use crate::support::corpus;
use crate::support::process::median_seconds;
use crate::support::table::{Table, ratio, seconds};
use crate::{Bench, ownlog};

const STATEMENTS: usize = 100_000;

/// Straight lines and branches, with a copy and two destroys in every ten statements.
fn long_program() -> String {
    let group = |i: usize| {
        format!(
            "block A{i} {{\n    def(a);\n    def(p);\n    use(a);\n    consume(a);\n    use(a, p.x);\n    goto B{i}, C{i};\n}}\n\
             block B{i} {{\n    consume(p);\n    def(b);\n    consume(b);\n    goto A{0};\n}}\nblock C{i} {{\n    use(p.y);\n    consume(p.x);\n    goto A{0};\n}}\n",
            i + 1
        )
    };
    (0..STATEMENTS / 10).map(group).collect::<String>()
        + &format!("block A{} {{ }}\n", STATEMENTS / 10)
}

/// The files under `root`, with their contents.
fn files(root: &Path) -> Result<Vec<(std::path::PathBuf, Vec<u8>)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path)?)
        } else {
            found.push((path.clone(), fs::read(path)?))
        }
    }
    Ok(found)
}

/// The time of a command that writes into `output`, and of only writing the same files on one thread.
fn writing(arguments: &[&str], input: &Path, output: &Path) -> Result<(f64, f64)> {
    let fresh = |write: &dyn Fn() -> Result<()>| {
        median_seconds(|| {
            let _ = fs::remove_dir_all(output);
            let start = Instant::now();
            write()?;
            Ok(start.elapsed().as_secs_f64())
        })
    };
    let command = fresh(&|| {
        let status = Command::new(ownlog::BINARY)
            .args(arguments)
            .arg(input)
            .arg("-o")
            .arg(output)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?;
        ensure!(status.success(), "{arguments:?} failed");
        Ok(())
    })?;
    let written = files(output)?;
    let bare = fresh(&|| {
        for directory in written.chunk_by(|a, b| a.0.parent() == b.0.parent()) {
            fs::create_dir_all(directory[0].0.parent().unwrap_or(output))?;
            directory
                .iter()
                .try_for_each(|(path, contents)| fs::write(path, contents))?;
        }
        Ok(())
    })?;
    Ok((command, bare))
}

pub fn against_check(bench: &mut Bench<'_>) -> Result<Table> {
    let (program, package) = (bench.scratch.join("long.own"), bench.scratch.join("crate"));
    fs::write(&program, long_program())?;
    // `test` needs expected files in the crate, so it gets a copy.
    ensure!(
        Command::new(ownlog::BINARY)
            .arg("facts")
            .arg(corpus::open(bench.crates[0])?.root)
            .arg("-o")
            .arg(&package)
            .output()?
            .status
            .success()
    );

    let (mut table, mut worst) = (
        Table::new(&[
            "Input",
            "Command",
            "s",
            "Its files s",
            "Over `check --format tsv`",
        ]),
        0f64,
    );
    for (name, input) in [
        (bench.crates[0], &package),
        ("100,000 statements", &program),
    ] {
        let base = ownlog::time("check --format tsv {}", &[input])?.seconds;
        let mut add = |command: &str, (time, of_files): (f64, f64)| {
            let over = (time - of_files).max(0.0) / base;
            table.push(vec![
                name.to_owned(),
                format!("`{command}`"),
                seconds(time),
                seconds(of_files),
                ratio(over),
            ]);
            worst = worst.max(over);
        };
        add("check --format tsv", (base, 0.0));
        for command in [
            "check",
            "check --format json",
            "annotate",
            "diff --rules default --rules default",
        ] {
            if command != "annotate" || input.is_file() {
                add(
                    command,
                    (
                        ownlog::time(&format!("{command} {{}}"), &[input])?.seconds,
                        0.0,
                    ),
                );
            }
        }
        add(
            "facts",
            writing(&["facts"], input, &bench.scratch.join("export"))?,
        );
        ensure!(
            Command::new(ownlog::BINARY)
                .args(["test", "--bless"])
                .arg(input)
                .output()?
                .status
                .success()
        );
        let expected = files(&if input.is_file() {
            input.with_extension("expected")
        } else {
            input.clone()
        })?;
        let expected: Vec<_> = expected
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| path.to_string_lossy().contains("expected/"))
            .collect();
        let tested = ownlog::time("test {}", &[input])?;
        ensure!(
            tested.stdout.contains(" 0 mismatched"),
            "blessed files do not match"
        );
        add(
            "test",
            (tested.seconds, median_seconds(|| read_all(&expected))?),
        );
    }
    bench.conclude(
        "Other commands and formats",
        "within 3× of tsv",
        format!("at most {}", ratio(worst)),
        worst <= 3.0,
    );
    Ok(table)
}
