//! The types and the signatures of a file, which every body may name.

use std::collections::HashMap;
use std::sync::Arc;

use ownlog::compiler::{Mode, Source, Span};
use ownlog::{Error, Result};

use super::ir::{Builtin, Function};
use super::syntax::{File, FunctionItem, Members, Name, TypeItem};
use super::types::{Field, Type, Types};

/// Each with the mode and the type of its one parameter, and the type of its result.
#[rustfmt::skip]
const BUILTINS: [(&str, Builtin, Mode, Type, Type); 4] = [
    ("print", Builtin::Print, Mode::Borrowed, Type::ANYTHING, Type::NOTHING),
    ("drop",  Builtin::Drop,  Mode::Owned,    Type::ANYTHING, Type::NOTHING),
    ("mutex", Builtin::Mutex, Mode::Borrowed, Type::TEXT,     Type::MUTEX),
    ("lock",  Builtin::Lock,  Mode::Borrowed, Type::MUTEX,    Type::GUARD),
];

/// What a name means outside any function.
#[derive(Clone, Copy)]
pub enum Item {
    /// A builtin type or an enum, which has no constructor of its own.
    Type(Type),
    Struct(Type),
    Variant(Type, usize),
    Function(usize),
}

pub struct Items<'s> {
    pub source: &'s Arc<Source>,
    pub types: Types,
    /// With their parameters, and no blocks. The builtins come last.
    pub functions: Vec<Function>,
    names: HashMap<String, Item>,
}

impl<'s> Items<'s> {
    pub fn of(file: &File<'s>, source: &'s Arc<Source>) -> Result<Self> {
        let mut items = Self {
            source,
            types: Types::builtin(),
            functions: Vec::new(),
            names: HashMap::new(),
        };
        for ty in [Type::INT, Type::TEXT, Type::MUTEX, Type::GUARD] {
            let name = items.types[ty].name.clone();
            items.names.insert(name, Item::Type(ty));
        }
        for (index, (name, ..)) in (file.functions.len()..).zip(BUILTINS) {
            items.names.insert(name.to_owned(), Item::Function(index));
        }
        for item in &file.types {
            let ty = items.types.add(item.name.text);
            match item.members {
                Members::Fields(_) => items.define(item.name, Item::Struct(ty))?,
                Members::Variants(_) => items.define(item.name, Item::Type(ty))?,
            }
        }
        for item in &file.types {
            items.add_members(item)?;
        }
        items.types.spread_uniqueness();
        for item in &file.functions {
            items.add_function(item)?;
        }
        items.add_builtins();
        Ok(items)
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::at(self.source.at(span), message)
    }

    pub fn find(&self, name: Name<'_>) -> Result<Item> {
        let found = self.names.get(name.text).copied();
        found.ok_or_else(|| self.error(name.span, format!("`{}` is not defined", name.text)))
    }

    pub fn type_named(&self, name: Name<'_>) -> Result<Type> {
        match self.find(name)? {
            Item::Type(ty) | Item::Struct(ty) => Ok(ty),
            _ => Err(self.error(name.span, "this is no type")),
        }
    }

    /// No signature can say what a value borrows, so a guard goes nowhere that would hide it.
    fn loanless_type(&self, name: Name<'_>) -> Result<Type> {
        match self.type_named(name)? {
            Type::GUARD => Err(self.error(name.span, "a guard cannot be kept here")),
            ty => Ok(ty),
        }
    }

    fn define(&mut self, name: Name<'_>, item: Item) -> Result<()> {
        match self.names.insert(name.text.to_owned(), item) {
            Some(_) => Err(self.error(name.span, format!("`{}` is defined twice", name.text))),
            None => Ok(()),
        }
    }

    fn add_field(&mut self, to: Type, name: String, ty: Name<'_>) -> Result<()> {
        let ty = self.loanless_type(ty)?;
        self.types[to].fields.push(Field { name, ty });
        Ok(())
    }

    fn add_members(&mut self, item: &TypeItem<'_>) -> Result<()> {
        let whole = self.type_named(item.name)?;
        self.types[whole].is_unique = item.is_unique;
        match &item.members {
            Members::Fields(fields) => {
                for field in fields {
                    self.add_field(whole, field.name.text.to_owned(), field.ty)?;
                }
            }
            Members::Variants(variants) => {
                self.types[whole].is_enum = true;
                for (index, pattern) in variants.iter().enumerate() {
                    self.define(pattern.variant, Item::Variant(whole, index))?;
                    let name = pattern.variant.text.to_owned();
                    let ty = self.types.add(&name);
                    self.types[whole].fields.push(Field { name, ty });
                    for (position, &field) in pattern.fields.iter().enumerate() {
                        self.add_field(ty, position.to_string(), field)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add_function(&mut self, item: &FunctionItem<'_>) -> Result<()> {
        self.define(item.name, Item::Function(self.functions.len()))?;
        let result = match item.result {
            Some(name) => self.loanless_type(name)?,
            None => Type::NOTHING,
        };
        let mut function = signature(item.name.text, result);
        for parameter in &item.parameters {
            let ty = match parameter.mode {
                Some(Mode::Inout) => self.loanless_type(parameter.typed.ty)?,
                _ => self.type_named(parameter.typed.ty)?,
            };
            let Name { text, span } = parameter.typed.name;
            function.add_variable(text.to_owned(), ty, span);
            function.modes.push(parameter.mode);
        }
        self.functions.push(function);
        Ok(())
    }

    fn add_builtins(&mut self) {
        for (name, builtin, mode, parameter, result) in BUILTINS {
            let mut function = signature(name, result);
            function.builtin = Some(builtin);
            function.temporary(parameter, Span::default());
            function.modes.push(Some(mode));
            self.functions.push(function);
        }
    }
}

fn signature(name: &str, result: Type) -> Function {
    Function {
        name: name.to_owned(),
        modes: Vec::new(),
        variables: Vec::new(),
        result,
        builtin: None,
        blocks: Vec::new(),
    }
}
