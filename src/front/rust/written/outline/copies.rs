//! Finds a file's copies, each with what stands around it and with the uses of its variable.
//!
//! A copy that is not found here, such as one within an unknown macro, gets no edit.

use rustc_hash::{FxHashMap, FxHashSet};
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Local, Pat, Stmt};

use super::operands::{CopyCall, as_copy_call, operands, stripped};
use super::parse::{Tree, bytes, span_of};
use super::scopes::{Binding, Scopes};
use super::syntax::{CopyText, Expression, Setting, Slot, Variable};
use super::{macros, slots};

/// By the offset of the method's name.
pub fn read(tree: &Tree) -> FxHashMap<u32, CopyText> {
    let mut reader = Reader::default();
    for statement in &tree.statements {
        reader.visit_stmt(statement);
    }
    // Without the call, its import would be unused.
    let needs_call = |name: &String| reader.imported.contains(name) && !reader.named.contains(name);
    let has_edit = |copy: &CopyText| !copy.qualifier.as_ref().is_some_and(needs_call);
    reader.copies.retain(|_, copy| has_edit(copy));
    reader.copies
}

#[derive(Default)]
struct Reader {
    copies: FxHashMap<u32, CopyText>,
    scopes: Scopes,
    /// How many `move` closures and blocks are being read.
    moves: usize,
    imported: FxHashSet<String>,
    /// What paths start with, other than those of copies.
    named: FxHashSet<String>,
}

impl Reader {
    fn read(&mut self, mut expression: &Expr, slot: Slot) {
        let mut parentheses = None;
        while let Expr::Paren(it) = expression {
            parentheses = parentheses.or(Some(bytes(it.paren_token.span.join())));
            expression = &it.expr;
        }
        let setting = Setting { parentheses, slot };
        if let Some(name) = name_of(expression) {
            self.add_use(name, setting.clone());
        }
        if let Some(call) = as_copy_call(expression) {
            self.add_copy(&call, expression, setting.clone());
            if call.path.is_some() {
                return self.read(call.subject, Slot::Argument);
            }
        }
        match slots::operands_of(expression, &setting) {
            Some(operands) => {
                for (operand, slot) in operands {
                    self.read(operand, slot);
                }
            }
            None => self.read_compound(expression),
        }
    }

    fn read_compound(&mut self, expression: &Expr) {
        let depth = self.scopes.depth();
        match expression {
            // What it binds lasts to the end of the `if`, the `while` or the arm.
            Expr::Let(it) => {
                self.read(&it.expr, Slot::Matched);
                return self.visit_pat(&it.pat);
            }
            Expr::If(it) => {
                self.read(&it.cond, Slot::Head);
                self.visit_block(&it.then_branch);
                self.scopes.leave(depth);
                if let Some((_, otherwise)) = &it.else_branch {
                    self.read(otherwise, Slot::Value);
                }
            }
            Expr::While(it) => {
                self.read(&it.cond, Slot::Head);
                self.visit_block(&it.body);
            }
            Expr::ForLoop(it) => {
                self.read(&it.expr, Slot::Head);
                self.visit_pat(&it.pat);
                self.visit_block(&it.body);
            }
            Expr::Match(it) => {
                self.read(&it.expr, Slot::Matched);
                for arm in &it.arms {
                    self.visit_pat(&arm.pat);
                    self.read(&arm.body, Slot::Value);
                    self.scopes.leave(depth);
                }
            }
            Expr::Closure(it) => self.capturing(it.capture.is_some(), |reader| {
                for parameter in &it.inputs {
                    reader.visit_pat(parameter);
                }
                reader.read(&it.body, Slot::Value);
            }),
            Expr::Async(it) => {
                self.capturing(it.capture.is_some(), |reader| reader.visit_block(&it.block));
            }
            _ => visit::visit_expr(self, expression),
        }
        self.scopes.leave(depth);
    }

    fn capturing(&mut self, is_move: bool, read: impl FnOnce(&mut Self)) {
        self.moves += usize::from(is_move);
        read(self);
        self.moves -= usize::from(is_move);
    }

    fn add_copy(&mut self, call: &CopyCall<'_>, expression: &Expr, setting: Setting) {
        // An edit of the `&y` in `T::clone(&y)` would overlap that of the call.
        if let Some(name) = call.path.and(name_of(stripped(call.subject).0)) {
            self.lose_track(&name.to_string());
        }
        let qualifier = call.path.and_then(|it| it.path.segments.first());
        let copy = CopyText {
            expression: Expression {
                span: span_of(expression),
                setting,
            },
            operands: operands(call.subject),
            qualifier: qualifier.map(|it| it.ident.to_string()),
            variable: None,
        };
        self.copies.insert(bytes(call.name.span()).start, copy);
    }

