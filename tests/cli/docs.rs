//! Runs what the README and the manual show. In a `console` block, each `$` line is followed by
//! what it prints, where `...` stands for any lines and `[..]` for any text. The blocks of a page
//! run in order, in one copy of the examples. Rust blocks are doctests.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::{Run, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let manual = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = manual
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([Path::new(ROOT).join("README.md")]);
    paths
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn line_fits(shown: &str, printed: &str) -> bool {
    match shown.split_once("[..]") {
        None => shown.trim_end() == printed.trim_end(),
        Some((start, rest)) => printed.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|tail| line_fits(rest, tail)))
        }),
    }
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match (shown.split_first(), printed.split_first()) {
        (Some((&"...", rest)), _) => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        (Some((line, rest)), Some((first, others))) => line_fits(line, first) && fits(rest, others),
        (shown, printed) => shown.is_none() && printed.is_none(),
    }
}

#[test]
fn commands_print_what_the_pages_show() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_ownlog"))
        .parent()
        .unwrap()
        .to_owned();
    let path = env::join_paths(
        [binaries]
            .into_iter()
            .chain(env::split_paths(&env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let mut commands = 0;
    for (name, page) in pages() {
        let sandbox = Sandbox::new();
        Run::of(
            Command::new("cp")
                .arg("-R")
                .args(["facts", "examples"])
                .arg(sandbox.path(""))
                .current_dir(ROOT),
        )
        .exits(0);
        for step in blocks(&page, "console")
            .flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ "))
        {
            // A here-document belongs to its command.
            let (command, shown) = step.split_at(
                step.find("\nEOF")
                    .map_or(step.find('\n').unwrap_or(step.len()), |at| at + 4),
            );
            let run = Run::of(
                Command::new("sh")
                    .args(["-c", &format!("exec 2>&1\n{command}")])
                    .env("PATH", &path)
                    .current_dir(sandbox.path("")),
            );
            let [shown, printed] = [shown, &run.stdout]
                .map(|text| text.trim_matches('\n').lines().collect::<Vec<_>>());
            assert!(
                fits(&shown, &printed),
                "{}: `{command}` printed\n{}",
                name.display(),
                run.stdout
            );
            commands += 1;
        }
    }
    assert!(commands >= 30, "only {commands} commands were found");
}

#[test]
fn programs_in_the_pages_are_valid() {
    let programs: Vec<String> = pages()
        .iter()
        .flat_map(|(_, page)| blocks(page, "own").map(str::to_owned).collect::<Vec<_>>())
        .collect();
    assert!(!programs.is_empty());
    for program in programs {
        assert_ne!(
            Sandbox::with(&[("p.own", &program)])
                .run("check p.own")
                .status,
            2,
            "{program}"
        );
    }
}

#[test]
fn links_lead_somewhere() {
    for (path, page) in pages() {
        let targets = page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.starts_with("http")) {
            assert!(
                path.with_file_name(target).exists(),
                "{} links to {target}",
                path.display()
            );
        }
    }
}
