//! Writes a program's copies and destroys into its text. All else stays as it is, comments included.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Value;
use crate::front::own::lexer::{Token, tokens};
use crate::front::own::{self, statement_index};
use crate::ir::{self, Span, Terminator};
use crate::query::Results;
use crate::text::{Error, Result, Source};

/// With these, a copy or a destroy can fall on an operand or an edge that the text does not have.
const BARE_FACTS: [&str; 7] = [
    "cfg_edge",
    "entry",
    "def_at",
    "use_at",
    "consume_at",
    "copy_at",
    "destroy_at",
];

/// The text of a `.own` file with `copy` and `destroy` written in. `analyses` are those of its bodies.
/// A body that has none stays as it is.
pub fn annotate(analyses: &mut [&mut Results<'_>]) -> Result<String> {
    let source = analyses
        .first()
        .and_then(|analysis| analysis.map().files.first())
        .cloned();
    let source =
        source.ok_or_else(|| Error::new("only an input that has source text can be annotated"))?;
    let text = source.text();
    let mut editor = Editor {
        text,
        newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
        edits: Vec::new(),
    };
    let mut by_name: FxHashMap<Option<String>, _> = analyses
        .iter_mut()
        .map(|analysis| (analysis.name().map(str::to_owned), analysis))
        .collect();
    for body in &own::bodies(&source)? {
        let name = body.name.as_ref().map(|name| name.text.clone());
        let Some(analysis) = by_name.remove(&name) else {
            continue;
        };
        refuse_bare_facts(&source, body)?;
        let mut insertions = Insertions::of(analysis)?;
        editor.body(body, &mut insertions);
        if let Some((.., place)) = insertions.copies.iter().min() {
            return Err(Error::new(format!(
                "`{place}` needs a copy, but no `consume` stands where it is moved"
            ))
            .in_file(source.name().as_ref())
            .help("`ownlog check` shows the place"));
        }
    }
    editor.edits.sort_by_key(|(span, _)| *span);
    let (mut result, mut copied) = (String::with_capacity(2 * text.len()), 0);
    for (span, new) in editor.edits {
        result.extend([&text[copied..span.start as usize], &new]);
        copied = span.end as usize;
    }
    Ok(result + &text[copied..])
}

fn refuse_bare_facts(source: &Arc<Source>, body: &ir::Body) -> Result<()> {
    let effects = body.blocks.iter().flat_map(|block| &block.statements);
    let effects = effects.flat_map(|statement| statement.at_start.iter().chain(&statement.at_mid));
    let mut names = body
        .headers
        .iter()
        .map(|header| &header.name)
        .chain(effects.map(|effect| &effect.name));
    if let Some(name) = names.find(|name| BARE_FACTS.contains(&name.text.as_str())) {
        let message = format!(
            "a program that gives `{}` as a bare fact cannot be annotated",
            name.text
        );
        return Err(Error::at(source.at(name.span), message)
            .help("write `def`, `use`, `consume`, `destroy` and `goto` instead"));
    }
    Ok(())
}

/// The rows, by the index of their statement within the body.
#[derive(Default)]
struct Insertions {
    /// With the operand and its place.
    copies: FxHashSet<(usize, Value, String)>,
    after_use: FxHashMap<usize, Vec<String>>,
    after_def: FxHashMap<usize, Vec<String>>,
    /// From no statement, for the edge into the entry; and to a block, by its name.
    on_edge: BTreeMap<(Option<usize>, String), Vec<String>>,
}

impl Insertions {
    fn of(analysis: &mut Results<'_>) -> Result<Self> {
        let mut insertions = Self::default();
        for name in [
            "copy_required",
            "destroy_after_use",
            "destroy_after_def",
            "destroy_on_edge",
        ] {
            let rows = analysis.rows(analysis.program().require(name)?)?;
            for (row, cells) in rows.table.rows().zip(rows.iter()) {
                match (name, row, cells.as_slice()) {
                    ("copy_required", &[point, _, operand], [_, place, _]) => {
                        insertions.copies.insert((
                            statement_index(point),
                            operand,
                            place.to_string(),
                        ));
                    }
                    ("destroy_after_use", &[point, _], [_, place]) => insertions
                        .after_use
                        .entry(statement_index(point))
                        .or_default()
                        .push(place.to_string()),
                    ("destroy_after_def", &[point, _], [_, place]) => insertions
                        .after_def
                        .entry(statement_index(point))
                        .or_default()
                        .push(place.to_string()),
                    ("destroy_on_edge", &[point, ..], [from, to, place]) => {
                        let block = to.split(['(', '[']).nth(1).unwrap_or_default().to_owned();
                        insertions
                            .on_edge
                            .entry(((from != "Entry").then(|| statement_index(point)), block))
                            .or_default()
                            .push(place.to_string());
                    }
                    _ => {
                        return Err(Error::new(format!(
                            "`{name}` does not have the columns that the default rules give it"
                        )));
                    }
                }
            }
        }
        Ok(insertions)
    }
}

fn destroy(places: &[String]) -> String {
    format!("destroy({});", places.join(", "))
}

struct Editor<'t> {
    text: &'t str,
    newline: &'t str,
    /// Those at one position apply in the order in which they were made.
    edits: Vec<(Span, String)>,
}

