//! Parses a rule file together with the files that it includes, each of them once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use typed_arena::Arena;

use super::ast::{Item, ItemKind};
use super::{RULE_SETS, builtin, grammar, lexer};
use crate::limits;
use crate::text::syntax::word_error;
use crate::text::{Error, Location, Result, Source, Span};

/// An item with the file that it stands in.
pub struct Placed<'s> {
    pub item: Item<'s>,
    pub source: &'s Arc<Source>,
    /// How many `.include`s lead to that file.
    pub depth: usize,
}

impl Placed<'_> {
    pub fn is_builtin(&self) -> bool {
        self.source.name().starts_with(builtin::PREFIX)
    }

    pub fn location(&self) -> Location {
        self.source.at(self.item.span)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::at(self.source.at(span), message)
    }
}

struct Loader<'s> {
    sources: &'s Arena<Arc<Source>>,
    seen: FxHashSet<PathBuf>,
    items: Vec<Placed<'s>>,
    /// All text so far, with each included file in the place of its `.include`.
    flat: Option<String>,
}

/// The items of `source`, with those of each included file in the place of its `.include`.
pub fn parse_all(sources: &Arena<Arc<Source>>, source: Arc<Source>) -> Result<Vec<Placed<'_>>> {
    let mut loader = Loader {
        sources,
        seen: FxHashSet::default(),
        items: Vec::new(),
        flat: None,
    };
    loader.load(source, 0)?;
    Ok(loader.items)
}

/// The text of a built-in rule set as one file.
pub fn flatten(source: Arc<Source>) -> Result<String> {
    let sources = Arena::new();
    let mut loader = Loader {
        sources: &sources,
        seen: FxHashSet::default(),
        items: Vec::new(),
        flat: Some(String::new()),
    };
    loader.load(source, 0)?;
    let mut text = loader.flat.unwrap_or_default();
    while text.contains("\n\n\n") {
        text = text.replace("\n\n\n", "\n\n");
    }
    Ok(text)
}

impl Loader<'_> {
    fn load(&mut self, source: Arc<Source>, depth: usize) -> Result<()> {
        let path = Path::new(source.name());
        let on_disk = (!source.name().starts_with(builtin::PREFIX))
            .then(|| path.canonicalize().ok())
            .flatten();
        if !self.seen.insert(on_disk.unwrap_or_else(|| path.to_owned())) {
            return Ok(());
        }
        let source = &*self.sources.alloc(source);
        let parsed = grammar::FileParser::new().parse(lexer::Tokens::new(source.text()));
        let mut copied = 0;
        for item in parsed.map_err(|error| word_error(source, error, lexer::describe))? {
            let placed = Placed {
                item,
                source,
                depth,
            };
            let ItemKind::Include(name) = &placed.item.kind else {
                self.items.push(placed);
                continue;
            };
            if depth == limits::INCLUDE_DEPTH {
                return Err(placed.error(
                    placed.item.span,
                    format!("includes are nested over the limit of {depth}"),
                ));
            }
            self.copy(&source.text()[copied..placed.item.span.start as usize]);
            copied = placed.item.span.end as usize;
            self.load(resolve(&placed, name)?, depth + 1)?;
        }
        self.copy(&source.text()[copied..]);
        Ok(())
    }

    fn copy(&mut self, text: &str) {
        if let Some(flat) = &mut self.flat {
            flat.push_str(text);
        }
    }
}

/// The search path is the directory of the including file, then the built-in files.
fn resolve(including: &Placed<'_>, name: &str) -> Result<Arc<Source>> {
    let own_name = including.source.name();
    let beside = Path::new(own_name).with_file_name(name);
    if !including.is_builtin() && beside.is_file() {
        return Source::read(&beside);
    }
    builtin(name).ok_or_else(|| {
        let message = format!(
            "there is no file `{}`, and no built-in rule set `{name}`",
            beside.display()
        );
        including
            .error(including.item.span, message)
            .suggest(name, RULE_SETS.map(|(name, _)| name))
    })
}
