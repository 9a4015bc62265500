//! The rule files that are embedded in the library.

use itertools::Itertools;
use ownlog_datalog::language::Unit;
use ownlog_text::{Error, Result, Source};

/// The name of each built-in rule set, and what it derives.
pub const RULE_SETS: [(&str, &str); 8] = [
    (
        "default",
        "Copies, destroys, move-only errors and loans, as right as the input allows",
    ),
    (
        "ownership-naive",
        "The rows of `default` by the plainest rules, point by point",
    ),
    ("copies", "The written copies that a program does not need"),
    ("nll", "The verdict of stable rustc: non-lexical lifetimes"),
    (
        "polonius-alpha",
        "The verdict of `rustc -Zpolonius=next`: Polonius Alpha",
    ),
    (
        "polonius",
        "Exactly Polonius' errors, subset_errors and move_errors, fast",
    ),
    (
        "polonius-naive",
        "The rows of `polonius` by the rules of the Polonius book",
    ),
    (
        "polonius-insensitive",
        "Polonius' location-insensitive approximation",
    ),
];

/// What stands for `rules/` in the name of an embedded file.
const ROOT: &str = "<built-in>/";

/// Each file of `rules/` by its path there, without the extension.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rule_files.rs"));

/// The embedded file with this path under `rules/`. The extension may be left out.
pub fn file(name: &str) -> Option<Unit> {
    let stem = name.strip_suffix(".dl").unwrap_or(name);
    let &(_, text) = FILES.iter().find(|(file, _)| *file == stem)?;
    let name = format!("{ROOT}{stem}.dl");
    Some(Unit {
        source: Source::new(&name, text),
        identity: name,
        is_library: true,
    })
}

/// The embedded file that lies beside `from`, if that is an embedded part.
pub fn beside(from: &Unit, name: &str) -> Option<Unit> {
    let path = from.identity.strip_prefix(ROOT)?;
    let (directory, _) = path.rsplit_once('/')?;
    file(&format!("{directory}/{name}"))
}

/// The names of the rule sets.
pub fn names() -> impl Iterator<Item = &'static str> {
    RULE_SETS.into_iter().map(|(name, _)| name)
}

/// The main file of a rule set.
pub fn rule_set(name: &str) -> Result<Unit> {
    match file(name) {
        Some(unit) if names().any(|known| known == name) => Ok(unit),
        _ => Err(Error::new(format!("no rule set is called `{name}`"))
            .help(format!(
                "give a `.dl` file, or one of {}",
                names().join(", ")
            ))
            .suggest(name, names())),
    }
}

/// The main file of a rule set that is chosen by its name. `default` then has rustc's verdict as a
/// net under it, which an experiment that includes it, or edits a copy, must not have.
pub fn as_run(name: &str) -> Result<Unit> {
    let mut unit = rule_set(name)?;
    if name == "default" {
        let text = format!("{}rustc_decides().\n", unit.source.text());
        unit.source = Source::new(unit.source.name(), text);
    }
    Ok(unit)
}
