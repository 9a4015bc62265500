//! Lowers ownership effects to facts, for every front end that has them.
//!
//! A reference `r` is a Polonius variable with an origin of its own, and a move path so that reading
//! it unset is an error. It must hold exactly the loans that flow into it, but Polonius keeps a subset
//! for as long as both its origins are live. So a statement that sets or reborrows `r` and also reads
//! it moves its loans to a *carrier* at Start, and from there to their new holders at Mid. One end of
//! each such subset is dead at the next point, so none survives.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::facts::{Database, Schema, TableId, Value};
use crate::limits;

/// What a statement does to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect<P> {
    /// The place gets a new owned value.
    Def(P),
    /// A use that does not end the value's lifetime.
    Use(P),
    /// A use that ends it, or that of a copy if the value is still needed.
    Consume(P),
    /// A consume of a copy that the program makes itself.
    Copy(P),
    /// The end of the value's lifetime. No copy can stand in for it.
    Destroy(P),
    /// `reference` becomes a reference to `place`, or to what `place` refers to if it is one.
    Borrow {
        /// A variable that only `Borrow` sets.
        reference: P,
        /// What it refers to.
        place: P,
    },
}

impl<P> Effect<P> {
    /// The place that the effect is about: for a borrow, the reference.
    pub(crate) fn subject(self) -> P {
        let (Self::Def(place)
        | Self::Use(place)
        | Self::Consume(place)
        | Self::Copy(place)
        | Self::Destroy(place)
        | Self::Borrow {
            reference: place, ..
        }) = self;
        place
    }

    pub(crate) fn map<Q>(self, mut f: impl FnMut(P) -> Q) -> Effect<Q> {
        match self {
            Self::Def(place) => Effect::Def(f(place)),
            Self::Use(place) => Effect::Use(f(place)),
            Self::Consume(place) => Effect::Consume(f(place)),
            Self::Copy(place) => Effect::Copy(f(place)),
            Self::Destroy(place) => Effect::Destroy(f(place)),
            Self::Borrow { reference, place } => Effect::Borrow {
                reference: f(reference),
                place: f(place),
            },
        }
    }
}

/// What is true of a place throughout a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// It may not be copied. Nor may a place that contains it.
    MoveOnly,
    /// It lives and dies whole.
    HasDeinit,
    /// A parameter that holds an owned value on entry.
    Owned,
    /// A parameter that the caller keeps.
    Borrowed,
    /// A parameter that holds a value on entry, and must hold one when the body returns.
    Inout,
}

/// Why a place cannot be used as it is. The text completes a sentence that starts with the place.
pub type Misuse = Cow<'static, str>;

macro_rules! tables {
    ($($name:ident)*) => {
        /// The built-in relations that front ends fill.
        #[derive(Clone, Copy, Debug)]
        pub struct Tables { $(pub $name: TableId),* }

        impl Tables {
            pub fn of(schema: &Schema) -> Self {
                Self { $($name: schema.find(stringify!($name)).unwrap()),* }
            }
        }
    };
}

tables! {
    cfg_edge child_path def_at use_at consume_at copy_at destroy_at move_only owned borrowed inout has_deinit
    loan_of entry dead_end start_point loan_issued_at subset_base var_defined_at var_used_at var_dropped_at
    use_of_var_derefs_origin path_is_var path_assigned_at_base path_moved_at_base path_accessed_at_base
    universal_region placeholder
}

#[derive(Clone, Copy, Default)]
struct PlaceInfo {
    parent: Option<Value>,
    /// The depth of the fields within it. A compiler may declare them from the inside out.
    height: u8,
    parameter: Option<Property>,
    reference: Option<Reference>,
    /// The last statements, by their Mid, that set the place and that read it through its carrier.
    set_at: Option<Value>,
    carried_at: Option<Value>,
}

#[derive(Clone, Copy)]
struct Reference {
    origin: Value,
    /// A variable, and its origin.
    carrier: Value,
}

/// Facts while a body is being lowered. References must be declared first, then fields and
/// properties, and then the statements.
pub struct Lowering {
    pub facts: Database,
    pub tables: Tables,
    places: Vec<PlaceInfo>,
    entry: Value,
    starts: Vec<Value>,
}

impl Lowering {
    pub fn new(mut facts: Database, tables: Tables, entry: Value) -> Self {
        facts.push(tables.entry, &[entry]);
        Self {
            facts,
            tables,
            places: Vec::new(),
            entry,
            starts: Vec::new(),
        }
    }

