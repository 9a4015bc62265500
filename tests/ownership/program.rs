//! The ownership part of the `.own` language, as a tree.

use std::collections::BTreeSet;

/// A variable and its fields, as written: `p.0.b`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub String);

impl Place {
    /// Whether `other` is this place or lies in it.
    pub fn contains(&self, other: &Place) -> bool {
        let rest = other.0.strip_prefix(&self.0);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn strictly_contains(&self, other: &Place) -> bool {
        self != other && self.contains(other)
    }

    pub fn overlaps(&self, other: &Place) -> bool {
        self.contains(other) || other.contains(self)
    }

    /// This place and those that hold it, from the variable inwards.
    pub fn prefixes(&self) -> impl Iterator<Item = Place> {
        let dots = self.0.match_indices('.').map(|(dot, _)| dot);
        dots.chain([self.0.len()]).map(|end| self.0[..end].into())
    }

    /// The name of its variable.
    pub fn root(&self) -> &str {
        self.0.split_once('.').map_or(&self.0, |(root, _)| root)
    }

    pub fn parent(&self) -> Option<Place> {
        self.0.rsplit_once('.').map(|(parent, _)| parent.into())
    }

    pub fn field(&self, name: &str) -> Place {
        Place(format!("{}.{name}", self.0))
    }
}

impl From<&str> for Place {
    fn from(name: &str) -> Self {
        Place(name.to_owned())
    }
}

/// An operand of `consume` or of `call`. Only annotated programs have copied ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumed {
    pub place: Place,
    pub copied: bool,
}

impl From<Place> for Consumed {
    fn from(place: Place) -> Self {
        let copied = false;
        Consumed { place, copied }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Def(Vec<Place>),
    Use(Vec<Place>),
    Consume(Vec<Consumed>),
    Borrow {
        reference: Place,
        target: Place,
    },
    BorrowMut {
        reference: Place,
        target: Place,
    },
    Holds {
        holder: Place,
        source: Place,
    },
    Case {
        /// The enum.
        of: Place,
        variant: Place,
    },
    Call {
        callee: String,
        arguments: Vec<Consumed>,
    },
    End(Vec<Place>),
    Destroy(Vec<Place>),
    /// Only in annotated programs.
    DestroyIfHeld(Vec<Place>),
}

impl Effect {
    pub fn case(variant: Place) -> Effect {
        let of = variant.parent().expect("a variant is a field");
        Effect::Case { of, variant }
    }

    /// Every place that the effect names.
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Effect::Def(places)
            | Effect::Use(places)
            | Effect::End(places)
            | Effect::Destroy(places)
            | Effect::DestroyIfHeld(places) => places.iter().collect(),
            Effect::Consume(arguments) | Effect::Call { arguments, .. } => {
                arguments.iter().map(|operand| &operand.place).collect()
            }
            Effect::Borrow { reference, target } | Effect::BorrowMut { reference, target } => {
                vec![reference, target]
            }
            Effect::Holds { holder, source } => vec![holder, source],
            Effect::Case { variant, .. } => vec![variant],
        }
    }
}

pub type Statement = Vec<Effect>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Goto(Vec<String>),
    Unreachable,
    Return,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub name: String,
    pub statements: Vec<Statement>,
    pub exit: Exit,
}

impl Block {
    pub fn targets(&self) -> &[String] {
        match &self.exit {
            Exit::Goto(targets) => targets,
            Exit::Unreachable | Exit::Return => &[],
        }
    }

    /// The index of the last statement. A block with no statements has one empty statement.
    pub fn last(&self) -> usize {
        self.statements.len().saturating_sub(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    MoveOnly,
    Owned,
    Borrowed,
    Inout,
    Fields,
    HasDeinit,
    Enum,
    Params,
}

impl Header {
    /// Those of a body with no enums and no calls.
    pub const PLAIN: [Header; 6] = [
        Header::MoveOnly,
        Header::Owned,
        Header::Borrowed,
        Header::Inout,
        Header::Fields,
        Header::HasDeinit,
    ];

    pub const MODES: [Header; 3] = [Header::Owned, Header::Borrowed, Header::Inout];

    pub fn all() -> impl Iterator<Item = Header> {
        Header::PLAIN
            .into_iter()
            .chain([Header::Enum, Header::Params])
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Header::MoveOnly => "move_only",
            Header::Owned => "owned",
            Header::Borrowed => "borrowed",
            Header::Inout => "inout",
            Header::Fields => "fields",
            Header::HasDeinit => "has_deinit",
            Header::Enum => "enum",
            Header::Params => "params",
        }
    }
}

/// One body. The first block is the entry, and every `goto` names a block that exists. A
/// declaration has no blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub headers: Vec<(Header, Vec<Place>)>,
    pub blocks: Vec<Block>,
}

impl Program {
    pub fn declared(&self, header: Header) -> impl Iterator<Item = &Place> {
        let lists = self.headers.iter().filter(move |(kind, _)| *kind == header);
        lists.flat_map(|(_, places)| places)
    }

    pub fn declare(&mut self, header: Header, place: Place) {
        match self.headers.iter_mut().find(|(kind, _)| *kind == header) {
            Some((_, places)) => places.push(place),
            None => self.headers.push((header, vec![place])),
        }
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.statements().flatten()
    }

    /// The variables that a borrow sets, whether or not the entry reaches it.
    pub fn references(&self) -> BTreeSet<&Place> {
        let mut references = self.exclusive_references();
        for effect in self.effects() {
            if let Effect::Borrow { reference, .. } = effect {
                references.insert(reference);
            }
        }
        references
    }

    pub fn exclusive_references(&self) -> BTreeSet<&Place> {
        let mut references = BTreeSet::new();
        for effect in self.effects() {
            if let Effect::BorrowMut { reference, .. } = effect {
                references.insert(reference);
            }
        }
        references
    }

    /// The variables that have an end.
    pub fn scoped(&self) -> BTreeSet<&str> {
        let mut scoped = BTreeSet::new();
        for effect in self.effects() {
            if let Effect::End(places) | Effect::DestroyIfHeld(places) = effect {
                scoped.extend(places.iter().map(Place::root));
            }
        }
        scoped
    }

    /// Every place written in a header or an effect, with repeats.
    pub fn named_places(&self) -> impl Iterator<Item = &Place> {
        let declared = self.headers.iter().flat_map(|(_, places)| places);
        declared.chain(self.effects().flat_map(Effect::places))
    }

    pub fn block_index(&self, name: &str) -> Option<usize> {
        self.blocks.iter().position(|block| block.name == name)
    }
}
