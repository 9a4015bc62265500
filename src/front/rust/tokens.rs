//! A source file as tokens, with no blanks or comments.

use std::ops::Range;
use std::sync::Arc;

use ownlog_text::{Source, Span};
use proc_macro2::{TokenStream, TokenTree, token_stream};
use rustc_hash::FxHashMap;

pub struct SourceFile {
    pub source: Arc<Source>,
    tokens: Vec<Token>,
    /// Where each name stands in the arguments of a macro, other than as a field, in order.
    macro_arguments: FxHashMap<String, Vec<Span>>,
}

struct Token {
    span: Span,
    /// The innermost bracket that is open here.
    bracket: Option<usize>,
    /// The name of the innermost macro that has it in its arguments.
    call: Option<usize>,
}

/// A pair of brackets that is being read.
struct OpenGroup {
    bracket: usize,
    close: proc_macro2::Span,
    /// What follows it.
    rest: token_stream::IntoIter,
}

/// Some adjacent tokens.
#[derive(Clone)]
pub struct Passage<'f> {
    file: &'f SourceFile,
    range: Range<usize>,
}

pub fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl SourceFile {
    pub fn new(source: Arc<Source>) -> Self {
        let mut file = Self {
            source: source.clone(),
            tokens: Vec::new(),
            macro_arguments: FxHashMap::default(),
        };
        // A file that rustc has compiled has tokens, unless it has been edited since.
        file.read(source.text().parse().unwrap_or_default());
        // The tokenizer keeps a copy of each text for as long as its spans may be asked about.
        proc_macro2::extra::invalidate_current_thread_spans();
        file
    }

    fn read(&mut self, stream: TokenStream) {
        let mut trees = stream.into_iter();
        let mut around: Vec<OpenGroup> = Vec::new();
        loop {
            let bracket = around.last().map(|group| group.bracket);
            match trees.next() {
                Some(TokenTree::Group(group)) => around.push(OpenGroup {
                    bracket: self.push(group.span_open(), bracket),
                    close: group.span_close(),
                    rest: std::mem::replace(&mut trees, group.stream().into_iter()),
                }),
                Some(TokenTree::Ident(name)) => {
                    let index = self.push(name.span(), bracket);
                    self.note_name(index);
                }
                // A lifetime comes as a quote and a name.
                Some(TokenTree::Punct(quote)) if quote.as_char() == '\'' => {
                    let whole = trees.next().and_then(|name| quote.span().join(name.span()));
                    self.push(whole.unwrap_or(quote.span()), bracket);
                }
                Some(other) => {
                    self.push(other.span(), bracket);
                }
                None => {
                    let Some(group) = around.pop() else { return };
                    self.push(group.close, bracket);
                    trees = group.rest;
                }
            }
        }
    }

    fn push(&mut self, span: proc_macro2::Span, bracket: Option<usize>) -> usize {
        // A doc comment comes as the tokens of an attribute, which overlap. These must not.
        let reached = self.tokens.last().map_or(0, |last| last.span.end as usize);
        let bytes = span.byte_range();
        let span = Span::new(bytes.start.max(reached), bytes.end.max(reached));
        let call = bracket.and_then(|open| self.macro_before(open).or(self.tokens[open].call));
        self.tokens.push(Token {
            span,
            bracket,
            call,
        });
        self.tokens.len() - 1
    }

    /// The `name` in `name!(`. The `if` in `if !(` is none.
    fn macro_before(&self, open: usize) -> Option<usize> {
        let name = open.checked_sub(2)?;
        let touches = self.tokens[name].span.end == self.tokens[name + 1].span.start;
        let is_call = touches && self.word(name + 1) == "!";
        (is_call && is_name(self.word(name))).then_some(name)
    }

    /// The `name` in `macro_rules! name {`.
    fn macro_defined_at(&self, open: usize) -> Option<&str> {
        let start = open.checked_sub(3)?;
        let is_definition = self.word(start) == "macro_rules" && self.word(start + 1) == "!";
        is_definition.then(|| self.word(start + 2))
    }

    fn note_name(&mut self, index: usize) {
        let Token { span, call, .. } = self.tokens[index];
        if call.is_some() && !self.is_field(index) {
            let name = self.word(index).to_owned();
            self.macro_arguments.entry(name).or_default().push(span);
        }
    }

    fn is_field(&self, index: usize) -> bool {
        index >= 2 && self.word(index - 1) == "." && self.word(index - 2) != "."
    }

    fn word(&self, index: usize) -> &str {
        &self.source.text()[self.tokens[index].span.range()]
    }

    /// The tokens that overlap the span.
    pub fn passage(&self, span: Span) -> Passage<'_> {
        let start = self.tokens.partition_point(|it| it.span.end <= span.start);
        let end = self.tokens.partition_point(|it| it.span.start < span.end);
        Passage {
            file: self,
            range: start..end.max(start),
        }
    }

    /// Where `name` stands in the arguments of a macro, within a span.
    pub fn macro_arguments(&self, name: &str, within: Span) -> &[Span] {
        let Some(all) = self.macro_arguments.get(name) else {
            return &[];
        };
        let onwards = &all[all.partition_point(|it| it.start < within.start)..];
        &onwards[..onwards.partition_point(|it| it.end <= within.end)]
    }

    /// What follows `macro_rules! name`, up to the end of its rules.
    pub fn macro_rules(&self, name: &str) -> Option<Passage<'_>> {
        let open = (0..self.tokens.len()).find(|&it| self.macro_defined_at(it) == Some(name))?;
        let outside = self.tokens[open].bracket;
        let is_outside = |&index: &usize| self.tokens[index].bracket == outside;
        let end = (open + 1..self.tokens.len()).find(is_outside);
        Some(Passage {
            file: self,
            range: open..end.unwrap_or(self.tokens.len()),
        })
    }
}

