//! Column types. A type is a set of values, and two types fit where their sets can overlap.

use std::borrow::Cow;

use index_vec::{IndexVec, define_index_type};
use ownlog_text::{Error, Problem, Result};
use smallvec::{SmallVec, smallvec};

use super::namespace::{Declared, Namespace};
use crate::data::Kind;
use crate::language::program::NamedType;
use crate::language::syntax::ast::{Declaration, Direction, ItemKind, Name, TypeDefinition};
use crate::language::syntax::include::Placed;
use crate::limits;

define_index_type! {
    /// A primitive or declared type.
    pub struct TypeId = u32;
}

impl TypeId {
    pub const NUMBER: Self = Self::from_raw_unchecked(0);
    pub const SYMBOL: Self = Self::from_raw_unchecked(1);

    pub fn is_primitive(self) -> bool {
        self == Self::NUMBER || self == Self::SYMBOL
    }
}

impl From<Kind> for TypeId {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Number => Self::NUMBER,
            Kind::Symbol => Self::SYMBOL,
        }
    }
}

/// The values of a type.
struct Set {
    kind: Kind,
    /// The primitive types and subtypes of which it is the union.
    members: SmallVec<[TypeId; 4]>,
    /// Those, and all that they are subtypes of.
    supertypes: SmallVec<[TypeId; 4]>,
}

/// A `.type`.
#[derive(Clone, Copy)]
struct Written<'s> {
    placed: &'s Placed<'s>,
    name: Name<'s>,
    definition: &'s TypeDefinition<'s>,
}

struct Type<'s> {
    name: Cow<'s, str>,
    /// A primitive type is not written.
    written: Option<Written<'s>>,
    /// Every type has one once [`Types::declare`] returns.
    set: Option<Set>,
}

pub struct Types<'s> {
    types: IndexVec<TypeId, Type<'s>>,
    names: Namespace<'s, TypeId>,
}

fn primitive(name: &str) -> Option<TypeId> {
    match name {
        "number" => Some(TypeId::NUMBER),
        "symbol" => Some(TypeId::SYMBOL),
        _ => None,
    }
}