impl<'t> Editor<'t> {
    fn insert(&mut self, at: u32, text: String) {
        self.edits.push((Span { start: at, end: at }, text));
    }

    /// The blanks before `at`, if nothing else precedes it on its line.
    fn indentation(&self, at: u32) -> Option<&'t str> {
        let before = &self.text[..at as usize];
        let rest = before.trim_end_matches([' ', '\t']);
        (rest.is_empty() || rest.ends_with(['\n', '\u{feff}'])).then(|| &before[rest.len()..])
    }

    /// Puts `new` before what starts at `at`: on a line of its own if that has one.
    fn put_before(&mut self, at: u32, new: &str) {
        let separator = self
            .indentation(at)
            .map_or(" ".to_owned(), |blanks| format!("{}{blanks}", self.newline));
        self.insert(at, format!("{new}{separator}"));
    }

    /// Puts `new` after `span`: on a line of its own if that has one, so that a comment stays with it.
    fn put_after(&mut self, span: Span, new: &str) {
        let after = &self.text[span.end as usize..];
        let next = after.trim_start_matches([' ', '\t']);
        match self
            .indentation(span.start)
            .filter(|_| next.is_empty() || next.starts_with(['\r', '\n']) || next.starts_with("//"))
        {
            Some(blanks) => self.insert(
                span.end + after.find(['\r', '\n']).unwrap_or(after.len()) as u32,
                format!("{}{blanks}{new}", self.newline),
            ),
            None => self.insert(span.end, format!(" {new}")),
        }
    }

    fn put_first(&mut self, block: &ir::Block, new: &str) {
        match tokens(&self.text[block.inside.range()]).next() {
            Some(Ok((offset, ..))) => self.put_before(block.inside.start + offset as u32, new),
            _ => self.insert(
                block.inside.start,
                format!(
                    " {new}{}",
                    if block.inside.range().is_empty() {
                        " "
                    } else {
                        ""
                    }
                ),
            ),
        }
    }

    /// Takes the copies that it writes out of `insertions`.
    fn body(&mut self, body: &ir::Body, insertions: &mut Insertions) {
        let blocks: FxHashMap<&str, &ir::Block> = body
            .blocks
            .iter()
            .map(|block| (block.name.text.as_str(), block))
            .collect();
        let targets = |block: &'_ ir::Block| {
            if let Terminator::Goto(targets) = &block.terminator {
                targets.clone()
            } else {
                Vec::new()
            }
        };
        let entry = &body.blocks[0];
        let mut incoming = body
            .blocks
            .iter()
            .flat_map(|block| {
                targets(block)
                    .into_iter()
                    .map(|target| target.text)
                    .unique()
            })
            .counts();
        *incoming.entry(entry.name.text.clone()).or_default() += 1;
        let mut taken: FxHashSet<String> = incoming
            .keys()
            .cloned()
            .chain(blocks.keys().map(|&name| name.to_owned()))
            .collect();
        // Destroys go first in a block that only this edge enters. Otherwise they get a block of their own.
        let mut on_edge = |editor: &mut Self, from: Option<usize>, to: &str, name: String| {
            let destroys = destroy(insertions.on_edge.get(&(from, to.to_owned()))?);
            if let Some(block) = blocks.get(to).filter(|_| incoming[to] == 1) {
                editor.put_first(block, &destroys);
                return None;
            }
            let name = (1..)
                .map(|n| {
                    if n == 1 {
                        name.clone()
                    } else {
                        format!("{name}_{n}")
                    }
                })
                .find(|name| taken.insert(name.clone()))?;
            Some((format!("block {name} {{ {destroys} goto {to}; }}"), name))
        };

        if let Some((new, _)) = on_edge(self, None, &entry.name.text, "entry".to_owned()) {
            self.put_before(entry.span.start, &new);
        }
        let (mut index, mut later) = (0, Vec::new());
        for block in &body.blocks {
            later.push((block, index));
            index += block.statements.len().max(1);
            let mut renamed: FxHashMap<String, Option<String>> = FxHashMap::default();
            for target in targets(block) {
                let name = renamed.entry(target.text.clone()).or_insert_with(|| {
                    let (new, name) = on_edge(
                        self,
                        Some(index - 1),
                        &target.text,
                        format!("{}_to_{}", block.name.text, target.text),
                    )?;
                    self.put_after(block.span, &new);
                    Some(name)
                });
                self.edits
                    .extend(name.clone().map(|name| (target.span, name)));
            }
        }
        for (block, first) in later {
            if let Some(places) = insertions
                .after_use
                .get(&first)
                .filter(|_| block.statements.is_empty())
            {
                self.put_first(block, &destroy(places));
            }
            (first..)
                .zip(&block.statements)
                .for_each(|(index, statement)| self.statement(statement, index, insertions));
        }
    }

    fn statement(&mut self, statement: &ir::Statement, index: usize, insertions: &mut Insertions) {
        let mut operands = 0..;
        let mut texts: Vec<(bool, String)> = Vec::new();
        for effect in &statement.at_mid {
            let (mut text, mut copied) = (String::new(), effect.span.start as usize);
            let has_operands = matches!(effect.name.text.as_str(), "use" | "consume" | "copy");
            for ir::Argument { value, .. } in effect
                .arguments
                .iter()
                .filter(|argument| has_operands && !argument.value.text.starts_with('\''))
            {
                let copy = (
                    index,
                    operands.next().unwrap_or_default(),
                    value.text.clone(),
                );
                if effect.name.text == "consume" && insertions.copies.remove(&copy) {
                    text.extend([
                        &self.text[copied..value.span.start as usize],
                        "copy(",
                        &self.text[value.span.range()],
                        ")",
                    ]);
                    copied = value.span.end as usize;
                }
            }
            texts.push((
                effect.name.text == "def",
                text + &self.text[copied..effect.span.end as usize],
            ));
        }

        let [mut after_use, after_def] = [&insertions.after_use, &insertions.after_def]
            .map(|rows| rows.get(&index).map_or(&[][..], Vec::as_slice));
        // What dies with the operands goes before the definitions, which splits the statement.
        if !after_use.is_empty() && texts.iter().any(|&(is_def, _)| is_def) {
            texts.sort_by_key(|&(is_def, _)| is_def);
            let destroys = destroy(std::mem::take(&mut after_use));
            match &statement.at_mid[..=texts.partition_point(|&(is_def, _)| !is_def)] {
                [.., before, first_def] => {
                    let mut gap =
                        tokens(&self.text[before.span.end as usize..first_def.span.start as usize])
                            .flatten();
                    let comma = before.span.end as usize
                        + gap
                            .find(|(_, token, _)| *token == Token::Comma)
                            .map_or(0, |(at, ..)| at);
                    self.edits
                        .push((Span::new(comma, comma + 1), format!("; {destroys}")));
                }
                _ => self.put_before(statement.span.start, &destroys),
            }
        }
        let changed = statement
            .at_mid
            .iter()
            .zip(texts)
            .filter(|(effect, (_, new))| *new != self.text[effect.span.range()]);
        self.edits
            .extend(changed.map(|(effect, (_, new))| (effect.span, new)));
        if after_use.len() + after_def.len() > 0 {
            self.put_after(statement.span, &destroy(&[after_use, after_def].concat()));
        }
    }
}
