//! Values, where they are kept, and what can go wrong with them. It knows nothing of ownlog.

use std::fmt;

use itertools::Itertools;

use super::ir::Place;
use super::types::{Type, Types};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Leak,
    DoubleFree,
    UseAfterFree,
    WrongVariant,
    GuardOutlivesMutex,
    UniqueValueCopied,
    Deadlock,
    StackOverflow,
}

/// A text, a mutex and a guard each own something, which must be freed exactly once.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// Never there, moved away or destroyed.
    #[default]
    Gone,
    Int(i64),
    Text(String),
    Mutex {
        name: String,
        is_locked: bool,
    },
    Guard(Address),
    Struct(Vec<Value>),
    /// The value within is a struct.
    Variant(usize, Box<Value>),
    /// A reference, or a parameter that the caller keeps.
    Pointer(Address),
}

#[derive(Clone, Debug)]
pub struct Address {
    pub frame: usize,
    pub place: Place,
}

impl Value {
    /// What is left of it when its structs and variants are opened, in order.
    pub fn leaves(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Struct(fields) => fields.iter_mut().flat_map(Self::leaves).collect(),
            Self::Variant(_, fields) => fields.leaves(),
            leaf => vec![leaf],
        }
    }

    /// Gives a struct that never had a value its fields, so that they can be set one by one.
    pub fn make_room(&mut self, path: &[usize], ty: Type, types: &Types) {
        let [index, rest @ ..] = path else {
            return;
        };
        let fields = &types[ty].fields;
        if let Self::Gone = self {
            *self = Self::Struct(vec![Self::Gone; fields.len()]);
        }
        if let Self::Struct(values) = self {
            values[*index].make_room(rest, fields[*index].ty, types);
        }
    }

    /// Fails unless all of it is there.
    pub fn check(&mut self) -> Result<&mut Self, Failure> {
        if self.leaves().iter().any(|leaf| matches!(leaf, Self::Gone)) {
            return Err(Failure::UseAfterFree);
        }
        Ok(self)
    }

    /// Fails if it still owns something.
    pub fn forget(&mut self) -> Result<(), Failure> {
        for leaf in self.leaves() {
            if matches!(leaf, Self::Text(_) | Self::Mutex { .. } | Self::Guard(_)) {
                return Err(Failure::Leak);
            }
        }
        Ok(())
    }

    /// Moves it out. As in machine code, numbers and the tags of variants stay behind.
    pub fn take(&mut self) -> Result<Self, Failure> {
        let taken = self.clone();
        for leaf in self.leaves() {
            match leaf {
                Self::Mutex {
                    is_locked: true, ..
                } => return Err(Failure::GuardOutlivesMutex),
                Self::Int(_) => {}
                _ => *leaf = Self::Gone,
            }
        }
        Ok(taken)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(f, "{number}"),
            Self::Text(name) | Self::Mutex { name, .. } => write!(f, "{name}"),
            Self::Struct(fields) => write!(f, "({})", fields.iter().format(", ")),
            Self::Variant(index, fields) => write!(f, "#{index}{fields}"),
            Self::Guard(_) => write!(f, "guard"),
            Self::Gone | Self::Pointer(_) => write!(f, "?"),
        }
    }
}

/// The variables of each call that has not returned.
#[derive(Default)]
pub struct Stack(pub Vec<Vec<Value>>);

impl Stack {
    /// The variable of the innermost call itself, even if it is a pointer.
    pub fn slot(&mut self, variable: usize) -> &mut Value {
        let frame = self.0.len() - 1;
        &mut self.0[frame][variable]
    }

    /// Where a place of the innermost call is.
    pub fn address(&mut self, place: &Place) -> Address {
        if let Value::Pointer(address) = self.slot(place.variable) {
            let mut address = address.clone();
            address.place.path.extend(&place.path);
            return address;
        }
        Address {
            frame: self.0.len() - 1,
            place: place.clone(),
        }
    }

    pub fn at(&mut self, address: &Address) -> Result<&mut Value, Failure> {
        let frame = self.0.get_mut(address.frame).ok_or(Failure::UseAfterFree)?;
        let mut value = &mut frame[address.place.variable];
        for &index in &address.place.path {
            value = match value {
                Value::Struct(fields) => &mut fields[index],
                Value::Variant(variant, fields) if *variant == index => fields,
                Value::Variant(..) => return Err(Failure::WrongVariant),
                _ => return Err(Failure::UseAfterFree),
            };
        }
        Ok(value)
    }

    pub fn place(&mut self, place: &Place) -> Result<&mut Value, Failure> {
        let address = self.address(place);
        self.at(&address)
    }
}
