//! rustc's own verdict on a file.

use std::process::Command;

use serde_json::Value;

use crate::support::Sandbox;

#[derive(Debug)]
pub struct Rejection {
    /// Such as `E0382`. A missing lifetime bound has none.
    pub code: Option<String>,
    /// The file of the main span, and the lines of all the spans in it.
    pub file: String,
    pub lines: Vec<usize>,
}

/// The errors in the crate at `root`. Its bare facts are left in `bare/`.
pub fn rejections(sandbox: &Sandbox, root: &str) -> Vec<Rejection> {
    let found = rejections_with(sandbox, root, &["-Znll-facts", "-Znll-facts-dir=bare"]);
    assert!(sandbox.path("bare").exists(), "{found:?}");
    found
}

/// The errors that rustc finds with these flags.
pub fn rejections_with(sandbox: &Sandbox, root: &str, flags: &[&str]) -> Vec<Rejection> {
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .current_dir(sandbox.path(""))
        .env("RUSTC_BOOTSTRAP", "1")
        .args(["--edition=2021", "--crate-type=lib", "--emit=metadata"])
        .args(["--error-format=json", "--cap-lints=allow", root])
        .args(flags)
        .output()
        .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "rustc crashed with {flags:?}"
    );
    let diagnostics = stderr
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).expect(line));
    diagnostics
        .filter(|diagnostic| diagnostic["level"] == "error")
        .filter_map(rejection)
        .collect()
}

/// The closing count of errors has no span, and so is none.
fn rejection(diagnostic: Value) -> Option<Rejection> {
    let spans: Vec<&Value> = diagnostic["spans"]
        .as_array()?
        .iter()
        .map(call_site)
        .collect();
    let file = spans.first()?["file_name"].as_str()?;
    let lines = spans
        .iter()
        .filter(|span| span["file_name"] == file)
        .map(|span| &span["line_start"]);
    Some(Rejection {
        code: diagnostic["code"]["code"].as_str().map(str::to_owned),
        file: file.to_owned(),
        lines: lines.map(|line| line.as_u64().unwrap() as usize).collect(),
    })
}

/// For a span in a macro of the standard library, where the macro is called.
fn call_site(span: &Value) -> &Value {
    let is_foreign = span["file_name"]
        .as_str()
        .is_some_and(|file| std::path::Path::new(file).is_absolute());
    if is_foreign {
        call_site(&span["expansion"]["span"])
    } else {
        span
    }
}
