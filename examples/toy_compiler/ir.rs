//! Blocks of instructions. At first they say nothing of copies, destroys and flags.

use ownlog::compiler::{Mode, Span};

use super::syntax::{Access, Operator};
use super::types::{Type, Types};

#[derive(Clone)]
pub struct Program {
    pub types: Types,
    pub functions: Vec<Function>,
    pub main: usize,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// One for each parameter. None leaves it to ownlog.
    pub modes: Vec<Option<Mode>>,
    /// The parameters come first.
    pub variables: Vec<Variable>,
    pub result: Type,
    /// A builtin has no blocks.
    pub builtin: Option<Builtin>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Print,
    Drop,
    Mutex,
    Lock,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// For a reference, that of what it refers to.
    pub ty: Type,
    pub reference: Option<Access>,
    pub span: Span,
}

/// A variable and some fields. If the variable is a reference, they are fields of its referent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub variable: usize,
    pub path: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
}

#[derive(Clone, Default)]
pub enum Exit {
    Return,
    #[default]
    Unreachable,
    Goto(usize),
    /// By the variant of an enum, or else to the first target unless an `Int` is 0.
    Switch(Place, Vec<usize>),
}

/// Like a statement of ownlog's: first the operands, and then the target.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub operands: Vec<Operand>,
    pub target: Option<Place>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Int(i64),
    Text(String),
    /// Gives its operand.
    Pass,
    Binary(Operator),
    Struct,
    Variant(usize),
    Call(usize),
    Borrow(Access),
    /// Puts the second operand where the first refers to, and destroys what was there.
    Replace,
    /// Starts the arm for this variant of its operand.
    Case(usize),
    /// The scopes of these variables end.
    End(Vec<usize>),
    /// Makes its operand, if it has one, the result of the function.
    Return,
    Destroy {
        place: Place,
        /// The variable that says whether the place holds a value.
        flag: Option<usize>,
        if_variant_holds: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub place: Place,
    pub passing: Passing,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    /// By its address.
    Lend,
    Move,
    Copy,
}

impl Place {
    pub fn whole(variable: usize) -> Self {
        let path = Vec::new();
        Self { variable, path }
    }

    pub fn field(&self, index: usize) -> Self {
        let mut field = self.clone();
        field.path.push(index);
        field
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.variable == other.variable && self.path.iter().zip(&other.path).all(|(a, b)| a == b)
    }
}

impl Instruction {
    /// Whether it moves or destroys any of `place`.
    pub fn takes(&self, place: &Place) -> bool {
        if let Operation::Destroy { place: ended, .. } = &self.operation {
            return ended.overlaps(place);
        }
        let mut moves = self
            .operands
            .iter()
            .filter(|it| it.passing == Passing::Move);
        moves.any(|operand| operand.place.overlaps(place))
    }

    /// Whether it gives a value to any of `place`.
    pub fn defines(&self, place: &Place) -> bool {
        self.target.as_ref().is_some_and(|it| it.overlaps(place))
    }
}

impl Exit {
    pub fn targets(&self) -> &[usize] {
        match self {
            Self::Return | Self::Unreachable => &[],
            Self::Goto(target) => std::slice::from_ref(target),
            Self::Switch(_, targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [usize] {
        match self {
            Self::Return | Self::Unreachable => &mut [],
            Self::Goto(target) => std::slice::from_mut(target),
            Self::Switch(_, targets) => targets,
        }
    }
}

impl Function {
    pub fn add_variable(&mut self, name: String, ty: Type, span: Span) -> usize {
        self.variables.push(Variable {
            name,
            ty,
            reference: None,
            span,
        });
        self.variables.len() - 1
    }

    pub fn temporary(&mut self, ty: Type, span: Span) -> Place {
        let name = format!("%{}", self.variables.len());
        Place::whole(self.add_variable(name, ty, span))
    }

    /// How the variable of `place` refers to it, if that is a reference.
    pub fn access(&self, place: &Place) -> Option<Access> {
        self.variables[place.variable].reference
    }

    pub fn type_of(&self, place: &Place, types: &Types) -> Type {
        let whole = self.variables[place.variable].ty;
        let last = types.along(whole, &place.path).last();
        last.map_or(whole, |field| field.ty)
    }

    /// Such as `reply.Done.0`.
    pub fn name_of(&self, place: &Place, types: &Types) -> String {
        let Variable { name, ty, .. } = &self.variables[place.variable];
        let mut name = name.clone();
        for field in types.along(*ty, &place.path) {
            name = format!("{name}.{}", field.name);
        }
        name
    }
}
