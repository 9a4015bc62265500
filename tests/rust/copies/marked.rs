//! A program in which each copy has its verdict in a comment.

use super::{behaviour, findings, fix};
use crate::support::Sandbox;

const PROGRAM: &str = include_str!("marked.txt");

#[test]
fn each_copy_gets_its_verdict() {
    let found = findings(&Sandbox::with(&[("a.rs", PROGRAM)]), "a.rs");
    let mut marks = 0;
    for (number, line) in (1..).zip(PROGRAM.lines()) {
        let finding = found.iter().find(|it| it.line == number);
        let fixed_as = finding.filter(|it| it.has_fix).map(|it| it.kind.as_str());
        match line.rsplit_once(" // ").map(|(_, mark)| mark) {
            // A copy for a callee that only reads it is needed until that callee is changed.
            Some("keep") => assert!(finding.is_none_or(|it| it.kind == "parameter"), "{line}"),
            Some("no_fix") => assert_eq!(fixed_as, None, "{line}"),
            Some(reason) => assert_eq!(fixed_as, Some(reason), "{line}"),
            None => {
                assert!(finding.is_none(), "{line}");
                continue;
            }
        }
        marks += 1;
    }
    assert_eq!(marks, 17);
}

#[test]
fn the_fixed_program_prints_the_same() {
    let sandbox = Sandbox::with(&[("a.rs", PROGRAM)]);
    let before = behaviour(&sandbox, "a.rs");
    fix(&sandbox, "a.rs");
    let after = behaviour(&sandbox, "a.rs");
    assert_eq!(after.output, before.output);
    assert_eq!(after.warnings, before.warnings);
    for (old, new) in PROGRAM.lines().zip(sandbox.read("a.rs").lines()) {
        let is_needless = old.ends_with("// last_use") || old.ends_with("// only_read");
        assert_eq!(old != new, is_needless, "{new}");
    }
}