    fn info(&mut self, place: Value) -> &mut PlaceInfo {
        if self.places.len() <= place as usize {
            self.places
                .resize(self.facts.symbols.len(), PlaceInfo::default());
        }
        &mut self.places[place as usize]
    }

    /// `place`, and then each place that it lies in.
    fn outwards(&self, place: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(place), |&place| {
            self.places.get(place as usize)?.parent
        })
    }

    pub fn is_reference(&self, place: Value) -> bool {
        self.places
            .get(place as usize)
            .is_some_and(|info| info.reference.is_some())
    }

    pub fn reference(&mut self, variable: Value) {
        if self.is_reference(variable) {
            return;
        }
        let (facts, tables) = (&mut self.facts, &self.tables);
        let [origin, carrier] = ["'&", "'*"].map(|prefix| match facts.symbols.name(variable) {
            "" => facts.symbols.anonymous(),
            name => facts.symbols.intern(&format!("{prefix}{name}")),
        });
        facts.push(tables.use_of_var_derefs_origin, &[variable, origin]);
        facts.push(tables.use_of_var_derefs_origin, &[carrier, carrier]);
        facts.push(tables.path_moved_at_base, &[variable, self.entry]);
        self.info(variable).reference = Some(Reference { origin, carrier });
    }

    pub fn field(&mut self, parent: Value, field: Value) -> Result<(), Misuse> {
        if self.info(field).parent == Some(parent) {
            return Ok(());
        }
        if self.is_reference(parent) {
            return Err("is a field of a reference, which has none".into());
        } else if self.is_reference(field) {
            return Err("is a field, but a reference must be a whole variable".into());
        } else if self.info(field).parent.is_some()
            || self.outwards(parent).any(|outer| outer == field)
        {
            return Err("is a field of two places, or of itself".into());
        } else if self.outwards(parent).count() + usize::from(self.info(field).height)
            > limits::FIELD_DEPTH
        {
            return Err(
                format!("is nested over the limit of {} fields", limits::FIELD_DEPTH).into(),
            );
        }
        self.info(field).parent = Some(parent);
        let mut inner = *self.info(field);
        while let Some(outer) = inner.parent.map(|outer| self.info(outer)) {
            outer.height = outer.height.max(inner.height + 1);
            inner = *outer;
        }
        self.facts.push(self.tables.child_path, &[field, parent]);
        Ok(())
    }

    pub fn property(&mut self, place: Value, property: Property) -> Result<(), Misuse> {
        let tables = self.tables;
        let info = self.info(place);
        if info.reference.is_some() {
            return Err(
                "is a reference, which is not owned: it cannot be a parameter, move-only or have a deinit"
                    .into(),
            );
        }
        if !matches!(property, Property::MoveOnly | Property::HasDeinit) {
            if info.parent.is_some() {
                return Err("is a field, but a parameter must be a whole variable".into());
            } else if info
                .parameter
                .replace(property)
                .is_some_and(|earlier| earlier != property)
            {
                return Err(
                    "is two kinds of parameter: it can be only one of `owned`, `borrowed` and `inout`".into(),
                );
            }
        }
        let table = [
            tables.move_only,
            tables.has_deinit,
            tables.owned,
            tables.borrowed,
            tables.inout,
        ][property as usize];
        self.facts.push(table, &[place]);
        Ok(())
    }

    /// Adds a statement with the edge from its Start to its Mid. `new_loan` makes the loan that a
    /// reference gets here. A failure has the index of the effect.
    pub fn statement(
        &mut self,
        [start, mid]: [Value; 2],
        effects: &[Effect<Value>],
        mut new_loan: impl FnMut(&mut Database, Value) -> Value,
    ) -> Result<(), (usize, Misuse)> {
        self.check(mid, effects)?;
        let tables = self.tables;
        self.facts.push(tables.cfg_edge, &[start, mid]);
        self.starts.push(start);
        // Reborrows come first, so that a plain use sees whether the reference is being carried.
        for &effect in effects {
            let Effect::Borrow { reference, place } = effect else {
                continue;
            };
            let Some(Reference { origin, .. }) = self.info(reference).reference else {
                continue;
            };
            self.facts.push(tables.var_defined_at, &[reference, mid]);
            self.facts
                .push(tables.path_assigned_at_base, &[reference, mid]);
            if let Some(carrier) = self.read_reference(place, [start, mid], true) {
                self.facts.push(tables.subset_base, &[carrier, origin, mid]);
            } else {
                let loan = new_loan(&mut self.facts, reference);
                self.facts.push(tables.loan_issued_at, &[origin, loan, mid]);
                self.facts.push(tables.loan_of, &[loan, place]);
                self.facts.push(tables.use_at, &[place, mid]);
            }
        }
        for (effect, operand) in effects.iter().zip(operands(effects)) {
            match *effect {
                Effect::Use(place) if self.read_reference(place, [start, mid], false).is_some() => {
                }
                Effect::Use(place) => self.facts.push(tables.use_at, &[place, mid]),
                Effect::Def(place) => self.facts.push(tables.def_at, &[place, mid]),
                Effect::Copy(place) => self.facts.push(tables.copy_at, &[place, mid]),
                Effect::Consume(place) => self.facts.push(
                    tables.consume_at,
                    &[place, mid, operand.unwrap_or_default()],
                ),
                Effect::Destroy(place) => self.facts.push(
                    tables.destroy_at,
                    &[place, mid, operand.unwrap_or_default()],
                ),
                Effect::Borrow { .. } => {}
            }
        }
        Ok(())
    }

    /// Also marks what the statement sets.
    fn check(&mut self, mid: Value, effects: &[Effect<Value>]) -> Result<(), (usize, Misuse)> {
        for (index, &effect) in effects.iter().enumerate() {
            let misuse = match effect {
                Effect::Def(place)
                | Effect::Consume(place)
                | Effect::Copy(place)
                | Effect::Destroy(place)
                    if self.is_reference(place) =>
                {
                    "is a reference, which is not owned: only `borrow` sets it, and only `use` and `borrow` read it"
                }
                Effect::Def(place)
                | Effect::Borrow {
                    reference: place, ..
                } if self.info(place).set_at.replace(mid) == Some(mid) => {
                    "is defined twice in one statement"
                }
                _ => continue,
            };
            return Err((index, misuse.into()));
        }
        for (index, &effect) in effects.iter().enumerate() {
            let Effect::Def(place) = effect else { continue };
            let infos = || {
                self.outwards(place)
                    .map(|outer| &self.places[outer as usize])
            };
            if infos().skip(1).any(|info| info.set_at == Some(mid)) {
                return Err((
                    index,
                    "overlaps another place that this statement defines".into(),
                ));
            } else if infos().any(|info| info.parameter == Some(Property::Borrowed)) {
                return Err((
                    index,
                    "cannot be defined: it is, or lies in, a `borrowed` parameter".into(),
                ));
            }
        }
        Ok(())
    }

    /// Reads `place` if it is a reference, and then gives its carrier.
    fn read_reference(
        &mut self,
        place: Value,
        [start, mid]: [Value; 2],
        is_reborrow: bool,
    ) -> Option<Value> {
        let (info, tables) = (*self.info(place), self.tables);
        let Reference { origin, carrier } = info.reference?;
        let is_set = info.set_at == Some(mid);
        self.facts.push(tables.path_accessed_at_base, &[place, mid]);
        if info.carried_at == Some(mid) {
            return Some(carrier);
        } else if !is_set && !is_reborrow {
            self.facts.push(tables.var_used_at, &[place, mid]);
            return Some(carrier);
        }
        self.info(place).carried_at = Some(mid);
        self.facts.push(tables.var_used_at, &[place, start]);
        self.facts
            .push(tables.subset_base, &[origin, carrier, start]);
        self.facts.push(tables.var_defined_at, &[carrier, start]);
        self.facts.push(tables.var_used_at, &[carrier, mid]);
        if !is_set {
            self.facts.push(tables.var_defined_at, &[place, mid]);
            self.facts.push(tables.subset_base, &[carrier, origin, mid]);
        }
        Some(carrier)
    }

    pub fn finish(mut self) -> Database {
        // Only the uses that loans imply can fall on a Start.
        if !self.facts.table(self.tables.loan_of).is_empty() {
            self.starts
                .iter()
                .for_each(|&start| self.facts.push(self.tables.start_point, &[start]));
        }
        self.facts
    }
}

/// The operand number of each effect that has one. Destroys are numbered after all the others.
pub fn operands<P>(effects: &[Effect<P>]) -> SmallVec<[Option<Value>; 8]> {
    let is_operand = |effect: &Effect<P>| {
        matches!(
            effect,
            Effect::Use(_) | Effect::Consume(_) | Effect::Copy(_)
        )
    };
    let (mut operands, mut destroys) = (
        0..,
        effects.iter().filter(|effect| is_operand(effect)).count() as Value..,
    );
    let number = |effect: &Effect<P>| match effect {
        Effect::Destroy(_) => destroys.next(),
        _ if is_operand(effect) => operands.next(),
        _ => None,
    };
    effects.iter().map(number).collect()
}
