//! What a path in a dump stands for.
//!
//! A whole path starts at the root of the body's crate, or with the name of another crate. In a
//! signature or a callee, it starts at the last name that nothing else in sight has.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::package::{CrateId, Home};
use super::standard;
use crate::front::rust::mir::Mir;
use crate::front::rust::mir::text::{ends_with_path, last_name};

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// Of the language or of the standard library, with its path from `std`.
    Standard(String),
    /// Of the package, with its path within its crate.
    Own(CrateId, String),
    /// Of another crate, or made by a macro, with its path as it is written.
    Other(String),
    /// The dump has only this name for it, and nothing says whose it is.
    Unknown(String),
    /// A type parameter, a `dyn`, or the like.
    Opaque,
}

/// The paths of one body.
pub struct Paths<'p, 't> {
    pub home: Home<'p>,
    type_parameters: Vec<String>,
    /// The whole paths that the body has, by their last names.
    whole: FxHashMap<&'t str, Vec<(&'t str, Item)>>,
}

impl Item {
    /// As `type_head` has it.
    pub fn head(&self, home: Home<'_>) -> String {
        match self {
            Self::Standard(path) | Self::Other(path) => path.clone(),
            Self::Own(krate, path) => format!("{}::{path}", home.at(*krate).own().qualifier),
            Self::Unknown(name) if name.is_empty() => "?".to_owned(),
            Self::Unknown(name) => format!("?::{name}"),
            Self::Opaque => "opaque".to_owned(),
        }
    }
}

impl<'p, 't> Paths<'p, 't> {
    pub fn of(mir: &Mir<'t>, home: Home<'p>) -> Self {
        Self {
            home,
            type_parameters: home.written().type_parameters(mir),
            whole: FxHashMap::default(),
        }
    }

    /// The type with this whole path.
    pub fn learn(&mut self, path: &'t str) -> Item {
        let namesakes = self.whole.get(last_name(path)).into_iter().flatten();
        if let Some((_, item)) = namesakes.into_iter().find(|(known, _)| *known == path) {
            return item.clone();
        }
        let item = match self.exactly(path) {
            Some(item) => item,
            None if path.contains("::") => Item::Other(path.to_owned()),
            None => Item::Opaque,
        };
        let namesakes = self.whole.entry(last_name(path)).or_default();
        namesakes.push((path, item.clone()));
        item
    }

    /// The type or module that a signature or a callee calls so.
    pub fn of_short(&self, path: &str) -> Item {
        let known = self.exactly(path).or_else(|| self.in_body(path));
        let known = known.or_else(|| self.declared_ending_in(path));
        known.unwrap_or_else(|| foreign(path, standard::type_named(path)))
    }

    pub fn of_trait(&self, path: &str) -> Item {
        let declared = self.home.declarations().trait_ending_in(path);
        match (declared, standard::whole_path(path)) {
            (Some(own), _) => Item::Own(self.home.id, own.to_owned()),
            (None, Some(whole)) => Item::Standard(whole),
            (None, None) => foreign(path, standard::is_trait(path).then(|| path.to_owned())),
        }
    }

    /// What the path is if it is whole.
    fn exactly(&self, path: &str) -> Option<Item> {
        if self.type_parameters.iter().any(|name| name == path) {
            return Some(Item::Opaque);
        }
        if self.home.declarations().has_type(path) {
            return Some(Item::Own(self.home.id, path.to_owned()));
        }
        if let Some(whole) = standard::whole_path(path) {
            return Some(Item::Standard(whole));
        }
        let (name, inner) = path.split_once("::")?;
        let library = self.home.libraries().find(|it| it.own().name == name)?;
        let declarations = library.declarations();
        let mut meanings = declarations.meanings(inner).into_iter();
        Some(Item::Own(
            library.id,
            meanings.find(|it| declarations.has_type(it))?,
        ))
    }

    fn in_body(&self, path: &str) -> Option<Item> {
        let namesakes = self.whole.get(last_name(path))?;
        let same = namesakes.iter().find(|(whole, _)| *whole == path);
        let longer = namesakes
            .iter()
            .filter(|(whole, _)| ends_with_path(whole, path));
        let (_, item) = same.or(longer.exactly_one().ok())?;
        Some(item.clone())
    }

    /// rustc shortens no path to a name that the crate has for something else.
    fn declared_ending_in(&self, path: &str) -> Option<Item> {
        let declared = self.home.declarations().types_ending_in(path);
        match declared[..] {
            [] => None,
            [only] => Some(Item::Own(self.home.id, only.to_owned())),
            _ => Some(Item::Unknown(path.to_owned())),
        }
    }
}

fn foreign(path: &str, in_std: Option<String>) -> Item {
    match in_std {
        Some(whole) => Item::Standard(whole),
        None if path.contains("::") => Item::Other(path.to_owned()),
        None => Item::Unknown(path.to_owned()),
    }
}
