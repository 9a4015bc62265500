//! The types of a program.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type(usize);

impl Type {
    /// What a function without a result gives.
    pub const NOTHING: Self = Self(0);
    /// What `print` and `drop` take.
    pub const ANYTHING: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const TEXT: Self = Self(3);
    pub const MUTEX: Self = Self(4);
    pub const GUARD: Self = Self(5);
}

/// A variant is a field of its enum, and has a struct for its type.
#[derive(Clone, Default)]
pub struct Definition {
    pub name: String,
    pub is_enum: bool,
    pub is_unique: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Types(Vec<Definition>);

impl Types {
    pub fn builtin() -> Self {
        let mut types = Self(Vec::new());
        for name in ["Nothing", "Anything", "Int", "Text", "Mutex", "Guard"] {
            types.add(name);
        }
        types[Type::MUTEX].is_unique = true;
        types[Type::GUARD].is_unique = true;
        types
    }

    pub fn add(&mut self, name: &str) -> Type {
        self.0.push(Definition {
            name: name.to_owned(),
            ..Definition::default()
        });
        Type(self.0.len() - 1)
    }

    /// Makes each type unique that contains one that is.
    pub fn spread_uniqueness(&mut self) {
        let mut has_spread = true;
        while has_spread {
            has_spread = false;
            for ty in (0..self.0.len()).map(Type) {
                let is_unique = |field: &Field| self[field.ty].is_unique;
                if !self[ty].is_unique && self[ty].fields.iter().any(is_unique) {
                    self[ty].is_unique = true;
                    has_spread = true;
                }
            }
        }
    }

    pub fn field_index(&self, ty: Type, name: &str) -> Option<usize> {
        self[ty].fields.iter().position(|field| field.name == name)
    }

    /// The fields that `path` passes, from a value of type `ty`.
    pub fn along(&self, mut ty: Type, path: &[usize]) -> impl Iterator<Item = &Field> {
        path.iter().map(move |&index| {
            let field = &self[ty].fields[index];
            ty = field.ty;
            field
        })
    }
}

impl std::ops::Index<Type> for Types {
    type Output = Definition;

    fn index(&self, ty: Type) -> &Definition {
        &self.0[ty.0]
    }
}

impl std::ops::IndexMut<Type> for Types {
    fn index_mut(&mut self, ty: Type) -> &mut Definition {
        &mut self.0[ty.0]
    }
}
