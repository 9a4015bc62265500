//! Reads from rustc's dumps what it has made of each drop. It shares no code with ownlog's reader.
//!
//! The pass keeps the numbers of the blocks and the locals, and appends its own. A drop stays as it
//! is, or becomes a jump: past it, or into new blocks that test flags and drop parts.

use std::collections::{BTreeMap, BTreeSet};

use super::Fate;

#[derive(Default)]
pub struct Elaborated {
    /// The block of each drop that there was before, by its line and its place.
    drops: BTreeMap<(usize, String), Vec<usize>>,
    blocks: Vec<Block>,
    first_new_block: usize,
    /// The new locals that are flags.
    flags: BTreeSet<String>,
    /// The place that each local stands for, if it only serves to reach into a box.
    aliases: BTreeMap<String, String>,
}

#[derive(Default)]
struct Block {
    is_cleanup: bool,
    statements: Vec<String>,
    /// That of its last statement.
    line: usize,
}

impl Elaborated {
    pub fn parse(before: &str, after: &str) -> Self {
        let old_blocks = blocks(before);
        let mut elaborated = Self {
            blocks: blocks(after),
            first_new_block: old_blocks.len(),
            flags: &booleans(after) - &booleans(before),
            ..Self::default()
        };
        for statement in elaborated.blocks.iter().flat_map(|it| &it.statements) {
            if let Some((local, source)) = alias_in(statement, &elaborated.aliases) {
                elaborated.aliases.insert(local, source);
            }
        }
        for (number, block) in old_blocks.iter().enumerate() {
            if let Some(place) = elaborated.dropped_by(block).filter(|_| !block.is_cleanup) {
                let key = (block.line, place);
                elaborated.drops.entry(key).or_default().push(number);
            }
        }
        elaborated
    }

    /// For each drop of the place on the line, what becomes of the part.
    pub fn fates(&self, line: usize, place: &str, part: &str) -> Vec<Fate> {
        let drops = self
            .drops
            .get(&(line, place.to_owned()))
            .into_iter()
            .flatten();
        drops.map(|&block| self.fate(block, part)).collect()
    }

    fn fate(&self, first: usize, part: &str) -> Fate {
        let mut fate = Fate::Removed;
        let mut seen = BTreeSet::new();
        // Once an enum's variant is tested, a drop of all of it is for those that nothing moves from.
        let mut opened = BTreeSet::new();
        let mut pending = vec![(first, false)];
        while let Some((number, is_guarded)) = pending.pop() {
            let block = &self.blocks[number];
            if block.is_cleanup || !seen.insert((number, is_guarded)) {
                continue;
            }
            if number != first {
                opened.extend(self.enum_tested_by(block));
            }
            let is_for_others = |it: &String| opened.contains(it) && !lies_in(it, part);
            let dropped = self.dropped_by(block).filter(|it| !is_for_others(it));
            if dropped.is_some_and(|it| lies_in(part, &it) || lies_in(&it, part)) {
                if is_guarded {
                    return Fate::Flagged;
                }
                fate = Fate::Certain;
            }
            // A flag guards only the block that comes next where it is set.
            for (index, next) in block.successors().into_iter().enumerate() {
                if next >= self.first_new_block {
                    pending.push((next, index > 0 && self.tests_flag(block)));
                }
            }
        }
        fate
    }

    fn tests_flag(&self, block: &Block) -> bool {
        let tested = block.terminator().strip_prefix("switchInt(copy ");
        tested.is_some_and(|it| self.flags.contains(place_at(it, &self.aliases).0.as_str()))
    }

    fn enum_tested_by(&self, block: &Block) -> Option<String> {
        let mut statements = block.statements.iter();
        let (_, tested) = statements.find_map(|it| it.split_once(" = discriminant("))?;
        Some(place_at(tested, &self.aliases).0)
    }

    fn dropped_by(&self, block: &Block) -> Option<String> {
        Some(place_at(block.terminator().strip_prefix("drop(")?, &self.aliases).0)
    }
}

impl Block {
    fn terminator(&self) -> &str {
        self.statements.last().map_or("", String::as_str)
    }

    fn successors(&self) -> Vec<usize> {
        let targets = self
            .terminator()
            .rsplit_once(" -> ")
            .map_or("", |(_, it)| it);
        let words = targets.split(|c: char| !c.is_alphanumeric());
        words
            .filter_map(|word| word.strip_prefix("bb")?.parse().ok())
            .collect()
    }
}

fn blocks(dump: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in dump.lines().take_while(|&line| line != "}") {
        if line.starts_with("    bb") {
            let is_cleanup = line.contains("(cleanup)");
            blocks.push(Block {
                is_cleanup,
                ..Block::default()
            });
        } else if let Some(block) = blocks.last_mut()
            && let Some((code, comment)) = line.rsplit_once(" // scope ")
        {
            block.statements.push(code.trim().to_owned());
            // As in `0 at src/lib.rs:3:16: 4:17`.
            block.line = comment
                .rsplit(':')
                .nth(3)
                .and_then(|it| it.parse().ok())
                .unwrap_or(0);
        }
    }
    blocks
}

fn booleans(dump: &str) -> BTreeSet<String> {
    let local = |line: &str| {
        let (local, _) = line
            .trim()
            .strip_prefix("let mut ")?
            .split_once(": bool;")?;
        Some(local.to_owned())
    };
    dump.lines().filter_map(local).collect()
}

/// From `_9 = deref_copy BOX`, or `_9 = copy BOX.0.0 as *const T (Transmute)`.
fn alias_in(statement: &str, aliases: &BTreeMap<String, String>) -> Option<(String, String)> {
    let (local, value) = statement.split_once(" = ")?;
    let source = match value.strip_prefix("deref_copy ") {
        Some(source) => place_at(source, aliases).0,
        None if value.contains("Unique<") && value.ends_with("(Transmute);") => {
            let pointer = place_at(value.strip_prefix("copy ")?, aliases).0;
            pointer.strip_suffix(".0.0")?.to_owned()
        }
        None => return None,
    };
    Some((local.to_owned(), source))
}

/// The place that the text starts with, without the types of its fields, and the rest of the text.
fn place_at<'t>(text: &'t str, aliases: &BTreeMap<String, String>) -> (String, &'t str) {
    if let Some(inner) = text.strip_prefix("(*") {
        let (base, rest) = place_at(inner, aliases);
        return (format!("(*{base})"), past_bracket(rest));
    }
    let Some(inner) = text.strip_prefix('(') else {
        let end = text.find(|c: char| c != '_' && !c.is_ascii_digit());
        let (local, rest) = text.split_at(end.unwrap_or(text.len()));
        return (
            aliases.get(local).map_or(local, String::as_str).to_owned(),
            rest,
        );
    };
    let (base, rest) = place_at(inner, aliases);
    let step = rest.split([':', ')']).next().unwrap_or(rest);
    let place = match step.strip_prefix(" as ") {
        Some(variant) => format!("({base} as {variant})"),
        None => format!("{base}{step}"),
    };
    (place, past_bracket(rest))
}

/// What follows the `)` of a bracket that is open already.
fn past_bracket(text: &str) -> &str {
    let mut depth = 0;
    for (at, bracket) in text.match_indices(['(', ')']) {
        match bracket {
            "(" => depth += 1,
            _ if depth == 0 => return &text[at + 1..],
            _ => depth -= 1,
        }
    }
    ""
}

fn lies_in(inner: &str, outer: &str) -> bool {
    let [inner, outer] = [inner, outer].map(|place| place.trim_start_matches(['(', '*']));
    let rest = inner.strip_prefix(outer);
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}