impl<'f> Passage<'f> {
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &'f str> + use<'f> {
        let file = self.file;
        self.range.clone().map(|index| file.word(index))
    }

    /// The words before it, the nearest first.
    pub fn before(&self) -> impl Iterator<Item = &'f str> + use<'f> {
        self.with(0..self.range.start).words().rev()
    }

    pub fn after(&self) -> impl Iterator<Item = &'f str> + use<'f> {
        self.with(self.range.end..self.file.tokens.len()).words()
    }

    /// Nothing if it has no token.
    pub fn span(&self) -> Option<Span> {
        let tokens = &self.file.tokens[self.range.clone()];
        Some(tokens.first()?.span.to(tokens.last()?.span))
    }

    pub fn text(&self) -> &'f str {
        let text = self.file.source.text();
        self.span().map_or("", |span| &text[span.range()])
    }

    /// Some of its tokens, counted from its start.
    pub fn part(&self, range: Range<usize>) -> Self {
        let index = |offset: usize| self.range.end.min(self.range.start + offset);
        self.with(index(range.start)..index(range.end))
    }

    /// The opening bracket that it lies straight within.
    pub fn bracket(&self) -> Option<&'f str> {
        let open = self.file.tokens.get(self.range.start)?.bracket?;
        Some(self.file.word(open))
    }

    /// The names of the macros that have it in their arguments, the innermost first.
    pub fn macros(&self) -> impl Iterator<Item = &'f str> + use<'f> {
        let file = self.file;
        let innermost = file.tokens.get(self.range.start).and_then(|it| it.call);
        let names = std::iter::successors(innermost, |&name| file.tokens[name].call);
        names.map(|name| file.word(name))
    }

    /// The name of the macro that has it in its rules.
    pub fn defining_macro(&self) -> Option<&'f str> {
        let file = self.file;
        let innermost = file.tokens.get(self.range.start)?.bracket;
        let mut brackets = std::iter::successors(innermost, |&open| file.tokens[open].bracket);
        brackets.find_map(|open| file.macro_defined_at(open))
    }

    fn with(&self, range: Range<usize>) -> Self {
        Self {
            file: self.file,
            range,
        }
    }
}
