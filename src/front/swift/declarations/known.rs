//! What is known about types and closures, and the questions that it answers.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::front::swift::names::{Member, last_name};
use crate::front::swift::types::{self, Nominal};

/// Copyable types of the standard library that are not trivial.
const COPYABLE: [&str; 8] = [
    "String",
    "Substring",
    "Character",
    "Array",
    "Dictionary",
    "Set",
    "Any",
    "AnyObject",
];
/// Noncopyable types of the standard library.
const NONCOPYABLE: [&str; 2] = ["Atomic", "Mutex"];
/// How far into a type its copyability is followed.
const NESTING: usize = 32;

/// A stored property.
#[derive(Clone, Copy)]
pub struct Field<'s> {
    pub name: &'s str,
    pub ty: &'s str,
}

/// An argument of a function.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Argument<'s> {
    pub function: &'s str,
    pub index: usize,
}

/// Types go by their last name, as they do in the members that instructions name.
#[derive(Default)]
pub struct Declarations<'s> {
    pub(super) noncopyable: FxHashSet<&'s str>,
    pub(super) copyable: FxHashSet<&'s str>,
    /// Some variable of it has no mark.
    pub(super) unmarked: FxHashSet<&'s str>,
    /// Copyable just if its generic arguments are.
    pub(super) conditional: FxHashSet<&'s str>,
    pub(super) with_deinit: FxHashSet<&'s str>,
    /// The stored properties of each declared struct.
    pub(super) fields: FxHashMap<&'s str, Vec<Field<'s>>>,
    /// Fields, as `Type.field`, that have a getter which copies them.
    pub(super) copied_fields: FxHashSet<&'s str>,
    /// The `inout` arguments that a function assigns before anything else.
    pub(super) overwritten: FxHashSet<Argument<'s>>,
    /// The names of globals and properties, by the symbols of their storage and their accessors.
    pub(super) properties: FxHashMap<&'s str, &'s str>,
}

impl<'s> Declarations<'s> {
    /// Whether `ty` is noncopyable in a function with these generic requirements, if that is known.
    pub fn is_noncopyable(&self, ty: &str, generics: &str) -> Option<bool> {
        self.is_noncopyable_at(types::object(ty), generics, 0)
    }

    fn is_noncopyable_at(&self, ty: &str, generics: &str, depth: usize) -> Option<bool> {
        if ty.is_empty() || depth == NESTING {
            return None;
        }
        if types::is_wrapped(ty) || types::is_suppressed(ty, generics) {
            return Some(true);
        }
        if let Some(parts) = types::components(ty) {
            return self.is_any_noncopyable(parts, generics, depth + 1);
        }
        if ty.starts_with("any ") {
            return Some(ty.contains("~Copyable"));
        }
        // Functions, metatypes, collections in brackets and boxes.
        let is_structural = ty.starts_with(['@', '[', '(', '{']);
        if is_structural || generics.split([' ', ',']).any(|parameter| parameter == ty) {
            return Some(false);
        }
        let Nominal { name, arguments } = types::nominal(ty);
        if self.conditional.contains(name) {
            return self.is_any_noncopyable(types::elements(arguments), generics, depth + 1);
        }
        self.is_noncopyable_by_name(name, ty)
    }

    /// One part that is noncopyable decides, even if others are unknown.
    fn is_any_noncopyable<'t>(
        &self,
        parts: impl Iterator<Item = &'t str>,
        generics: &str,
        depth: usize,
    ) -> Option<bool> {
        let mut answer = Some(false);
        for part in parts {
            match self.is_noncopyable_at(part, generics, depth) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
        }
        answer
    }

    fn is_noncopyable_by_name(&self, name: &str, ty: &str) -> Option<bool> {
        let is_noncopyable = self.noncopyable.contains(name);
        let is_copyable = self.copyable.contains(name);
        match (is_noncopyable, is_copyable) {
            // Two nested types share the name.
            (true, true) => None,
            (true, false) => Some(true),
            (false, true) => Some(false),
            _ if self.unmarked.contains(name) => Some(false),
            _ if COPYABLE.contains(&name) || types::is_trivial(ty) => Some(false),
            _ if NONCOPYABLE.contains(&name) => Some(true),
            _ => None,
        }
    }

    /// Whether a field of a noncopyable value is noncopyable too. `member` is as in an instruction.
    pub fn is_noncopyable_field(&self, member: &str, ty: &str, generics: &str) -> bool {
        if let Some(known) = self.is_noncopyable(ty, generics) {
            return known;
        }
        let is_declared = self.fields.contains_key(Member::parse(member).owner);
        !is_declared && !self.copied_fields.contains(member)
    }

    pub fn has_deinit(&self, name: &str) -> bool {
        self.with_deinit.contains(name)
    }

    /// The stored properties of a struct, if it is declared.
    pub fn fields(&self, name: &str) -> Option<&[Field<'s>]> {
        self.fields.get(name).map(Vec::as_slice)
    }

    pub fn field_type(&self, member: &str) -> Option<&'s str> {
        let Member { owner, field } = Member::parse(member);
        let declared = self.fields(owner)?.iter().find(|it| it.name == field)?;
        Some(declared.ty)
    }

    /// Whether `function` assigns its argument at `index` without reading the old value.
    pub fn overwrites(&self, function: &str, index: usize) -> bool {
        self.overwritten.contains(&Argument { function, index })
    }

    /// The name of the variable that `symbol` stores or accesses.
    pub fn property(&self, symbol: &'s str) -> Option<&'s str> {
        let observed = self.properties.get(symbol).copied();
        observed.or_else(|| last_name(symbol))
    }
}
