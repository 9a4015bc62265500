//! What rustc calls points, origins, variables, paths and directories. Its files do not say who
//! wrote them or what a column holds, so these names are all that there is to go by.

use std::fmt::{Arguments, Display, Write};
use std::path::Path;

use ownlog_datalog::data::Database;

use crate::facts::schema::{HasMir, UniversalRegion};
use crate::files::paths::name_of;

/// The point at which each body starts.
pub const FIRST_POINT: &str = "Start(bb0[0])";
/// The one that follows it.
pub const SECOND_POINT: &str = "Mid(bb0[0])";

/// `'static`, which is a universal region of each body.
pub const STATIC: &str = "'?0";

/// The name that each of five relations had before 2021, and the one that it has now.
const RENAMED: [(&str, &str); 5] = [
    ("borrow_region", "loan_issued_at"),
    ("killed", "loan_killed_at"),
    ("outlives", "subset_base"),
    ("invalidates", "loan_invalidated_at"),
    ("known_subset", "known_placeholder_subset"),
];

/// Today's name of a relation that was renamed.
pub fn renamed(old_name: &str) -> Option<&'static str> {
    let (_, new) = RENAMED.iter().find(|(old, _)| *old == old_name)?;
    Some(new)
}

/// Such as `Start(bb0[1])` or `Mid(bb0[1])`.
pub fn is_point(name: &str) -> bool {
    name.starts_with("Start(") || name.starts_with("Mid(")
}

/// `bb0[1]`, if these are `Start(bb0[1])` and `Mid(bb0[1])`.
pub fn statement_of<'n>(start: &str, mid: &'n str) -> Option<&'n str> {
    let statement = mid.strip_prefix("Mid(")?.strip_suffix(')')?;
    let other = start.strip_prefix("Start(")?.strip_suffix(')')?;
    (statement == other).then_some(statement)
}

/// Spells the two points of statements, with no allocation for each. Programs name theirs so too.
#[derive(Default)]
pub struct PointNames(String);

impl PointNames {
    pub fn start(&mut self, block: impl Display, index: usize) -> &str {
        self.spell(format_args!("Start({block}[{index}])"))
    }

    pub fn mid(&mut self, block: impl Display, index: usize) -> &str {
        self.spell(format_args!("Mid({block}[{index}])"))
    }

    fn spell(&mut self, name: Arguments<'_>) -> &str {
        self.0.clear();
        self.0.write_fmt(name).expect("a string takes any text");
        &self.0
    }
}

/// Whether it starts with a quote, as origins do in programs too.
#[inline]
pub fn may_be_origin(name: &[u8]) -> bool {
    name.starts_with(b"'")
}

/// Such as `'?2`, or `'_#2r` from an older compiler.
pub fn is_origin(name: &[u8]) -> bool {
    name.starts_with(b"'?") || name.starts_with(b"'_#")
}

/// Older compilers escaped the quote that starts an origin.
pub fn unescape_origin(name: &str) -> &str {
    match name.strip_prefix('\\') {
        Some(origin) if may_be_origin(origin.as_bytes()) => origin,
        _ => name,
    }
}

/// A quick test that is true of every move path.
#[inline]
pub fn may_be_move_path(name: &[u8]) -> bool {
    name.starts_with(b"mp")
}

/// Such as `mp3`.
pub fn is_move_path(name: &str) -> bool {
    is_numbered(name, "mp")
}

/// Such as `_3`.
pub fn is_variable(name: &str) -> bool {
    is_numbered(name, "_")
}

fn is_numbered(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix)
        .is_some_and(|digits| digits.parse::<u32>().is_ok())
}

/// A closure or an inline `const` is told from other bodies only by the name of its directory.
pub fn is_directory_of_closure(directory: &Path) -> bool {
    name_of(directory).is_some_and(|name| is_closure(&name.to_string_lossy()))
}

fn is_closure(body: &str) -> bool {
    let innermost = body.rsplit('-').next().unwrap_or(body);
    let kinds = ["{closure#", "{{closure}}", "{constant#"];
    kinds.iter().any(|kind| innermost.starts_with(kind))
}

/// Whether the facts are as rustc wrote them. Those that have been through the MIR are not.
pub fn has_origins_of_rustc(facts: &Database) -> bool {
    let is_static = |UniversalRegion { origin }| facts.symbols.name(origin.0) == STATIC;
    !facts.has::<HasMir>() && facts.rows().any(is_static)
}
