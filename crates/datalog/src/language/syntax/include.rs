//! Parses a rule file together with the files that it includes, each of them once.

use std::sync::Arc;

use ownlog_text::{Error, Location, Problem, Result, Source, Span};
use rustc_hash::FxHashSet;
use typed_arena::Arena;

use super::ast::{Item, ItemKind};
use super::lexer;
use crate::limits;

/// The text of one rule file.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The text, with its name for messages.
    pub source: Arc<Source>,
    /// The same for each way of naming one file.
    pub identity: String,
    /// Whether it comes with the caller and not from the user, whose files may reuse its names.
    pub is_library: bool,
}

/// Finds what `.include` names.
pub trait Includes {
    /// The file that `name` stands for in `from`. `at` is the directive, for an error to point at.
    fn find(&self, from: &Unit, name: &str, at: Location) -> Result<Unit>;
}

/// An item with the file that it stands in.
pub struct Placed<'s> {
    pub item: Item<'s>,
    pub source: &'s Arc<Source>,
    pub is_library: bool,
    /// How many `.include`s lead to that file.
    pub depth: usize,
}

impl Placed<'_> {
    pub fn location(&self) -> Location {
        self.source.at(self.item.span)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::at(self.source.at(span), message)
    }

    pub fn warning(&self, span: Span, message: impl Into<String>) -> Problem {
        Problem::at(self.source.at(span), message)
    }
}

/// A program with each included file in the place of its `.include`.
#[derive(Default)]
pub struct Expanded<'s> {
    pub items: Vec<Placed<'s>>,
    /// The text between the directives, in order.
    pieces: Vec<&'s str>,
    pub warnings: Vec<Problem>,
}

struct Loader<'s, 'i> {
    units: &'s Arena<Unit>,
    includes: &'i dyn Includes,
    seen: FxHashSet<&'s str>,
    expanded: Expanded<'s>,
}

/// Parses `unit` and what it includes. `units` keeps the texts that the items borrow from.
pub fn expand<'s>(
    units: &'s Arena<Unit>,
    unit: Unit,
    includes: &dyn Includes,
) -> Result<Expanded<'s>> {
    let mut loader = Loader {
        units,
        includes,
        seen: FxHashSet::default(),
        expanded: Expanded::default(),
    };
    loader.load(unit, 0)?;
    Ok(loader.expanded)
}

/// The text of a program as one file.
pub fn flatten(unit: Unit, includes: &dyn Includes) -> Result<String> {
    let units = Arena::new();
    let mut text = expand(&units, unit, includes)?.pieces.concat();
    while text.contains("\n\n\n") {
        text = text.replace("\n\n\n", "\n\n");
    }
    Ok(text)
}

impl Loader<'_, '_> {
    fn load(&mut self, unit: Unit, depth: usize) -> Result<()> {
        let unit = &*self.units.alloc(unit);
        if !self.seen.insert(&unit.identity) {
            return Ok(());
        }
        let source = &unit.source;
        let items = lexer::parse(source, &mut self.expanded.warnings)?;
        let mut copied = 0;
        for item in items {
            let ItemKind::Include(name) = &item.kind else {
                self.expanded.items.push(Placed {
                    item,
                    source,
                    is_library: unit.is_library,
                    depth,
                });
                continue;
            };
            let at = source.at(item.span);
            if depth == limits::INCLUDE_DEPTH {
                let message = format!("includes are nested over the limit of {depth}");
                return Err(Error::at(at, message));
            }
            let directive = item.span.range();
            let before = &source.text()[copied..directive.start];
            self.expanded.pieces.push(before);
            copied = directive.end;
            self.load(self.includes.find(unit, name, at)?, depth + 1)?;
        }
        self.expanded.pieces.push(&source.text()[copied..]);
        Ok(())
    }
}
