//! What one file declares, and how its copies are written.
//!
//! syn's trees cannot leave the thread that made them, so all that is wanted is taken out at once.

mod attributes;
mod comments;
mod copies;
mod imports;
mod items;
mod macros;
mod operands;
mod parse;
mod scopes;
mod slots;
pub mod syntax;

use std::path::PathBuf;
use std::sync::Arc;

use ownlog_text::Span;
use rustc_hash::FxHashMap;

use crate::front::rust::mir::{Position, SourceSpan};
use crate::front::rust::tokens::SourceFile;
pub use imports::Import;
pub use macros::is_standard_macro;
use syntax::CopyText;

pub struct Outline {
    pub file: Arc<SourceFile>,
    pub types: Vec<TypeName>,
    pub imports: Vec<Import>,
    pub modules: Vec<ModuleFile>,
    pub macros: Vec<MacroDefinition>,
    /// Those that may get an edit, by the offset of the method's name.
    pub copies: FxHashMap<u32, CopyText>,
    functions: Nested<Function>,
    /// Whether the copies within are to be left alone.
    kept: Nested<bool>,
    /// Rules of macros and declarations of types. Code that lies there is a macro's or a derive's.
    templates: Nested<()>,
}

pub struct TypeName {
    /// The modules and functions of this file that are around it.
    pub within: Vec<String>,
    pub name: String,
    pub is_trait: bool,
}

/// A `mod name;`.
pub struct ModuleFile {
    pub offset: u32,
    pub within: Vec<String>,
    /// What the modules around it add to the directory.
    pub directory: PathBuf,
    pub name: String,
    /// What its `path` attributes say.
    pub paths: Vec<String>,
    pub may_have_usual_path: bool,
}

pub struct MacroDefinition {
    pub name: String,
    pub hazards: Hazards,
}

/// What a piece of text has that the analysis cannot see through.
#[derive(Clone, Copy, Default)]
pub struct Hazards {
    pub has_cfg: bool,
    pub has_unsafe: bool,
}

impl Hazards {
    pub fn add(&mut self, other: Self) {
        self.has_cfg |= other.has_cfg;
        self.has_unsafe |= other.has_unsafe;
    }
}

/// A function, or another item that has code.
pub struct Function {
    pub type_parameters: Vec<String>,
    pub hazards: Hazards,
    /// The names of the macros that it calls.
    pub macros: Vec<String>,
}

impl Outline {
    pub fn of(file: Arc<SourceFile>) -> Self {
        let mut outline = Self {
            file,
            types: Vec::new(),
            imports: Vec::new(),
            modules: Vec::new(),
            macros: Vec::new(),
            copies: FxHashMap::default(),
            functions: Nested::default(),
            kept: Nested::default(),
            templates: Nested::default(),
        };
        parse::on_a_deep_stack(|| {
            let tree = parse::file(outline.file.source.text());
            items::read(&tree, &mut outline);
            outline.copies = copies::read(&tree);
        });
        outline.functions.arrange();
        outline.kept.arrange();
        outline.templates.arrange();
        outline
    }

    pub fn offset(&self, position: Position) -> Option<u32> {
        self.file.source.offset((position.line, position.column))
    }

    pub fn span(&self, span: SourceSpan<'_>) -> Option<Span> {
        Some(Span {
            start: self.offset(span.start)?,
            end: self.offset(span.end)?,
        })
    }

    pub fn function_at(&self, position: Position) -> Option<&Function> {
        self.functions.innermost(self.offset(position)?)
    }

    /// Nothing if this file does not say.
    pub fn keeps(&self, offset: u32) -> Option<bool> {
        self.kept.innermost(offset).copied()
    }

    /// Whether the code there is neither a macro's own nor a derive's.
    pub fn is_written_at(&self, position: Position) -> bool {
        let offset = self.offset(position);
        offset.is_some_and(|it| self.templates.innermost(it).is_none())
    }
}

/// Spans with a value each.
struct Nested<T> {
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    span: Span,
    value: T,
    /// The last entry before it that reaches as far as its start.
    outer: Option<usize>,
}

impl<T> Default for Nested<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
        }
    }
}

impl<T> Nested<T> {
    fn push(&mut self, span: Span, value: T) {
        self.entries.push(Entry {
            span,
            value,
            outer: None,
        });
    }

    /// To be called once, between the last `push` and the first search.
    fn arrange(&mut self) {
        let order = |entry: &Entry<T>| (entry.span.start, u32::MAX - entry.span.end);
        self.entries.sort_by_key(order);
        for index in 1..self.entries.len() {
            self.entries[index].outer = self.reaching(index - 1, self.entries[index].span.start);
        }
    }

    fn innermost(&self, offset: u32) -> Option<&T> {
        let started = self.entries.partition_point(|it| it.span.start <= offset);
        let index = self.reaching(started.checked_sub(1)?, offset)?;
        Some(&self.entries[index].value)
    }

    fn reaching(&self, from: usize, offset: u32) -> Option<usize> {
        let mut outwards = std::iter::successors(Some(from), |&index| self.entries[index].outer);
        outwards.find(|&index| offset < self.entries[index].span.end)
    }
}
