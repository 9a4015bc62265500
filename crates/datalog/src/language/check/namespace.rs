//! The names of relations, or of types.
//!
//! A user's file must go on working when a library gains a name that the file has too. So each of
//! the two sides may declare a name once, and sees the other's only where it has none of its own.

use rustc_hash::FxHashMap;

use crate::language::syntax::include::Placed;

pub struct Namespace<'s, T> {
    meanings: FxHashMap<&'s str, Meanings<T>>,
}

struct Meanings<T> {
    user: Option<T>,
    library: Option<T>,
}

/// What was there when a name was declared.
pub enum Declared<T> {
    /// Nothing.
    New,
    /// The other side has the name too.
    OnBothSides { user: T, library: T },
    /// This side has it already.
    Twice { earlier: T },
}

impl<'s, T: Copy> Namespace<'s, T> {
    pub fn new() -> Self {
        Self {
            meanings: FxHashMap::default(),
        }
    }

    /// Gives `name` a meaning on the side that `placed` is on.
    pub fn declare(&mut self, placed: &Placed<'_>, name: &'s str, meaning: T) -> Declared<T> {
        let meanings = self.meanings.entry(name).or_insert(Meanings {
            user: None,
            library: None,
        });
        let own = if placed.is_library {
            &mut meanings.library
        } else {
            &mut meanings.user
        };
        if let Some(earlier) = *own {
            return Declared::Twice { earlier };
        }
        *own = Some(meaning);
        match (meanings.user, meanings.library) {
            (Some(user), Some(library)) => Declared::OnBothSides { user, library },
            _ => Declared::New,
        }
    }

    /// What `name` means in the file of `placed`.
    pub fn find(&self, placed: &Placed<'_>, name: &str) -> Option<T> {
        let meanings = self.meanings.get(name)?;
        if placed.is_library {
            meanings.library.or(meanings.user)
        } else {
            meanings.user.or(meanings.library)
        }
    }

    /// What the user's files declare under this name.
    pub fn users_own(&self, name: &str) -> Option<T> {
        self.meanings.get(name)?.user
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.meanings.keys().copied()
    }

    /// What each name means in the user's files.
    pub fn seen_by_user(&self) -> FxHashMap<String, T> {
        let mut seen = FxHashMap::default();
        seen.reserve(self.meanings.len());
        for (&name, meanings) in &self.meanings {
            if let Some(meaning) = meanings.user.or(meanings.library) {
                seen.insert(name.to_owned(), meaning);
            }
        }
        seen
    }
}
