//! The ownership part of the `.own` language, as a tree that prints as its source.

use std::fmt::{self, Display, Formatter};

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
}

impl From<&str> for Place {
    fn from(name: &str) -> Self {
        Place(name.to_owned())
    }
}

/// An operand of `consume`. Only annotated programs have copied ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consumed {
    pub place: Place,
    pub copied: bool,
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
    /// Only in annotated programs.
    Destroy(Vec<Place>),
}

impl Effect {
    /// Every place that the effect names.
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Effect::Def(places) | Effect::Use(places) | Effect::Destroy(places) => {
                places.iter().collect()
            }
            Effect::Consume(operands) => operands.iter().map(|operand| &operand.place).collect(),
            Effect::Borrow { reference, target } => vec![reference, target],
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
}

impl Header {
    pub const ALL: [Header; 6] = [
        Header::MoveOnly,
        Header::Owned,
        Header::Borrowed,
        Header::Inout,
        Header::Fields,
        Header::HasDeinit,
    ];

    pub fn keyword(self) -> &'static str {
        match self {
            Header::MoveOnly => "move_only",
            Header::Owned => "owned",
            Header::Borrowed => "borrowed",
            Header::Inout => "inout",
            Header::Fields => "fields",
            Header::HasDeinit => "has_deinit",
        }
    }
}

/// One body. The first block is the entry, and every `goto` names a block that exists.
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

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    /// Every place written in a header or an effect, with repeats.
    pub fn named_places(&self) -> impl Iterator<Item = &Place> {
        let declared = self.headers.iter().flat_map(|(_, places)| places);
        declared.chain(self.statements().flatten().flat_map(Effect::places))
    }

    pub fn block_index(&self, name: &str) -> Option<usize> {
        self.blocks.iter().position(|block| block.name == name)
    }
}

fn commas(items: &[impl Display]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    items.join(", ")
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Display for Consumed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.copied {
            write!(f, "copy({})", self.place)
        } else {
            self.place.fmt(f)
        }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Effect::Def(places) => write!(f, "def({})", commas(places)),
            Effect::Use(places) => write!(f, "use({})", commas(places)),
            Effect::Consume(operands) => write!(f, "consume({})", commas(operands)),
            Effect::Borrow { reference, target } => write!(f, "borrow({reference}, {target})"),
            Effect::Destroy(places) => write!(f, "destroy({})", commas(places)),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (header, places) in &self.headers {
            writeln!(f, "{} {{ {} }}", header.keyword(), commas(places))?;
        }
        for block in &self.blocks {
            write!(f, "block {} {{", block.name)?;
            for statement in &block.statements {
                write!(f, " {};", commas(statement))?;
            }
            match &block.exit {
                Exit::Goto(targets) => write!(f, " goto {};", commas(targets))?,
                Exit::Unreachable => write!(f, " unreachable;")?,
                Exit::Return => {}
            }
            writeln!(f, " }}")?;
        }
        Ok(())
    }
}
