//! Finds a file's types, modules, macros and functions, and where copies are to be kept.

use std::path::PathBuf;

use itertools::Itertools;
use ownlog_text::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Generics, Ident, Item, Signature, Stmt};

use super::parse::{self, Tree, bytes, span_of};
use super::{
    Function, Hazards, MacroDefinition, ModuleFile, Outline, TypeName, attributes, comments,
    imports,
};
use crate::front::rust::tokens::is_name;

pub fn read(tree: &Tree, outline: &mut Outline) {
    let kept_lines = comments::kept_lines(&outline.file);
    for &line in &kept_lines {
        outline.kept.push(line, true);
    }
    let whole = Span::new(0, outline.file.source.text().len());
    for keeps in tree.attributes.iter().filter_map(attributes::keeps_copies) {
        outline.kept.push(whole, keeps);
    }
    let mut reader = Reader {
        outline,
        kept_lines,
        within: Vec::new(),
        directory: PathBuf::new(),
        in_macro: false,
        type_parameters: Vec::new(),
        lint: None,
    };
    for statement in &tree.statements {
        reader.visit_stmt(statement);
    }
}

struct Reader<'o> {
    outline: &'o mut Outline,
    kept_lines: Vec<Span>,
    /// The names of the modules and functions that are being read.
    within: Vec<String>,
    directory: PathBuf,
    in_macro: bool,
    /// Those of the `impl` or the trait that is being read.
    type_parameters: Vec<String>,
    /// What the attributes of the node that is being read have said so far.
    lint: Option<Lint>,
}

#[derive(Clone, Copy)]
struct Lint {
    keeps: bool,
    /// Where its attribute starts, unless that was on an inner node.
    leading_at: Option<u32>,
}

impl Reader<'_> {
    /// Reads a node that can have attributes.
    fn attributed(&mut self, node: &impl Spanned, read: impl FnOnce(&mut Self)) {
        let outer = self.lint.take();
        read(self);
        let Some(lint) = std::mem::replace(&mut self.lint, outer) else {
            return;
        };
        let span = span_of(node);
        if lint.leading_at.is_some_and(|start| start != span.start) {
            return;
        }
        self.outline.kept.push(span, lint.keeps);
        // syn gives the attribute of `a = b;` to `a`, so what starts with this node has it too.
        self.lint = outer.or(Some(Lint {
            leading_at: Some(span.start),
            ..lint
        }));
    }

    fn function(&mut self, signature: &Signature, end: Span, read: impl FnOnce(&mut Self)) {
        let mut type_parameters = self.type_parameters.clone();
        type_parameters.extend(names_of(&signature.generics));
        self.add_function(span_of(signature).to(end), type_parameters);
        self.within.push(signature.ident.unraw().to_string());
        read(self);
        self.within.pop();
    }

    fn add_function(&mut self, span: Span, type_parameters: Vec<String>) {
        let words = self.outline.file.passage(span).words().tuple_windows();
        let calls = words.filter(|&(name, next)| next == "!" && is_name(name));
        let function = Function {
            type_parameters,
            hazards: self.hazards(span),
            macros: calls.map(|(name, _)| name.to_owned()).unique().collect(),
        };
        self.outline.functions.push(span, function);
    }

    /// By tokens, so that the arguments of any macro count.
    fn hazards(&self, span: Span) -> Hazards {
        let passage = self.outline.file.passage(span);
        let is_cfg = |words| matches!(words, ("#" | "!", "[", "cfg" | "cfg_attr"));
        Hazards {
            has_cfg: passage.words().tuple_windows().any(is_cfg),
            has_unsafe: passage.words().any(|word| word == "unsafe"),
        }
    }

    fn add_type(&mut self, name: &Ident, item: &Item) {
        if !matches!(item, Item::Trait(_)) {
            self.outline.templates.push(span_of(item), ());
        }
        self.outline.types.push(TypeName {
            within: self.within.clone(),
            name: name.unraw().to_string(),
            is_trait: matches!(item, Item::Trait(_)),
        });
    }

    fn add_macro(&mut self, name: &Ident, item: &Item) {
        let span = span_of(item);
        self.outline.templates.push(span, ());
        let mut hazards = self.hazards(span);
        // A macro that is defined within another, such as `cfg_if!`, may have several definitions.
        hazards.has_cfg |= self.in_macro;
        self.outline.macros.push(MacroDefinition {
            name: name.to_string(),
            hazards,
        });
    }
}