    fn add_use(&mut self, name: &Ident, setting: Setting) {
        let Some(binding) = self.scopes.find(&name.to_string()) else {
            return;
        };
        // A `move` closure that took a field of the copy would take the reference instead.
        if binding.moves != self.moves {
            return self.lose_track(&name.to_string());
        }
        let copy = self.copies.get_mut(&binding.copy);
        if let Some(variable) = copy.and_then(|it| it.variable.as_mut()) {
            let span = bytes(name.span());
            variable.uses.push(Expression { span, setting });
        }
    }

    fn lose_track(&mut self, name: &str) {
        let binding = self.scopes.find(name);
        if let Some(copy) = binding.and_then(|it| self.copies.get_mut(&it.copy)) {
            copy.variable = None;
        }
    }

    /// Follows the variable of `let y = x.clone();`.
    fn track(&mut self, name: &Ident, local: &Local, mut value: &Expr) -> Option<()> {
        while let Expr::Paren(it) = value {
            value = &it.expr;
        }
        let copy = bytes(as_copy_call(value)?.name.span()).start;
        let annotation = match &local.pat {
            Pat::Type(typed) => Some(span_of(&typed.ty).start),
            _ => None,
        };
        self.copies.get_mut(&copy)?.variable = Some(Variable {
            annotation,
            uses: Vec::new(),
        });
        let moves = self.moves;
        self.scopes
            .bind(&name.to_string(), Some(Binding { copy, moves }));
        Some(())
    }
}

fn name_of(expression: &Expr) -> Option<&Ident> {
    match expression {
        Expr::Path(it) if it.qself.is_none() => it.path.get_ident(),
        _ => None,
    }
}

/// The pattern, if it only names a variable that holds the value.
fn as_variable(pattern: &Pat) -> Option<&syn::PatIdent> {
    match pattern {
        Pat::Type(typed) => as_variable(&typed.pat),
        Pat::Ident(it) if it.by_ref.is_none() && it.subpat.is_none() => Some(it),
        _ => None,
    }
}

impl<'a> Visit<'a> for Reader {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.read(expression, Slot::Fixed);
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        let depth = self.scopes.depth();
        for statement in &block.stmts {
            match statement {
                Stmt::Expr(tail, None) => self.read(tail, Slot::Value),
                _ => self.visit_stmt(statement),
            }
        }
        self.scopes.leave(depth);
    }

    fn visit_local(&mut self, local: &'a Local) {
        let Some(init) = &local.init else {
            return self.visit_pat(&local.pat);
        };
        let variable = as_variable(&local.pat).filter(|_| init.diverge.is_none());
        let slot = variable.map_or(Slot::Matched, |_| Slot::Initializer);
        self.read(&init.expr, slot);
        if let Some((_, otherwise)) = &init.diverge {
            self.visit_expr(otherwise);
        }
        self.visit_pat(&local.pat);
        if let Some(variable) = variable.filter(|it| it.mutability.is_none()) {
            self.track(&variable.ident, local, &init.expr);
        }
    }

    fn visit_pat_ident(&mut self, pattern: &'a syn::PatIdent) {
        self.scopes.bind(&pattern.ident.to_string(), None);
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_item(&mut self, item: &'a syn::Item) {
        // No item sees the variables around it, except that the rules of a macro do.
        if matches!(item, syn::Item::Macro(_)) {
            return visit::visit_item(self, item);
        }
        let outer = std::mem::take(&mut self.scopes);
        visit::visit_item(self, item);
        self.scopes = outer;
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let Some(arguments) = macros::arguments(call) else {
            let mut names = Vec::new();
            macros::names_in(call.tokens.clone(), &mut names);
            for name in names {
                self.lose_track(&name);
            }
            return;
        };
        for (argument, slot) in arguments.expressions {
            self.read(&argument, slot);
        }
        if let Some((pattern, guard)) = arguments.pattern {
            let depth = self.scopes.depth();
            self.visit_pat(&pattern);
            if let Some(guard) = guard {
                self.read(&guard, Slot::Head);
            }
            self.scopes.leave(depth);
        }
    }

    fn visit_path(&mut self, path: &'a syn::Path) {
        let first = path.segments.first();
        self.named.extend(first.map(|it| it.ident.to_string()));
        visit::visit_path(self, path);
    }

    fn visit_use_name(&mut self, it: &'a syn::UseName) {
        self.imported.insert(it.ident.to_string());
    }

    fn visit_use_rename(&mut self, it: &'a syn::UseRename) {
        self.imported.insert(it.rename.to_string());
    }
}
