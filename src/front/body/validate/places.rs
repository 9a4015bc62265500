//! What kind of variable each place lies in, and the words for it.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use crate::facts::Nesting;
use crate::facts::schema::{ArgumentAt, DefAt, ExclusiveLoan, Place, Reference};
use crate::front::body::declarations::{Declaration, declarations_in};
use crate::front::body::effect::{Access, Mode, Property};
use crate::front::body::finding::{Finding, RowId};
use crate::front::body::misuse::Misuse;

pub const FIELD_AS_PARAMETER: &str = "is a field, but a parameter must be a whole variable";

pub struct Places<'a> {
    pub nesting: &'a Nesting,
    name: &'a dyn Fn(Place) -> String,
    modes: FxHashMap<Place, Mode>,
    references: FxHashMap<Place, Access>,
}

impl<'a> Places<'a> {
    /// A parameter or a reference must be a whole variable, and of one kind.
    pub fn of(
        facts: &Database,
        nesting: &'a Nesting,
        name: &'a dyn Fn(Place) -> String,
    ) -> Result<Self, Finding> {
        let mut places = Self {
            nesting,
            name,
            modes: FxHashMap::default(),
            references: FxHashMap::default(),
        };
        places.add_parameters(facts)?;
        // Nothing else needs `reference`, and a user's rules may have their own use for the name.
        if facts.has::<ExclusiveLoan>() || facts.has::<ArgumentAt>() {
            places.add_references(facts)?;
        }
        Ok(places)
    }

    fn add_parameters(&mut self, facts: &Database) -> Result<(), Finding> {
        for mode in Mode::ALL {
            let table = Property::from(mode).table();
            for Declaration { row, place } in declarations_in(facts, table) {
                if self.nesting.parent(place).is_some() {
                    return self.refuse(row, place, FIELD_AS_PARAMETER);
                }
                if *self.modes.entry(place).or_insert(mode) != mode {
                    let cause = "is two kinds of parameter: it can be only one of `owned`, \
                                 `borrowed` and `inout`";
                    return self.refuse(row, place, cause);
                }
            }
        }
        Ok(())
    }

    fn add_references(&mut self, facts: &Database) -> Result<(), Finding> {
        for (index, Reference { root }) in facts.rows().enumerate() {
            let row = RowId::of::<Reference>(index);
            if self.nesting.parent(root).is_some() {
                return self.refuse(row, root, &Misuse::ReferenceAsField.to_string());
            }
            if self.modes.contains_key(&root) {
                return self.refuse(row, root, &Misuse::PropertyOfReference.to_string());
            }
            self.references.insert(root, Access::Shared);
        }
        for DefAt { place, .. } in facts.rows() {
            if let Some(access) = self.references.get_mut(&place) {
                *access = Access::Exclusive;
            }
        }
        Ok(())
    }

    /// The written mode of the parameter that `place` is, or lies in.
    pub fn mode(&self, place: Place) -> Option<Mode> {
        self.modes.get(&self.nesting.root(place)).copied()
    }

    /// The kind of reference that `place` is, if the facts list it as one.
    pub fn reference(&self, place: Place) -> Option<Access> {
        self.references.get(&place).copied()
    }

    /// Why `place` cannot be changed through a loan, if it cannot.
    pub fn why_read_only(&self, place: Place) -> Option<&'static str> {
        if self.mode(place) == Some(Mode::Borrowed) {
            Some("it is, or lies in, a `borrowed` parameter")
        } else if self.reference(place) == Some(Access::Shared) {
            Some("it is a shared reference")
        } else {
            None
        }
    }

    pub fn name(&self, place: Place) -> String {
        (self.name)(place)
    }

    /// Fails with a sentence that starts with `place`.
    pub fn refuse(&self, row: RowId, place: Place, rest: &str) -> Result<(), Finding> {
        Err(Finding::new(row, format!("{} {rest}", self.name(place))))
    }
}
