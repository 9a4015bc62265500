//! Column types. A type is a set of values, and two types fit where their sets can overlap.

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;

use super::ast::{ItemKind, Name, TypeDefinition};
use super::include::Placed;
use super::program::NamedType;
use crate::data::Kind;
use crate::limits;
use ownlog_text::Result;

const PRIMITIVES: [(&str, Kind); 2] = [("number", Kind::Number), ("symbol", Kind::Symbol)];

define_index_type! {
    /// A primitive or declared type.
    pub struct TypeId = u32;
}

impl From<Kind> for TypeId {
    fn from(kind: Kind) -> Self {
        Self::new(kind as usize)
    }
}

struct Type<'s> {
    name: &'s str,
    kind: Kind,
    /// The primitive types and subtypes of which this is the union.
    members: Vec<TypeId>,
    /// Those, and all that they are subtypes of.
    supertypes: Vec<TypeId>,
}

type Definitions<'i, 's> = FxHashMap<&'s str, (&'i Placed<'s>, &'i TypeDefinition<'s>)>;

pub struct Types<'s> {
    types: IndexVec<TypeId, Type<'s>>,
    by_name: FxHashMap<&'s str, TypeId>,
}

impl<'s> Types<'s> {
    pub fn declare(items: &[Placed<'s>]) -> Result<Self> {
        let mut types = Self {
            types: IndexVec::new(),
            by_name: FxHashMap::default(),
        };
        for (name, kind) in PRIMITIVES {
            types.add(Type {
                name,
                kind,
                members: vec![kind.into()],
                supertypes: vec![kind.into()],
            });
        }
        let mut definitions = Definitions::default();
        let mut names = Vec::new();
        for placed in items {
            if let ItemKind::Type(name, definition) = &placed.item.kind {
                if types.by_name.contains_key(name.text)
                    || definitions
                        .insert(name.text, (placed, definition))
                        .is_some()
                {
                    return Err(placed.error(
                        name.span,
                        format!("the type `{}` is declared twice", name.text),
                    ));
                }
                names.push((placed, *name));
            }
        }
        for (placed, name) in names {
            types.define(&definitions, placed, name, 0)?;
        }
        Ok(types)
    }

    fn define(
        &mut self,
        definitions: &Definitions<'_, 's>,
        user: &Placed<'s>,
        name: Name<'s>,
        depth: usize,
    ) -> Result<TypeId> {
        let Some(&(placed, definition)) = definitions
            .get(name.text)
            .filter(|_| !self.by_name.contains_key(name.text))
        else {
            return self.find(user, name);
        };
        if depth > limits::RULE_NESTING {
            let message = format!(
                "the type `{}` is defined by itself, or over {} types deep",
                name.text,
                limits::RULE_NESTING
            );
            return Err(user.error(name.span, message));
        }
        let parts = match definition {
            TypeDefinition::Subtype(parent) => std::slice::from_ref(parent),
            TypeDefinition::Union(parts) => parts,
        };
        let mut new = Type {
            name: name.text,
            kind: Kind::Symbol,
            members: Vec::new(),
            supertypes: Vec::new(),
        };
        for (index, &part) in parts.iter().enumerate() {
            let id = self.define(definitions, placed, part, depth + 1)?;
            let defined = &self.types[id];
            if index > 0 && defined.kind != new.kind {
                return Err(placed.error(part.span, "a union cannot mix numbers and symbols"));
            }
            new.kind = defined.kind;
            new.members.extend(&defined.members);
            new.supertypes.extend(&defined.supertypes);
        }
        if let TypeDefinition::Subtype(_) = definition {
            new.members = vec![self.types.next_idx()];
            new.supertypes.push(self.types.next_idx());
        }
        for set in [&mut new.members, &mut new.supertypes] {
            set.sort();
            set.dedup();
        }
        Ok(self.add(new))
    }

    fn add(&mut self, new: Type<'s>) -> TypeId {
        let id = self.types.next_idx();
        self.by_name.insert(new.name, id);
        self.types.push(new);
        id
    }

    pub fn find(&self, user: &Placed<'_>, name: Name<'_>) -> Result<TypeId> {
        self.by_name
            .get(name.text)
            .copied()
            .ok_or_else(|| match name.text {
                "float" => user.error(name.span, "floats are not supported"),
                "unsigned" => user.error(name.span, "unsigned numbers are not supported"),
                text => user
                    .error(name.span, format!("unknown type `{text}`"))
                    .suggest(text, self.types.iter().map(|known| known.name)),
            })
    }

    /// The declared types.
    pub fn named(&self) -> Vec<NamedType> {
        let mut named = Vec::new();
        for (index, declared) in self.types.iter().enumerate().skip(PRIMITIVES.len()) {
            let alias_of = match declared.members[..] {
                [only] if only != TypeId::new(index) => Some(self.name(only).to_owned()),
                _ => None,
            };
            named.push(NamedType {
                name: declared.name.to_owned(),
                kind: declared.kind,
                alias_of,
            });
        }
        named
    }

    pub fn kind(&self, id: TypeId) -> Kind {
        self.types[id].kind
    }

    pub fn name(&self, id: TypeId) -> &'s str {
        self.types[id].name
    }

    pub fn overlap(&self, a: TypeId, b: TypeId) -> bool {
        let within = |a: TypeId, b: TypeId| {
            self.types[b]
                .members
                .iter()
                .any(|member| self.types[a].supertypes.contains(member))
        };
        a == b || within(a, b) || within(b, a)
    }
}
