//! The known reasons why the Swift toolchain gives another answer.

use serde_json::{Value, json};

use crate::generate::{Dialect, program};
use crate::support::line;

/// Why the verdicts on a function may differ. `said` is what swiftc says of it, `errors` are
/// ownlog's diagnostics, and `source` has the lines of the generated program.
pub fn verdict(said: &str, errors: &[&Value], source: &[String]) -> Option<&'static str> {
    if errors.is_empty() {
        let is_its_bug = said.lines().all(|it| it.contains("This is a compiler bug"));
        return is_its_bug.then_some("swiftc reports a bug of its own");
    }
    if !said.is_empty() {
        return None;
    }
    if errors
        .iter()
        .all(|error| is_generic_use_after_operator(error, source))
    {
        return Some("swiftc overlooks a use after `consume` as a borrowed generic argument");
    }
    if errors
        .iter()
        .all(|error| is_refill_after_nested_branch(error, source))
    {
        return Some("swiftc overlooks a partial reinitialisation");
    }
    None
}

fn is_generic_use_after_operator(error: &Value, source: &[String]) -> bool {
    let used = &source[line(&error["labels"][0]) - 1];
    let message = error["message"].as_str().unwrap();
    message.contains("after `consume`") && used.trim().starts_with("look(")
}

/// A field is consumed in a nested branch, and that same field is assigned after the nest.
fn is_refill_after_nested_branch(error: &Value, source: &[String]) -> bool {
    let (Some(consume), Some(assignment)) = (labelled(error, "consume"), labelled(error, "use"))
    else {
        return false;
    };
    if error["kind"] != "used_after_consume" || assignment <= consume {
        return false;
    }
    let Some((assigned, _)) = source[assignment].trim().split_once(" = ") else {
        return false;
    };
    let mut consumed = source[consume].split([' ', '(', ')', ',']);
    let is_same_field = assigned.contains('.') && consumed.any(|it| it == assigned);

    let own_depth = depth(&source[consume]);
    let opening = source[..consume].iter().rfind(|it| depth(it) < own_depth);
    let is_in_branch = opening.is_some_and(|it| opens_branch(it));
    let way = &source[consume..=assignment];
    let leaves_two_blocks = way.iter().any(|it| depth(it) + 2 <= own_depth);
    is_same_field && is_in_branch && leaves_two_blocks
}

/// The index of the line that has the first label with this role.
fn labelled(error: &Value, role: &str) -> Option<usize> {
    let labels = error["labels"].as_array().unwrap();
    let label = labels.iter().find(|label| label["role"] == role)?;
    Some(line(label) - 1)
}

/// How many blocks a generated line is in.
fn depth(line: &str) -> usize {
    (line.len() - line.trim_start().len()) / "    ".len()
}

fn opens_branch(line: &str) -> bool {
    let openings = ["if ", "} else ", "case "];
    openings.iter().any(|it| line.trim().starts_with(it))
}

/// Whether an error is excused that blames the first lines of `source` to hold these two texts.
fn is_excused(source: &[String], consume: &str, assignment: &str) -> bool {
    let number = |text| source.iter().position(|it| it.contains(text)).unwrap() + 1;
    let used = json!({ "role": "use", "line": number(assignment) });
    let consumed = json!({ "role": "consume", "line": number(consume) });
    let error = json!({ "kind": "used_after_consume", "message": "", "labels": [used, consumed] });
    verdict("", &[&error], source).is_some()
}

#[test]
fn the_partial_reinitialisation_in_the_manual_is_excused() {
    let source = program(Dialect::Errors, 1971..1972).lines;
    assert!(is_excused(&source, ".one(v1.b)", "v1.b = "));
}

#[test]
fn no_other_partial_reinitialisation_is_excused() {
    let source = "\
func f() {
    v.early = newH()
    eatH(v.straight)
    if flip() {
        eatH(v.shallow)
        if flip() {
            eatH(v.nested)
            eatH(v.early)
            eatH(v.inside)
            v.inside = newH()
            eatP(v)
        }
        while flip() {
            eatH(v.looped)
        }
    }
    v.straight = newH()
    v.shallow = newH()
    v.nested = newH()
    v.looped = newH()
    peekH(v.nested)
}";
    let source: Vec<String> = source.lines().map(str::to_owned).collect();
    assert!(is_excused(&source, "eatH(v.nested)", "v.nested = "));
    for (consume, assignment) in [
        ("eatH(v.straight)", "v.straight = "),
        ("eatH(v.shallow)", "v.shallow = "),
        ("eatH(v.early)", "v.early = "),
        ("eatH(v.inside)", "v.inside = "),
        ("eatH(v.looped)", "v.looped = "),
        ("eatH(v.nested)", "v.shallow = "),
        ("eatH(v.nested)", "peekH(v.nested)"),
        ("eatP(v)", "v.nested = "),
    ] {
        assert!(
            !is_excused(&source, consume, assignment),
            "{consume}, {assignment}"
        );
    }
}

/// How many of the copies that `sil-opt` has left in a function are there for each known reason.
pub fn spare_copies(function: &str) -> [(&'static str, usize); 3] {
    let mut counts = [
        ("it keeps an owned parameter alive to the end", 0),
        (
            "it copies a field, or a struct, that is only read or could be taken apart",
            0,
        ),
        ("it copies into an optional that is only borrowed", 0),
    ];
    let entry = function
        .lines()
        .find(|line| line.starts_with("bb0"))
        .unwrap_or_default();
    for (copy, rest) in function
        .lines()
        .filter_map(|line| line.trim().split_once(" = copy_value "))
    {
        let original = rest.split(' ').next().unwrap();
        let is_field = |line: &str| line.contains("_struct ") || line.contains("= struct_extract ");
        let defines = |line: &str| {
            line.split(" = ")
                .next()
                .unwrap()
                .split(['(', ')', ',', ' '])
                .any(|it| it == original)
        };
        if entry.contains(&format!("{original} : @owned")) {
            counts[0].1 += 1;
        } else if rest.contains(": $S")
            || function.lines().any(|line| is_field(line) && defines(line))
        {
            counts[1].1 += 1;
        } else if function.contains(&format!("#Optional.some!enumelt, {copy} ")) {
            counts[2].1 += 1;
        }
    }
    counts
}
