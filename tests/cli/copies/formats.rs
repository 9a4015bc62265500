//! The formats for programs, read by the libraries that their users have.

use std::collections::HashSet;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{CompilerMessage, Message};
use serde_json::json;

use super::{TWICE, TWICE_FIXED, diagnostics};
use crate::support::{Run, Sandbox, on_program};

/// The messages of a run with `--format cargo-json`, and whether it ends in success.
pub fn cargo_messages(run: &Run) -> (Vec<CompilerMessage>, bool) {
    let parsed = Message::parse_stream(run.stdout.as_bytes());
    let mut all: Vec<Message> = parsed.map(Result::unwrap).collect();
    let Some(Message::BuildFinished(finished)) = all.pop() else {
        panic!("{}", run.stdout);
    };
    let unwrap = |message| match message {
        Message::CompilerMessage(message) => message,
        other => panic!("{other:?}"),
    };
    (all.into_iter().map(unwrap).collect(), finished.success)
}

/// `text` with the suggestions that rustfix finds in such a run.
pub fn with_suggestions(run: &Run, text: &str) -> String {
    let mut suggestions = Vec::new();
    for line in run.json().iter().filter_map(|line| line.get("message")) {
        let filter = rustfix::Filter::MachineApplicableOnly;
        let all_codes = HashSet::<String>::new();
        let found = rustfix::get_suggestions_from_json(&line.to_string(), &all_codes, filter);
        suggestions.extend(found.unwrap());
    }
    rustfix::apply_suggestions(text, &suggestions).unwrap()
}

#[test]
fn tsv_has_the_rows_and_on_demand_the_required_copies() {
    let needless = "p.own\tneedless_copy\tMid(B[2])\tx\tlast_use\n";
    assert_eq!(on_program("copies --format tsv", TWICE).stdout, needless);
    assert_eq!(
        on_program("copies --format tsv --required", TWICE).stdout,
        format!("p.own\trequired_copy\tMid(B[1])\tx\n{needless}")
    );
}

#[test]
fn json_has_the_line_of_check_and_the_edits() {
    let run = on_program("copies --format json", TWICE).exits(1);
    let of_check = on_program("check --rules copies --format json", TWICE);
    for key in ["body", "relations"] {
        assert_eq!(run.json()[0][key], of_check.json()[0][key]);
    }
    let deletion = |start: usize, end: usize| {
        json!({
            "file": "p.own", "line": 1, "column": start + 1, "end_line": 1, "end_column": end + 1,
            "byte_start": start, "byte_end": end, "replacement": "",
        })
    };
    let start = TWICE.rfind("copy(").unwrap();
    let fix = json!([deletion(start, start + 5), deletion(start + 6, start + 7)]);
    assert_eq!(diagnostics(&run)[0]["fix"], fix);
}

#[test]
fn a_copy_that_fix_would_leave_has_no_edits_and_says_why() {
    let program = format!("has_deinit {{ x }} {TWICE}");
    let run = on_program("copies --format json", &program).exits(1);
    let diagnostic = &diagnostics(&run)[0];
    assert_eq!(diagnostic.get("fix"), None);
    assert!(diagnostic["help"][0].as_str().unwrap().contains("deinit"));
}

#[test]
fn cargo_json_has_spans_and_suggestions() {
    let head = "\u{feff}// é\r\n";
    let program = format!("{head}{TWICE}");
    let run = on_program("copies --format cargo-json --required", &program).exits(1);
    let (messages, success) = cargo_messages(&run);
    assert!(success);
    let levels: Vec<_> = messages.iter().map(|it| it.message.level).collect();
    assert_eq!(levels, [DiagnosticLevel::Note, DiagnosticLevel::Warning]);
    let warning = &messages[1].message;
    assert_eq!(warning.code.as_ref().unwrap().code, "last_use");
    assert!(
        warning
            .rendered
            .as_ref()
            .unwrap()
            .contains("--> p.own:2:45")
    );
    let span = &warning.spans[0];
    let bytes = span.byte_start as usize..span.byte_end as usize;
    assert_eq!(&program[bytes], "copy(x)");
    assert_eq!((span.line_start, span.column_start), (2, 45));
    assert_eq!(span.text[0].text, TWICE.trim_end());
    let fixed = format!("{head}{TWICE_FIXED}");
    assert_eq!(with_suggestions(&run, &program), fixed);
}

#[test]
fn cargo_json_has_the_errors_of_bad_input() {
    for (program, errors) in [("block B { use(x); }", 1), ("block B { a b; c d; }", 2)] {
        let run = on_program("copies --format cargo-json", program).exits(2);
        let (messages, success) = cargo_messages(&run);
        assert!(!success);
        assert_eq!(messages.len(), errors);
        for CompilerMessage { message, .. } in messages {
            assert_eq!(message.level, DiagnosticLevel::Error);
            assert_eq!(message.spans[0].file_name, "p.own");
        }
    }
    let run = Sandbox::new().run("copies absent.own --format cargo-json");
    assert!(!cargo_messages(&run.exits(2)).1);
}
