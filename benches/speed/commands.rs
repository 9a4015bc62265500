//! The other commands and formats, against `check --format tsv`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::support::corpus;
use crate::support::table::{Table, ratio, seconds};
use crate::{Bench, floor, ownlog};

const STATEMENTS: usize = 100_000;

/// The seconds of a command, and of only reading or writing its own files.
struct Timing {
    command: &'static str,
    all: f64,
    of_files: f64,
}

pub fn against_check(bench: &Bench<'_>) -> Result<Table> {
    let program = bench.scratch.join("long.own");
    fs::write(&program, long_program())?;
    // `test` needs expected files in the crate, so it gets a copy.
    let package = bench.scratch.join("crate");
    export(&corpus::open(bench.crates[0])?.root, &package)?;

    let mut table = Table::new(&[
        "Input",
        "Command",
        "s",
        "Its files s",
        "Over `check --format tsv`",
    ]);
    for (name, input) in [
        (bench.crates[0], &package),
        ("100,000 statements", &program),
    ] {
        let mut timings = printing_commands(input)?;
        timings.push(exporting(input, &bench.scratch.join("export"))?);
        timings.push(testing(input)?);
        for timing in &timings {
            table.push(vec![
                name.to_owned(),
                format!("`{}`", timing.command),
                seconds(timing.all),
                seconds(timing.of_files),
                ratio((timing.all - timing.of_files).max(0.0) / timings[0].all),
            ]);
        }
    }
    Ok(table)
}

/// Straight lines and branches, with a copy and two destroys in every ten statements.
fn long_program() -> String {
    let groups = STATEMENTS / 10;
    let mut program = String::new();
    for index in 0..groups {
        let next = index + 1;
        program += &format!(
            "block A{index} {{
    def(a);
    def(p);
    use(a);
    consume(a);
    use(a, p.x);
    goto B{index}, C{index};
}}
block B{index} {{
    consume(p);
    def(b);
    consume(b);
    goto A{next};
}}
block C{index} {{
    use(p.y);
    consume(p.x);
    goto A{next};
}}
"
        );
    }
    program + &format!("block A{groups} {{ }}\n")
}

/// The first is the one that the others are compared with.
fn printing_commands(input: &Path) -> Result<Vec<Timing>> {
    let mut commands = vec![
        "check --format tsv",
        "check",
        "check --format json",
        "diff --rules default --rules default",
    ];
    if input.is_file() {
        commands.push("annotate");
    }
    let mut timings = Vec::new();
    for command in commands {
        timings.push(Timing {
            command,
            all: ownlog::time(&format!("{command} {{}}"), &[input])?.seconds,
            of_files: 0.0,
        });
    }
    Ok(timings)
}

fn exporting(input: &Path, output: &Path) -> Result<Timing> {
    Ok(Timing {
        command: "facts",
        all: floor::filling(output, || export(input, output))?,
        of_files: floor::rewriting(output)?,
    })
}

fn testing(input: &Path) -> Result<Timing> {
    succeed(
        Command::new(ownlog::BINARY)
            .args(["test", "--bless"])
            .arg(input),
    )?;
    let mut expected = if input.is_file() {
        floor::files_under(&input.with_extension("expected"))?
    } else {
        floor::files_under(input)?
    };
    expected.retain(|path| path.to_string_lossy().contains("expected/"));
    let tested = ownlog::time("test {}", &[input])?;
    ensure!(
        tested.stdout.contains(" 0 mismatched"),
        "blessed files do not match"
    );
    Ok(Timing {
        command: "test",
        all: tested.seconds,
        of_files: floor::reading(&expected)?,
    })
}

fn export(input: &Path, output: &Path) -> Result<()> {
    succeed(
        Command::new(ownlog::BINARY)
            .arg("facts")
            .arg(input)
            .arg("-o")
            .arg(output),
    )
}

fn succeed(command: &mut Command) -> Result<()> {
    ensure!(command.output()?.status.success(), "{command:?} failed");
    Ok(())
}
