//! People read the rules, and edit them with the manual's commands.

use std::path::Path;

use ownlog::RuleSet;
use walkdir::WalkDir;

const WIDTH: usize = 100;

struct RuleFile {
    name: String,
    text: String,
}

/// The built-in rule files and the examples.
fn rule_files() -> Vec<RuleFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = Vec::new();
    for directory in ["rules", "examples"] {
        let before = files.len();
        for entry in WalkDir::new(root.join(directory)) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "dl") {
                files.push(RuleFile {
                    name: path.display().to_string(),
                    text: std::fs::read_to_string(&path).unwrap(),
                });
            }
        }
        assert!(files.len() > before, "{directory} has no rule file");
    }
    files
}

#[test]
fn every_line_fits() {
    for RuleFile { name, text } in rule_files() {
        for line in text.lines() {
            assert!(line.chars().count() <= WIDTH, "{name}: too long: {line}");
        }
    }
}

#[test]
fn every_relation_has_a_comment_above_it() {
    for RuleFile { name, text } in rule_files() {
        let mut above = "";
        for line in text.lines() {
            if line.starts_with(".decl") {
                let is_prose = above.starts_with("// ") && !above.starts_with("// --");
                assert!(is_prose, "{name}: no comment: {line}");
            }
            above = line;
        }
    }
}

#[test]
fn each_grep_of_the_manual_finds_one_whole_rule() {
    let text = RuleSet::builtin_text("default").unwrap();
    for (start, part) in [("expires(\"use\"", ""), ("kept", "live_after")] {
        let found: Vec<&str> = text
            .lines()
            .filter(|line| line.starts_with(start) && line.contains(part))
            .collect();
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].ends_with('.'), "{found:?}");
    }
}

/// Otherwise an edit to a part in a copy of `rules/` would be passed over for the built-in one.
#[test]
fn every_part_is_included_from_beside_its_file() {
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules");
    for RuleFile { name, text } in rule_files() {
        if !Path::new(&name).starts_with(&built_in) {
            continue;
        }
        for line in text.lines() {
            let Some(included) = line.strip_prefix(".include ") else {
                continue;
            };
            let beside = Path::new(&name).with_file_name(included.trim_matches('"'));
            assert!(beside.is_file(), "{name}: {line}");
        }
    }
}
