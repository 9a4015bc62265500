//! Gets as much of a tree from syn as can be had.

use ownlog_text::Span;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Block, Expr, Item, Stmt, Token};

/// syn recurses on nested code. This is far more than rustc parses with, and only reserved.
const STACK_BYTES: usize = 256 << 20;

pub struct Tree {
    pub attributes: Vec<Attribute>,
    pub statements: Vec<Stmt>,
}

/// The tokenizer's copy of the text ends with the thread too.
pub fn on_a_deep_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        // With no thread the outline stays empty, and then no edit is offered.
        let _ = builder.spawn_scoped(scope, work);
    });
}

pub fn file(text: &str) -> Tree {
    let tokens: TokenStream = without_shebang(text).parse().unwrap_or_default();
    let split =
        |input: syn::parse::ParseStream<'_>| Ok((Attribute::parse_inner(input)?, input.parse()?));
    let (attributes, rest) = split.parse2(tokens.clone()).unwrap_or((Vec::new(), tokens));
    Tree {
        attributes,
        statements: statements(rest),
    }
}

/// Blanks stand for the line, so that offsets stay.
fn without_shebang(text: &str) -> String {
    let after = text.strip_prefix("#!");
    if after.is_none_or(|rest| rest.trim_start().starts_with('[')) {
        return text.to_owned();
    }
    let end = text.find('\n').unwrap_or(text.len());
    " ".repeat(end) + &text[end..]
}

/// The items, statements and expressions among the tokens. What syn cannot parse, such as a
/// macro's own syntax or that of Rust 2015, is passed over, and the brackets in it are searched.
pub fn statements(tokens: TokenStream) -> Vec<Stmt> {
    if let Ok(all) = Block::parse_within.parse2(tokens.clone()) {
        return all;
    }
    if let Some(all) = expressions(tokens.clone()) {
        return all.into_iter().map(|it| Stmt::Expr(it, None)).collect();
    }
    let mut found = Vec::new();
    let mut piece = Vec::new();
    let mut trees = tokens.into_iter().peekable();
    while let Some(tree) = trees.next() {
        let ends_piece = match &tree {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            TokenTree::Punct(punct) => punct.as_char() == ';',
            _ => false,
        };
        piece.push(tree);
        if ends_piece || trees.peek().is_none() {
            found.extend(salvage(std::mem::take(&mut piece)));
        }
    }
    found
}

fn salvage(piece: Vec<TokenTree>) -> Vec<Stmt> {
    if let Ok(item) = syn::parse2::<Item>(piece.iter().cloned().collect()) {
        return vec![Stmt::Item(item)];
    }
    let mut found = Vec::new();
    for tree in piece {
        if let TokenTree::Group(group) = tree {
            found.extend(statements(group.stream()));
        }
    }
    found
}

/// Nothing unless the tokens are expressions between commas.
pub fn expressions(tokens: TokenStream) -> Option<Vec<Expr>> {
    let parser = Punctuated::<Expr, Token![,]>::parse_terminated;
    Some(parser.parse2(tokens).ok()?.into_iter().collect())
}

/// This takes time in proportion to the size of the node.
pub fn span_of(node: &impl Spanned) -> Span {
    bytes(node.span())
}

pub fn bytes(span: proc_macro2::Span) -> Span {
    let range = span.byte_range();
    Span::new(range.start, range.end)
}