fn names_of(generics: &Generics) -> Vec<String> {
    let parameters = generics.type_params();
    parameters.map(|it| it.ident.to_string()).collect()
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        if let Some(keeps) = attributes::keeps_copies(attribute) {
            self.lint = Some(Lint {
                keeps,
                leading_at: None,
            });
        }
    }

    fn visit_item(&mut self, item: &'a Item) {
        let mut type_parameters = Vec::new();
        match item {
            Item::Struct(it) => self.add_type(&it.ident, item),
            Item::Enum(it) => self.add_type(&it.ident, item),
            Item::Union(it) => self.add_type(&it.ident, item),
            Item::Impl(it) => type_parameters = names_of(&it.generics),
            Item::Use(it) => self.outline.imports.extend(imports::of(it, &self.within)),
            Item::Trait(it) => {
                self.add_type(&it.ident, item);
                type_parameters = names_of(&it.generics);
                type_parameters.push("Self".to_owned());
            }
            Item::Const(it) => self.add_function(span_of(&it.expr), Vec::new()),
            Item::Static(it) => self.add_function(span_of(&it.expr), Vec::new()),
            Item::Macro(it) => match &it.ident {
                Some(name) => self.add_macro(name, item),
                None => self.add_function(bytes(it.mac.delimiter.span().join()), Vec::new()),
            },
            _ => {}
        }
        let outer = std::mem::replace(&mut self.type_parameters, type_parameters);
        self.attributed(item, |reader| visit::visit_item(reader, item));
        self.type_parameters = outer;
    }

    fn visit_item_mod(&mut self, module: &'a syn::ItemMod) {
        let name = module.ident.unraw().to_string();
        let paths = attributes::paths(&module.attrs);
        let outer = self.directory.clone();
        if module.content.is_some() {
            self.directory.push(paths.first().unwrap_or(&name));
        } else {
            self.outline.modules.push(ModuleFile {
                offset: bytes(module.ident.span()).start,
                within: self.within.clone(),
                directory: outer.clone(),
                name: name.clone(),
                paths,
                may_have_usual_path: !module.attrs.iter().any(|it| it.path().is_ident("path")),
            });
        }
        self.within.push(name);
        visit::visit_item_mod(self, module);
        self.within.pop();
        self.directory = outer;
    }

    fn visit_item_fn(&mut self, it: &'a syn::ItemFn) {
        let end = bytes(it.block.brace_token.span.close());
        self.function(&it.sig, end, |reader| visit::visit_item_fn(reader, it));
    }

    fn visit_impl_item_fn(&mut self, it: &'a syn::ImplItemFn) {
        let end = bytes(it.block.brace_token.span.close());
        self.function(&it.sig, end, |reader| visit::visit_impl_item_fn(reader, it));
    }

    fn visit_trait_item_fn(&mut self, it: &'a syn::TraitItemFn) {
        if let Some(block) = &it.default {
            let end = bytes(block.brace_token.span.close());
            self.function(&it.sig, end, |reader| {
                visit::visit_trait_item_fn(reader, it)
            });
        }
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let was_in_macro = std::mem::replace(&mut self.in_macro, true);
        for statement in &parse::statements(call.tokens.clone()) {
            self.visit_stmt(statement);
        }
        self.in_macro = was_in_macro;
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let is_simple = matches!(
            statement,
            Stmt::Local(_) | Stmt::Macro(_) | Stmt::Expr(_, Some(_))
        );
        // A comment that keeps the first line of a statement keeps the rest of it too.
        if is_simple && !self.kept_lines.is_empty() {
            let span = span_of(statement);
            let lines = &self.kept_lines;
            let line = lines.get(lines.partition_point(|line| line.end <= span.start));
            if line.is_some_and(|line| line.start <= span.start) {
                self.outline.kept.push(span, true);
            }
        }
        self.attributed(statement, |reader| visit::visit_stmt(reader, statement));
    }

    fn visit_impl_item(&mut self, item: &'a syn::ImplItem) {
        self.attributed(item, |reader| visit::visit_impl_item(reader, item));
    }

    fn visit_trait_item(&mut self, item: &'a syn::TraitItem) {
        self.attributed(item, |reader| visit::visit_trait_item(reader, item));
    }

    fn visit_expr(&mut self, expression: &'a syn::Expr) {
        self.attributed(expression, |reader| visit::visit_expr(reader, expression));
    }

    fn visit_arm(&mut self, arm: &'a syn::Arm) {
        self.attributed(arm, |reader| visit::visit_arm(reader, arm));
    }

    fn visit_field_value(&mut self, field: &'a syn::FieldValue) {
        self.attributed(field, |reader| visit::visit_field_value(reader, field));
    }
}
