//! The places of one function: variables, temporaries, their fields, and what belongs to others.

use std::borrow::Cow;

use index_vec::{IndexVec, define_index_type};
use smallvec::{SmallVec, smallvec};

use super::syntax::{InstructionId, ValueId};
use crate::limits;

define_index_type! {
    /// An index into [`Places`].
    pub struct PlaceId = u32;
}

/// The field that stands for whatever a place holds besides the fields that the function names.
pub const REST: &str = "…";

/// Who holds on to a value that the function may only borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeper {
    Caller,
    /// The function that a closure captures it from.
    Parent,
    Object,
    Global,
    Closure,
    Pointer,
    Accessor,
    /// An enum, or another value that it is a part of.
    Value,
}

impl Keeper {
    /// The word for it in the relation `kept_by`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Caller => "the caller",
            Self::Parent => "the function around this closure",
            Self::Object => "an object",
            Self::Global => "a global variable",
            Self::Closure => "an escaping closure",
            Self::Pointer => "the memory behind a pointer",
            Self::Accessor => "an accessor",
            Self::Value => "a borrowed value",
        }
    }
}

/// Who owns the value of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    OwnedParameter,
    Inout,
    Kept(Keeper),
}

#[derive(Debug)]
pub struct Place<'s> {
    pub parent: Option<PlaceId>,
    pub root: PlaceId,
    pub fields: Vec<PlaceId>,
    /// The name of the field or of the variable. It is empty for a temporary.
    pub name: Cow<'s, str>,
    /// The struct whose fields it has, where an instruction says so.
    pub struct_name: &'s str,
    /// That of its root.
    pub storage: Storage,
    /// The value that it was made for.
    pub value: ValueId,
    /// Where it got its name, if it is a variable of the program.
    pub declaration: Option<InstructionId>,
    /// For a root that is kept: the function's own places that must live while it is used.
    pub holds: SmallVec<[PlaceId; 2]>,
    /// For a root that is kept: whether it may change, or end, while the function runs.
    pub is_volatile: bool,
    pub is_move_only: bool,
    /// For a root: whether it is noncopyable or under `consume`, so that every access counts.
    pub is_checked: bool,
    /// How many places it lies in.
    depth: usize,
}

impl Place<'_> {
    /// Whether it is the [`REST`] of its parent.
    pub fn is_rest(&self) -> bool {
        self.name == REST
    }
}

#[derive(Default)]
pub struct Places<'s> {
    pub all: IndexVec<PlaceId, Place<'s>>,
}

impl<'s> Places<'s> {
    pub fn root(&mut self, value: ValueId, storage: Storage) -> PlaceId {
        let id = self.all.next_idx();
        self.all.push(Place {
            parent: None,
            root: id,
            fields: Vec::new(),
            name: Cow::Borrowed(""),
            struct_name: "",
            storage,
            value,
            declaration: None,
            holds: SmallVec::new(),
            is_volatile: false,
            is_move_only: false,
            is_checked: false,
            depth: 0,
        });
        id
    }

    /// Past the limit on depth, a field stands for the place that holds it.
    pub fn field(&mut self, parent: PlaceId, name: Cow<'s, str>) -> PlaceId {
        for &field in &self[parent].fields {
            if self[field].name == name {
                return field;
            }
        }
        let Place {
            root,
            storage,
            value,
            depth,
            ..
        } = self[parent];
        if depth + 1 >= limits::FIELD_DEPTH && name != REST {
            return parent;
        }
        let id = self.root(value, storage);
        let field = &mut self[id];
        field.parent = Some(parent);
        field.root = root;
        field.name = name;
        field.depth = depth + 1;
        self[parent].fields.push(id);
        id
    }

    pub fn root_of(&self, place: PlaceId) -> &Place<'s> {
        &self[self[place].root]
    }

    pub fn is_kept(&self, place: PlaceId) -> bool {
        matches!(self[place].storage, Storage::Kept(_))
    }

    /// The function's own places that a use of `place` needs.
    pub fn needed(&self, place: PlaceId) -> SmallVec<[PlaceId; 2]> {
        if self.is_kept(place) {
            self.root_of(place).holds.clone()
        } else {
            smallvec![place]
        }
    }

    /// `place`, and then each place that it lies in.
    pub fn outwards(&self, place: PlaceId) -> impl Iterator<Item = PlaceId> {
        std::iter::successors(Some(place), |&place| self[place].parent)
    }

    pub fn overlap(&self, a: PlaceId, b: PlaceId) -> bool {
        self.outwards(a).any(|outer| outer == b) || self.outwards(b).any(|outer| outer == a)
    }

    /// What the program calls the place, or nothing if it lies in a temporary.
    pub fn path(&self, place: PlaceId) -> String {
        let own = &self[place];
        match own.parent.map(|parent| self.path(parent)) {
            Some(outer) if outer.is_empty() || own.is_rest() => outer,
            Some(outer) => format!("{outer}.{}", own.name),
            None => own.name.to_string(),
        }
    }
}

impl<'s> std::ops::Index<PlaceId> for Places<'s> {
    type Output = Place<'s>;

    fn index(&self, id: PlaceId) -> &Place<'s> {
        &self.all[id]
    }
}

impl std::ops::IndexMut<PlaceId> for Places<'_> {
    fn index_mut(&mut self, id: PlaceId) -> &mut Self::Output {
        &mut self.all[id]
    }
}