impl<'s> Types<'s> {
    /// The primitive types, and those of each `.type` among `items`.
    pub fn declare(items: &'s [Placed<'s>], warnings: &mut Vec<Problem>) -> Result<Self> {
        let mut types = Self {
            types: IndexVec::new(),
            names: Namespace::new(),
        };
        types.add_primitive("number", Kind::Number);
        types.add_primitive("symbol", Kind::Symbol);
        for placed in items {
            let ItemKind::Type(name, definition) = &placed.item.kind else {
                continue;
            };
            let written = Written {
                placed,
                name: *name,
                definition,
            };
            types.add_written(written, items, warnings)?;
        }
        for id in types.types.indices() {
            types.define(id, 0)?;
        }
        Ok(types)
    }

    fn add_primitive(&mut self, name: &'s str, kind: Kind) {
        let set = Set {
            kind,
            members: smallvec![kind.into()],
            supertypes: smallvec![kind.into()],
        };
        let id = self.types.push(Type {
            name: name.into(),
            written: None,
            set: Some(set),
        });
        debug_assert_eq!(id, TypeId::from(kind));
    }

    fn add_written(
        &mut self,
        written: Written<'s>,
        items: &[Placed<'s>],
        warnings: &mut Vec<Problem>,
    ) -> Result<()> {
        let name = written.name.text;
        if primitive(name).is_some() {
            return Err(written.declared_twice());
        }
        let id = self.types.push(Type {
            name: name.into(),
            written: Some(written),
            set: None,
        });
        let (user, library) = match self.names.declare(written.placed, name, id) {
            Declared::New => return Ok(()),
            Declared::Twice { .. } => return Err(written.declared_twice()),
            Declared::OnBothSides { user, library } => (user, library),
        };
        let users = self.types[user].written.expect("only a `.type` is named");
        if is_type_of_fixed_input(items, name) {
            let help = "the built-in inputs have this type; leave this `.type` out to use it";
            return Err(users.declared_twice().help(help));
        }
        // Callers and messages tell types apart by their names.
        self.types[library].name = format!("built-in {name}").into();
        let message = format!(
            "the built-in rules have a type `{name}` too, and keep theirs; \
             to use that one, leave this `.type` out"
        );
        warnings.push(users.placed.warning(users.name.span, message));
        Ok(())
    }

    /// Works out the values of a type, which `depth` others are waiting for.
    fn define(&mut self, id: TypeId, depth: usize) -> Result<()> {
        let (Some(written), None) = (self.types[id].written, &self.types[id].set) else {
            return Ok(());
        };
        let parts = match written.definition {
            TypeDefinition::Subtype(parent) => std::slice::from_ref(parent),
            TypeDefinition::Union(parts) => parts,
        };
        let mut set = Set {
            kind: Kind::Symbol,
            members: SmallVec::new(),
            supertypes: SmallVec::new(),
        };
        for &name in parts {
            let part = self.part(written.placed, name, depth + 1)?;
            if !set.members.is_empty() && part.kind != set.kind {
                let message = "a union cannot mix numbers and symbols";
                return Err(written.placed.error(name.span, message));
            }
            set.kind = part.kind;
            set.members.extend_from_slice(&part.members);
            set.supertypes.extend_from_slice(&part.supertypes);
        }
        if let TypeDefinition::Subtype(_) = written.definition {
            set.members = smallvec![id];
            set.supertypes.push(id);
        }
        for ids in [&mut set.members, &mut set.supertypes] {
            ids.sort_unstable();
            ids.dedup();
        }
        self.types[id].set = Some(set);
        Ok(())
    }

    /// The values of a type that the definition of another names.
    fn part(&mut self, placed: &Placed<'_>, name: Name<'_>, depth: usize) -> Result<&Set> {
        let id = self.find(placed, name)?;
        if self.types[id].set.is_none() && depth > limits::RULE_NESTING {
            let message = format!(
                "the type `{}` is defined by itself, or over {} types deep",
                name.text,
                limits::RULE_NESTING
            );
            return Err(placed.error(name.span, message));
        }
        self.define(id, depth)?;
        Ok(self.set(id))
    }

    fn set(&self, id: TypeId) -> &Set {
        self.types[id].set.as_ref().expect("the type is defined")
    }

    /// The type that `name` means in the file of `placed`.
    pub fn find(&self, placed: &Placed<'_>, name: Name<'_>) -> Result<TypeId> {
        if let Some(id) = primitive(name.text).or_else(|| self.names.find(placed, name.text)) {
            return Ok(id);
        }
        Err(match name.text {
            "float" => placed.error(name.span, "floats are not supported"),
            "unsigned" => placed.error(name.span, "unsigned numbers are not supported"),
            text => placed
                .error(name.span, format!("unknown type `{text}`"))
                .suggest(text, self.names.names().chain(["number", "symbol"])),
        })
    }

    /// The declared types.
    pub fn named(&self) -> Vec<NamedType> {
        let mut named = Vec::new();
        for id in self.types.indices().filter(|id| !id.is_primitive()) {
            let alias_of = match self.set(id).members[..] {
                [only] if only != id => Some(self.name(only).to_owned()),
                _ => None,
            };
            named.push(NamedType {
                name: self.name(id).to_owned(),
                kind: self.kind(id),
                alias_of,
            });
        }
        named
    }

    pub fn kind(&self, id: TypeId) -> Kind {
        self.set(id).kind
    }

    pub fn name(&self, id: TypeId) -> &str {
        &self.types[id].name
    }

    /// Whether a value can be of both types.
    pub fn overlap(&self, a: TypeId, b: TypeId) -> bool {
        a == b || self.reaches_into(a, b) || self.reaches_into(b, a)
    }

    /// Whether a member of `inner` lies within a member of `outer`.
    fn reaches_into(&self, inner: TypeId, outer: TypeId) -> bool {
        let supertypes = &self.set(inner).supertypes;
        let members = &self.set(outer).members;
        members.iter().any(|member| supertypes.contains(member))
    }
}

impl Written<'_> {
    fn declared_twice(&self) -> Error {
        let message = format!("the type `{}` is declared twice", self.name.text);
        self.placed.error(self.name.span, message)
    }
}

/// Whether a library has an input that is not overridable, with a column of this type. The caller
/// fills that input and knows its types by name, so there can be only one type of the name.
fn is_type_of_fixed_input(items: &[Placed<'_>], type_name: &str) -> bool {
    let mut inputs: Vec<&Name<'_>> = Vec::new();
    let mut with_type = Vec::new();
    for placed in items.iter().filter(|placed| placed.is_library) {
        match &placed.item.kind {
            ItemKind::Io(io) if io.direction == Direction::Input => inputs.extend(&io.names),
            ItemKind::Decl(Declaration {
                names,
                columns,
                is_overridable: false,
            }) if columns.iter().any(|it| it.type_name.text == type_name) => {
                with_type.extend(names);
            }
            _ => {}
        }
    }
    let is_input = |name: &Name<'_>| inputs.iter().any(|input| input.text == name.text);
    with_type.into_iter().any(is_input)
}
