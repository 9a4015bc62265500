//! The model-written programs in `cases/`. The first line of each gives its verdict.

use std::fs;
use std::path::Path;

use crate::rustc;
use crate::support::Sandbox;

#[test]
fn each_program_gets_its_verdict_and_a_label_on_a_line_that_rustc_marks() {
    // They are the modules of one crate, as a run of the compiler for each would be slow.
    let (sandbox, mut programs) = (Sandbox::new(), Vec::new());
    for entry in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/rust/cases")
        .read_dir()
        .unwrap()
    {
        let path = entry.unwrap().path();
        let (name, text) = (
            path.file_stem().unwrap().to_str().unwrap(),
            fs::read_to_string(&path).unwrap(),
        );
        sandbox.write(&format!("{name}.rs"), &text);
        programs.push((name.to_owned(), text.lines().next().unwrap().to_owned()));
    }
    sandbox.write(
        "lib.rs",
        programs
            .iter()
            .map(|(name, _)| format!("pub mod {name};\n"))
            .collect::<String>(),
    );
    let rejections = rustc::rejections(&sandbox, "lib.rs");
    let [from_source, bare] = ["lib.rs", "bare"].map(|input| {
        sandbox
            .run(&format!("check --format json {input}"))
            .exits(1)
            .json()
    });

    for (name, verdict) in programs {
        let diagnostics = |bodies: &[serde_json::Value], prefix: &str| {
            let prefix = format!("{prefix}{name}-");
            let own = bodies
                .iter()
                .filter(|body| body["body"].as_str().unwrap().starts_with(&prefix));
            own.flat_map(|body| body["diagnostics"].as_array().unwrap().clone())
                .collect::<Vec<_>>()
        };
        let (found, bare) = (
            diagnostics(&from_source, "lib.rs::"),
            diagnostics(&bare, "bare/"),
        );
        let own = rejections
            .iter()
            .filter(|error| error.file == format!("{name}.rs"));
        let marked: Vec<usize> = own.flat_map(|error| error.lines.clone()).collect();
        assert_eq!(
            verdict.contains("rejects"),
            !marked.is_empty(),
            "rustc on {name}"
        );
        if verdict.contains("it is safe") {
            assert!(!found.is_empty(), "{name} has no note");
            assert!(
                found.iter().all(|it| it["kind"] == "proved_safe"),
                "{name}: {found:?}"
            );
        } else if marked.is_empty() {
            assert!(found.is_empty(), "{name}: {found:?}");
        } else {
            assert_eq!(found.len(), 1, "{name}: {found:?}");
            assert_eq!(found[0]["severity"], "error", "{name}");
            let line = found[0]["labels"][0]["line"].as_u64().unwrap() as usize;
            assert!(
                marked.contains(&line),
                "{name}: line {line} is not among {marked:?}"
            );
            assert!(!bare.is_empty(), "{name} is clean on bare facts");
        }
    }
}
