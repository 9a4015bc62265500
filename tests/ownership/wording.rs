//! Every copy and error of a random program is put into words, with the labels that explain it.

use ownlog::{Diagnostic, Severity};

use crate::generate::PROFILES;
use crate::support::builtin;
use crate::{Outcome, SEEDS, for_programs};

fn is_explained(diagnostic: &Diagnostic) -> bool {
    // The others are about one statement alone.
    let needs_a_cause = !matches!(diagnostic.kind.as_str(), "move_errors" | "copied");
    let effects = diagnostic
        .labels
        .iter()
        .filter(|label| label.text != "defined here" && label.text != "it is a parameter");
    diagnostic
        .labels
        .iter()
        .all(|label| label.location.is_some() && !label.text.contains('?'))
        && !diagnostic.help.is_empty()
        && effects.count() > usize::from(needs_a_cause)
}

fn check(program: &str) -> Outcome {
    let rules = builtin("default");
    let mut analysis = rules
        .analyse(rules.program("test.own", program).unwrap().remove(0))
        .unwrap();
    let diagnostics = analysis.diagnostics(Severity::Note).unwrap();
    if let Some(vague) = diagnostics
        .iter()
        .position(|diagnostic| !is_explained(diagnostic))
    {
        return Err(ownlog::render_diagnostics(
            &diagnostics[vague..=vague],
            "test.own",
            false,
        ));
    }
    let relation_of = |diagnostic: &Diagnostic| match diagnostic.kind.as_str() {
        "copy_required" => "copy_required",
        "errors" => "errors",
        "move_errors" => "move_errors",
        _ => "move_only_errors",
    };
    for relation in ["copy_required", "move_only_errors", "errors"] {
        let of_relation = diagnostics
            .iter()
            .filter(|diagnostic| relation_of(diagnostic) == relation);
        let (worded, rows) = (
            of_relation.map(|diagnostic| diagnostic.rows).sum::<usize>(),
            analysis.count(relation).unwrap(),
        );
        if worded != rows {
            return Err(format!("{worded} of {rows} rows of {relation} are worded"));
        }
    }
    Ok(())
}

#[test]
fn every_copy_and_error_is_explained() {
    for profile in PROFILES {
        for_programs(profile, SEEDS, |program| check(&program.to_string()));
    }
}
