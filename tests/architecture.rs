//! Holds the source to the map and the invariants of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each Rust file at or under `path`, without its comments.
fn code_under(path: &str) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in WalkDir::new(Path::new(ROOT).join(path)) {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&file).unwrap();
            let is_code = |line: &&str| !line.trim_start().starts_with("//");
            let code = text.lines().filter(is_code).collect::<Vec<_>>().join("\n");
            files.push((file.strip_prefix(ROOT).unwrap().to_owned(), code));
        }
    }
    assert!(!files.is_empty(), "{path} has no source");
    files
}

fn files_with(pattern: &str, path: &str) -> Vec<PathBuf> {
    let pattern = Regex::new(pattern).unwrap();
    let mut files = code_under(path);
    files.retain(|(_, code)| pattern.is_match(code));
    files.into_iter().map(|(file, _)| file).collect()
}

/// The paths in the map's table of modules, from the top.
fn mapped_modules() -> Vec<String> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `(src/[^`]+)` \|").unwrap();
    let rows = row.captures_iter(&page);
    rows.map(|row| row[1].to_owned()).collect()
}

fn name_of(module: impl AsRef<Path>) -> String {
    let stem = module.as_ref().file_stem().unwrap();
    stem.to_string_lossy().into_owned()
}

#[test]
fn the_map_has_every_module() {
    let mut mapped: Vec<_> = mapped_modules().iter().map(name_of).collect();
    mapped.push("lib".to_owned());
    mapped.sort();
    let entries = fs::read_dir(Path::new(ROOT).join("src")).unwrap();
    let mut present: Vec<_> = entries.map(|it| name_of(it.unwrap().path())).collect();
    present.sort();
    assert_eq!(mapped, present);
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let modules = mapped_modules();
    // The last is the binary, where `crate` is not the library.
    for (index, module) in modules[..modules.len() - 1].iter().enumerate() {
        for lower in &modules[index + 1..] {
            let importers = files_with(
                &format!(r"\bcrate::(\{{[^;]*)?\b{}\b", name_of(lower)),
                module,
            );
            assert!(importers.is_empty(), "{importers:?} import {lower}");
        }
    }
}

#[test]
fn one_file_touches_datafrog() {
    assert_eq!(
        files_with(r"\bdatafrog::", "crates"),
        [Path::new("crates/datalog/src/engine/frog.rs")]
    );
}

#[test]
fn the_datalog_crate_opens_no_file() {
    let users = files_with(r"\b(fs|env|process)::", "crates/datalog/src");
    assert!(users.is_empty(), "{users:?}");
}

#[test]
fn front_ends_do_not_call_the_engine() {
    let users = files_with(r"\bengine::", "src/front");
    assert!(users.is_empty(), "{users:?}");
}

#[test]
fn only_the_binary_prints_or_exits() {
    let pattern = r"\be?print(ln)?!|\bprocess::exit\b";
    let mut users = files_with(pattern, "src");
    users.retain(|file| !file.starts_with("src/cli"));
    users.extend(files_with(pattern, "crates/datalog/src"));
    users.extend(files_with(pattern, "crates/text/src"));
    assert!(users.is_empty(), "{users:?}");
}
