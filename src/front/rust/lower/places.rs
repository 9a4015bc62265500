//! Gives each place of a body its symbol, its type, and its step from the place around it.

use ownlog_datalog::data::Database;
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{TypeId, Types};
use crate::facts::schema::{
    self, BehindReference, MirLocal, MirParameter, MirPart, PlaceType, WithinDropType,
};
use crate::front::rust::mir::{Local, Mention, Mir, Place, Projection};
use crate::front::rust::tokens::is_name;

#[derive(Default)]
pub struct Places<'t> {
    known: FxHashMap<Place<'t>, Known>,
    /// In the order in which they were met.
    order: Vec<(Place<'t>, schema::Place)>,
    /// What stands for the fields or variants of a place that MIR never names, or for the memory
    /// of a box.
    rests: FxHashMap<schema::Place, schema::Place>,
}

#[derive(Clone, Copy)]
pub struct Known {
    pub symbol: schema::Place,
    pub of_type: Option<TypeId>,
    is_behind_reference: bool,
    is_within_drop_type: bool,
}

/// How a place is reached from its base.
struct Step {
    spelling: String,
    /// As `mir_part` has it.
    projection: &'static str,
    of_type: Option<TypeId>,
}

impl<'t> Places<'t> {
    pub fn add(mir: &Mir<'t>, types: &mut Types<'_, 't>, facts: &mut Database) -> Self {
        let mut places = Self::default();
        places.add_locals(mir, types, facts);
        for mention in mir.statements().flat_map(|it| &it.mentions) {
            if !places.known.contains_key(&mention.place) {
                places.add_prefixes(mention, types, facts);
            }
        }
        places
    }

    pub fn get(&self, place: &Place<'t>) -> Option<Known> {
        self.known.get(place).copied()
    }

    pub fn symbol(&self, place: &Place<'t>) -> Option<schema::Place> {
        Some(self.get(place)?.symbol)
    }

    pub fn rest(&self, base: &Place<'t>) -> Option<schema::Place> {
        self.rests.get(&self.symbol(base)?).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = (&Place<'t>, schema::Place)> {
        self.order.iter().map(|(place, symbol)| (place, *symbol))
    }

    fn add_locals(&mut self, mir: &Mir<'t>, types: &mut Types<'_, 't>, facts: &mut Database) {
        let variables = mir.variables.iter().map(|variable| &variable.place);
        let whole = variables.filter(|place| place.is_whole_local());
        let named: FxHashSet<Local> = whole.map(|place| place.local).collect();
        let mut locals = Vec::from_iter(mir.locals.keys().copied());
        locals.sort_unstable();
        for local in locals {
            let root = schema::Place(facts.symbols.intern(&local.to_string()));
            let sort = match local {
                _ if local.index() == 0 => "result",
                _ if mir.is_parameter(local) => "parameter",
                _ if named.contains(&local) => "variable",
                _ => "temporary",
            };
            let sort = facts.symbols.intern(sort);
            facts.add(MirLocal { root, sort });
            if mir.is_parameter(local) {
                let index = local.index() as i32 - 1;
                facts.add(MirParameter { root, index });
            }
            let known = Known {
                symbol: root,
                of_type: types.of_local(mir, local, facts),
                is_behind_reference: false,
                is_within_drop_type: false,
            };
            known.add_facts(types, facts);
            self.insert(local.into(), known);
        }
    }

    fn add_prefixes(
        &mut self,
        mention: &Mention<'t>,
        types: &mut Types<'_, 't>,
        facts: &mut Database,
    ) -> Option<()> {
        let mut field_types = mention.field_types.iter();
        let mut base = self.get(&mention.place.local.into())?;
        for (depth, &projection) in mention.place.projections.iter().enumerate() {
            let field_type = match projection {
                Projection::Field(_) => field_types.next(),
                _ => None,
            };
            let place = mention.place.prefix(depth + 1);
            if let Some(known) = self.get(&place) {
                base = known;
                continue;
            }
            let field_type = field_type.and_then(|written| types.of_field(written, facts));
            let spelled = facts.symbols.name(base.symbol.0);
            if let Some(step) = Step::of(projection, spelled, base.of_type, field_type, types) {
                if matches!(step.projection, "field" | "variant" | "box") {
                    self.add_rest(base, types, facts);
                }
                base = base.add_part(&step, types, facts);
            }
            self.insert(place, base);
        }
        Some(())
    }

    fn add_rest(&mut self, base: Known, types: &Types<'_, 't>, facts: &mut Database) {
        self.rests.entry(base.symbol).or_insert_with(|| {
            let step = Step {
                spelling: format!("{}.*", facts.symbols.name(base.symbol.0)),
                projection: "rest",
                of_type: None,
            };
            base.add_part(&step, types, facts).symbol
        });
    }

    fn insert(&mut self, place: Place<'t>, known: Known) {
        self.order.push((place.clone(), known.symbol));
        self.known.insert(place, known);
    }
}

impl Known {
    fn add_part(self, step: &Step, types: &Types<'_, '_>, facts: &mut Database) -> Self {
        let leaves_base = matches!(step.projection, "reference" | "pointer");
        let has_drop = self.of_type.is_some_and(|id| types[id].has_drop);
        let part = Self {
            symbol: schema::Place(facts.symbols.intern(&step.spelling)),
            of_type: step.of_type,
            is_behind_reference: self.is_behind_reference || leaves_base,
            is_within_drop_type: (self.is_within_drop_type || has_drop) && !leaves_base,
        };
        let projection = schema::Projection(facts.symbols.intern(step.projection));
        facts.add(MirPart {
            place: part.symbol,
            base: self.symbol,
            projection,
        });
        part.add_facts(types, facts);
        part
    }

    fn add_facts(self, types: &Types<'_, '_>, facts: &mut Database) {
        let place = self.symbol;
        if let Some(id) = self.of_type {
            let r#type = types[id].symbol;
            facts.add(PlaceType { place, r#type });
        }
        if self.is_behind_reference {
            facts.add(BehindReference { place });
        }
        if self.is_within_drop_type {
            facts.add(WithinDropType { place });
        }
    }
}

impl Step {
    /// Nothing for a change of type, which stays at the same place.
    fn of(
        projection: Projection<'_>,
        base: &str,
        base_type: Option<TypeId>,
        field_type: Option<TypeId>,
        types: &Types<'_, '_>,
    ) -> Option<Self> {
        let head = base_type.map(|id| types[id].head.as_str());
        let content = base_type.and_then(|id| types[id].arguments.first().copied());
        let (spelling, projection, of_type) = match projection {
            Projection::Deref => match head {
                Some("std::boxed::Box") => (format!("(*{base})"), "box", content),
                Some("*") => (format!("(*{base})"), "pointer", content),
                Some("&" | "&mut") => (format!("(*{base})"), "reference", content),
                _ => (format!("(*{base})"), "reference", None),
            },
            Projection::Field(number) => (format!("{base}.{number}"), "field", field_type),
            Projection::Cast(name) if is_name(name.trim_start_matches("r#")) => {
                (format!("({base} as {name})"), "variant", base_type)
            }
            Projection::Cast(_) => return None,
            Projection::Index(local) => (format!("{base}[{local}]"), "index", content),
            Projection::Element(offset) => (format!("{base}[{offset}]"), "index", content),
            Projection::Elements { from, to } => (format!("{base}[{from}..{to}]"), "index", None),
            Projection::FromEnd => (format!("{base}[..]"), "index", None),
        };
        Some(Self {
            spelling,
            projection,
            of_type,
        })
    }
}
